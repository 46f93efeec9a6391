/* Makes the kernel named GMM_KERNEL from an ISA's operations and tile sizes. */
#include "kernels/template/sums.h"

#include "kernels/template/tiles.h"

#include "kernels/template/copies.h"
#include "kernels/template/dots.h"
#include "kernels/template/strips.h"

#include "kernels/template/packed.h"

#define KERNEL_FIELDS                                                                              \
    .element_size = sizeof(scalar), .lanes = LANES, .rows = TILE_ROWS, .columns = TILE_COLUMNS,    \
    .narrow_rows = NARROW_ROWS, .narrow_lanes = HAS_HALVES ? LANES / 2 : 0, .dot_rows = DOT_ROWS,  \
    .dot_columns = DOT_COLUMNS, .zero = {.MEMBER = 0}, .one = {.MEMBER = 1}, .multiply = multiply, \
    .multiply_packed = multiply_packed, .multiply_streaming = multiply_streaming,                  \
    .multiply_deep = multiply_deep, .dots = dots, .multiply_elements = multiply_elements,          \
    .list_calls = list_calls, .pack_b = pack_b, .pack_a = pack_a, .merge = merge, .scale = scale

#ifndef ISA_FIELDS
#define ISA_FIELDS
#endif

const gmm_kernel GMM_KERNEL = {KERNEL_FIELDS, ISA_FIELDS};
