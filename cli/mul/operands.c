/* Gets op(A) and op(B), from files or a generator, into one type. */
#include "cli/mul/mul.h"

static bool reads_one_file_twice(const mul_request *request)
{
    const table_options *a = &request->tables[0], *b = &request->tables[1];
    return g_str_equal(request->paths[0], request->paths[1]) && a->skip_rows == b->skip_rows &&
           a->skip_columns == b->skip_columns;
}

static bool check_inner_sizes(const mul_job *job, GError **error)
{
    const mul_request *request = job->request;
    const matrix *a = job->operands[0], *b = job->operands[1];
    size_t a_columns = request->transpose[0] ? a->rows : a->columns;
    size_t b_rows = request->transpose[1] ? b->columns : b->rows;
    if (a_columns == b_rows)
        return true;

    const char *hint = "";
    if (!request->transpose[0] && !request->transpose[1] && a->rows == b->rows)
        hint = a->columns == b->columns ? "; --transpose-a or --transpose-b would fit"
                                        : "; --transpose-a would fit";
    else if (!request->transpose[0] && !request->transpose[1] && a->columns == b->columns)
        hint = "; --transpose-b would fit";
    return fail(error, "cannot multiply %s (%zux%zu%s) by %s (%zux%zu%s): the inner sizes differ%s",
                request->paths[0], a->rows, a->columns, request->transpose[0] ? ", transposed" : "",
                request->paths[1], b->rows, b->columns, request->transpose[1] ? ", transposed" : "", hint);
}

static bool read_files(mul_job *job, GError **error)
{
    const mul_request *request = job->request;
    for (size_t i = 0; i < 2; i++) {
        /* A pipe can be read only once. */
        job->operands[i] = i == 1 && reads_one_file_twice(request)
                               ? matrix_copy(job->operands[0], error)
                               : matrix_read(request->paths[i], &request->tables[i], job->notes, error);
        if (!job->operands[i])
            return false;
    }
    /* As in numpy, a vector is a row on the left and a column on the right. */
    if (job->operands[1]->axes == 1)
        matrix_transpose(job->operands[1]);
    return check_inner_sizes(job, error);
}

static double generated_value(fill_kind fill, element_type type, GRand *random, size_t index)
{
    if (fill == FILL_INDEX)
        return (double)index + 1;
    return type == ELEMENT_I32 ? g_rand_int(random) : g_rand_double_range(random, -1, 1);
}

/* The values are those of op(X), so a transpose flag changes only how they are stored. */
static void fill_operand(matrix *m, fill_kind fill, bool transposed, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    m->column_major = transposed;
    for (size_t row = 0; row < m->rows; row++) {
        for (size_t column = 0; column < m->columns; column++) {
            double value = generated_value(fill, m->type, random, row * m->columns + column);
            element_set(m->type, m->values, matrix_index(m, row, column), value);
        }
    }
    if (fill == FILL_INDEX)
        m->source = SOURCE_INTEGERS;
    if (transposed)
        matrix_transpose(m);
}

static bool generate(mul_job *job, GError **error)
{
    const mul_request *request = job->request;
    shape size = request->generated_size;
    element_type type = request->fill == FILL_INDEX ? ELEMENT_F64 : ELEMENT_F32;
    if (request->type_given)
        type = request->type;
    if (!matrix_check_product_size(size, type, error) || !matrix_check_size(size.m, size.n, type, error))
        return false;
    for (size_t i = 0; i < 2; i++) {
        job->operands[i] = matrix_new(i == 0 ? size.m : size.k, i == 0 ? size.k : size.n, type, error);
        if (!job->operands[i])
            return false;
    }
    g_autoptr(progress) step = progress_begin("generating A and B");
    for (guint32 i = 0; i < 2; i++) {
        progress_update(step, i, 2);
        fill_operand(job->operands[i], request->fill, request->transpose[i], i + 1);
    }
    return true;
}

static void transpose_as_requested(mul_job *job)
{
    for (size_t i = 0; i < 2; i++) {
        if (job->request->transpose[i])
            matrix_transpose(job->operands[i]);
    }
}

bool mul_prepare_operands(mul_job *job, GError **error)
{
    const mul_request *request = job->request;
    if (!(request->paths ? read_files(job, error) : generate(job, error)))
        return false;
    /* Converted before transposing, so that a message names an element as its file has it. */
    element_type type = mul_choose_type(request, job->operands[0], job->operands[1], job->notes);
    for (size_t i = 0; i < 2; i++) {
        if (!matrix_convert(job->operands[i], type, error)) {
            g_prefix_error(error, "%s: ", request->paths ? request->paths[i] : "--shape");
            return false;
        }
    }
    transpose_as_requested(job);
    return true;
}
