/* The kernel for GPUs and accelerators. A work-group computes a block of C, and each of its TILES_DOWN x
 * TILES_ACROSS work-items one tile. Slices of A and B, DEPTH deep, pass through local memory; the next pair is
 * fetched into registers while this one is multiplied.
 *
 * A tile's vectors are interleaved with its neighbours', so that adjacent work-items touch adjacent memory. */

#define ITEMS (TILES_DOWN * TILES_ACROSS)
#define BLOCK_ROWS (TILES_DOWN * ROWS)
#define BLOCK_COLUMNS (TILES_ACROSS * VECTORS * WIDTH)
/* How many elements of a slice each work-item copies. */
#define SHARE(breadth) (((breadth) * DEPTH + ITEMS - 1) / ITEMS)
/* A slice is stored k by k. The padding spreads a column over the banks, and keeps vectors aligned. */
#define PITCH(breadth) ((breadth) + WIDTH)

/* Where the work-item's i-th element lies: x across the slice, y along k. Adjacent work-items follow the way
 * that the matrix runs in memory. Past the slice's end, x or y is out of range. */
INLINE uint2 place(uint i, uint breadth, bool runs_along_k)
{
    const uint index = i * ITEMS + get_local_id(1) * TILES_ACROSS + get_local_id(0);
    return runs_along_k ? (uint2)(index / DEPTH, index % DEPTH) : (uint2)(index % breadth, index / breadth);
}

/* What lies outside the matrix, of which `extent` is left, is zero. */
INLINE element fetch(__global const element *corner, ulong across, ulong along, uint2 extent, uint2 at)
{
    return at.x < extent.x && at.y < extent.y ? corner[at.x * across + at.y * along] : 0;
}

INLINE void put(__local element *slice, uint breadth, uint2 at, element value)
{
    if (at.x < breadth && at.y < DEPTH)
        slice[at.y * PITCH(breadth) + at.x] = value;
}

INLINE void multiply_slices(vector *sums, __local const element *a, __local const vector *b)
{
    for (uint l = 0; l < DEPTH; l++) {
        vector line[VECTORS];
        UNROLL for (uint v = 0; v < VECTORS; v++)
            line[v] = b[l * (PITCH(BLOCK_COLUMNS) / WIDTH) + v * TILES_ACROSS + get_local_id(0)];
        UNROLL for (uint i = 0; i < ROWS; i++) {
            const vector factor = a[l * PITCH(BLOCK_ROWS) + get_local_id(1) * ROWS + i];
            UNROLL for (uint v = 0; v < VECTORS; v++)
                sums[i * VECTORS + v] += factor * line[v];
        }
    }
}

__kernel __attribute__((reqd_work_group_size(TILES_ACROSS, TILES_DOWN, 1))) void gemm(GEMM_PARAMETERS)
{
    __local element a_slice[DEPTH * PITCH(BLOCK_ROWS)] __attribute__((aligned(sizeof(vector))));
    __local vector b_slice[DEPTH * PITCH(BLOCK_COLUMNS) / WIDTH];
    const ulong top = (ulong)get_group_id(1) * BLOCK_ROWS, left = (ulong)get_group_id(0) * BLOCK_COLUMNS;
    const uint rows = min(m - top, (ulong)BLOCK_ROWS), columns = min(n - left, (ulong)BLOCK_COLUMNS);
    a += a_offset + top * a_row;
    b += b_offset + left * b_column;

    vector sums[ROWS * VECTORS];
    UNROLL for (uint i = 0; i < ROWS * VECTORS; i++)
        sums[i] = 0;

    /* A pass fetches one pair of slices and multiplies the pair before, so there is one pass more than pairs. */
    for (ulong done = 0; done < k + DEPTH; done += DEPTH) {
        const uint depth = done < k ? min(k - done, (ulong)DEPTH) : 0;
        element a_next[SHARE(BLOCK_ROWS)], b_next[SHARE(BLOCK_COLUMNS)];
        UNROLL for (uint i = 0; i < SHARE(BLOCK_ROWS); i++)
            a_next[i] = fetch(a + done * a_column, a_row, a_column, (uint2)(rows, depth),
                              place(i, BLOCK_ROWS, a_column == 1));
        UNROLL for (uint i = 0; i < SHARE(BLOCK_COLUMNS); i++)
            b_next[i] = fetch(b + done * b_row, b_column, b_row, (uint2)(columns, depth),
                              place(i, BLOCK_COLUMNS, b_row == 1));
        if (done > 0)
            multiply_slices(sums, a_slice, b_slice);
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (uint i = 0; i < SHARE(BLOCK_ROWS); i++)
            put(a_slice, BLOCK_ROWS, place(i, BLOCK_ROWS, a_column == 1), a_next[i]);
        UNROLL for (uint i = 0; i < SHARE(BLOCK_COLUMNS); i++)
            put((__local element *)b_slice, BLOCK_COLUMNS, place(i, BLOCK_COLUMNS, b_row == 1), b_next[i]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    c += c_offset + top * c_row + left;
    UNROLL for (uint i = 0; i < ROWS * VECTORS; i++) {
        const uint row = get_local_id(1) * ROWS + i / VECTORS;
        const uint column = (i % VECTORS * TILES_ACROSS + get_local_id(0)) * WIDTH;
        if (row < rows && column < columns)
            update_c(c + row * c_row + column, columns - column, sums[i], alpha, beta);
    }
}
