/* Allocates, copies and converts matrices, within what memory can hold. */
#include "cli/matrix/matrix.h"

#include "cli/matrix/number.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static guint64 usable_memory(void)
{
    guint64 memory = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    /* A container's limit: going past it brings no failed allocation, only a kill. */
    g_autofree char *limit = NULL;
    if (g_file_get_contents("/sys/fs/cgroup/memory.max", &limit, NULL, NULL))
        g_ascii_string_to_unsigned(g_strstrip(limit), 10, 1, memory, &memory, NULL);
    return memory;
}

bool matrix_check_size(size_t rows, size_t columns, element_type type, GError **error)
{
    if (rows > INT32_MAX || columns > INT32_MAX)
        return fail(error, "a %zux%zu matrix is too large: the limit is %d rows or columns", rows, columns,
                    INT32_MAX);
    guint64 limit = usable_memory() / 2;
    if ((guint64)rows * columns <= limit / element_size(type))
        return true;
    double gigabytes = (double)rows * (double)columns * (double)element_size(type) / 1e9;
    return fail(
        error,
        "a %zux%zu matrix of %s is too large: it takes %.1f GB, and the limit is %.1f GB, half of the memory",
        rows, columns, element_name(type), gigabytes, (double)limit / 1e9);
}

bool matrix_check_product_size(shape size, element_type type, GError **error)
{
    double m = (double)size.m, n = (double)size.n, k = (double)size.k;
    double bytes = (m * k + k * n + m * n) * (double)element_size(type);
    double limit = 0.75 * (double)usable_memory();
    if (bytes <= limit)
        return true;
    return fail(error,
                "a %zux%zux%zu product in %s is too large: A, B and C take %.1f GB, "
                "and the limit is %.1f GB, three quarters of the memory",
                size.m, size.n, size.k, element_name(type), bytes / 1e9, limit / 1e9);
}

matrix *matrix_new(size_t rows, size_t columns, element_type type, GError **error)
{
    static const source_numbers sources[] = {
        [ELEMENT_F32] = SOURCE_F32, [ELEMENT_F64] = SOURCE_F64, [ELEMENT_I32] = SOURCE_INT32};
    if (!matrix_check_size(rows, columns, type, error))
        return NULL;
    void *values = g_try_malloc0_n(MAX(rows * columns, 1), element_size(type));
    if (!values) {
        g_set_error(error, GLASSMM_ERROR, 0, "out of memory for a %zux%zu matrix of %s", rows, columns,
                    element_name(type));
        return NULL;
    }
    matrix *m = g_new(matrix, 1);
    *m = (matrix){
        .rows = rows, .columns = columns, .axes = 2, .type = type, .source = sources[type], .values = values};
    return m;
}

matrix *matrix_copy(const matrix *m, GError **error)
{
    matrix *copy = matrix_new(m->rows, m->columns, m->type, error);
    if (!copy)
        return NULL;
    void *values = memcpy(copy->values, m->values, matrix_count(m) * element_size(m->type));
    *copy = *m;
    copy->values = values;
    return copy;
}

void matrix_free(matrix *m)
{
    g_free(m->values);
    g_free(m);
}

void matrix_transpose(matrix *m)
{
    size_t rows = m->rows;
    m->rows = m->columns;
    m->columns = rows;
    m->column_major = !m->column_major;
}

static bool has_room_for(element_type type, double value)
{
    switch (type) {
    case ELEMENT_I32: return number_is_whole(value) && value >= INT32_MIN && value <= INT32_MAX;
    case ELEMENT_F32: return !isfinite(value) || isfinite((float)value);
    default: return true;
    }
}

static bool refuse_element(const matrix *m, size_t index, element_type type, GError **error)
{
    size_t row = m->column_major ? index % m->rows : index / m->columns;
    size_t column = m->column_major ? index / m->rows : index % m->columns;
    return fail(error, "element [%zu][%zu] is %s, which %s cannot hold: use --type f64", row, column,
                number_format(m->type, matrix_get(m, row, column)).text, element_name(type));
}

bool matrix_convert(matrix *m, element_type type, GError **error)
{
    if (m->type == type)
        return true;
    g_autoptr(matrix) converted = matrix_new(m->rows, m->columns, type, error);
    if (!converted)
        return false;
    for (size_t i = 0; i < matrix_count(m); i++) {
        double value = element_get(m->type, m->values, i);
        if (!has_room_for(type, value))
            return refuse_element(m, i, type, error);
        element_set(type, converted->values, i, value);
    }
    g_free(m->values);
    m->values = g_steal_pointer(&converted->values);
    m->type = type;
    return true;
}
