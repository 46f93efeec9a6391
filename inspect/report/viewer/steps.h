/* Packs labelled steps as page/packed.d.ts describes: each is a form, which loops repeat, and a few numbers.
 */
#ifndef INSPECT_REPORT_VIEWER_STEPS_H
#define INSPECT_REPORT_VIEWER_STEPS_H

#include "inspect/report/viewer/labels.h"
#include "inspect/report/viewer/ledger.h"

typedef struct {
    const instruction *instruction;
    source_place place;
    uint64_t executions;
} seen_instruction;

typedef struct {
    const scene *where;
    GArray *seen;             /* of seen_instruction, in the order of their first steps */
    json_t *names;            /* of operands */
    GHashTable *indexes;      /* in those two, by the instruction or the interned name */
    numbers forms, arguments; /* of all steps */
    GString *values;
    unsigned vector_bytes, za_bytes; /* the longest vector; a row of ZA, if that was written */
    tuples tuples;
    label_packer labels;
    ledger ledger;

    /* Of the step at hand: */
    uint64_t step;
    numbers own_arguments, ages, stack;
} step_packer;

step_packer step_packer_new(const scene *where);
void step_packer_clear(step_packer *p);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(step_packer, step_packer_clear)

/* Is to see every step of a labeller that keeps sources. */
void step_pack(step_packer *p, const labelled_step *step);

#endif
