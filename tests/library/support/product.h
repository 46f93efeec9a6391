/* Describes one call of the library, runs it on guarded operands, and judges the result. Plain C, so that it
 * can be cross-built. */
#ifndef GLASSMM_TESTS_PRODUCT_H
#define GLASSMM_TESTS_PRODUCT_H

#include "support/operand.h"

#include <glassmm/glassmm.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Begins the definition that the linker's --wrap=NAME calls instead of NAME. */
#define WRAPPED(result, name, parameters) \
    result __real_##name parameters;      \
    result __wrap_##name parameters;      \
    result __wrap_##name parameters

/* What the library is told of L2, or 0 for the truth. By default it is small, so that small products are cut
 * into blocks, and alike on every machine. The library asks once, on its first product. */
extern size_t pretended_l2_bytes;
/* Likewise of a thread's workspace, which it asks for every product. */
extern size_t pretended_workspace_bytes;

/* The two layouts times the four pairs of transposes, as bits. */
enum { TRANSPOSE_B = 1, TRANSPOSE_A = 2, COLUMN_MAJOR = 4, FORM_COUNT = 8 };

typedef struct extent {
    size_t m, n, k;
} extent;

typedef struct product {
    number_type type;
    unsigned form;
    extent size;
    double alpha, beta;
    bool random; /* full-precision values under an error bound; otherwise small integers, and exact */
    placement place;
    size_t padding[3]; /* what the strides of A, B and C have beyond the least */
    uint64_t seed;
} product;

/* The memory for one product at a time. */
typedef struct workbench {
    operand a, b, c;
} workbench;

typedef bool product_check(product p, workbench *w);

/* Enough for every operand that has no huge stride. */
#define USUAL_CAPACITY ((size_t)256 << 20)
/* Address space only: a line of such an operand commits a page or two. */
#define FAR_CAPACITY ((size_t)1 << 40)

workbench open_workbench(size_t capacity);
void close_workbench(workbench *w);

/* Exact inputs, alpha = 2 and beta = -3, each operand ending at a guard page. */
product plain_product(number_type type, unsigned form, extent size);

/* What the library must not read is poisoned: with beta = 0, all of C. */
void prepare_product(const product *p, workbench *w);
glass_status call_library(const product *p, const workbench *w);
/* Prints the product and the first fault, if there is one. */
bool result_is_right(const product *p, const workbench *w);

/* The three steps above. */
bool check_product(const product *p, workbench *w);

/* Prints the product with the complaint, and returns false. */
bool complain(const product *p, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Selects the first usable back end from number *index on, and steps past it. Null, with the default
 * restored, at the end:   for (size_t i = 0; next_backend(&i);) */
const char *next_backend(size_t *index);

#endif
