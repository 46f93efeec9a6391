/* The kernels for any CPU, in the compiler's generic 16-byte vectors. */
#define VECTOR_BYTES 16
#include "kernels/template/vector.h"

#include "kernels/template/lanewise.h"

enum { TILE_ROWS = 4, TILE_VECTORS = 2, NARROW_ROWS = 4, DOT_ROWS = 2 };

GMM_INLINE vector multiply_add(vector a, vector b, vector sum) { return a * b + sum; }

#include "kernels/template/assemble.h"
