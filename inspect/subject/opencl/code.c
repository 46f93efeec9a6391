/* Finds names, barriers and declarations in OpenCL C by their spelling. */
#include "inspect/subject/opencl/code.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NAME "[A-Za-z_]\\w*"
/* Square brackets, with whatever they hold. */
#define INDEX "(?<index>\\[(?:[^\\[\\]]++|(?&index))*+\\])"

static GMatchInfo *find(const char *pattern, const char *text, size_t from)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match_full(regex, text, -1, (int)from, 0, &match, NULL);
    return match;
}

static size_t start_of(const GMatchInfo *match, int group)
{
    int start = 0;
    g_match_info_fetch_pos(match, group, &start, NULL);
    return (size_t)start;
}

static size_t end_of(const GMatchInfo *match)
{
    int end = 0;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    return (size_t)end;
}

static char *first_group(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = find(pattern, text, 0);
    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
}

static int line_at(const char *code, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++)
        line += code[i] == '\n';
    return line;
}

static size_t line_start(const char *code, int line)
{
    size_t at = 0;
    for (; line > 1 && code[at]; at++)
        line -= code[at] == '\n';
    return at;
}

char *code_read(const char *path)
{
    g_autofree char *text = NULL;
    if (!path || !g_file_get_contents(path, &text, NULL, NULL))
        return g_strdup("");
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        memmove(text, text + strlen(BYTE_ORDER_MARK), strlen(text) - strlen(BYTE_ORDER_MARK) + 1);
    char *code = g_strdup(text);
    g_autoptr(GMatchInfo) match = find("//.*|/\\*(?s:.*?)\\*/|\"(?:\\\\.|[^\"\\n])*\"|'(?:\\\\.|[^'\\n])*'|"
                                       "^[ \\t]*#(?:\\\\\\r?\\n|/\\*(?s:.*?)\\*/|.)*",
                                       text, 0);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        for (size_t i = start_of(match, 0), end = end_of(match); i < end; i++)
            code[i] = code[i] == '\n' ? '\n' : ' ';
    }
    return code;
}

/* From `at`, the next of `stops` outside any brackets, or the bracket that closes those around `at`. */
static size_t skip_to(const char *code, size_t at, const char *stops)
{
    for (int depth = 0; code[at] && (depth > 0 || !strchr(stops, code[at])); at++) {
        depth += (strchr("([{", code[at]) != NULL) - (strchr(")]}", code[at]) != NULL);
        if (depth < 0)
            break;
    }
    return at;
}

/* "tile" for `&tile[i]`, `*(__local float4 *)(tile + i)` and the like. */
static char *pointer_in(const char *expression)
{
    return first_group("\\A(?:[\\s&*]|\\([\\w\\s]+\\*[\\w\\s]*\\)|\\()*+(" NAME ")\\b(?!\\s*\\()",
                       expression);
}

static char *pointer_passed(const char *call)
{
    size_t at = strcspn(call, "(") + 1;
    bool is_last = call[0] == 'v'; /* vload and vstore; an atomic takes it first */
    while (is_last && call[skip_to(call, at, ",")] == ',')
        at = skip_to(call, at, ",") + 1;
    return pointer_in(call + at);
}

/* Whether the parenthesis that closes at `at` is that of an `if` or a loop, rather than of a cast or call. */
static bool closes_condition(const char *code, size_t at)
{
    for (int depth = 1; at > 0 && depth > 0; at--)
        depth += (code[at - 1] == ')') - (code[at - 1] == '(');
    g_autofree char *before = g_strndup(code, at);
    return g_regex_match_simple("\\b(if|for|while)\\s*\\z", before, G_REGEX_RAW, 0);
}

/* The target of the assignment whose operator is at `at`. */
static char *assigned_name(const char *code, size_t at)
{
    for (int depth = 0; at > 0; at--) {
        char c = code[at - 1];
        if (depth == 0 && (strchr(";{}(,:=", c) || (c == ')' && closes_condition(code, at - 1))))
            break;
        depth += (c == ')' || c == ']') - (c == '(' || c == '[');
    }
    g_autofree char *keyword = first_group("\\A(\\s*(?:else|do)\\b)", code + at);
    return pointer_in(code + at + (keyword ? strlen(keyword) : 0));
}

/* Clang places a load at the start of its expression, a store at its operator, and a call at its name. */
char *code_accessed_name(const char *code, int line, int column)
{
    size_t start = line_start(code, line);
    if (line < 1 || column < 1 || (size_t)column > strcspn(code + start, "\n"))
        return NULL;
    size_t at = start + (size_t)column - 1;
    g_autofree char *call = first_group("\\A((?:vload|vstore|atomic_|atom_)\\w*)\\s*\\(", code + at);
    if (call)
        return pointer_passed(code + at);
    g_autofree char *assignment = first_group("\\A((?:[-+*/%&|^]|<<|>>)?=)", code + at);
    if (assignment)
        return assigned_name(code, at);
    return g_ascii_isalpha(code[at]) || code[at] == '_' ? first_group("\\A(" NAME ")\\s*\\[", code + at)
                                                        : pointer_in(code + at);
}

int code_barrier_between(const char *code, int first, int last, char **fences)
{
    g_autoptr(GMatchInfo) match =
        find("\\b(?:work_group_)?barrier\\s*\\(([^;]*)\\)\\s*;", code, line_start(code, first + 1));
    if (!g_match_info_matches(match) || line_at(code, start_of(match, 0)) >= last)
        return 0;
    *fences = g_match_info_fetch(match, 1);
    return line_at(code, start_of(match, 0));
}

static void clear_variable(gpointer variable) { g_free(((bare_variable *)variable)->name); }

/* The statement `float a, b = 0, c[4];` adds a and c. */
static void add_declared(GArray *variables, const char *code, size_t start, size_t end)
{
    g_autofree char *statement = g_strndup(code + start, end - start);
    g_autoptr(GMatchInfo) type = find("\\A\\s*(?!(?:return|else|goto|do|case|typedef|event_t)\\b)"
                                      "((?:" NAME "\\s+)+)(?=" NAME ")",
                                      statement, 0);
    if (!g_match_info_matches(type))
        return;
    g_autofree char *words = g_match_info_fetch(type, 1);
    bool is_local = g_regex_match_simple("\\b(__)?local\\b", words, G_REGEX_RAW, 0);
    for (size_t at = end_of(type); at < end - start; at = skip_to(statement, at, ",") + 1) {
        char *name =
            first_group("\\A\\s*(" NAME ")\\s*(?:" INDEX "\\s*)*(?:,|\\z|__attribute__)", statement + at);
        if (name) {
            bare_variable found = {name, is_local, line_at(code, start + at), end + 1};
            g_array_append_val(variables, found);
        }
    }
}

GArray *code_bare_variables(const char *code)
{
    GArray *variables = g_array_new(FALSE, FALSE, sizeof(bare_variable));
    g_array_set_clear_func(variables, clear_variable);
    /* A brace after a parenthesis opens a function's body, and any other at the top a struct or a table. */
    for (size_t from = 0;;) {
        g_autoptr(GMatchInfo) body = find("\\)\\s*\\{", code, from);
        if (!g_match_info_matches(body))
            return variables;
        from = skip_to(code, end_of(body), "");
        for (size_t at = end_of(body); at < from; at += strcspn(code + at, ";{}") + 1) {
            size_t end = skip_to(code, at, ";");
            if (code[end] == ';')
                add_declared(variables, code, at, end);
        }
    }
}

char *code_zeroing(const bare_variable *v, size_t pointed_bytes)
{
    g_autofree char *bytes =
        pointed_bytes ? g_strdup_printf("%zu", pointed_bytes) : g_strdup_printf("sizeof %s", v->name);
    return g_strdup_printf("for (size_t glassmm_at = 0; glassmm_at < %s; glassmm_at++) ((%s char *)%s%s)"
                           "[glassmm_at] = 0;",
                           bytes, v->is_local ? "__local" : "__private", pointed_bytes ? "" : "&", v->name);
}

size_t code_body_start(const char *code, const char *function)
{
    g_autofree char *name = g_regex_escape_string(function, -1);
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s*\\([^;{}]*\\)\\s*\\{", name);
    g_autoptr(GMatchInfo) match = find(pattern, code, 0);
    return g_match_info_matches(match) ? end_of(match) : 0;
}

int code_only_reading_line(const char *code, size_t from, const char *name)
{
    size_t end = skip_to(code, from, "");
    g_autofree char *pattern =
        g_strdup_printf("(?<![\\w.])%s\\b(?!\\s*+(?:" INDEX "\\s*+|\\.\\w++\\s*+)*+=[^=])", name);
    g_autoptr(GMatchInfo) match = find(pattern, code, from);
    /* After `acc += x` the value is still unset, so later readers are not where it began. */
    g_autofree char *update = g_strdup_printf("\\A%s\\s*+(?:" INDEX "\\s*+)*+[-+]=", name);
    int only = 0;
    for (; g_match_info_matches(match) && end_of(match) < end; g_match_info_next(match, NULL)) {
        int line = line_at(code, start_of(match, 0));
        if (!only && g_regex_match_simple(update, code + start_of(match, 0), G_REGEX_RAW, 0))
            return line;
        if (only && only != line)
            return 0;
        only = line;
    }
    return only;
}
