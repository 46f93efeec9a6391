/* Turns the strides of three buffers into one plan, and strided batches of it. */
#include "stack.h"

#include <glassmm/plan.h>
#include <string.h>

typedef enum element { UNSUPPORTED, F32, F64, I32 } element;

/* How a matrix lies, as BLAS would be told. */
typedef struct storage {
    bool by_columns;
    size_t ld;
} storage;

/* An axis of the stack. The strides count bytes, and are 0 where an operand is broadcast. */
typedef struct axis {
    Py_ssize_t length, strides[OPERANDS];
} axis;

typedef struct walk {
    glass_plan *plan;
    Py_ssize_t element_size;
    axis batch; /* the library runs along this one */
    axis loops[PyBUF_MAX_NDIM];
    int loop_count;
} walk;

static element element_of(const Py_buffer *view)
{
    const char *format = view->format ? view->format : "";
    /* An array from ctypes spells out the byte order, even if it is the machine's. */
    if (*format == '@' || *format == '=' || *format == (PY_LITTLE_ENDIAN ? '<' : '>'))
        format++;
    if (view->itemsize == 4 && (!strcmp(format, "i") || !strcmp(format, "l")))
        return I32;
    return !strcmp(format, "f") ? F32 : !strcmp(format, "d") ? F64 : UNSUPPORTED;
}

static Py_ssize_t rows(const Py_buffer *view) { return view->shape[view->ndim - 2]; }

static Py_ssize_t columns(const Py_buffer *view) { return view->shape[view->ndim - 1]; }

/* The leading dimension if the matrix is contiguous lines along one axis, and otherwise 0.
 * The stride of an axis with one element means nothing, and those of an empty matrix neither. */
static size_t leading_dimension(const Py_buffer *view, int across, int along)
{
    const Py_ssize_t lines = view->shape[across], length = view->shape[along];
    if (!lines || !length)
        return length ? (size_t)length : 1;
    if (length > 1 && view->strides[along] != view->itemsize)
        return 0;
    const Py_ssize_t ld = lines == 1 ? length : view->strides[across] / view->itemsize;
    return ld >= length ? (size_t)ld : 0;
}

static storage storage_of(const Py_buffer *view)
{
    const int row = view->ndim - 2, column = view->ndim - 1;
    const size_t ld = leading_dimension(view, row, column);
    return ld ? (storage){false, ld} : (storage){true, leading_dimension(view, column, row)};
}

bool stack_is_usable(const Py_buffer *view)
{
    if (view->ndim < 2 || view->ndim > PyBUF_MAX_NDIM || !view->strides || element_of(view) == UNSUPPORTED)
        return false;
    for (int i = 0; i < view->ndim; i++)
        if (view->shape[i] > 1 && view->strides[i] % view->itemsize)
            return false;
    return (uintptr_t)view->buf % (size_t)view->itemsize == 0 && storage_of(view).ld;
}

static bool broadcasts_to(const Py_buffer *view, const Py_buffer *c)
{
    const int missing = c->ndim - view->ndim;
    if (missing < 0)
        return false;
    for (int i = 0; i < view->ndim - 2; i++)
        if (view->shape[i] != 1 && view->shape[i] != c->shape[missing + i])
            return false;
    return true;
}

bool stacks_conform(const Py_buffer views[OPERANDS])
{
    const Py_buffer *a = &views[A], *b = &views[B], *c = &views[C];
    for (int i = 0; i < OPERANDS; i++)
        if (!stack_is_usable(&views[i]) || element_of(&views[i]) != element_of(c))
            return false;
    return rows(a) == rows(c) && columns(a) == rows(b) && columns(b) == columns(c) && broadcasts_to(a, c) &&
           broadcasts_to(b, c);
}

static glass_status make_plan(glass_plan **plan, const Py_buffer views[OPERANDS])
{
    const storage a = storage_of(&views[A]), b = storage_of(&views[B]), c = storage_of(&views[C]);
    const glass_layout layout = c.by_columns ? GLASS_COL_MAJOR : GLASS_ROW_MAJOR;
    const glass_transpose trans_a = a.by_columns == c.by_columns ? GLASS_NO_TRANS : GLASS_TRANS;
    const glass_transpose trans_b = b.by_columns == c.by_columns ? GLASS_NO_TRANS : GLASS_TRANS;
    const size_t m = rows(&views[C]), n = columns(&views[C]), k = columns(&views[A]);
    switch (element_of(&views[C])) {
    case F32: return glass_plan_f32(plan, layout, trans_a, trans_b, m, n, k, 1, a.ld, b.ld, 0, c.ld);
    case F64: return glass_plan_f64(plan, layout, trans_a, trans_b, m, n, k, 1, a.ld, b.ld, 0, c.ld);
    default: return glass_plan_i32(plan, layout, trans_a, trans_b, m, n, k, 1, a.ld, b.ld, 0, c.ld);
    }
}

static axis axis_at(const Py_buffer views[OPERANDS], int index)
{
    axis found = {.length = views[C].shape[index]};
    for (int i = 0; i < OPERANDS; i++) {
        const int own = index - (views[C].ndim - views[i].ndim);
        found.strides[i] = own < 0 || views[i].shape[own] == 1 ? 0 : views[i].strides[own];
    }
    return found;
}

/* Whether the two are as good as one long axis. */
static bool continues(const axis *outer, const axis *inner)
{
    for (int i = 0; i < OPERANDS; i++)
        if (outer->strides[i] != inner->strides[i] * inner->length)
            return false;
    return true;
}

static bool runs_forwards(const axis *x)
{
    return x->strides[A] >= 0 && x->strides[B] >= 0 && x->strides[C] > 0;
}

/* The batch is the longest axis that can be one, since threads share out its products. */
static void choose_axes(walk *w, const Py_buffer views[OPERANDS])
{
    for (int i = 0; i < views[C].ndim - 2; i++) {
        axis next = axis_at(views, i);
        if (w->loop_count && continues(&w->loops[w->loop_count - 1], &next))
            next.length *= w->loops[--w->loop_count].length;
        if (next.length != 1)
            w->loops[w->loop_count++] = next;
    }
    w->batch = (axis){.length = 1};
    for (int i = 0; i < w->loop_count; i++) {
        const axis candidate = w->loops[i];
        if (runs_forwards(&candidate) && candidate.length > w->batch.length)
            w->loops[i] = w->batch, w->batch = candidate;
    }
}

static void run_from(const walk *w, int depth, const char *a, const char *b, char *c)
{
    if (depth == w->loop_count) {
        const Py_ssize_t *strides = w->batch.strides, size = w->element_size;
        glass_plan_run_batch(w->plan, w->batch.length, a, strides[A] / size, b, strides[B] / size, c,
                             strides[C] / size);
        return;
    }
    const axis *x = &w->loops[depth];
    for (Py_ssize_t i = 0; i < x->length; i++)
        run_from(w, depth + 1, a + i * x->strides[A], b + i * x->strides[B], c + i * x->strides[C]);
}

glass_status stacks_multiply(const Py_buffer views[OPERANDS])
{
    walk w = {.element_size = views[C].itemsize};
    const glass_status status = make_plan(&w.plan, views);
    if (status != GLASS_OK)
        return status;
    choose_axes(&w, views);
    run_from(&w, 0, views[A].buf, views[B].buf, views[C].buf);
    glass_plan_free(w.plan);
    return GLASS_OK;
}
