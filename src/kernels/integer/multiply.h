/* A block of a large int32 product on x86, by whichever arithmetic suits the range of its values. */
#ifndef GLASSMM_KERNELS_INTEGER_MULTIPLY_H
#define GLASSMM_KERNELS_INTEGER_MULTIPLY_H

#include "kernels/integer/operations.h"

#include "kernels/integer/narrow.h"

DEFINE_NARROW_TILES(pair_tile, PAIRS)

#if VECTOR_BYTES == 64
#include "kernels/integer/wide.h"

DEFINE_NARROW_TILES(vnni_pair_tile, VNNI_PAIRS)
DEFINE_NARROW_TILES(vnni_quad_tile, VNNI_QUADS)

static void multiply_integers(const gmm_problem *p, void *scratch)
{
    if (!multiply_narrow(p, scratch, pair_tiles, NULL))
        multiply_wide(p, scratch);
}

static void multiply_integers_vnni(const gmm_problem *p, void *scratch)
{
    if (!multiply_narrow(p, scratch, vnni_pair_tiles, vnni_quad_tiles))
        multiply_wide(p, scratch);
}

#define ISA_FIELDS .multiply_integers = multiply_integers, .multiply_integers_vnni = multiply_integers_vnni
#else
/* Winograd's tile needs more than 16 registers. */
static void multiply_integers(const gmm_problem *p, void *scratch)
{
    if (!multiply_narrow(p, scratch, pair_tiles, NULL))
        multiply_rows_plainly(p, 0, p->m);
}

#define ISA_FIELDS .multiply_integers = multiply_integers
#endif

#endif
