/* Prints a run's records as the lines that the kernel meant. */
#include "inspect/base/digits.h"
#include "inspect/report/capture.h"
#include "inspect/report/capture/plain.h"
#include "inspect/report/capture/record.h"

enum { BLOCK_BYTES = 1 << 16 };

typedef struct {
    GString *block, *labelled;
    bool is_mid_line;
} page;

static void end_line(page *out)
{
    if (out->is_mid_line)
        g_string_append_c(out->block, '\n');
    out->is_mid_line = false;
}

/* A line that several calls make has the prefix of the first. */
static void add_text(page *out, const printed *p, const capture_style *style)
{
    if (style->labels)
        append_labelled_text(g_string_truncate(out->labelled, 0), p);
    const GString *text = style->labels ? out->labelled : p->text;
    for (const char *line = text->str, *end = line + text->len; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line)), *next = newline ? newline + 1 : end;
        if (style->prefix && !out->is_mid_line) {
            append_origin(out->block, p);
            g_string_append(out->block, ": ");
        }
        digits_append_text(out->block, line, (size_t)(next - line));
        out->is_mid_line = !newline;
        line = next;
    }
}

static bool write_one_by_one(FILE *stream, const capture_run *run, size_t launch_index,
                             const capture_style *style, size_t *count, GError **error)
{
    g_autoptr(walk) w = walk_open(run, launch_index, error);
    g_autoptr(GString) block = g_string_new(NULL), labelled = g_string_new(NULL);
    page out = {.block = block, .labelled = labelled};
    for (const printed *p; w && !ferror(stream) && (p = walk_next(w)); ++*count) {
        if (p->show) {
            end_line(&out);
            append_tile(block, p, style->tile_values);
        } else {
            add_text(&out, p, style);
        }
        if (p->ends_item)
            end_line(&out);
        if (block->len >= BLOCK_BYTES) {
            fwrite(block->str, 1, block->len, stream);
            g_string_truncate(block, 0);
        }
    }
    fwrite(block->str, 1, block->len, stream);
    return w != NULL;
}

static bool write_at_once(FILE *stream, const spool_launch *launch, size_t *count, GError **error)
{
    g_autoptr(printout) p = printout_open(launch, error);
    if (!p)
        return false;
    *count += printout_length(p);
    if (p->reader)
        write_plain_lines(stream, p->reader);
    return true;
}

bool capture_write_text(FILE *stream, const capture_run *run, const capture_style *style, size_t *count,
                        GError **error)
{
    const bool is_plain = !style->prefix && !style->labels && !run->settings.show_count;
    *count = 0;
    for (guint i = 0; i < run->launches->len && !ferror(stream); i++) {
        const spool_launch *launch = g_ptr_array_index(run->launches, i);
        if (is_plain && launch_has_groups(launch) ? !write_at_once(stream, launch, count, error)
                                                  : !write_one_by_one(stream, run, i, style, count, error))
            return false;
    }
    return true;
}
