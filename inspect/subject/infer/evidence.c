/* The inputs are small whole numbers, so that every type and order of summation gives the same result. */
#include "inspect/subject/infer/evidence.h"

#include "inspect/subject/expression.h"

#include <math.h>
#include <string.h>

enum { SAMPLED_ELEMENTS = 400, SMALL_PRODUCT = 1 << 21, SLOW_PRODUCT = 1 << 26 };

/* Different for each cell and matrix, and the same for each call. Sums stay below 2^24. */
static double cell_value(const stage *st, matrix_id id, ptrdiff_t index)
{
    size_t k = st->trial.size.k;
    uint64_t range = k <= 256 ? 127 : k <= 4096 ? 31 : 3;
    uint64_t x = ((uint64_t)index * MATRIX_COUNT + id + 1) * 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9U;
    return (double)(1 + ((x >> 32) * range >> 32));
}

bool evidence_is_slow(const convention *c)
{
    return (double)c->fixed.m * (double)c->fixed.n * (double)c->fixed.k >= SLOW_PRODUCT;
}

static size_t index_of(const staged_matrix *m, size_t row, size_t column)
{
    return row * m->step.row + column * m->step.column;
}

static void fill(const stage *st, matrix_id id)
{
    const staged_matrix *m = &st->matrices[id];
    element_type type = st->subject->convention.type;
    char *start = (char *)m->data - m->before * element_size(type);
    memset(start, 0, (m->before + m->extent + m->after) * element_size(type));
    for (size_t i = 0; i < m->extent && id != MATRIX_SCRATCH; i++)
        element_set(type, m->data, i, cell_value(st, id, (ptrdiff_t)i));
}

static bool lay(stage *st, subject *s, const convention *c, const trial *t, GError **error)
{
    s->convention = *c;
    if (!stage_lay(st, s, t, error))
        return false;
    /* A wrong guess may loop for ever, so a small call gets little time. */
    if (!s->program->opencl && !c->fixed.m &&
        (double)t->size.m * (double)t->size.n * (double)t->size.k <= SMALL_PRODUCT)
        st->call.seconds = MIN(st->call.seconds, runner_is_emulated(s->runner) ? 2 : 0.4);
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
        if (st->matrices[id].data)
            fill(st, id);
    }
    return true;
}

static bool run(const stage *st, call_ending *ending, GError **error)
{
    g_auto(outcome) o = {0};
    bool ok = stage_run(st, &o, error);
    *ending = o.ending;
    return ok;
}

trial evidence_trial(subject *s, const convention *c, shape wish, bool padded)
{
    size_t sizes[] = {wish.m, wish.n, wish.k};
    const size_t fixed[] = {c->fixed.m, c->fixed.n, c->fixed.k};
    const size_t multiples[] = {c->multiple_of.m, c->multiple_of.n, c->multiple_of.k};
    size_t limit = SIZE_MAX, shared = 0;
    for (size_t d = 0; d < 3; d++)
        limit = c->fixed_strides[d] ? MIN(limit, c->fixed_strides[d]) : limit;
    for (size_t d = 0; d < 3; d++) {
        /* Scaling a small size keeps it apart from the others, where rounding would not. */
        size_t size = MIN(sizes[d], limit);
        sizes[d] = size < 8 ? size * multiples[d] : size_rounded_up(size, multiples[d]);
        if (fixed[d])
            sizes[d] = fixed[d];
        else if (!convention_has(c, (role)(ROLE_M + d)))
            sizes[d] = shared = shared ? shared : sizes[d];
    }
    trial t = trial_plain(s, (shape){sizes[0], sizes[1], sizes[2]});
    /* Sizes that are multiples of 16 get such strides too, for kernels that need aligned rows. */
    size_t unit = wish.n % 16 == 0 ? 16 : 1;
    for (size_t i = 0; i < 3 && padded; i++)
        t.padding[i] = (5 + 4 * i) * unit;
    t.alpha = padded && convention_has(c, ROLE_ALPHA) ? 2 : 1;
    t.beta = padded ? 3 : 1;
    return t;
}

static double product_at(const stage *st, size_t row, size_t column)
{
    double sum = 0;
    for (size_t k = 0; k < st->trial.size.k; k++)
        sum += cell_value(st, MATRIX_A, (ptrdiff_t)index_of(&st->matrices[MATRIX_A], row, k)) *
               cell_value(st, MATRIX_B, (ptrdiff_t)index_of(&st->matrices[MATRIX_B], k, column));
    return sum;
}

static void judge_values(const stage *st, evidence *e)
{
    const convention *c = &st->subject->convention;
    const staged_matrix *m = &st->matrices[MATRIX_C];
    size_t total = m->rows * m->columns, count = MIN(total, SAMPLED_ELEMENTS), set = 0, added = 0;
    bool has_beta = convention_has(c, ROLE_BETA);
    double beta = has_beta ? st->trial.beta : 1, credit = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = count > 1 ? i * (total - 1) / (count - 1) : 0, row = at / m->columns,
               column = at % m->columns;
        size_t index = index_of(m, row, column);
        double got = element_get(c->type, m->data, index), old = cell_value(st, MATRIX_C, (ptrdiff_t)index);
        double sum = product_at(st, row, column), rest = got - st->trial.alpha * sum;
        set += rest == 0 && !has_beta;
        added += rest == beta * old;
        /* Half marks where only alpha or only beta was forgotten. */
        if (rest == beta * old || (rest == 0 && !has_beta))
            credit += 1;
        else if (rest == 0 || rest == old || got == sum + beta * old)
            credit += 0.5;
    }
    e->values = credit / (double)count;
    e->is_exact = e->ending == CALL_RETURNED && (set == count || added == count);
    e->update = has_beta ? UPDATE_BLAS : set ? UPDATE_SET : UPDATE_ADD;
}

static void judge_footprint(const stage *st, evidence *e)
{
    const staged_matrix *m = &st->matrices[MATRIX_C];
    size_t inside = 0, outside = 0, row, column;
    for (size_t i = 0; i < m->extent + m->after; i++) {
        double old = i < m->extent ? cell_value(st, MATRIX_C, (ptrdiff_t)i) : 0;
        if (element_get(st->subject->convention.type, m->data, i) != old)
            ++*(staged_element(m, (ptrdiff_t)i, &row, &column) ? &inside : &outside);
    }
    e->footprint = (double)inside / (double)(m->rows * m->columns + outside);
    e->is_exact = e->is_exact && outside == 0;
}

/* How well the cells that differ from `before` coincide with one row (for A) or column (for B) of `m`. */
static double overlap(const staged_matrix *m, const char *before, size_t bytes, matrix_id moved, size_t line)
{
    size_t inside = 0, outside = 0, row, column;
    for (size_t i = 0; i < m->extent; i++) {
        if (memcmp(before + i * bytes, (const char *)m->data + i * bytes, bytes) == 0)
            continue;
        bool is_expected =
            staged_element(m, (ptrdiff_t)i, &row, &column) && (moved == MATRIX_A ? row : column) == line;
        ++*(is_expected ? &inside : &outside);
    }
    return (double)inside / (double)((moved == MATRIX_A ? m->columns : m->rows) + outside);
}

static void disturb_line(const stage *st, matrix_id id, size_t line)
{
    const staged_matrix *m = &st->matrices[id];
    for (size_t k = 0; k < st->trial.size.k; k++) {
        size_t index = id == MATRIX_A ? index_of(m, line, k) : index_of(m, k, line);
        element_set(st->subject->convention.type, m->data, index, cell_value(st, id, (ptrdiff_t)index) + 1);
    }
}

/* Needs no right value, so it survives lost terms, a wrong operator and a fault in the other operand. */
static bool judge_dependence(const stage *st, evidence *e, GError **error)
{
    const staged_matrix *m = &st->matrices[MATRIX_C];
    size_t bytes = element_size(st->subject->convention.type);
    g_autofree char *before = g_memdup2(m->data, m->extent * bytes);
    staged_matrix flipped = *m;
    flipped.step = m->step.column == 1 ? (strides){1, m->rows} : (strides){m->columns, 1};

    const unsigned lines = evidence_is_slow(&st->subject->convention) ? 1 : 4;
    for (unsigned i = 0; i < lines; i++) {
        matrix_id id = i < 2 ? MATRIX_A : MATRIX_B;
        size_t line = i % 2 ? (id == MATRIX_A ? m->rows : m->columns) - 1 : 0;
        for (matrix_id each = MATRIX_A; each <= MATRIX_C; each++)
            fill(st, each);
        disturb_line(st, id, line);
        call_ending ending;
        if (!run(st, &ending, error))
            return false;
        /* Storing C transposed is one fault, where the other layout would need two. */
        e->dependence +=
            fmax(overlap(m, before, bytes, id, line), 0.7 * overlap(&flipped, before, bytes, id, line)) /
            lines;
        if (ending == CALL_HUNG)
            break;
    }
    return true;
}

bool evidence_gather(subject *s, const convention *c, const trial *t, bool with_dependence, evidence *out,
                     GError **error)
{
    stage st;
    *out = (evidence){0};
    if (!lay(&st, s, c, t, error) || !run(&st, &out->ending, error))
        return false;
    judge_values(&st, out);
    judge_footprint(&st, out);
    return !with_dependence || out->footprint == 0 || out->ending == CALL_HUNG ||
           (out->is_exact && evidence_is_slow(c)) || judge_dependence(&st, out, error);
}

bool evidence_update(subject *s, const convention *c, const trial *t, update_rule *out, GError **error)
{
    stage st;
    call_ending ending;
    if (!lay(&st, s, c, t, error) || !run(&st, &ending, error))
        return false;
    const staged_matrix *m = &st.matrices[MATRIX_C];
    g_autofree void *from_values = g_memdup2(m->data, m->extent * element_size(c->type));
    if (!lay(&st, s, c, t, error))
        return false;
    memset(m->data, 0, m->extent * element_size(c->type));
    if (!run(&st, &ending, error))
        return false;

    size_t set = 0, added = 0;
    bool first_is_set = false;
    for (size_t i = 0; i < m->extent; i++) {
        double from_zero = element_get(c->type, m->data, i),
               kept = element_get(c->type, from_values, i) - from_zero;
        first_is_set |= kept == 0 && set + added == 0;
        set += kept == 0;
        added += from_zero != 0 && kept == cell_value(&st, MATRIX_C, (ptrdiff_t)i);
    }
    /* A kernel that clears only the start of C meant to set it. */
    *out = first_is_set || set > added ? UPDATE_SET : added ? UPDATE_ADD : UPDATE_UNKNOWN;
    return true;
}
