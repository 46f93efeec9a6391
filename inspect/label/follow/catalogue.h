/* Finds an input's cell by its fingerprint, for copies that were made before the recording began. */
#ifndef INSPECT_LABEL_FOLLOW_CATALOGUE_H
#define INSPECT_LABEL_FOLLOW_CATALOGUE_H

#include "inspect/label/follow/number.h"
#include "inspect/label/meaning.h"

typedef struct catalogue catalogue;

/* Of A and B, as they are in those two runs. */
catalogue *catalogue_new(const scene *where, const unsigned runs[2]);
void catalogue_free(catalogue *c);
bool catalogue_find(const catalogue *c, fingerprint value, factor *out);

#endif
