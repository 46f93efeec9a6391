/* Places each matrix in a window of its own, and turns roles into arguments. */
#include "inspect/subject/stage.h"

#include "inspect/subject/expression.h"

enum {
    FIRST_TABLE_SLOT = MATRIX_COUNT, /* a matrix's slot is its matrix_id; the row tables follow */
    STRAY_TILE = 64,                 /* the widest tile that a margin allows for */
    CHEAP_MARGIN = 16384, /* elements; a margin is wider only around a matrix that is larger still */
    SCRATCH_ROUNDING = 256,
    DEFAULT_VL = 512,
};

trial trial_plain(const subject *s, shape size)
{
    size_t count;
    const unsigned *lengths = runner_lengths(s->runner, &count);
    unsigned vl = lengths[0];
    for (size_t i = 0; i < count && lengths[i] <= DEFAULT_VL; i++)
        vl = lengths[i];
    if (vl && s->request->vl)
        vl = s->request->vl;
    return (trial){.size = size, .alpha = 1, .beta = s->convention.update == UPDATE_ADD, .vl = vl};
}

static const parameter_use *use_of(const convention *c, role r)
{
    for (size_t i = 0; i < c->count; i++) {
        if (c->uses[i].role == r)
            return &c->uses[i];
    }
    return NULL;
}

bool lies_by_columns(const convention *c, matrix_id id)
{
    bool transposed = (id == MATRIX_A && c->transpose_a) || (id == MATRIX_B && c->transpose_b);
    return (c->layout == LAYOUT_COLUMN) != transposed;
}

/* A line is a row or a column, whichever is contiguous. */
static size_t line_count(const stage *st, matrix_id id)
{
    return lies_by_columns(&st->subject->convention, id) ? st->matrices[id].columns : st->matrices[id].rows;
}

static size_t line_stride(const stage *st, matrix_id id)
{
    return MAX(st->matrices[id].step.row, st->matrices[id].step.column);
}

static size_t alignment(const convention *c) { return MAX(c->align, element_size(c->type)); }

size_t trial_stride(const convention *c, const trial *t, matrix_id id)
{
    size_t rows = id == MATRIX_B ? t->size.k : t->size.m, columns = id == MATRIX_A ? t->size.k : t->size.n;
    size_t stride = MAX(lies_by_columns(c, id) ? rows : columns, c->fixed_strides[id]);
    /* Padding keeps each line as aligned as it would be without. */
    size_t unit = alignment(c) / element_size(c->type);
    const size_t *padding = t->padding;
    if (!use_of(c, (role)(ROLE_LDA + id)) && use_of(c, ROLE_LD))
        stride = MAX(t->size.m, MAX(t->size.n, t->size.k)) +
                 size_rounded_up(MAX(padding[0], MAX(padding[1], padding[2])), unit);
    else if (use_of(c, (role)(ROLE_LDA + id)))
        return stride + size_rounded_up(padding[id], unit);
    return use_of(c, (role)(ROLE_A + id))->is_row_table ? size_rounded_up(stride, unit) : stride;
}

static bool measure(stage *st, matrix_id id, GError **error)
{
    const convention *c = &st->subject->convention;
    shape size = st->trial.size;
    staged_matrix *m = &st->matrices[id];
    m->rows = id == MATRIX_B ? size.k : size.m;
    m->columns = id == MATRIX_A ? size.k : size.n;

    bool by_columns = lies_by_columns(c, id);
    size_t length = by_columns ? m->rows : m->columns, stride = trial_stride(c, &st->trial, id);
    m->step = by_columns ? (strides){1, stride} : (strides){stride, 1};

    if ((double)line_count(st, id) * (double)stride * (double)element_size(c->type) > STAGE_MAX_BYTES)
        return fail(error, "at %zux%zux%zu, %c is larger than the limit of 1 GiB: give a smaller --shape",
                    size.m, size.n, size.k, "ABC"[id]);
    /* An array type owns the whole of its last row. */
    m->extent = (line_count(st, id) - 1) * stride + (c->fixed_strides[id] ? stride : length);
    return true;
}

static size_t scratch_count(const convention *c)
{
    size_t count = 0;
    for (size_t i = 0; i < c->count; i++)
        count += c->uses[i].role == ROLE_SCRATCH;
    return count;
}

/* `*share` is in bytes, for each parameter. */
static bool measure_scratch(stage *st, size_t *share, GError **error)
{
    const convention *c = &st->subject->convention;
    shape size = st->trial.size;
    size_t count = scratch_count(c), element = element_size(c->type);
    *share = (size_rounded_up(size.m, SCRATCH_ROUNDING) + size_rounded_up(size.n, SCRATCH_ROUNDING)) *
             size_rounded_up(size.k, SCRATCH_ROUNDING) * element;
    if (count == 0)
        return true;
    if (c->scratch_bytes && !expression_evaluate(c->scratch_bytes, size, share, error))
        return false;
    if (*share > STAGE_MAX_BYTES / count)
        return fail(error,
                    "at %zux%zux%zu, scratch is larger than the limit of 1 GiB: give a smaller --shape or "
                    "--scratch-bytes",
                    size.m, size.n, size.k);
    size_t apart = st->subject->program->opencl ? WINDOW_PAGE : MAX(alignment(c), 64);
    *share = size_rounded_up(*share, count > 1 ? apart : element);
    size_t extent = count * *share / element;
    st->matrices[MATRIX_SCRATCH] =
        (staged_matrix){.rows = 1, .columns = extent, .step = {extent, 1}, .extent = extent};
    return true;
}

/* In elements: as far as a kernel gets that takes any size for this matrix's count of lines and any stride
 * for its own, and then runs over by a tile. */
static size_t margin_after(const stage *st, matrix_id id)
{
    shape size = st->trial.size;
    size_t lines = MAX(size.m, MAX(size.n, size.k)), stride = lines;
    for (matrix_id other = MATRIX_A; other <= MATRIX_C; other++)
        stride = MAX(stride, line_stride(st, other));
    size_t reach = (lines + STRAY_TILE) * stride + 4 * STRAY_TILE;
    return MIN(reach, MAX(CHEAP_MARGIN, id == MATRIX_SCRATCH ? 0 : st->matrices[id].extent));
}

static bool place(stage *st, matrix_id id, GError **error)
{
    const convention *c = &st->subject->convention;
    staged_matrix *m = &st->matrices[id];
    /* A device's buffer is well aligned, and has no guard page. */
    bool is_roomy = st->subject->program->opencl || st->trial.roomy_matrices & 1u << id;
    placement where = is_roomy ? PLACE_ROOMY : st->trial.placement;
    size_t element = element_size(c->type), align = alignment(c), bytes = m->extent * element;
    size_t offset = 0, tail = 0;
    if (where == PLACE_ROOMY || where == PLACE_SKEWED) {
        size_t line = id == MATRIX_SCRATCH ? 1 : MIN(line_stride(st, id), CHEAP_MARGIN);
        offset = size_rounded_up(line * element, MAX(WINDOW_PAGE, align));
        /* Scratch comes from an allocator, so it is never skewed. */
        offset += where == PLACE_SKEWED && id != MATRIX_SCRATCH ? align : 0;
        tail = margin_after(st, id) * element;
    }

    window w;
    if (!runner_window(st->subject->runner, id, MAX(offset + bytes + tail, 1), &w, error))
        return false;
    if (where == PLACE_AT_END)
        offset = (w.bytes - bytes) / align * align;
    m->data = w.data + offset;
    m->address = w.address + offset;
    m->before = offset / element;
    m->after = (w.bytes - offset - bytes) / element;
    return true;
}

static void point_at(argument *a, size_t slot, size_t offset, size_t bytes)
{
    a->pointer.slot = (unsigned)slot;
    a->pointer.offset = offset;
    a->pointer.bytes = bytes;
}

/* The table goes on past the last line, so that a stray line lands in the matrix's margin or guard. */
static bool pass_table(const stage *st, matrix_id id, argument *a, GError **error)
{
    shape size = st->trial.size;
    size_t count = MAX(size.m, MAX(size.n, size.k)) + STRAY_TILE;
    size_t step = line_stride(st, id) * element_size(st->subject->convention.type);
    window w;
    if (!runner_window(st->subject->runner, FIRST_TABLE_SLOT + id, count * sizeof(uint64_t), &w, error))
        return false;
    uint64_t *table = (void *)w.data;
    for (size_t i = 0; i < count; i++)
        table[i] = st->matrices[id].address + i * step;
    point_at(a, FIRST_TABLE_SLOT + id, 0, line_count(st, id) * sizeof(uint64_t));
    return true;
}

static size_t shared_size(const convention *c, shape size)
{
    if (!convention_has(c, ROLE_N) && !c->fixed.n)
        return size.n;
    return !convention_has(c, ROLE_K) && !c->fixed.k ? size.k : size.m;
}

static size_t shared_stride(const stage *st)
{
    matrix_id id = MATRIX_A;
    while (id < MATRIX_C && use_of(&st->subject->convention, (role)(ROLE_LDA + id)))
        id++;
    return line_stride(st, id);
}

static double scalar_value(const stage *st, const parameter_use *use)
{
    switch (use->role) {
    case ROLE_M: return (double)st->trial.size.m;
    case ROLE_N: return (double)st->trial.size.n;
    case ROLE_K: return (double)st->trial.size.k;
    case ROLE_SIZE: return (double)shared_size(&st->subject->convention, st->trial.size);
    case ROLE_LDA:
    case ROLE_LDB:
    case ROLE_LDC: return (double)line_stride(st, (matrix_id)(use->role - ROLE_LDA));
    case ROLE_LD: return (double)shared_stride(st);
    case ROLE_ALPHA: return st->trial.alpha;
    case ROLE_BETA: return st->trial.beta;
    default: return use->literal;
    }
}

static bool pass_arguments(stage *st, size_t scratch_share, GError **error)
{
    const convention *c = &st->subject->convention;
    size_t element = element_size(c->type), scratch_offset = st->matrices[MATRIX_SCRATCH].before * element;
    for (size_t i = 0; i < c->count; i++) {
        const parameter_use *use = &c->uses[i];
        argument *a = &st->call.arguments[i];
        a->kind = use->kind;
        if (use->role == ROLE_SCRATCH) {
            point_at(a, MATRIX_SCRATCH, scratch_offset, scratch_share);
            scratch_offset += scratch_share;
        } else if (use->role >= ROLE_A && use->role <= ROLE_C) {
            matrix_id id = (matrix_id)(use->role - ROLE_A);
            point_at(a, id, st->matrices[id].before * element, st->matrices[id].extent * element);
            if (use->is_row_table && !pass_table(st, id, a, error))
                return false;
        } else {
            a->real = scalar_value(st, use);
            a->integer = (int64_t)a->real;
            /* A number for a pointer, such as 0 for "no bias", travels in the same register. */
            a->kind = use->kind == PARAMETER_POINTER ? PARAMETER_INTEGER : use->kind;
        }
    }
    return true;
}

/* Without a limit from the user: ample for a naive loop on a busy machine. */
static double time_limit(const subject *s, shape size)
{
    if (s->request->seconds > 0)
        return s->request->seconds;
    double products = (double)size.m * (double)size.n * (double)size.k;
    if (s->program->opencl)
        return runner_is_emulated(s->runner) ? 30 + products / 1e4 : 3 + products / 1e7;
    return runner_is_emulated(s->runner) ? 5 + products / 1e6 : 2 + products / 2e7;
}

bool stage_lay(stage *st, subject *s, const trial *t, GError **error)
{
    *st = (stage){.subject = s, .trial = *t};
    t = &st->trial;
    st->call =
        (call){.count = s->convention.count, .size = t->size, .vl = t->vl, .seconds = time_limit(s, t->size)};

    const convention *c = &s->convention;
    if (s->program->opencl && !launch_evaluate(&c->launch, c->layout, t->size, &st->call.range, error))
        return false;
    size_t scratch_share;
    if (!measure(st, MATRIX_A, error) || !measure(st, MATRIX_B, error) || !measure(st, MATRIX_C, error) ||
        !measure_scratch(st, &scratch_share, error))
        return false;
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
        if (st->matrices[id].rows && !place(st, id, error))
            return false;
    }
    return pass_arguments(st, scratch_share, error);
}

bool stage_run(const stage *st, outcome *out, GError **error)
{
    return runner_call(st->subject->runner, &st->call, out, error);
}

bool staged_element(const staged_matrix *m, ptrdiff_t index, size_t *row, size_t *column)
{
    if (index < 0 || (size_t)index >= m->extent)
        return false;
    /* Both steps are 1 where the lines hold one element each. */
    bool by_rows = m->step.row == m->step.column ? m->columns == 1 : m->step.row > m->step.column;
    size_t stride = by_rows ? m->step.row : m->step.column;
    *(by_rows ? row : column) = (size_t)index / stride;
    *(by_rows ? column : row) = (size_t)index % stride;
    return *row < m->rows && *column < m->columns;
}

bool stage_locate(const stage *st, uint64_t address, matrix_id *matrix, int64_t *byte_offset)
{
    uint64_t nearest = WINDOW_REACH;
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
        const staged_matrix *m = &st->matrices[id];
        uint64_t end = m->address + m->extent * element_size(st->subject->convention.type);
        uint64_t distance = address < m->address ? m->address - address : address - MIN(address, end);
        if (m->rows && distance < nearest) {
            nearest = distance;
            *matrix = id;
            *byte_offset = (int64_t)(address - m->address);
        }
    }
    return nearest < WINDOW_REACH;
}
