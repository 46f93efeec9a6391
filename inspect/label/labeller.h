/* Turns events into steps whose lanes are labelled, and remembers how each value came to be. */
#ifndef INSPECT_LABEL_LABELLER_H
#define INSPECT_LABEL_LABELLER_H

#include "inspect/label/meaning.h"

typedef enum {
    MADE_ON_ENTRY,
    MADE_BY_COPY,
    MADE_BY_PRODUCT,
    MADE_BY_SUM,
    MADE_BY_MULTIPLY_ADD,
    MADE_OTHERWISE
} making;

/* One copy of a value, in one lane. Immutable; with history on, it lives as long as the labeller. */
typedef struct holding holding;
struct holding {
    const meaning *meaning;
    making made;
    uint64_t step; /* 0 if it was there on entry */
    const instruction *instruction;
    const char *operand; /* the name of what it was written to */
    unsigned lane;
    location at;
    unsigned source_count; /* 0 without history, but see labeller_keep_sources() */
    const holding *const
        *sources; /* factors first, then what was added; those that held nothing are left out */
};

/* An operand cut into the lanes that suit what it holds, which need not be the decoder's. A lane that holds
 * nothing that depends on the matrices is null. */
typedef struct {
    const operand *operand;
    const operand_values *values;
    unsigned lanes, lane_bytes;
    bool holds_elements; /* so its lanes are numbers of the scene's type, not integers or addresses */
    bool
        holds_converted; /* so they are reals of the other width: doubles in an f32 product, or the reverse */
    const holding *const *before; /* of an operand that is read or written */
    const holding *const *after; /* of one that is written; a lane that kept its value has the same pointer */
} labelled_operand;

/* Valid until the next step. */
typedef struct {
    const event *event;
    const labelled_operand *operands; /* one for each of the event's */
    size_t count;
} labelled_step;

typedef struct labeller labeller;

/* Without history, memory does not grow with the number of copies. The source stays the caller's. */
labeller *labeller_new(event_source *source, bool history);
/* Without history, the holdings that a step makes then have their sources, until the next step. */
void labeller_keep_sources(labeller *l);
void labeller_free(labeller *l);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(labeller, labeller_free)

stream_state labeller_next(labeller *l, labelled_step *out, GError **error);

/* What a register or address holds now. */
const holding *labeller_holding(const labeller *l, location at);
uint64_t labeller_steps(const labeller *l);
/* The lanes written so far that were labelled "?". */
uint64_t labeller_unexplained(const labeller *l);

#endif
