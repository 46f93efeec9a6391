/* What valid calls must do. Every one runs against a guard page; between them, they cover both ends. */
#include "support/checks.h"

#include <math.h>
#include <sys/mman.h>

static product padded(product p)
{
    p.padding[0] = 1;
    p.padding[1] = 3;
    p.padding[2] = 2;
    return p;
}

bool exact_inputs_give_the_exact_result(product p, workbench *w) { return check_product(&p, w); }

bool random_inputs_stay_within_the_error_bound(product p, workbench *w)
{
    p = padded(p);
    p.random = true;
    p.place = AFTER_GUARD;
    p.alpha = p.type == I32 ? 1234567891 : (double)0.7F;
    p.beta = p.type == I32 ? -987654321 : (double)-1.3F;
    return check_product(&p, w);
}

bool beta_zero_never_reads_c(product p, workbench *w)
{
    p.alpha = 1;
    p.beta = 0;
    return check_product(&p, w);
}

bool unaligned_operands_work(product p, workbench *w)
{
    p = padded(p);
    p.place = UNALIGNED;
    p.alpha = p.beta = 1;
    return check_product(&p, w);
}

bool byte_misaligned_operands_work(product p, workbench *w)
{
    p.place = MISALIGNED;
    return check_product(&p, w);
}

/* A stride past 2^32, or as large as fits, so that offsets overflow 32 bits within one tile. */
static size_t far_padding(const operand *x)
{
    size_t lines = x->by_columns ? x->columns : x->rows;
    size_t fitting = FAR_CAPACITY / sizeof(double) / lines / 2, wanted = (size_t)1 << 32;
    return fitting < wanted ? fitting : wanted;
}

bool offsets_past_2_to_the_31_work(product p, workbench *w)
{
    prepare_product(&p, w);
    workbench far = open_workbench(FAR_CAPACITY);
    p.padding[0] = far_padding(&w->a);
    p.padding[1] = far_padding(&w->b);
    p.padding[2] = far_padding(&w->c);
    bool right = check_product(&p, &far);
    close_workbench(&far);
    return right;
}

static bool protect_inputs(const workbench *w, int access)
{
    return mprotect(w->a.space, w->a.capacity, access) == 0 &&
           mprotect(w->b.space, w->b.capacity, access) == 0;
}

static bool check_with_inputs_protected(const product *p, workbench *w, int access)
{
    prepare_product(p, w);
    bool called = protect_inputs(w, access) && call_library(p, w) == GLASS_OK;
    return protect_inputs(w, PROT_READ | PROT_WRITE) && called ? result_is_right(p, w)
                                                               : complain(p, "the call failed");
}

bool inputs_are_never_written(product p, workbench *w)
{
    p.alpha = -2;
    p.beta = 0;
    return check_with_inputs_protected(&p, w, PROT_READ);
}

/* A kernel that masks a tail by multiplying with zero, or that overlaps its last two steps, fails here. */
bool nan_and_infinity_reach_only_their_own_row_and_column(product p, workbench *w)
{
    if (p.type == I32)
        return true;
    prepare_product(&p, w);
    set_element(&w->a, 0, 0, NAN);
    set_element(&w->b, p.size.n - 1, p.size.k - 1, INFINITY);
    if (call_library(&p, w) != GLASS_OK)
        return complain(&p, "the call failed");
    for (size_t i = 0; i < p.size.m; i++)
        for (size_t j = 0; j < p.size.n; j++) {
            double found = element_at(&w->c, i, j);
            if (i == 0 ? !isnan(found) : j == p.size.n - 1 ? !isinf(found) : !isfinite(found))
                return complain(&p, "with NaN first in A and infinity last in B, C[%zu][%zu] is %g", i, j,
                                found);
        }
    return true;
}

static bool check_with_null_inputs(const product *p, workbench *w)
{
    prepare_product(p, w);
    workbench without = *w;
    without.a.data = without.b.data = NULL;
    return call_library(p, &without) == GLASS_OK ? result_is_right(p, w)
                                                 : complain(p, "null inputs were refused");
}

static bool only_scales_c(product p, workbench *w)
{
    static const double betas[] = {0, 1, -3};
    bool right = true;
    for (size_t i = 0; i < COUNT_OF(betas) && right; i++) {
        p.beta = betas[i];
        right = check_with_inputs_protected(&p, w, PROT_NONE) && check_with_null_inputs(&p, w);
        p = padded(p);
    }
    return right;
}

bool alpha_zero_scales_c_and_reads_no_input(product p, workbench *w)
{
    p.alpha = 0;
    return only_scales_c(p, w);
}

bool k_zero_scales_c_and_reads_no_input(product p, workbench *w)
{
    p.size.k = 0;
    return only_scales_c(p, w);
}

bool an_empty_c_touches_nothing(product p, workbench *w)
{
    product no_rows = p, no_columns = p;
    no_rows.size.m = no_columns.size.n = 0;
    return check_with_inputs_protected(&no_rows, w, PROT_NONE) &&
           check_with_inputs_protected(&no_columns, w, PROT_NONE);
}
