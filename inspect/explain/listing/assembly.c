/* Puts the user's own lines, spelling and labels on code that was built from an assembly file. */
#include "inspect/explain/listing/internals.h"
#include "inspect/explain/listing/statement.h"

#include <string.h>

typedef struct {
    GPtrArray *statements; /* of each line, from 0 */
    GHashTable *labels;    /* from a name to its line, from 1 */
    GHashTable *macros;
} assembly;

static void read_line(assembly *a, char *line, isa which)
{
    line += strspn(line, " \t");
    if (g_str_has_prefix(line, "#define") || g_str_has_prefix(line, ".macro")) {
        const char *name = line + strcspn(line, " \t");
        name += strspn(name, " \t");
        g_hash_table_add(a->macros, g_strndup(name, strcspn(name, " \t(,\r")));
    }
    char *statement = statement_tidy(line, which);
    for (char *label; (label = statement_take_label(&statement));)
        g_hash_table_insert(a->labels, label, GUINT_TO_POINTER(a->statements->len + 1));
    g_ptr_array_add(a->statements, statement);
}

static bool is_written_out(const assembly *a, const char *statement)
{
    g_autofree char *word = g_strndup(statement, strcspn(statement, " ("));
    return g_ascii_isalpha(*statement) && !strpbrk(statement, "\\;") &&
           !g_hash_table_contains(a->macros, word);
}

static bool lines_from_table(const listing *l, const assembly *a, const char *path, int *lines)
{
    g_autofree char *own = g_canonicalize_filename(path, NULL);
    bool any = false;
    for (size_t i = 0; i < l->count; i++) {
        source_place place = l->entries[i].source;
        g_autofree char *file = place.file ? g_canonicalize_filename(place.file, NULL) : NULL;
        bool is_own = file && g_str_equal(file, own) && place.line <= (int)a->statements->len;
        lines[i] = is_own ? place.line : 0;
        any |= is_own;
    }
    return any;
}

/* With .loc directives, the line table speaks of the C file. Such a listing is a compiler's, and has no
 * macros, so statements pair off with instructions. The branches must agree. */
static bool lines_by_counting(const listing *l, const assembly *a, int *lines)
{
    guint line = 0;
    for (int i = 0; i < (int)l->count; i++) {
        const listing_entry *e = &l->entries[i];
        if (i == 0 || (e->label && !g_str_has_prefix(e->label, ".L")))
            line = e->label ? GPOINTER_TO_UINT(g_hash_table_lookup(a->labels, e->label)) : 0;
        while (line && line <= a->statements->len &&
               !g_ascii_isalpha(*(char *)a->statements->pdata[line - 1]))
            line++;
        if (!line || line > a->statements->len)
            return false;
        const char *statement = a->statements->pdata[line - 1];
        bool is_nop = g_str_equal(e->decoded->mnemonic, "nop"), says_nop = g_str_has_prefix(statement, "nop");
        if (is_nop && !says_nop) {
            lines[i] = 0;
            continue;
        }
        if (says_nop && !is_nop) {
            line++;
            i--;
            continue;
        }
        flow f = e->decoded->flow;
        if (statement_branches(statement, l->isa) != (f == FLOW_JUMP || f == FLOW_BRANCH || f == FLOW_CALL))
            return false;
        lines[i] = (int)line++;
    }
    return true;
}

/* `1b` and `1f` lead to the label `1`. */
static void adopt_label(listing *l, const listing_entry *branch)
{
    g_autofree char *name = g_strdup(statement_last_operand(branch->text));
    name[g_ascii_isdigit(*name) ? strspn(name, "0123456789") : strcspn(name, "@")] = '\0';
    if (*name && !strpbrk(name, "+- "))
        l->entries[branch->destination].label = listing_keep(l, name);
}

static void adopt_lines(listing *l, const assembly *a, const int *lines)
{
    g_autofree unsigned *uses = g_new0(unsigned, a->statements->len + 1);
    for (size_t i = 0; i < l->count; i++)
        uses[lines[i]]++;
    l->is_users_text = true;
    for (size_t i = 0; i < l->count; i++) {
        listing_entry *e = &l->entries[i];
        e->line = lines[i];
        if (!e->line || uses[e->line] > 1 || !is_written_out(a, a->statements->pdata[e->line - 1]))
            continue;
        e->text = listing_keep(l, a->statements->pdata[e->line - 1]);
        if (e->destination != NONE)
            adopt_label(l, e);
    }
}

void listing_adopt_assembly(listing *l, const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    assembly a = {statements, labels, macros};
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    for (size_t i = 0; rows[i]; i++)
        read_line(&a, rows[i], l->isa);
    g_autofree int *lines = g_new0(int, l->count);
    if (lines_from_table(l, &a, path, lines) || lines_by_counting(l, &a, lines))
        adopt_lines(l, &a, lines);
    else
        g_ptr_array_add(l->notes, g_strdup_printf("the code cannot be matched with the lines of %s, so "
                                                  "instructions are numbered from 1",
                                                  path));
}
