/* Where the branches of a listing in text lead, and so which lines belong to a function. */
#include "inspect/explain/listing/dump.h"
#include "inspect/explain/listing/statement.h"

#include <string.h>

enum { MOST_NAMES_SHOWN = 8 };

typedef struct {
    const dump *dump;
    GHashTable *by_name;    /* the rows of the labels with that name, ascending */
    GHashTable *by_address; /* likewise */
} directory;

static void enter(GHashTable *table, gconstpointer key, int row)
{
    GArray *rows = g_hash_table_lookup(table, key);
    if (!rows)
        g_hash_table_insert(table, (gpointer)key, rows = g_array_new(FALSE, FALSE, sizeof(int)));
    g_array_append_val(rows, row);
}

/* The place of the first of the rows that is at least `row`. */
static guint first_from(const GArray *rows, int row)
{
    guint low = 0;
    for (guint high = rows->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(rows, int, middle) < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The last of the rows up to `from`, or the first after it. */
static int neighbour(const GArray *rows, int from, bool forwards)
{
    guint at = rows ? first_from(rows, from + 1) - !forwards : 0;
    return rows && at < rows->len ? g_array_index(rows, int, at) : NONE;
}

/* `1b` and `1f` are the nearest label `1` in that direction. */
static int row_named(const directory *x, int from, const char *name)
{
    size_t digits = strspn(name, "0123456789");
    bool is_local = digits && (g_str_equal(name + digits, "b") || g_str_equal(name + digits, "f"));
    g_autofree char *key = g_strndup(name, is_local ? digits : strlen(name));
    if (g_str_has_suffix(key, "@PLT"))
        key[strlen(key) - strlen("@PLT")] = '\0';
    const GArray *rows = g_hash_table_lookup(x->by_name, key);
    int before = neighbour(rows, from, false), after = neighbour(rows, from, true);
    return (is_local ? name[digits] == 'f' : before == NONE) ? after : before;
}

static int row_at(const directory *x, int from, uint64_t address)
{
    for (int forwards = 0; forwards < 2; forwards++) {
        int row = neighbour(g_hash_table_lookup(x->by_address, &address), from, forwards);
        if (row != NONE && dump_at(x->dump, row)->section == dump_at(x->dump, from)->section)
            return row;
    }
    return NONE;
}

/* `<mm+0x20>`, in a listing without addresses. Only bytes, or A64, tell how far that is. */
static int row_at_offset(const directory *x, int from, char *symbol)
{
    char *plus = strrchr(symbol, '+');
    *plus = '\0';
    int start = row_named(x, from, symbol);
    if (start == NONE || (!x->dump->has_bytes && x->dump->isa == ISA_X86))
        return NONE;
    return row_at(x, from, dump_at(x->dump, start)->address + g_ascii_strtoull(plus + 1, NULL, 0));
}

static bool is_call(const char *text)
{
    return g_str_has_prefix(text, "call") || g_str_has_prefix(text, "bl ");
}

/* Until it is linked, a branch to another file has the distance 0. */
static bool is_unlinked(const dump *d, int from, int to)
{
    const dump_row *row = dump_at(d, from);
    if (d->isa == ISA_A64)
        return to == from || (d->has_bytes && !row->bytes[0] && !row->bytes[1] && !row->bytes[2]);
    return to == from + 1 && (is_call(row->text) || row->length >= 5);
}

static int resolve(const directory *x, int from)
{
    const dump_row *row = dump_at(x->dump, from);
    if (row->relocated)
        return row_named(x, from, row->relocated + (g_str_has_prefix(row->relocated, ".text.") ? 6 : 0));
    const char *last = statement_last_operand(row->text), *open = strchr(last, '<');
    g_autofree char *symbol =
        open && g_str_has_suffix(open, ">") ? g_strndup(open + 1, strlen(open) - 2) : g_strdup(last);
    char *end;
    uint64_t address = g_ascii_strtoull(last, &end, 16);
    bool has_offset = open && strchr(symbol, '+');
    int named = has_offset ? NONE : row_named(x, from, symbol), to = named;
    if (x->dump->has_addresses && end > last && (!*end || *end == ' ') &&
        !(open && !has_offset && is_call(row->text)))
        to = row_at(x, from, address);
    else if (has_offset)
        to = row_at_offset(x, from, symbol);
    else if (x->dump->isa == ISA_A64 && *last == '#')
        to = row_at(x, from, row->address + (uint64_t)g_ascii_strtoll(last + 1, NULL, 0));
    return (x->dump->has_addresses || open) && is_unlinked(x->dump, from, to) ? NONE : to;
}

void dump_resolve(dump *d)
{
    GDestroyNotify drop = (GDestroyNotify)g_array_unref;
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, drop);
    g_autoptr(GHashTable) by_address = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, drop);
    int count = (int)d->rows->len;
    for (guint i = 0; i < d->labels->len; i++) {
        const dump_label *label = &g_array_index(d->labels, dump_label, i);
        if (label->row < count)
            enter(by_name, label->name, label->row);
    }
    for (int i = 0; i < count; i++)
        enter(by_address, &dump_at(d, i)->address, i);
    for (int i = 0; i < count; i++) {
        if (statement_branches(dump_at(d, i)->text, d->isa))
            dump_at(d, i)->destination = resolve(&(directory){d, by_name, by_address}, i);
    }
}

/* "gemm" names gemm, blas::gemm<float>(int) and _ZN4blas4gemmIfEEvi. */
static bool names_function(const char *label, const char *function)
{
    g_autofree char *name = g_regex_escape_string(function, -1);
    g_autofree char *forms =
        g_strdup_printf("(^|::|^[^(]* )%s[(<]|^_%s$|^_Z\\w*%zu%s\\w*$", name, name, strlen(function), name);
    return strstr(label, function) && g_regex_match_simple(forms, label, G_REGEX_RAW, 0);
}

static int find_function(const dump *d, const char *path, const char *function, GError **error)
{
    int alike = NONE, shown = 0;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < d->labels->len; i++) {
        const dump_label *label = &g_array_index(d->labels, dump_label, i);
        if (label->row == (int)d->rows->len)
            continue;
        if (g_str_equal(label->name, function))
            return label->row;
        if (alike == NONE && names_function(label->name, function))
            alike = label->row;
        if (*label->name != '.' && shown++ <= MOST_NAMES_SHOWN)
            g_string_append_printf(names, "%s%s", shown > 1 ? ", " : "",
                                   shown > MOST_NAMES_SHOWN ? "..." : label->name);
    }
    if (alike == NONE && shown)
        (void)fail(error, "%s has no function '%s': it has %s", path, function, names->str);
    else if (alike == NONE)
        (void)fail(error, "%s names no functions: leave --function out", path);
    return alike;
}

/* Marks the rows from `start` to the next label that control does not fall into. */
static void mark_from(const dump *d, int start, int *marks, GArray *pending)
{
    g_autoptr(GRegex) end =
        g_regex_new("^(?i)(repz? |bnd |notrack )?(ret|jmp|br? |ud2|hlt|brk|call|bl )", G_REGEX_RAW, 0, NULL);
    bool falls = true;
    for (int i = start; i < (int)d->rows->len && !marks[i]; i++) {
        const dump_row *row = dump_at(d, i);
        bool after_call = i > 0 && is_call(dump_at(d, i - 1)->text);
        if (row->label && !falls && !(after_call && *row->label == '.'))
            return;
        marks[i] = 1;
        const char *label = row->destination == NONE ? NULL : dump_at(d, row->destination)->label;
        if (row->destination != NONE && !(label && strstr(label, "@plt")))
            g_array_append_val(pending, row->destination);
        if (!statement_is_padding(row->text))
            falls = !g_regex_match(end, row->text, 0, NULL);
    }
}

bool dump_choose(dump *d, const char *path, const char *function, GError **error)
{
    int start = find_function(d, path, function, error), kept = 0;
    if (start == NONE)
        return false;
    g_autofree int *places = g_new0(int, d->rows->len); /* from 1 */
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_val(pending, start);
    for (guint i = 0; i < pending->len; i++) {
        if (!places[g_array_index(pending, int, i)])
            mark_from(d, g_array_index(pending, int, i), places, pending);
    }
    for (int i = 0; i < (int)d->rows->len; i++) {
        if (places[i]) {
            *dump_at(d, kept) = *dump_at(d, i);
            places[i] = ++kept;
        }
    }
    g_array_set_size(d->rows, (guint)kept);
    g_array_set_size(d->labels, 0);
    for (dump_row *row = dump_at(d, 0); row < dump_at(d, 0) + kept; row++)
        row->destination = row->destination == NONE ? NONE : places[row->destination] - 1;
    return true;
}
