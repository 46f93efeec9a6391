/* A lexer that is just exact enough to find definitions and intrinsics. */
#include "inspect/subject/compile/tokens.h"

#include <string.h>

static bool is_word_letter(char c) { return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80); }

/* A quote that its line does not close, as in an assembly comment, is a mark of its own. */
static const char *token_end(const char *start)
{
    const char *at = start + 1;
    if (is_word_letter(*start)) {
        while (is_word_letter(*at) || (*at == '\'' && g_ascii_isdigit(*start) && g_ascii_isdigit(at[1])))
            at++;
        return at;
    }
    if (*start != '"' && *start != '\'')
        return at;
    while (*at && *at != '\n' && *at != *start)
        at += *at == '\\' && at[1] ? 2 : 1;
    return *at == *start ? at + 1 : start + 1;
}

static const char *next_line_marker(const char *at)
{
    const char *found = strstr(at, "\n# ");
    return found ? found : at + strlen(at);
}

/* In `# 1 "/usr/include/stdio.h" 1 3 4`, flag 1 enters a file and 3 says that it is the system's. gcc also
 * puts 3 on a user's line that expands a system macro, so the file decides. Returns where to go on. */
static const char *follow_line_marker(const char *at, GHashTable *system_files)
{
    const char *end = strchrnul(at, '\n'), *name = memchr(at, '"', (size_t)(end - at));
    if (!name)
        return end;
    const char *flags = token_end(name);
    g_autofree char *file = g_strndup(name, (gsize)(flags - name));
    if (g_str_has_prefix(flags, " 1 3"))
        g_hash_table_add(system_files, g_strdup(file));
    return g_hash_table_contains(system_files, file) ? next_line_marker(end) : end;
}

GArray *tokens_read(const char *text)
{
    GArray *tokens = g_array_new(TRUE, TRUE, sizeof(token));
    g_autoptr(GHashTable) system_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool line_starts = true, in_directive = false;
    for (const char *at = text; *at;) {
        if (*at == '\n') {
            line_starts = true, in_directive = false;
            at++;
        } else if (g_ascii_isspace(*at)) {
            at++;
        } else if (at[0] == '\\' && at[1] == '\n') {
            at += 2;
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (line_starts && at[0] == '#' && at[1] == ' ' && g_ascii_isdigit(at[2])) {
            at = follow_line_marker(at, system_files);
        } else {
            const char *end = token_end(at);
            g_autofree char *copy = g_strndup(at, (gsize)(end - at));
            in_directive |= line_starts && *at == '#';
            token found = {g_intern_string(copy), (size_t)(at - text), in_directive};
            g_array_append_val(tokens, found);
            line_starts = false;
            at = end;
        }
    }
    return tokens;
}

bool token_among(const token *t, const char *const *texts)
{
    return t->text && g_strv_contains(texts, t->text);
}

const token *token_closing(const token *opening)
{
    char open = *opening->text, close = strchr("()[]{}<>", open)[1];
    const token *t = opening;
    for (size_t depth = 0; t[1].text; t++) {
        depth += *t->text == open;
        if (*t->text == close && !--depth)
            break;
    }
    return t;
}
