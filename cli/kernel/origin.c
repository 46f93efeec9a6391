/* Opens an event source of any kind, with the values that the user chose. */
#include "cli/kernel/origin.h"

#include "cli/kernel/options.h"
#include "cli/matrix/file.h"
#include "cli/progress.h"
#include "inspect/record/readable.h"
#include "inspect/subject/compile/builtin.h"
#include "inspect/tarmac/read.h"

static void print_and_forget(GPtrArray *notes)
{
    for (guint i = 0; i < notes->len; i++)
        console_note("%s", (const char *)g_ptr_array_index(notes, i));
    g_ptr_array_set_size(notes, 0);
}

void origin_print_notes(event_source *source) { print_and_forget(source->notes); }

/* `sides` gets the rows and the columns. */
static bool read_matrix(origin *o, matrix_id id, size_t sides[2], GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(matrix) m = matrix_read(o->matrix_files[id], &(table_options){0}, notes, error);
    print_and_forget(notes);
    if (!m)
        return false;
    if (!matrix_convert(m, o->subject->convention.type, error)) {
        g_prefix_error(error, "%s: ", o->matrix_files[id]);
        return false;
    }
    /* As in numpy, a vector is a column on the right. */
    if (id == MATRIX_B && m->axes == 1)
        matrix_transpose(m);
    sides[0] = m->rows;
    sides[1] = m->columns;
    o->shown[id] = g_new(double, matrix_count(m));
    for (size_t i = 0; i < matrix_count(m); i++)
        o->shown[id][i] = matrix_get(m, i / m->columns, i % m->columns);
    return true;
}

static bool read_matrices(origin *o, GError **error)
{
    char *const *files = o->matrix_files;
    size_t a[2], b[2], c[2];
    if (!read_matrix(o, MATRIX_A, a, error) || !read_matrix(o, MATRIX_B, b, error) ||
        (files[MATRIX_C] && !read_matrix(o, MATRIX_C, c, error)))
        return false;
    if (a[1] != b[0])
        return fail(error, "cannot multiply %s (%zux%zu) by %s (%zux%zu): the inner sizes differ", files[0],
                    a[0], a[1], files[1], b[0], b[1]);
    if (files[MATRIX_C] && (c[0] != a[0] || c[1] != b[1]))
        return fail(error, "%s is %zux%zu, but the product is %zux%zu", files[2], c[0], c[1], a[0], b[1]);
    request *r = &o->request;
    const shape size = {a[0], b[1], a[1]};
    if (r->shape_count && memcmp(r->shapes, &size, sizeof size) != 0)
        return fail(error, "the files give the shape %zux%zux%zu: leave --shape out", size.m, size.n, size.k);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    if (!r->shape_count)
        builtin_note_shape(r, size, notes);
    print_and_forget(notes);
    g_free(r->shapes);
    r->shapes = g_memdup2(&size, sizeof size);
    r->shape_count = 1;
    return true;
}

bool origin_build(origin *o, GError **error)
{
    if (!o->subject)
        o->subject = kernel_build(&o->request, error);
    return o->subject != NULL;
}

bool origin_prepare(origin *o, GError **error)
{
    if (o->kind != ORIGIN_KERNEL || (o->subject && o->subject->runner))
        return true;
    /* A kernel that is built here and cannot be called leaves no subject, which is how explain tells. */
    if (!o->subject)
        o->subject = kernel_open(&o->request, error);
    else if (!kernel_settle(o->subject, error))
        return false;
    return o->subject && scalars_suit(&o->scalars, o->subject, error) &&
           (!o->matrix_files[MATRIX_A] || read_matrices(o, error));
}

static bool fill_with_index(origin *o, shape size, GError **error)
{
    if (!matrix_check_product_size(size, ELEMENT_F64, error))
        return false;
    const size_t counts[] = {size.m * size.k, size.k * size.n, size.m * size.n};
    for (size_t id = 0; id < G_N_ELEMENTS(counts); id++) {
        o->shown[id] = g_renew(double, o->shown[id], counts[id]);
        for (size_t i = 0; i < counts[id]; i++)
            o->shown[id][i] = (double)i + 1;
    }
    return true;
}

bool origin_choose_values(origin *o, shape size, GError **error)
{
    if (!convention_allows(&o->subject->convention, size))
        return fail(error, "%s cannot take the shape %zux%zux%zu: give a --shape that it can",
                    o->subject->program->function, size.m, size.n, size.k);
    return g_strcmp0(o->fill, "index") != 0 || fill_with_index(o, size, error);
}

static event_source *open_kernel(origin *o, const trial *given, record_options options, GError **error)
{
    subject *s = o->subject;
    const request *r = &o->request;
    trial t = given ? *given : trial_plain(s, r->shape_count ? r->shapes[0] : readable_shape(s, o->least));
    if (!given)
        scalars_apply(&o->scalars, &t);
    if (!origin_choose_values(o, t.size, error))
        return NULL;
    for (size_t id = 0; id < G_N_ELEMENTS(o->shown); id++)
        options.shown[id] = o->shown[id];
    return record_call(s, &t, &options, error);
}

event_source *origin_open(origin *o, const trial *t, const record_options *options, GError **error)
{
    if (o->kind == ORIGIN_TARMAC) {
        const tarmac_options reading = {.request = &o->request,
                                        .at = o->at,
                                        .program = o->program,
                                        .cpu = o->cpu,
                                        .max_steps = o->max_steps};
        return tarmac_open(o->request.files[0], &reading, error);
    }
    if (!origin_prepare(o, error))
        return NULL;
    record_options recording = options ? *options : (record_options){0};
    recording.max_steps = o->max_steps;
    recording.calls_to_pass = o->call ? o->call - 1 : 0;
    progress *step = progress_begin("running to the kernel's entry");
    event_source *source = o->kind == ORIGIN_PROGRAM ? record_program(&o->request, &recording, error)
                                                     : open_kernel(o, t, recording, error);
    progress_end(step);
    if (source)
        origin_print_notes(source);
    return source;
}

void origin_clear(origin *o)
{
    subject_close(o->subject);
    request_clear(&o->request);
    void *owned[] = {o->fill, o->at, o->program, o->cpu};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
    for (size_t id = 0; id < G_N_ELEMENTS(o->shown); id++) {
        g_free(o->matrix_files[id]);
        g_free(o->shown[id]);
    }
}
