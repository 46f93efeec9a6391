/* A dense matrix in memory. */
#ifndef CLI_MATRIX_MATRIX_H
#define CLI_MATRIX_MATRIX_H

#include "inspect/base/element.h"
#include "inspect/base/shape.h"

/* What the source said its numbers are. It decides the type of a product. */
typedef enum {
    SOURCE_SHORT_INTEGERS, /* 16 bits or fewer, so f32 holds them */
    SOURCE_INT32,
    SOURCE_INTEGERS, /* wider, or of no stated width */
    SOURCE_F32,
    SOURCE_F64,
} source_numbers;

typedef struct {
    size_t rows, columns;
    bool column_major;
    int axes; /* 2, or as in numpy 1 for a vector and 0 for a scalar */
    element_type type;
    source_numbers source;
    void *values;
} matrix;

/* Refuses a size that would take over half of the memory. */
bool matrix_check_size(size_t rows, size_t columns, element_type type, GError **error);

/* Refuses a product whose A, B and C together would take over three quarters of it. */
bool matrix_check_product_size(shape size, element_type type, GError **error);

/* Row-major zeros. */
matrix *matrix_new(size_t rows, size_t columns, element_type type, GError **error);
matrix *matrix_copy(const matrix *m, GError **error);
void matrix_free(matrix *m);

/* Moves no values. */
void matrix_transpose(matrix *m);

/* Rounds to f32 if need be, but refuses a value that the type has no room for. */
bool matrix_convert(matrix *m, element_type type, GError **error);

static inline size_t matrix_count(const matrix *m) { return m->rows * m->columns; }

static inline size_t matrix_index(const matrix *m, size_t row, size_t column)
{
    return m->column_major ? column * m->rows + row : row * m->columns + column;
}

static inline double matrix_get(const matrix *m, size_t row, size_t column)
{
    return element_get(m->type, m->values, matrix_index(m, row, column));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(matrix, matrix_free)

#endif
