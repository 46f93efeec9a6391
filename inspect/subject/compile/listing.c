/* Each mend replaces lines in place, and none changes the machine code. */
#include "inspect/subject/compile/listing.h"

#include <string.h>

static GRegex *pattern(const char *text)
{
    return g_regex_new(text, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
}

/* Old LLVM sized a gather's or scatter's memory operand as a vector; assemblers want the element. */
static unsigned resize_gathers(GStrv lines)
{
    g_autoptr(GRegex) gather = pattern(
        "^([^#]*\\bvp?(?:gather|scatter)(?:pf[01])?[dq](ps|pd|d|q)\\s[^#]*)\\b[xyz]mmword(\\s+ptr.*)");
    unsigned count = 0;
    for (size_t i = 0; lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(gather, lines[i], 0, &match))
            continue;
        g_autofree char *element = g_match_info_fetch(match, 2);
        bool is_wide = !g_ascii_strcasecmp(element, "pd") || !g_ascii_strcasecmp(element, "q");
        char *mended = g_match_info_expand_references(match, is_wide ? "\\1qword\\3" : "\\1dword\\3", NULL);
        g_free(lines[i]);
        lines[i] = mended;
        count++;
    }
    return count;
}

static bool has_directive(const char *line, const char *directive)
{
    return g_str_has_prefix(line + strspn(line, " \t"), directive);
}

/* Where such a function ends is not known, so its unwinding directives are dropped. */
static unsigned drop_unclosed_frames(GStrv lines)
{
    unsigned count = 0;
    char **open = NULL;
    for (char **line = lines;; line++) {
        if (!*line || has_directive(*line, ".cfi_startproc")) {
            count += open != NULL;
            for (; open && open < line; open++) {
                if (has_directive(*open, ".cfi_"))
                    **open = '\0';
            }
            open = line;
        } else if (strstr(*line, ".cfi_endproc")) {
            open = NULL;
        }
        if (!*line)
            return count;
    }
}

/* `.file "x.c"` would rename the listing in the line table, and GNU as does not know clang's .addrsig. */
static unsigned drop_annotations(GStrv lines)
{
    g_autoptr(GRegex) annotation = pattern("^\\s*\\.(file\\s+\"|addrsig)");
    unsigned count = 0;
    for (size_t i = 0; lines[i]; i++) {
        if (g_regex_match(annotation, lines[i], 0, NULL)) {
            lines[i][0] = '\0';
            count++;
        }
    }
    return count;
}

char *listing_mend(const char *path, const char *text, GPtrArray *notes)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    unsigned gathers = resize_gathers(lines), frames = drop_unclosed_frames(lines);
    if (gathers + frames + drop_annotations(lines) == 0)
        return NULL;
    if (gathers)
        g_ptr_array_add(
            notes,
            g_strdup_printf(
                "%s: mended %u gather or scatter operand%s with an old vector size such as `zmmword ptr`",
                path, gathers, gathers == 1 ? "" : "s"));
    if (frames)
        g_ptr_array_add(notes, g_strdup_printf("%s: mended a .cfi_startproc that has no .cfi_endproc", path));
    g_autofree char *body = g_strjoinv("\n", lines);
    g_autoptr(GString) name = g_string_new(path);
    g_string_replace(name, "\\", "\\\\", 0);
    g_string_replace(name, "\"", "\\\"", 0);
    g_string_replace(name, "\n", "\\n", 0);
    return g_strdup_printf("# 1 \"%s\"\n%s\n", name->str, body);
}
