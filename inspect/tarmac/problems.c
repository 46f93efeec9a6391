/* Keeps a bounded account of what was wrong with a trace, however much that is. */
#include "inspect/tarmac/problems.h"

#include <inttypes.h>

enum { SHOWN_COLUMNS = 100, COLUMNS_BEFORE_CARET = 70 };

void problems_count(tarmac_problems *p, problem kind, uint64_t line)
{
    uint64_t index = p->kinds[kind].count++;
    if (index < LISTED_LINES)
        p->kinds[kind].lines[index] = line;
}

void problems_show(tarmac_problems *p, problem kind, const tarmac_line *line, const char *at,
                   const char *fault)
{
    uint64_t index = p->kinds[kind].count;
    problems_count(p, kind, line->number);
    if (index >= SHOWN_LINES)
        return;

    const char *from = at - line->text >= SHOWN_COLUMNS ? at - COLUMNS_BEFORE_CARET : line->text;
    const char *to = from + MIN(line->end - from, SHOWN_COLUMNS), *lead = from > line->text ? "..." : "";
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s:%" PRIu64 ": %s\n    %s", p->name, line->number, fault, lead);
    /* One column for each byte, so that the caret lines up. */
    for (const char *c = from; c < to; c++)
        g_string_append_c(text, g_ascii_isprint(*c) ? *c : *c == '\t' ? ' ' : '?');
    g_string_append_printf(text, "%s\n    %*s^", to < line->end ? "..." : "",
                           (int)(at - from) + (*lead ? 3 : 0), "");
    p->kinds[kind].shown[index] = g_string_free(text, FALSE);
}

static char *total(const tarmac_problems *p, problem kind)
{
    static const struct {
        const char *noun, *rest;
    } words[PROBLEM_COUNT] = {
        [PROBLEM_BAD] = {"bad line", " skipped"},
        [PROBLEM_UNKNOWN] = {"unknown record", " skipped"},
        [PROBLEM_AARCH32] = {"AArch32 instruction", " skipped, as only AArch64 is decoded"},
        [PROBLEM_OTHER_CPU] = {"instruction", " of other processors skipped"},
        [PROBLEM_UNDECODED] = {"instruction", " could not be decoded"},
        [PROBLEM_UNRECORDED] = {"instruction", " wrote values that the trace does not give"},
        [PROBLEM_UNPLACED] = {"instruction", " used an address or ZA slice that the trace does not give"},
    };
    uint64_t count = p->kinds[kind].count;
    const char *plural = count == 1 ? "" : "s";
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %" PRIu64 " %s%s%s: line%s", p->name, count, words[kind].noun, plural,
                    words[kind].rest, plural);
    for (uint64_t i = 0; i < count && i < LISTED_LINES; i++)
        g_string_append_printf(text, "%s %" PRIu64, i ? "," : "", p->kinds[kind].lines[i]);
    return g_string_free(g_string_append(text, count > LISTED_LINES ? " ..." : ""), FALSE);
}

void problems_report(const tarmac_problems *p, GPtrArray *notes)
{
    for (problem kind = 0; kind < PROBLEM_COUNT; kind++) {
        for (size_t i = 0; i < SHOWN_LINES && p->kinds[kind].shown[i]; i++)
            g_ptr_array_add(notes, g_strdup(p->kinds[kind].shown[i]));
        if (p->kinds[kind].count)
            g_ptr_array_add(notes, total(p, kind));
    }
    if (p->cut_line)
        g_ptr_array_add(notes, g_strdup_printf("%s:%" PRIu64 ": the last line is cut off, and was skipped",
                                               p->name, p->cut_line));
}

void problems_clear(tarmac_problems *p)
{
    for (problem kind = 0; kind < PROBLEM_COUNT; kind++) {
        for (size_t i = 0; i < SHOWN_LINES; i++)
            g_clear_pointer(&p->kinds[kind].shown[i], g_free);
    }
}
