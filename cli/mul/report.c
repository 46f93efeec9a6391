/* Shows the outcome of glassmm mul: to a person, or as JSON. */
#include "cli/arm_backends.h"
#include "cli/console.h"
#include "cli/matrix/number.h"
#include "cli/mul/mul.h"
#include "inspect/report/text.h"

#include <math.h>
#include <string.h>

enum {
    SHOWN_ROWS = 16,
    LINE_WIDTH = 100,
    COLUMN_GAP = 2,
    MOST_JSON_VALUES = 1 << 20,
};

#define ELIDED SIZE_MAX

/* The index shown at `place`, when `places` stand for `count` and the middle one marks what is left out. */
static size_t shown_index(size_t place, size_t places, size_t count)
{
    if (places == count || place < places / 2)
        return place;
    return place == places / 2 ? ELIDED : count - (places - place);
}

static number_text shown_text(const matrix *c, size_t row, size_t column)
{
    if (row == ELIDED || column == ELIDED)
        return (number_text){"..."};
    return number_format(c->type, matrix_get(c, row, column));
}

static size_t widest_text(const matrix *c, size_t rows, size_t columns)
{
    size_t width = 0;
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++) {
            number_text cell =
                shown_text(c, shown_index(i, rows, c->rows), shown_index(j, columns, c->columns));
            width = MAX(width, strlen(cell.text));
        }
    }
    return width + COLUMN_GAP;
}

void mul_print_abridged(const matrix *c)
{
    size_t rows = c->rows <= SHOWN_ROWS ? c->rows : SHOWN_ROWS / 2 + 1;
    size_t columns = MIN(c->columns, LINE_WIDTH);
    while (columns * widest_text(c, rows, columns) > LINE_WIDTH)
        columns--;
    int width = (int)widest_text(c, rows, columns);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++)
            printf("%*s", width,
                   shown_text(c, shown_index(i, rows, c->rows), shown_index(j, columns, c->columns)).text);
        putchar('\n');
    }
    if (rows < c->rows || columns < c->columns)
        printf("(%zux%zu, abridged: -o FILE or a pipe gets all of it)\n", c->rows, c->columns);
}

/* What follows the back end's name in the summary. */
static char *describe_run(const mul_job *job)
{
    GString *text = g_string_new(NULL);
    if (job->device)
        g_string_append_printf(text, " (%s)", job->device->device_name);
    if (job->vl)
        g_string_append_printf(text, " at %u bits", job->vl);
    if (job->launch.qemu)
        g_string_append_printf(text, ": emulated by QEMU %s, so not timed", job->launch.qemu->version);
    if (!job->runner)
        g_string_append_printf(text, ": %.3f ms", job->seconds * 1e3);
    return g_string_free(text, FALSE);
}

void mul_print_summary(const mul_job *job)
{
    shape size = job->call.size;
    g_autofree char *run = describe_run(job);
    console_note("%zux%zu by %zux%zu in %s on %s%s", size.m, size.k, size.k, size.n,
                 element_name(job->call.type), job->backend, run);
    if (!job->request->verify)
        return;
    g_autofree char *description = verification_describe(&job->call, &job->verdict);
    console_note("%s: %s", job->verdict.correct ? "verified" : "WRONG", description);
}

/* JSON has no NaN or infinity, so those become strings. */
static json_t *json_element(element_type type, double value)
{
    if (type == ELEMENT_I32)
        return json_integer((json_int_t)value);
    return isfinite(value) ? json_real(value) : json_string(number_format(type, value).text);
}

static json_t *json_values(mul_job *job)
{
    const matrix *c = job->c;
    if (job->request->output_path)
        return json_null();
    if (MAX(matrix_count(c), c->rows) > MOST_JSON_VALUES) {
        g_ptr_array_add(
            job->notes,
            g_strdup_printf("JSON holds at most %d values: use -o to keep this product", MOST_JSON_VALUES));
        return json_null();
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < c->rows; i++) {
        json_t *row = json_array();
        for (size_t j = 0; j < c->columns; j++)
            json_array_append_new(row, json_element(c->type, matrix_get(c, i, j)));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *json_verification(const mul_job *job)
{
    const verification *verdict = &job->verdict;
    if (!job->request->verify)
        return json_null();
    g_autofree char *description = verification_describe(&job->call, verdict);
    json_t *element =
        verdict->correct ? NULL : json_pack("[I, I]", (json_int_t)verdict->row, (json_int_t)verdict->column);
    return json_pack("{s:s, s:s, s:o?, s:s}", "verdict", verdict->correct ? "correct" : "wrong", "method",
                     verification_method_name(verdict->method), "element", element, "message", description);
}

void mul_print_json(mul_job *job)
{
    const mul_request *request = job->request;
    shape size = job->call.size;
    g_autofree char *shape_text = g_strdup_printf("%zux%zux%zu", size.m, size.n, size.k);
    bool written = request->output_path && job->verdict.correct;
    g_autofree char *output = written ? g_filename_display_name(request->output_path) : NULL;
    json_t *values = json_values(job), *notes = json_array();
    for (guint i = 0; i < job->notes->len; i++)
        json_array_append_new(notes, json_string(g_ptr_array_index(job->notes, i)));
    json_t *vl = job->vl ? json_integer(job->vl) : NULL;
    json_t *device = text_json(job->device ? job->device->device_name : NULL);
    json_t *seconds = job->runner ? NULL : json_real(job->seconds);
    console_print_json(json_pack(
        "{s:s, s:s, s:s, s:o, s:o?, s:o, s:o?, s:o, s:o, s:s?, s:o}", "shape", shape_text, "type",
        element_name(job->call.type), "backend", job->backend, "device", device, "vl", vl, "emulator",
        arm_backends_emulator_json(job->launch.qemu), "seconds", seconds, "verification",
        json_verification(job), "notes", notes, "output", output, "values", values));
}
