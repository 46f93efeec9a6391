/* Finds the statement that a --show names, and writes the code that dumps the array there. */
#include "inspect/capture/rewrite/show.h"
#include "inspect/capture/rewrite/variable.h"

/* A record holds at most 64 MB, and no device has that much local or private memory. */
enum { MOST_NUMBERS = 1 << 20 };

typedef struct {
    int first, last; /* the statement that the dump follows; at the top of a block, its brace */
    bool needs_braces;
} place;

bool rewrite_show_parse(const char *text, rewrite_show *show, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^([1-9][0-9]{0,7}):([A-Za-z_][A-Za-z0-9_]*):(?:([1-9][0-9]{0,7})x)?([1-9][0-9]{0,7})\\z", text,
        G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 5)
        return fail(error, "--show %s: expected LINE:NAME:ROWSxCOLUMNS, such as 21:Asub:32x32", text);
    guint64 rows = parts[3][0] ? g_ascii_strtoull(parts[3], NULL, 10) : 1;
    guint64 columns = g_ascii_strtoull(parts[4], NULL, 10);
    if (rows * columns > MOST_NUMBERS)
        return fail(error, "--show %s: at most %d elements can be shown", text, MOST_NUMBERS);
    *show = (rewrite_show){(unsigned)g_ascii_strtoull(parts[1], NULL, 10), g_strdup(parts[2]), (unsigned)rows,
                           (unsigned)columns};
    return true;
}

/* A token of an included file counts as on the last line of the source before it. */
static unsigned line_of(const draft *d, int i)
{
    while (i >= 0 && (i >= d->length || draft_at(d, i)->file != d->unit->file))
        i--;
    return i < 0 ? 0 : draft_at(d, i)->line;
}

bool show_is_in(const draft *d, const function *f, unsigned line)
{
    return f->body != NOWHERE && draft_at(d, f->body)->file == d->unit->file && line_of(d, f->body) <= line &&
           line <= line_of(d, d->slots[f->body].partner);
}

/* Steps over attributes, pragmas and labels. */
static int statement_core(const draft *d, int i)
{
    for (;; i++) {
        i = draft_skip_attributes(d, i);
        if (!draft_has(d, i, "case") && !draft_has(d, i + 1, ":"))
            return i;
        while (i < d->length && !draft_has(d, i, ":"))
            i = draft_after(d, i);
    }
}

/* The first statement that the one at `core` controls. */
static int controlled(const draft *d, int core)
{
    if (draft_has(d, core, "if for while switch"))
        return draft_after(d, core + 1);
    return draft_has(d, core, "do") ? core + 1 : NOWHERE;
}

/* The index after the statement. */
static int statement_end(const draft *d, int first)
{
    int i = statement_core(d, first);
    if (draft_has(d, i, "{"))
        return draft_after(d, i);
    if (controlled(d, i) != NOWHERE) {
        int end = statement_end(d, controlled(d, i));
        if (!draft_has(d, i, "do"))
            return draft_has(d, i, "if") && draft_has(d, end, "else") ? statement_end(d, end + 1) : end;
        i = end;
    }
    while (i < d->length && !draft_has(d, i, "; }"))
        i = draft_after(d, i);
    return i + draft_has(d, i, ";");
}

static place place_in_block(const draft *d, int brace, unsigned line);

/* The statement starts on or before `line`. */
static place place_in_statement(const draft *d, int first, unsigned line, bool is_controlled)
{
    int core = statement_core(d, first), end = statement_end(d, first), inner = controlled(d, core);
    place whole = {first, end - 1, is_controlled};
    if (line_of(d, end - 1) < line ||
        (line_of(d, core) >= line && !(is_controlled && draft_has(d, core, "{"))))
        return whole;
    if (draft_has(d, core, "{"))
        return place_in_block(d, core, line);
    if (inner == NOWHERE || line_of(d, inner) > line)
        return whole;
    int next = statement_end(d, inner);
    if (draft_has(d, core, "if") && draft_has(d, next, "else") && line_of(d, next) <= line)
        inner = next + 1;
    return place_in_statement(d, inner, line, true);
}

static place place_in_block(const draft *d, int brace, unsigned line)
{
    int chosen = NOWHERE, close = d->slots[brace].partner;
    for (int i = brace + 1; statement_core(d, i) < close && line_of(d, i) <= line; i = statement_end(d, i))
        chosen = i;
    return chosen == NOWHERE ? (place){brace, brace, false} : place_in_statement(d, chosen, line, false);
}

static bool check_fit(const rewrite_show *show, const variable *v, GError **error)
{
    if (!v->number[0])
        return fail(error, "%s is not an array of numbers", show->name);
    if (v->row && show->columns > v->row)
        return fail(error, "a row of %s has %" G_GUINT64_FORMAT " elements, not %u", show->name, v->row,
                    show->columns);
    if (v->row && v->total && show->rows > v->total / v->row)
        return fail(error, "%s has %" G_GUINT64_FORMAT " rows, not %u", show->name, v->total / v->row,
                    show->rows);
    if (v->total && (guint64)show->rows * show->columns > v->total)
        return fail(error, "%s has %" G_GUINT64_FORMAT " elements, too few for %ux%u", show->name, v->total,
                    show->rows, show->columns);
    return true;
}

/* sizeof NAME[0]..., with `depth` subscripts. */
static char *size_at(const char *name, unsigned depth)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "sizeof %s", name);
    while (depth--)
        g_string_append(text, "[0]");
    return g_string_free(text, false);
}

/* Number gc_i of the dump. All dimensions but the last count as rows, and each gets its own subscript, since
 * Oclgrind reports one that runs over into the next row. */
static void append_element(GString *code, const rewrite_show *show, const variable *v, const char *row_size)
{
    g_string_append_printf(code, "((%s const %s *)%s%s", v->space, v->number, v->rank ? "" : "&", show->name);
    for (unsigned depth = 1; depth < v->rank; depth++) {
        g_autofree char *outer = size_at(show->name, depth - 1), *inner = size_at(show->name, depth);
        g_string_append_printf(code, "[gc_i / %u / (%s / (%s))", show->columns, inner, row_size);
        if (depth > 1)
            g_string_append_printf(code, " %% (%s / (%s))", outer, inner);
        g_string_append_c(code, ']');
    }
    g_string_append_printf(code, ")[gc_i %% %u]", show->columns * (v->rank < 2 ? show->rows : 1));
}

/* The compiler measures the array, since its bounds may be constants that only the compiler knows. */
static char *dump_code(const rewrite_show *show, const variable *v, unsigned site)
{
    g_autofree char *wanted = g_strdup_printf("%u * sizeof(%s)", show->columns, v->number);
    g_autofree char *row_size = v->rank < 2 ? g_strdup(wanted) : size_at(show->name, v->rank - 1);
    GString *code = g_string_new(NULL);
    g_string_printf(code, "{ _Static_assert((%s <= %s)", wanted, row_size);
    if (!v->is_pointer)
        g_string_append_printf(code, " & (%u * %s <= sizeof %s)", show->rows, row_size, show->name);
    g_string_append_printf(code, ", \"--show: %s is smaller than %ux%u\");", show->name, show->rows,
                           show->columns);
    g_string_append_printf(code, " GLASS_CAPTURE_ARRAY(%uu, %uu, %uu, gc_i, ", show->line, site,
                           show->rows * show->columns);
    append_element(code, show, v, row_size);
    return g_string_free(g_string_append(code, "); }"), false);
}

bool show_insert(draft *d, const function *f, const rewrite_show *show, unsigned site, bool *per_group,
                 GPtrArray *notes, GError **error)
{
    place at = place_in_block(d, f->body, show->line);
    variable v;
    if (!variable_find(d, f, at.last, show->name, &v))
        return fail(error, "%s has no variable %s at line %u", draft_at(d, f->name)->text, show->name,
                    show->line);
    if (!check_fit(show, &v, error))
        return false;
    int core = statement_core(d, at.first);
    bool is_barrier = draft_has(d, core, "barrier work_group_barrier");
    *per_group = g_str_has_suffix(v.space, "local");
    if (*per_group && !is_barrier)
        remark_at(notes, &(token){.file = d->unit->file, .line = show->line},
                  "%s is shown as the group's first work-item sees it, and others may be writing to it; the "
                  "line of a "
                  "barrier shows what they all see",
                  show->name);
    g_autofree char *dump = dump_code(show, &v, site);
    if (at.needs_braces)
        draft_add(d, &d->slots[at.first].before, "{ ");
    bool leaves = draft_has(d, core, "return break continue goto");
    const char **edit = leaves ? &d->slots[core].before : &d->slots[at.last].after;
    draft_add(d, edit, " %s%s ",
              *per_group ? "if (!(get_local_id(0) | get_local_id(1) | get_local_id(2))) " : "", dump);
    /* Holds back the others, which may be about to overwrite it. Only beside a barrier is another one both
     * safe and unable to hide a race. */
    if (*per_group && is_barrier)
        draft_add(d, edit, "barrier(CLK_LOCAL_MEM_FENCE); ");
    if (at.needs_braces)
        draft_add(d, &d->slots[at.last].after, " }");
    return true;
}
