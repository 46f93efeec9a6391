/* Theories in which a matrix is walked with another's stride, or transposed. A stride is named by the
 * parameter that it equals in every observation. */
#include "inspect/check/diagnose/theory.h"

/* The first is the matrix's own. */
static const char *const stride_names[] = {NULL, "M", "N", "K", "lda", "ldb", "ldc", "1"};
enum { STRIDES = G_N_ELEMENTS(stride_names), FIRST_LD = 4, WALKS = 2 * STRIDES };

typedef struct {
    size_t stride;
    bool transposed;
} walk;

static walk nth_walk(size_t n) { return (walk){n % STRIDES, n >= STRIDES}; }

static size_t own_stride(const observation *o, matrix_id m)
{
    return MAX(o->stage.matrices[m].step.row, o->stage.matrices[m].step.column);
}

static bool is_declared_transposed(const convention *c, matrix_id m)
{
    return (m == MATRIX_A && c->transpose_a) || (m == MATRIX_B && c->transpose_b);
}

static bool lies_by_rows(const observation *o, matrix_id m, walk w)
{
    const convention *c = &o->stage.subject->convention;
    return ((c->layout != LAYOUT_COLUMN) != is_declared_transposed(c, m)) != w.transposed;
}

static strides steps(const observation *o, matrix_id m, walk w)
{
    const size_t values[STRIDES] = {own_stride(o, m),
                                    o->size.m,
                                    o->size.n,
                                    o->size.k,
                                    own_stride(o, MATRIX_A),
                                    own_stride(o, MATRIX_B),
                                    own_stride(o, MATRIX_C),
                                    1};
    return lies_by_rows(o, m, w) ? (strides){values[w.stride], 1} : (strides){1, values[w.stride]};
}

static double predict_inputs(const void *theory, const observation *o, size_t i, size_t j)
{
    const walk *w = theory;
    strides a = steps(o, MATRIX_A, w[MATRIX_A]), b = steps(o, MATRIX_B, w[MATRIX_B]);
    double sum = 0;
    for (size_t k = 0; k < o->size.k; k++)
        sum += observed_cell(o, (factor){MATRIX_A, (ptrdiff_t)(i * a.row + k * a.column)}) *
               observed_cell(o, (factor){MATRIX_B, (ptrdiff_t)(k * b.row + j * b.column)});
    return observed_update(o, i, j, sum);
}

/* Several elements may land on one cell: then any of them may be the last, or all be added. */
static double predict_output(const void *theory, const observation *o, size_t i, size_t j)
{
    strides c = steps(o, MATRIX_C, *(const walk *)theory);
    factor cell = cell_at(&o->stage, MATRIX_C, i, j);
    double got = o->got[i * o->size.n + j], total = 0;
    bool written = false;
    for (size_t row = 0; row < o->size.m && row * c.row <= (size_t)cell.index; row++) {
        size_t rest = (size_t)cell.index - row * c.row;
        if (rest % c.column || rest / c.column >= o->size.n)
            continue;
        double sum = observed_sum(o, row, rest / c.column, 0, o->size.k);
        if (observed_equal(o, got, observed_update(o, i, j, sum)))
            return got;
        total += sum;
        written = true;
    }
    return written ? observed_update(o, i, j, total) : observed_cell(o, cell);
}

/* Whether it is the stride that a transposed matrix would be given. */
static bool is_plain_transpose(const observation *o, matrix_id m, walk w)
{
    static const size_t sizes[][2] = {{1, 3}, {3, 2}, {1, 2}};
    const convention *c = &o->stage.subject->convention;
    return w.transposed && (w.stride == 0 ? convention_has(c, (role)(ROLE_LDA + m)) ||
                                                o->stage.matrices[m].rows == o->stage.matrices[m].columns
                                          : w.stride == sizes[m][lies_by_rows(o, m, w)]);
}

static void describe(GString *text, GString *advice, const observation *o, matrix_id m, walk w)
{
    const convention *c = &o->stage.subject->convention;
    if (!w.transposed && w.stride == 0)
        return;
    g_string_append_printf(text, "%s%c is ", text->len ? ", and " : "", "ABC"[m]);
    if (w.transposed)
        g_string_append_printf(text, "%s transposed", m == MATRIX_C ? "stored" : "read");
    else
        g_string_append(text, m == MATRIX_C ? "stored" : "walked");
    if (!is_plain_transpose(o, m, w)) {
        if (w.stride)
            g_string_append_printf(text, " with stride %s", stride_names[w.stride]);
        if (w.stride && convention_has(c, (role)(ROLE_LDA + m)))
            g_string_append_printf(text, " where %s belongs", stride_names[FIRST_LD + m]);
    } else if (m != MATRIX_C) {
        g_string_append_printf(advice, "%s --transpose-%c",
                               advice->len                    ? " and"
                               : is_declared_transposed(c, m) ? "If that is meant, leave out"
                                                              : "If that is meant, declare it with",
                               "ab"[m]);
    }
}

static bool conclude(const evidence *ev, const walk walks[3], explanation *out)
{
    GString *text = g_string_new(NULL), *advice = g_string_new(NULL);
    for (matrix_id m = MATRIX_A; m <= MATRIX_C; m++)
        describe(text, advice, evidence_at(ev, 0), m, walks[m]);
    if (advice->len)
        g_string_append_c(advice, '.');
    out->kind = FAULT_FOREIGN_TERMS;
    out->pattern = g_string_free(text, false);
    out->advice = g_string_free(advice, advice->len == 0);
    return true;
}

bool explain_strides(const evidence *ev, explanation *out)
{
    for (size_t n = 1; n < WALKS; n++) {
        for (matrix_id m = MATRIX_A; m <= MATRIX_C; m++) {
            walk walks[3] = {0};
            walks[m] = nth_walk(n);
            if (m == MATRIX_C ? evidence_fits(ev, predict_output, &walks[m])
                              : evidence_fits(ev, predict_inputs, walks))
                return conclude(ev, walks, out);
        }
    }
    for (size_t a = 1; a < WALKS; a++) {
        for (size_t b = 1; b < WALKS; b++) {
            const walk walks[3] = {nth_walk(a), nth_walk(b)};
            if (evidence_fits(ev, predict_inputs, walks))
                return conclude(ev, walks, out);
        }
    }
    return false;
}
