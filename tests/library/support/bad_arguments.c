/* Calls that must be refused, with the right status and C untouched. */
#include "support/checks.h"

#include <stdlib.h>
#include <string.h>

static bool is_refused(const product *p, const workbench *w, const workbench *spoiled, glass_status expected)
{
    size_t bytes = operand_bytes(&w->c);
    char *before = memcpy(allocate(bytes, 1), w->c.data, bytes);
    glass_status status = call_library(p, spoiled);
    bool untouched = memcmp(before, w->c.data, bytes) == 0;
    free(before);
    if (status != expected)
        return complain(p, "got \"%s\", not \"%s\"", glass_status_text(status), glass_status_text(expected));
    return untouched || complain(p, "a refused call changed C");
}

static operand *operand_number(workbench *w, size_t number)
{
    return number == 0 ? &w->a : number == 1 ? &w->b : &w->c;
}

static bool bad_operand_is_refused(const product *p, const workbench *w, size_t number)
{
    static const glass_status bad_stride[] = {GLASS_BAD_LDA, GLASS_BAD_LDB, GLASS_BAD_LDC};
    workbench too_short = *w, too_long = *w, missing = *w;
    operand_number(&too_short, number)->stride--;
    operand_number(&too_long, number)->stride = SIZE_MAX / 2;
    operand_number(&missing, number)->data = NULL;
    return is_refused(p, w, &too_short, bad_stride[number]) && is_refused(p, w, &too_long, GLASS_TOO_LARGE) &&
           is_refused(p, w, &missing, GLASS_NULL_POINTER);
}

/* As when a caller converts a negative int. */
static bool absurd_sizes_are_refused(product p, const workbench *w)
{
    workbench spoiled = *w;
    p.size = (extent){SIZE_MAX, SIZE_MAX, SIZE_MAX};
    spoiled.a.stride = spoiled.b.stride = spoiled.c.stride = SIZE_MAX;
    return is_refused(&p, w, &spoiled, GLASS_TOO_LARGE);
}

static bool bad_options_are_refused(const product *p, int layout, int op_a, int op_b, glass_status expected)
{
    float f32[2] = {2, 3};
    double f64[2] = {2, 3};
    int32_t i32[2] = {2, 3};
    glass_status status =
        p->type == F32   ? glass_gemm_f32(layout, op_a, op_b, 1, 1, 1, 1, f32, 1, f32, 1, 0, f32 + 1, 1)
        : p->type == F64 ? glass_gemm_f64(layout, op_a, op_b, 1, 1, 1, 1, f64, 1, f64, 1, 0, f64 + 1, 1)
                         : glass_gemm_i32(layout, op_a, op_b, 1, 1, 1, 1, i32, 1, i32, 1, 0, i32 + 1, 1);
    return (status == expected && f32[1] == 3 && f64[1] == 3 && i32[1] == 3) ||
           complain(p, "options %d, %d, %d gave \"%s\"", layout, op_a, op_b, glass_status_text(status));
}

bool bad_arguments_return_a_status(product p, workbench *w)
{
    prepare_product(&p, w);
    return bad_operand_is_refused(&p, w, 0) && bad_operand_is_refused(&p, w, 1) &&
           bad_operand_is_refused(&p, w, 2) && absurd_sizes_are_refused(p, w) &&
           bad_options_are_refused(&p, 0, GLASS_NO_TRANS, GLASS_NO_TRANS, GLASS_BAD_LAYOUT) &&
           bad_options_are_refused(&p, GLASS_ROW_MAJOR, 'N', GLASS_NO_TRANS, GLASS_BAD_TRANSPOSE) &&
           bad_options_are_refused(&p, GLASS_COL_MAJOR, GLASS_TRANS, -1, GLASS_BAD_TRANSPOSE);
}
