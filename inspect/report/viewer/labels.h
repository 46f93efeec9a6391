/* Packs a label as a pattern and its numbers: "A[3][5]" is "A[#][#]" with 3 and 5. The first label of a step
 * to use a pattern adds its numbers to the step's arguments; the others say how theirs differ. */
#ifndef INSPECT_REPORT_VIEWER_LABELS_H
#define INSPECT_REPORT_VIEWER_LABELS_H

#include "inspect/label/meaning.h"
#include "inspect/report/viewer/tuples.h"

#include <jansson.h>

typedef struct {
    const scene *where;
    json_t *patterns;
    GHashTable *known; /* by role, matrix and text */
    GString *text, *key;
    numbers found;
} label_packer;

label_packer label_packer_new(const scene *where);
void label_packer_clear(label_packer *p);
/* Appends the label to `to`, as packed.d.ts has it. */
void label_pack(label_packer *p, const meaning *m, uint64_t step, numbers *arguments, numbers *to);

#endif
