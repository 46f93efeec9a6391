#include "inspect/bench/workload.h"

#include <math.h>

enum { RANDOM_MAX_SIZE = 3000, RANDOM_MAX_PADDING = 16 };

/* A cube of about 17,000. */
static const double max_operations = 1e13;

workload workload_dense(shape size, bool transpose_a, bool transpose_b)
{
    return (workload){.size = size,
                      .transpose_a = transpose_a,
                      .transpose_b = transpose_b,
                      .lda = transpose_a ? size.m : size.k,
                      .ldb = transpose_b ? size.k : size.n,
                      .ldc = size.n};
}

static void add_dense(GArray *list, shape size, bool transpose_b)
{
    workload work = workload_dense(size, false, transpose_b);
    g_array_append_val(list, work);
}

void workloads_add_suite(GArray *list, size_t largest_cube)
{
    static const size_t cubes[] = {4, 8, 16, 23, 32, 64, 128, 256, 512, 1000, 2048};
    static const shape oblongs[] = {
        {125, 35, 70}, {1, 4096, 4096}, {4096, 16, 1024}, {2048, 2048, 16}, {32, 32, 16384}};
    /* A neural network keeps its weights as the transpose of B. */
    static const shape layers[] = {{1, 4096, 4096}, {16, 4096, 4096}, {128, 3072, 768}};

    for (size_t i = 0; i < G_N_ELEMENTS(cubes) && cubes[i] <= largest_cube; i++)
        add_dense(list, (shape){cubes[i], cubes[i], cubes[i]}, false);
    for (size_t i = 0; i < G_N_ELEMENTS(oblongs); i++)
        add_dense(list, oblongs[i], false);
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++)
        add_dense(list, layers[i], true);
}

static size_t log_uniform_size(GRand *generator)
{
    return (size_t)pow(RANDOM_MAX_SIZE + 1, g_rand_double(generator));
}

static size_t random_padding(GRand *generator)
{
    return (size_t)g_rand_int_range(generator, 1, RANDOM_MAX_PADDING + 1);
}

void workloads_add_random(GArray *list, unsigned count, guint32 seed)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(seed);
    for (unsigned i = 0; i < count; i++) {
        /* Separate statements: the order within an initialiser is the compiler's choice. */
        shape size;
        size.m = log_uniform_size(generator);
        size.n = log_uniform_size(generator);
        size.k = log_uniform_size(generator);

        workload work = workload_dense(size, (i & 2) != 0, (i & 1) != 0);
        work.lda += random_padding(generator);
        work.ldb += random_padding(generator);
        work.ldc += random_padding(generator);
        g_array_append_val(list, work);
    }
}

double workload_operations(shape size) { return 2.0 * (double)size.m * (double)size.n * (double)size.k; }

bool workload_check_size(const workload *work, GError **error)
{
    if (workload_operations(work->size) <= max_operations)
        return true;
    return fail(error, "%zux%zux%zu is too large to time: it takes %.2g operations, and the limit is %.0g",
                work->size.m, work->size.n, work->size.k, workload_operations(work->size), max_operations);
}

char *workload_name(const workload *work)
{
    return g_strdup_printf("%zux%zux%zu %c%c", work->size.m, work->size.n, work->size.k,
                           work->transpose_a ? 'T' : 'N', work->transpose_b ? 'T' : 'N');
}
