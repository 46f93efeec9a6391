/* The kernel for CPUs. A work-group is one work-item, hence one core, with the vectors spelt out: nothing is
 * left to the driver's vectoriser. It computes a strip of C, one tile wide and up to TILES_DOWN tall.
 *
 * DEPTH rows of B at a time are copied to a panel, which every tile of the strip reads. A is read in place. */

#define COLUMNS (VECTORS * WIDTH)

/* The last vector is filled up with zeros. */
INLINE void pack_panel(__local vector *panel, __global const element *b, size_t b_row, size_t b_column,
                       uint depth, uint columns)
{
    if (b_column == 1 && columns == COLUMNS) {
        for (size_t l = 0; l < depth; l++) {
            UNROLL for (int v = 0; v < VECTORS; v++)
                panel[l * VECTORS + v] = load_vector(b + l * b_row + v * WIDTH);
        }
        return;
    }
    /* A vector's columns at a time: few enough lines for the cache, if B is transposed. */
    for (uint v = 0; v * WIDTH < columns; v++) {
        const uint first = v * WIDTH, count = min(columns - first, (uint)WIDTH);
        for (size_t l = 0; l < depth; l++) {
            __local vector *to = panel + l * VECTORS + v;
            if (b_column == 1 && count == WIDTH) {
                *to = load_vector(b + l * b_row + first);
                continue;
            }
            *to = 0;
            for (uint j = 0; j < count; j++)
                ((__local element *)to)[j] = b[l * b_row + (first + j) * b_column];
        }
    }
}

/* Adds to the first `vectors` vectors of each row of a tile: a constant, so that the sums stay in registers.
 * Rows past A's last repeat the first; with min() instead, LLVM recomputes the rows' starts at every step of k. */
INLINE void multiply_tile(__local vector *tile, int vectors, __global const element *a, size_t a_row,
                          size_t a_column, uint rows, __local const vector *panel, uint depth)
{
    __global const element *lines[ROWS];
    vector sums[ROWS][VECTORS];
    UNROLL for (uint i = 0; i < ROWS; i++) {
        lines[i] = a + (i < rows ? i * a_row : 0);
        UNROLL for (int v = 0; v < vectors; v++)
            sums[i][v] = tile[i * VECTORS + v];
    }
    for (size_t l = 0; l < depth; l++) {
        UNROLL for (int i = 0; i < ROWS; i++) {
            const vector factor = lines[i][l * a_column];
            UNROLL for (int v = 0; v < vectors; v++)
                sums[i][v] += factor * panel[l * VECTORS + v];
        }
    }
    UNROLL for (int i = 0; i < ROWS; i++) {
        UNROLL for (int v = 0; v < vectors; v++)
            tile[i * VECTORS + v] = sums[i][v];
    }
}

INLINE void store_tile(__global element *c, size_t c_row, uint rows, uint columns, __local const vector *tile,
                       element alpha, element beta)
{
    for (size_t i = 0; i < rows; i++) {
        for (uint j = 0; j < columns; j += WIDTH)
            update_c(c + i * c_row + j, columns - j, tile[i * VECTORS + j / WIDTH], alpha, beta);
    }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void gemm(GEMM_PARAMETERS)
{
    __local vector panel[DEPTH * VECTORS];
    /* Sums wait here between panels, and not in C, which the caller may have made write-only. */
    __local vector strip[TILES_DOWN][ROWS * VECTORS];

    /* The host chooses how many groups share the rows. */
    const ulong all_tiles = (m + ROWS - 1) / ROWS;
    const ulong tiles = (all_tiles + get_num_groups(1) - 1) / get_num_groups(1);
    const ulong top = get_group_id(1) * tiles * ROWS, bottom = min(top + tiles * ROWS, m);
    const ulong left = get_group_id(0) * COLUMNS;
    const uint columns = min(n - left, (ulong)COLUMNS);

    /* Once even if k is 0, to scale C. */
    ulong done = 0;
    do {
        const uint depth = min(k - done, (ulong)DEPTH);
        pack_panel(panel, b + b_offset + done * b_row + left * b_column, b_row, b_column, depth, columns);
        for (ulong row = top, t = 0; row < bottom; row += ROWS, t++) {
            const uint rows = min(bottom - row, (ulong)ROWS);
            __global const element *corner = a + a_offset + row * a_row + done * a_column;
            /* With a single panel no sums wait, and one tile's room stays in the cache. */
            __local vector *tile = strip[k > DEPTH ? t : 0];
            if (done == 0) {
                UNROLL for (int i = 0; i < ROWS * VECTORS; i++)
                    tile[i] = 0;
            }
            if (columns > COLUMNS - WIDTH) {
                multiply_tile(tile, VECTORS, corner, a_row, a_column, rows, panel, depth);
            } else {
                for (uint v = 0; v * WIDTH < columns; v++)
                    multiply_tile(tile + v, 1, corner, a_row, a_column, rows, panel + v, depth);
            }
            if (done + depth == k)
                store_tile(c + c_offset + row * c_row + left, c_row, rows, columns, tile, alpha, beta);
        }
        done += depth;
    } while (done < k);
}
