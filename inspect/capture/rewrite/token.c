/* Splits source text into preprocessing tokens. */
#include "inspect/capture/rewrite/token.h"

token_store token_store_new(void)
{
    return (token_store){g_ptr_array_new_with_free_func(g_free), g_string_chunk_new(4096)};
}

void token_store_clear(token_store *store)
{
    g_ptr_array_unref(store->blocks);
    g_string_chunk_free(store->strings);
}

void *token_store_allocate(token_store *store, size_t size)
{
    void *block = g_malloc0(size);
    g_ptr_array_add(store->blocks, block);
    return block;
}

const char *token_store_keep(token_store *store, const char *text)
{
    return g_string_chunk_insert_const(store->strings, text);
}

token *tokens_append(token_store *store, token_list *list, const token *original)
{
    token *copy = token_store_allocate(store, sizeof *copy);
    *copy = *original;
    copy->next = NULL;
    *(list->last ? &list->last->next : &list->first) = copy;
    list->last = copy;
    return copy;
}

static size_t line_end_length(const char *at) { return *at == '\r' ? 1 + (at[1] == '\n') : *at == '\n'; }

/* Joins continued lines and ends every line with \n. `starts` gets the offset of each original line. */
static char *join_lines(const char *text, GArray *starts)
{
    GString *joined = g_string_new(NULL);
    g_array_append_val(starts, joined->len);
    for (const char *at = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0); *at;) {
        size_t splice = *at == '\\' ? 1 + strspn(at + 1, " \t") : 0;
        size_t ending = line_end_length(at + splice);
        if (!ending) {
            g_string_append_c(joined, *at++);
            continue;
        }
        if (!splice)
            g_string_append_c(joined, '\n');
        g_array_append_val(starts, joined->len);
        at += splice + ending;
    }
    return g_string_free(joined, false);
}

static size_t blank_length(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - at) : g_ascii_isspace(*at) || *at == '\v';
}

static bool in_name(char c) { return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80; }

static size_t literal_length(const char *at)
{
    for (size_t i = 1; at[i] && at[i] != '\n'; i += at[i] == '\\' && at[i + 1] ? 2 : 1)
        if (at[i] == at[0])
            return i + 1;
    return 0;
}

static size_t symbol_length(const char *at)
{
    static const char *const long_ones[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                            "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                            "*=",  "/=",  "%=",  "&=", "|=", "^=", "##", "::"};
    for (size_t i = 0; i < G_N_ELEMENTS(long_ones); i++)
        if (strncmp(at, long_ones[i], strlen(long_ones[i])) == 0)
            return strlen(long_ones[i]);
    return 1;
}

static size_t token_length(const char *at, token_kind *kind)
{
    size_t n = 0;
    if (g_ascii_isdigit(at[*at == '.'])) {
        *kind = TOKEN_NUMBER;
        while (in_name(at[n]) || at[n] == '.' ||
               ((at[n] == '+' || at[n] == '-') && strchr("eEpP", at[n - 1])))
            n++;
    } else if (in_name(*at)) {
        *kind = TOKEN_NAME;
        while (in_name(at[n]))
            n++;
    } else if (*at == '"' || *at == '\'') {
        *kind = *at == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        n = literal_length(at);
    }
    if (n)
        return n;
    *kind = TOKEN_SYMBOL;
    return symbol_length(at);
}

token *tokens_split(token_store *store, const char *text, const char *file)
{
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(gsize));
    g_autofree char *joined = join_lines(text, starts);
    token_list list = {0};
    token t = {.file = token_store_keep(store, file), .line = 1, .starts_line = true};
    for (const char *at = joined; *at;) {
        size_t length = blank_length(at), offset = (size_t)(at - joined);
        if (length) {
            t.spaced = true;
            t.starts_line |= *at == '\n';
        } else {
            length = token_length(at, &t.kind);
            g_autofree char *spelling = g_strndup(at, length);
            t.text = token_store_keep(store, spelling);
            while (t.line < starts->len && g_array_index(starts, gsize, t.line) <= offset)
                t.line++;
            t.last_line = t.line;
            t.column = (unsigned)(offset - g_array_index(starts, gsize, t.line - 1));
            tokens_append(store, &list, &t);
            t.spaced = t.starts_line = false;
        }
        at += length;
    }
    return list.first;
}

char *tokens_spell(const token *first, const token *end)
{
    GString *text = g_string_new(NULL);
    for (const token *t = first; t != end; t = t->next)
        g_string_append_printf(text, "%s%s", t != first && t->spaced ? " " : "", t->text);
    return g_string_free(text, false);
}

static const char *read_digits(const char *at, int base, unsigned most, gunichar *value)
{
    for (*value = 0; most && g_ascii_isxdigit(*at) && g_ascii_xdigit_value(*at) < base; most--)
        *value = *value * (unsigned)base + (unsigned)g_ascii_xdigit_value(*at++);
    return at;
}

/* `at` follows a backslash. */
static const char *read_escape(const char *at, GString *bytes)
{
    static const char letters[] = "abfnrtveE", meanings[] = "\a\b\f\n\r\t\v\033\033";
    gunichar value;
    if (*at == 'u' || *at == 'U') {
        at = read_digits(at + 1, 16, *at == 'u' ? 4 : 8, &value);
        g_string_append_unichar(bytes, value);
        return at;
    }
    if (*at == 'x') {
        at = read_digits(at + 1, 16, G_MAXUINT, &value);
    } else if (*at >= '0' && *at <= '7') {
        at = read_digits(at, 8, 3, &value);
    } else {
        const char *letter = strchr(letters, *at);
        value = (unsigned char)(letter ? meanings[letter - letters] : *at);
        at++;
    }
    g_string_append_c(bytes, (char)value);
    return at;
}

void token_unquote(const token *literal, GString *bytes)
{
    const char *end = literal->text + strlen(literal->text) - 1;
    for (const char *at = literal->text + 1; at < end;) {
        if (*at == '\\')
            at = read_escape(at + 1, bytes);
        else
            g_string_append_c(bytes, *at++);
    }
}

char *token_quote(const char *bytes)
{
    g_autofree char *escaped = g_strescape(bytes, NULL);
    return g_strdup_printf("\"%s\"", escaped);
}

bool token_one_of(const token *t, const char *words)
{
    size_t length = t ? strlen(t->text) : 0;
    for (const char *at = words; length && *at;) {
        size_t word = strcspn(at, " ");
        if (word == length && memcmp(at, t->text, length) == 0)
            return true;
        at += word + (at[word] == ' ');
    }
    return false;
}
