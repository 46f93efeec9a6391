/* What can be varied in a kernel's calls, given its parameters and what the user said. */
#ifndef INSPECT_CHECK_SWEEP_DOMAIN_H
#define INSPECT_CHECK_SWEEP_DOMAIN_H

#include "inspect/check/sweep/experiment.h"

/* Sizes at which tiles and cache blocks tend to end, ascending; 0 ends the list. */
extern const size_t likely_edges[];

/* False for a size that no parameter gives, and for all of them under --shape. */
bool domain_axis_is_free(const subject *s, int axis);
bool domain_has_one_size(const subject *s);
/* Sets a free size to the nearest allowed one that is no smaller. With one `n`, it sets them all. */
void domain_set_size(const subject *s, shape *size, int axis, size_t value);
/* The step between the allowed sizes. */
size_t domain_multiple(const subject *s, int axis);
bool domain_has_stride(const subject *s, matrix_id matrix);
/* The size that a dense stride equals. */
int domain_contiguous_axis(const subject *s, matrix_id matrix);
/* In elements: padding keeps each line as aligned as the matrix. */
size_t domain_padding_unit(const subject *s);
/* Drops the padding, and lengthens the lines of the matrix to a multiple of `bytes`. */
void domain_align_lines(const subject *s, trial *t, matrix_id matrix, size_t bytes);

/* --vl, or else every length; one 0 for a target with fixed vectors. */
const unsigned *domain_lengths(const subject *s, size_t *count);
/* Elements in a vector of that length; 0 for 0. */
size_t domain_lanes(const subject *s, unsigned vl);

void domain_draw_padding(const subject *s, GRand *random, trial *t);
void domain_draw_scalars(const subject *s, GRand *random, trial *t);

static inline size_t random_below(GRand *random, size_t count) { return g_rand_int(random) % count; }

#endif
