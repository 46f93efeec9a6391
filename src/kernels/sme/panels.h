/* Packs an operand into panels. A panel is one vector of rows of A, or of columns of B, for each k in turn.
 */
#ifndef GLASSMM_KERNELS_SME_PANELS_H
#define GLASSMM_KERNELS_SME_PANELS_H

#include "kernels/sme/vector.h"

/* The elements from one panel to the next. */
GMM_INLINE size_t panel_size(size_t k) STREAMING
{
    return (k + GMM_PANEL_STEPS - 1) / GMM_PANEL_STEPS * GMM_PANEL_STEPS * LANES;
}

/* Fills `panels` panels, at most four, from an operand whose lanes are neighbours in memory already. */
GMM_INLINE void copy_panels(size_t panels, scalar *to, const scalar *from, size_t width, size_t k,
                            size_t stride) STREAMING
{
    const size_t size = panel_size(k);
#pragma unroll 4
    for (size_t step = 0, at = 0; step < k; step++, at += LANES, from += stride) {
        const quad row = load_quad(from, width);
        svst1(svptrue_b8(), to + at, svget4(row, 0));
        if (panels > 1)
            svst1(svptrue_b8(), to + size + at, svget4(row, 1));
        if (panels > 2)
            svst1(svptrue_b8(), to + 2 * size + at, svget4(row, 2));
        if (panels > 3)
            svst1(svptrue_b8(), to + 3 * size + at, svget4(row, 3));
    }
}

/* Stores the first `steps` vertical slices of tiles 0 to 3, and up to a granule more. */
GMM_INLINE void store_columns(scalar *to, size_t steps) STREAMING
{
    const size_t tile_size = LANES * LANES;
    for (size_t slice = 0; slice < smaller(steps, LANES); slice += GRANULE, to += GRANULE * LANES) {
        STORE_GRANULE(to, 0, slice);
        if (slice + LANES < steps)
            STORE_GRANULE(to + tile_size, 1, slice);
        if (slice + 2 * LANES < steps)
            STORE_GRANULE(to + 2 * tile_size, 2, slice);
        if (slice + 3 * LANES < steps)
            STORE_GRANULE(to + 3 * tile_size, 3, slice);
    }
}

/* Fills one panel from `lines` lines that run along k. They enter four tiles as rows, and leave as columns:
 *
 *              k ->
 *     line 0   [ za0 ][ za1 ][ za2 ][ za3 ]
 *     line 1   [     ][     ][     ][     ]      Lanes past the last line hold leftovers, whose sums are
 *     ..         |||    |||    |||    |||        never stored. */
GMM_INLINE void transpose_panel(scalar *to, const scalar *from, size_t lines, size_t k,
                                size_t stride) STREAMING
{
    for (size_t first = 0; first < k; first += 4 * LANES) {
        const size_t steps = k - first;
        const scalar *line = from + first;
#pragma unroll 4
        for (size_t i = 0; i < lines; i++, line += stride)
            load_rows(i * sizeof(scalar), line, steps);
        store_columns(to + first * LANES, steps);
    }
}

/* Packs `width` rows of A or columns of B. One of the two strides is 1. Overwrites ZA. */
GMM_NOINLINE void pack(scalar *to, const scalar *from, size_t width, size_t k, size_t lane_stride,
                       size_t k_stride) STREAMING
{
    const size_t size = panel_size(k);
    if (lane_stride != 1) {
        for (size_t i = 0; i < width; i += LANES, to += size)
            transpose_panel(to, from + i * lane_stride, smaller(width - i, LANES), k, lane_stride);
        return;
    }
    size_t i = 0;
    for (; i + 3 * LANES < width; i += 4 * LANES, to += 4 * size)
        copy_panels(4, to, from + i, width - i, k, k_stride);
    if (i < width)
        copy_panels(vectors_for(width - i), to, from + i, width - i, k, k_stride);
}

#endif
