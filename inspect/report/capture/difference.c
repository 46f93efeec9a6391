/* Says where two devices part. */
#include "inspect/report/capture.h"
#include "inspect/report/capture/record.h"
#include "inspect/report/text.h"

static const char *device_of(const comparison *c, size_t side)
{
    const GPtrArray *launches = c->runs[side]->launches;
    if (launches->len)
        return ((const spool_launch *)launches->pdata[MIN(c->launch_index, launches->len - 1)])->device;
    return c->runs[side]->settings.device ? c->runs[side]->settings.device : "the first device";
}

static void append_launch(GString *to, const capture_run *run, size_t index)
{
    if (index >= run->launches->len) {
        g_string_append(to, "(no such launch)");
        return;
    }
    const spool_launch *launch = g_ptr_array_index(run->launches, index);
    const char *const titles[] = {", global ", ", local ", ", offset "};
    const size_t *const sizes[] = {launch->global, launch->local, launch->offset};
    g_string_append(to, launch->kernel);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        for (size_t d = 0; d < launch->dimensions; d++)
            g_string_append_printf(to, "%s%zu", d ? "," : titles[i], sizes[i][d]);
    }
}

static void append_element(GString *to, const printed *p, size_t element)
{
    const element_label *label = &g_array_index(p->labels, element_label, element);
    g_string_append_printf(to, "%s[%zu][%zu] = ", p->show->name, element / p->show->columns,
                           element % p->show->columns);
    append_lane(to, p->record.values, element);
    if (label->source) {
        append_labels(g_string_append(to, " ("), label, 1);
        g_string_append_c(to, ')');
    }
    g_string_append_printf(to, ", pass %zu", p->pass + 1);
}

static void append_side(GString *to, const comparison *c, size_t side)
{
    const printed *p = c->records[side], *other = c->records[!side];
    if (!p && !other)
        append_launch(to, c->runs[side], c->launch_index);
    else if (!p)
        g_string_append(to, "(no such record)");
    else if (p->show)
        append_element(to, p, other && other->show == p->show ? c->element : 0);
    else
        append_labelled_text(to, p);
    if (g_str_has_suffix(to->str, "\n"))
        g_string_truncate(to, to->len - 1);
    g_string_replace(to, "\n", "\\n", 0);
    if (p && other && p->record.line != other->record.line)
        g_string_append_printf(to, "   (line %u)", p->record.line);
}

void comparison_write_text(FILE *stream, const comparison *c)
{
    const char *plural = c->agreeing == 1 ? "" : "s";
    if (!c->differs) {
        text_print(stream, INK_GOOD, "%s and %s agree on all %zu record%s.\n", device_of(c, 0),
                   device_of(c, 1), c->agreeing, plural);
        return;
    }
    const printed *first = c->records[0] ? c->records[0] : c->records[1];
    g_autoptr(GString) where = g_string_new(NULL);
    if (first)
        append_origin(where, first);
    else
        g_string_printf(where, "launch %zu", c->launch_index + 1);
    text_print(stream, INK_BAD, "First difference, after %zu equal record%s: %s\n", c->agreeing, plural,
               where->str);
    for (size_t side = 0; side < SIDES; side++) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_side(text, c, side);
        text_print(stream, INK_PLAIN, "  on %s\n    %s\n", device_of(c, side), text->str);
    }
}
