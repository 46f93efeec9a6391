/* The wording that the listing, the summary and the view of one instruction share. */
#include "inspect/report/explanation/sheet.h"

#include <inttypes.h>

static void append_passes(GString *words, const explanation *e, const loop_sighting *seen)
{
    const bool is_whole = e->ending == STREAM_ENDED;
    if (!seen->passes)
        g_string_append_printf(words, ", %s", unrun_words(e));
    else if (seen->passes_each)
        g_string_append_printf(words, ", %" PRIu64 " pass%s", seen->passes_each,
                               plural(seen->passes_each, "es"));
    else if (!is_whole && seen->entries == 1)
        g_string_append_printf(words, ", in pass %" PRIu64 " when the run stopped", seen->passes);
    else
        g_string_append_printf(words, ", %" PRIu64 " pass%s in all, entered %" PRIu64 " time%s", seen->passes,
                               plural(seen->passes, "es"), seen->entries, plural(seen->entries, "s"));
}

char *loop_words(const explanation *e, int loop)
{
    GString *words = g_string_new(NULL);
    g_string_printf(words, "loop %d", loop + 1);
    if (e->loops) {
        const loop_sighting *seen = &e->loops[loop];
        if (seen->over != AXIS_NONE)
            g_string_append_printf(words, ", over %c", "ijk"[seen->over - AXIS_I]);
        if (seen->over != AXIS_NONE && seen->advance)
            g_string_append_printf(words, ", %zu a pass", seen->advance);
        append_passes(words, e, seen);
    }
    return g_string_free(words, FALSE);
}

char *lines_words(const listing *l, const int *entries, size_t count)
{
    enum { MOST_RANGES = 12 };
    GString *words = g_string_new(count == 1 ? "line" : "lines");
    for (size_t i = 0, ranges = 0; i < count; i++) {
        if (ranges++ == MOST_RANGES) {
            g_string_append_printf(words, " and %zu more", count - i);
            break;
        }
        const size_t start = i;
        while (i + 1 < count && entries[i + 1] == entries[i] + 1)
            i++;
        g_string_append_printf(words, "%s %d", start ? "," : "", l->entries[entries[start]].line);
        if (i > start)
            g_string_append_printf(words, "-%d", l->entries[entries[i]].line);
    }
    return g_string_free(words, FALSE);
}

const char *unrun_words(const explanation *e)
{
    return e->ending == STREAM_ENDED ? "never ran" : "not reached";
}

bool has_source(const listing *l, int entry)
{
    const listing_entry *at = &l->entries[entry];
    return at->source.file && at->source.line && !(l->is_users_text && at->source.line == at->line);
}

ink sighting_ink(const sighting *s)
{
    if (s->content == CONTENT_PRODUCT || s->content == CONTENT_SUM)
        return INK_C;
    if ((s->content == CONTENT_ADDRESS || s->content == CONTENT_ELEMENT) && s->matrix <= MATRIX_C)
        return (ink)(INK_A + s->matrix);
    return INK_STRONG;
}
