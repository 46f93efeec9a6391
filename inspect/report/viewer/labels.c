/* Cuts the numbers out of a printed label, and says which element it concerns. */
#include "inspect/report/viewer/labels.h"

#include <string.h>

typedef struct {
    int64_t index;
    uint64_t step; /* the last that used it */
    size_t base;   /* where its numbers are among that step's arguments */
} pattern;

typedef struct {
    const char *role, *matrix; /* the matrix is null if there is no one element */
    size_t row, column;
} concern;

label_packer label_packer_new(const scene *where)
{
    return (label_packer){where, json_array(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                          .text = g_string_new(NULL), .key = g_string_new(NULL)};
}

void label_packer_clear(label_packer *p)
{
    json_decref(p->patterns);
    g_hash_table_unref(p->known);
    g_string_free(p->text, TRUE);
    g_string_free(p->key, TRUE);
    g_free(p->found.items);
}

static concern concern_of(const scene *where, const meaning *m)
{
    const meaning_kind kind = meaning_kind_of(m);
    outline o;
    if (kind == MEANING_ADDRESS) {
        const factor cell = meaning_cell(m);
        concern c = {.role = "address"};
        if (cell.matrix != MATRIX_SCRATCH &&
            staged_element(&where->matrices[cell.matrix], cell.index, &c.row, &c.column))
            c.matrix = matrix_name(cell.matrix);
        return c;
    }
    if (meaning_outline(m, false, &o)) {
        const char *matrix = matrix_name(o.matrix);
        return (concern){o.is_uneven || o.terms.count ? "sum" : matrix, matrix, o.row, o.column};
    }
    return (concern){.role = kind == MEANING_LOADED    ? "loaded"
                             : kind == MEANING_UNKNOWN ? "unknown"
                                                       : "other"};
}

/* A decimal number becomes '#', and one in hex '@'. One too long for JavaScript's numbers stays as it is. */
static void cut_numbers(const char *text, GString *rest, numbers *found)
{
    enum { MOST_DIGITS = 13 };
    while (*text) {
        if (!g_ascii_isdigit(*text)) {
            g_string_append_c(rest, *text++);
            continue;
        }
        const bool is_hex = text[0] == '0' && text[1] == 'x';
        const char *digits = text + (is_hex ? 2 : 0), *end = digits;
        uint64_t number = 0;
        for (; is_hex ? g_ascii_isxdigit(*end) : g_ascii_isdigit(*end); end++)
            number = is_hex ? number * 16 + (uint64_t)g_ascii_xdigit_value(*end)
                            : number * 10 + (uint64_t)(*end - '0');
        if (end - digits > MOST_DIGITS) {
            g_string_append_len(rest, text, end - text);
        } else {
            g_string_append_c(rest, is_hex ? '@' : '#');
            numbers_add(found, (int64_t)number);
        }
        text = end;
    }
}

/* Leaves the label's numbers in p->found. */
static pattern *pattern_of(label_packer *p, const meaning *m)
{
    const concern c = concern_of(p->where, m);
    p->found.count = 0;
    if (c.matrix) {
        numbers_add(&p->found, (int64_t)c.row);
        numbers_add(&p->found, (int64_t)c.column);
    }
    g_string_append_c(g_string_assign(p->key, c.role), c.matrix ? *c.matrix : ' ');
    const size_t text_start = p->key->len;
    meaning_print_brief(g_string_truncate(p->text, 0), m);
    cut_numbers(p->text->str, p->key, &p->found);

    pattern *known = g_hash_table_lookup(p->known, p->key->str);
    if (!known) {
        known = g_new0(pattern, 1);
        known->index = (int64_t)json_array_size(p->patterns);
        g_hash_table_insert(p->known, g_strdup(p->key->str), known);
        json_array_append_new(p->patterns, json_pack("[s s s? I]", p->key->str + text_start, c.role, c.matrix,
                                                     (json_int_t)p->found.count));
    }
    return known;
}

void label_pack(label_packer *p, const meaning *m, uint64_t step, numbers *arguments, numbers *to)
{
    if (!m) {
        numbers_add(to, -1);
        return;
    }
    pattern *used = pattern_of(p, m);
    if (used->step != step) {
        used->step = step;
        used->base = arguments->count;
        for (size_t i = 0; i < p->found.count; i++)
            numbers_add(arguments, p->found.items[i]);
    }
    numbers_add(to, used->index);
    numbers_add(to, (int64_t)used->base);
    for (size_t i = 0; i < p->found.count; i++)
        numbers_add(to, p->found.items[i] - arguments->items[used->base + i]);
}
