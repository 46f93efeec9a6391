/* Compares memory after a call with what it held before, and C with the product. */
#include "inspect/check/sweep/judge.h"

#include "inspect/check/reference.h"
#include "inspect/check/stray.h"

#include <math.h>

enum {
    /* The bound holds for any order of summation. Strassen and Winograd round a few times more, whereas a
     * narrower type is off by thousands of bounds. */
    BOUND_SLACK = 16,
    MOST_SAMPLED_TERMS = 1 << 14,
    FEWEST_SAMPLES = 64,
    MOST_MAPPED_TERMS = 1 << 27,
    HALVES = 2, /* alpha and beta are multiples of a half */
};

static element_type type_of(const judgement *j) { return j->stage.subject->convention.type; }

static const char *cell_now(const judgement *j, matrix_id id, ptrdiff_t index)
{
    return (const char *)j->stage.matrices[id].data + index * (ptrdiff_t)element_size(type_of(j));
}

static const char *cell_before(const judgement *j, matrix_id id, ptrdiff_t index)
{
    ptrdiff_t offset = index - filled_range(&j->stage.matrices[id]).first;
    return (const char *)j->before[id] + offset * (ptrdiff_t)element_size(type_of(j));
}

static double value_at(const judgement *j, matrix_id id, const void *data, size_t row, size_t column)
{
    strides step = j->stage.matrices[id].step;
    return element_get(type_of(j), data, row * step.row + column * step.column);
}

static void *copy_cells(const judgement *j, matrix_id id, ptrdiff_t first, ptrdiff_t end)
{
    return g_memdup2(cell_now(j, id, first), (size_t)(end - first) * element_size(type_of(j)));
}

static void note_changes(judgement *j, matrix_id id, index_range range, const char *before)
{
    size_t size = element_size(type_of(j));
    if (range.first >= range.end ||
        memcmp(before, cell_now(j, id, range.first), (size_t)(range.end - range.first) * size) == 0)
        return;
    for (ptrdiff_t i = range.first; i < range.end; i++, before += size) {
        if (memcmp(before, cell_now(j, id, i), size) == 0)
            continue;
        size_t row, column;
        changed_cells *changes =
            staged_element(&j->stage.matrices[id], i, &row, &column) ? &j->inputs : &j->strays;
        if (changes->count == 0)
            *changes = (changed_cells){.matrix = id, .first = i};
        if (changes->matrix == id) {
            changes->count++;
            changes->last = i;
        }
    }
}

static void note_changes_around_c(judgement *j)
{
    const staged_matrix *c = &j->stage.matrices[MATRIX_C];
    bool by_rows = !lies_by_columns(&j->stage.subject->convention, MATRIX_C);
    size_t lines = by_rows ? c->rows : c->columns, length = by_rows ? c->columns : c->rows;
    size_t stride = by_rows ? c->step.row : c->step.column;
    index_range all = filled_range(c), gap = {.first = all.first};
    for (size_t line = 0; line <= lines; line++) {
        gap.end = line < lines ? (ptrdiff_t)(line * stride) : all.end;
        note_changes(j, MATRIX_C, gap, cell_before(j, MATRIX_C, gap.first));
        gap.first = gap.end + (ptrdiff_t)length;
    }
}

static uint64_t whole(double value) { return (uint64_t)(int64_t)value; }

static uint64_t weight_of(size_t column)
{
    uint64_t bits = (column + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return ((bits ^ (bits >> 29)) * UINT64_C(0xbf58476d1ce4e5b9)) | 1;
}

/* Freivalds' test modulo 2^64. Unlike checksum_screen it allows no rounding, so that one lost term shows
 * among thousands. */
static bool is_exactly_right(const judgement *j)
{
    const trial *t = &j->stage.trial;
    const void *a = cell_before(j, MATRIX_A, 0), *b = cell_before(j, MATRIX_B, 0);
    const void *c_before = cell_before(j, MATRIX_C, 0), *c = cell_now(j, MATRIX_C, 0);
    g_autofree uint64_t *b_sums = g_new0(uint64_t, t->size.k);
    for (size_t k = 0; k < t->size.k; k++) {
        for (size_t column = 0; column < t->size.n; column++)
            b_sums[k] += whole(value_at(j, MATRIX_B, b, k, column)) * weight_of(column);
    }
    for (size_t row = 0; row < t->size.m; row++) {
        uint64_t sum = 0;
        for (size_t k = 0; k < t->size.k; k++)
            sum += whole(value_at(j, MATRIX_A, a, row, k)) * b_sums[k];
        sum *= whole(HALVES * t->alpha);
        for (size_t column = 0; column < t->size.n; column++) {
            double kept = t->beta == 0 ? 0 : t->beta * value_at(j, MATRIX_C, c_before, row, column);
            double actual = HALVES * value_at(j, MATRIX_C, c, row, column);
            if (!(fabs(actual) < 0x1p53) || actual != (double)(int64_t)actual)
                return false;
            sum -= (whole(actual) - whole(HALVES * kept)) * weight_of(column);
        }
        if (sum != 0)
            return false;
    }
    return true;
}

static bool element_is_right(const judgement *j, size_t row, size_t column)
{
    const trial *t = &j->stage.trial;
    strides a = j->stage.matrices[MATRIX_A].step, b = j->stage.matrices[MATRIX_B].step;
    strides c = j->stage.matrices[MATRIX_C].step;
    /* As a 1 x 1 product of a row and a column, it is the same in every layout. */
    product dot = {
        .type = type_of(j),
        .layout = GLASS_ROW_MAJOR,
        .trans_a = GLASS_TRANS,
        .trans_b = GLASS_NO_TRANS,
        .size = {1, 1, t->size.k},
        .alpha = t->alpha,
        .beta = t->beta,
        .a = cell_before(j, MATRIX_A, (ptrdiff_t)(row * a.row)),
        .b = cell_before(j, MATRIX_B, (ptrdiff_t)(column * b.column)),
        .lda = a.column,
        .ldb = b.row,
    };
    ptrdiff_t index = (ptrdiff_t)(row * c.row + column * c.column);
    expectation expected = reference_element(&dot, cell_before(j, MATRIX_C, index), 0, 0);
    double slack = j->experiment.values == VALUES_FULL ? BOUND_SLACK * expected.bound : 0;
    return fabs(element_get(dot.type, cell_now(j, MATRIX_C, index), 0) - expected.value) <= slack;
}

/* Exact values find the misplaced terms. Lost precision is widespread, so a sample of a large C shows it. */
static bool is_within_rounding(const judgement *j)
{
    shape size = j->stage.trial.size;
    size_t count = size.m * size.n, samples = MAX(MOST_SAMPLED_TERMS / size.k, FEWEST_SAMPLES);
    for (size_t i = 0; i < MIN(count, samples); i++) {
        size_t at = count - 1 - (count <= samples || i == 0 ? i : (weight_of(i) >> 16) % count);
        if (!element_is_right(j, at / size.n, at % size.n))
            return false;
    }
    return true;
}

static symptoms examine_memory(judgement *j)
{
    note_changes_around_c(j);
    for (matrix_id id = MATRIX_A; id <= MATRIX_B; id++)
        note_changes(j, id, filled_range(&j->stage.matrices[id]), j->before[id]);
    bool right = j->experiment.values == VALUES_FULL ? is_within_rounding(j) : is_exactly_right(j);
    return (right ? 0 : SYMPTOM_VALUES) | (j->strays.count ? SYMPTOM_STRAY_WRITE : 0) |
           (j->inputs.count ? SYMPTOM_INPUT_CHANGED : 0);
}

bool judge(subject *s, const experiment *e, double most_seconds, judgement *out, GError **error)
{
    *out = (judgement){.experiment = *e};
    if (!experiment_lay(&out->stage, s, e, error))
        return false;
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        index_range range = filled_range(&out->stage.matrices[id]);
        out->before[id] = copy_cells(out, id, range.first, range.end);
    }
    const staged_matrix *scratch = &out->stage.matrices[MATRIX_SCRATCH];
    index_range below = {0}, above = {0};
    if (scratch->extent > 0) {
        below.first = filled_range(scratch).first;
        above = (index_range){(ptrdiff_t)scratch->extent, filled_range(scratch).end};
    }
    g_autofree char *was_below = below.first ? copy_cells(out, MATRIX_SCRATCH, below.first, 0) : NULL;
    g_autofree char *was_above = above.end ? copy_cells(out, MATRIX_SCRATCH, above.first, above.end) : NULL;

    out->stage.call.seconds = MIN(out->stage.call.seconds, most_seconds);
    if (!stage_run(&out->stage, &out->outcome, error))
        return false;
    fault_kind fault = outcome_fault(&out->stage, &out->outcome);
    out->seen = fault == FAULT_NONE ? 0 : SYMPTOM_OF(fault);
    if (out->outcome.ending == CALL_RETURNED) {
        if (was_below)
            note_changes(out, MATRIX_SCRATCH, below, was_below);
        if (was_above)
            note_changes(out, MATRIX_SCRATCH, above, was_above);
        out->seen |= examine_memory(out);
    }
    return true;
}

void judgement_clear(judgement *j)
{
    outcome_clear(&j->outcome);
    for (size_t i = 0; i < G_N_ELEMENTS(j->before); i++)
        g_clear_pointer(&j->before[i], g_free);
}

uint8_t *judgement_cells(const judgement *j)
{
    shape size = j->stage.trial.size;
    if (!(j->seen & SYMPTOM_VALUES) || shape_terms(size) > MOST_MAPPED_TERMS)
        return NULL;
    strides step = j->stage.matrices[MATRIX_C].step;
    uint8_t *cells = g_new0(uint8_t, size.m *size.n);
    for (size_t i = 0; i < size.m * size.n; i++) {
        size_t row = i / size.n, column = i % size.n;
        if (element_is_right(j, row, column))
            continue;
        ptrdiff_t index = (ptrdiff_t)(row * step.row + column * step.column);
        bool kept = memcmp(cell_before(j, MATRIX_C, index), cell_now(j, MATRIX_C, index),
                           element_size(type_of(j))) == 0;
        cells[i] = kept ? CELL_UNWRITTEN : CELL_WRONG;
    }
    return cells;
}

uint64_t judgement_digest(const judgement *j)
{
    size_t bytes = j->stage.matrices[MATRIX_C].extent * element_size(type_of(j));
    g_autoptr(GBytes) c = g_bytes_new_static(cell_now(j, MATRIX_C, 0), bytes);
    return g_bytes_hash(c);
}
