/* Narrows the functions down: by signature, by name, by who calls whom, and by linkage. */
#include "inspect/subject/compile/choice.h"

#include "inspect/subject/compile/calls.h"

#include <string.h>

enum { MOST_LISTED = 8 };

typedef bool preference(const candidate *c, const GArray *rivals, const call_graph *calls);

static GArray *list_functions(const GPtrArray *units)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(candidate));
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < units->len; i++) {
        const unit *u = units->pdata[i];
        for (guint n = 0; n < u->object->functions->len; n++) {
            const function *f = &g_array_index(u->object->functions, function, n);
            candidate c = {u, f, u->outline ? outline_find(u->outline, f->name, f->parameter_count) : NULL};
            /* A header's function is emitted in each file that includes it. */
            bool from_header = f->is_weak || (c.definition && c.definition->is_inline);
            if (!g_str_equal(f->symbol, "main") &&
                (!from_header || g_hash_table_add(shared, (gpointer)f->symbol)))
                g_array_append_val(all, c);
        }
    }
    return all;
}

/* Not one of the C++ library's or the compiler's, nor a local one that an optimiser may have altered. */
static bool is_users(const candidate *c)
{
    const function *f = c->function;
    if (g_regex_match_simple("^(_ZZ|_ZN?K?(S[a-z]|9__gnu)|_init$|_fini$|_GLOBAL__|__(arm|clang|cxx)_)",
                             f->symbol, G_REGEX_RAW, 0))
        return false;
    if (c->unit->outline)
        return c->definition || (f->is_global && !f->is_weak);
    return f->is_global || c->unit->kind != UNIT_BUILT;
}

static size_t count_pointers(const function *f, bool with_element)
{
    size_t count = 0;
    for (size_t i = 0; i < MIN(f->parameter_count, MAX_PARAMETERS); i++)
        count +=
            f->parameters[i].kind == PARAMETER_POINTER && (f->parameters[i].has_element || !with_element);
    return count;
}

static bool could_be_kernel(const function *f)
{
    bool writes = false;
    for (size_t i = 0; i < MIN(f->parameter_count, MAX_PARAMETERS); i++)
        writes |= f->parameters[i].kind == PARAMETER_POINTER && !f->parameters[i].is_const;
    return !f->has_signature || (!f->obstacle && writes && count_pointers(f, false) >= 3);
}

static bool takes_matrices(const candidate *c, G_GNUC_UNUSED const GArray *rivals,
                           G_GNUC_UNUSED const call_graph *calls)
{
    return c->function->has_signature ? count_pointers(c->function, true) >= 3 : c->function->is_global;
}

static bool name_has(const function *f, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("(^|_|(?<=[a-z])(?=[A-Z]))(?i:%s)(?![a-z])", words);
    return g_regex_match_simple(pattern, f->name, G_REGEX_RAW, 0);
}

static bool name_multiplies(const function *f)
{
    return g_regex_match_simple("mm|mul|prod|kernel", f->name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool is_not_scaffolding(const candidate *c, G_GNUC_UNUSED const GArray *rivals,
                               G_GNUC_UNUSED const call_graph *calls)
{
    const function *f = c->function;
    return !name_has(f, "verify|validate|check|compare|test|bench|benchmark|ref|reference|golden") &&
           (name_multiplies(f) ||
            !name_has(f, "add|sub|subtract|pack|transpose|copy|init|initialize|fill|print|free"));
}

static bool is_outermost(const candidate *c, const GArray *rivals, const call_graph *calls)
{
    for (guint i = 0; i < rivals->len; i++) {
        const function *other = g_array_index(rivals, candidate, i).function;
        if (calls_reach(calls, other, c->function) && !calls_reach(calls, c->function, other))
            return false;
    }
    return true;
}

static bool is_exported(const candidate *c, G_GNUC_UNUSED const GArray *rivals,
                        G_GNUC_UNUSED const call_graph *calls)
{
    return c->function->is_global;
}

/* As --function takes it: the symbol, where overloads share a name. */
static const char *distinct_name(const function *f, const GArray *among)
{
    for (guint i = 0; i < among->len; i++) {
        const function *other = g_array_index(among, candidate, i).function;
        if (other != f && other->qualified == f->qualified)
            return other->title == f->title ? f->symbol : f->title;
    }
    return f->qualified;
}

static char *list_names(const GArray *candidates)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(candidates->len, MOST_LISTED); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               distinct_name(g_array_index(candidates, candidate, i).function, candidates));
    if (candidates->len > MOST_LISTED)
        g_string_append_printf(list, " and %u more", candidates->len - MOST_LISTED);
    return g_string_free(list, FALSE);
}

/* Keeps the preferred ones, if there are any. The others go to `passed_over`, unless it is null. */
static void prefer(GArray *candidates, preference *test, const call_graph *calls, GArray *passed_over)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(candidate));
    g_autoptr(GArray) dropped = g_array_new(FALSE, FALSE, sizeof(candidate));
    for (guint i = 0; i < candidates->len; i++) {
        const candidate *c = &g_array_index(candidates, candidate, i);
        g_array_append_vals(test(c, candidates, calls) ? kept : dropped, c, 1);
    }
    if (!kept->len)
        return;
    g_array_append_vals(g_array_set_size(candidates, 0), kept->data, kept->len);
    if (passed_over)
        g_array_append_vals(passed_over, dropped->data, dropped->len);
}

static const char *find_template(const GPtrArray *units, const char *wanted)
{
    for (guint i = 0; i < units->len; i++) {
        const outline *o = ((const unit *)units->pdata[i])->outline;
        for (guint n = o ? o->definitions->len : 0; n-- > 0;) {
            const definition *d = &g_array_index(o->definitions, definition, n);
            if (d->is_template && (wanted ? token_is(d->name, wanted) : d->parameter_count >= 3))
                return d->name->text;
        }
    }
    return NULL;
}

static bool refuse_template(const char *file, const char *name, GError **error)
{
    return fail(error,
                "%s: %s is a template that is never instantiated: add a line such as `template void "
                "%s<float>(...);` with its parameter types",
                file, name, name);
}

static bool refuse_function(const char *file, const function *f, GError **error)
{
    if (f->obstacle)
        return fail(error, "%s: cannot call %s: %s", file, f->title, f->obstacle);
    return fail(error,
                "%s: no kernel found: %s does not take pointers to A, B and a writable C; matrices that are "
                "globals or returned must become parameters",
                file, f->title);
}

/* Speaks of the function that was most likely meant. */
static bool explain_absence(const GPtrArray *units, const GArray *own, GError **error)
{
    const char *file = ((const unit *)units->pdata[0])->path, *template = find_template(units, NULL);
    const candidate *best = NULL;
    int best_score = 0;
    for (guint i = 0; i < own->len; i++) {
        const candidate *c = &g_array_index(own, candidate, i);
        int score =
            2 * name_multiplies(c->function) + (c->function->obstacle && c->function->parameter_count >= 2);
        if (score > best_score)
            best = c, best_score = score;
    }
    if (template && !(best && best->function->obstacle && best_score > 1))
        return refuse_template(file, template, error);
    if (best)
        return refuse_function(best->unit->path, best->function, error);
    return fail(error,
                "%s: no kernel found: put the product in a function that takes pointers to A, B and C, "
                "rather than in main or on globals",
                file);
}

static bool is_named(const function *f, const char *wanted)
{
    return g_strv_contains((const char *[]){f->symbol, f->name, f->qualified, f->title, NULL}, wanted);
}

static bool explain_unknown(const GPtrArray *units, const GArray *own, const char *wanted, GError **error)
{
    const char *file = ((const unit *)units->pdata[0])->path;
    if (find_template(units, wanted))
        return refuse_template(file, wanted, error);
    g_autofree char *names = list_names(own);
    return fail(error, "%s has no function %s that could be a kernel%s%s", file, wanted,
                own->len ? ": give --function one of " : "", names);
}

static void narrow(GArray *candidates, const GPtrArray *units, GPtrArray *notes)
{
    g_autoptr(call_graph) calls = calls_new(units);
    g_autoptr(GArray) passed_over = g_array_new(FALSE, FALSE, sizeof(candidate));
    prefer(candidates, takes_matrices, calls, NULL);
    prefer(candidates, is_not_scaffolding, calls, passed_over);
    prefer(candidates, is_outermost, calls, NULL);
    prefer(candidates, is_exported, calls, passed_over);
    const function *f = g_array_index(candidates, candidate, 0).function;
    for (guint i = passed_over->len; i-- > 0;) {
        if (calls_reach(calls, f, g_array_index(passed_over, candidate, i).function))
            g_array_remove_index(passed_over, i);
    }
    g_autofree char *others = list_names(passed_over);
    if (candidates->len == 1 && passed_over->len)
        g_ptr_array_add(notes, g_strdup_printf("took %s for the kernel, not %s; --function chooses another",
                                               f->title, others));
}

bool choose_kernel(const GPtrArray *units, const char *wanted, candidate *chosen, GPtrArray *notes,
                   GError **error)
{
    g_autoptr(GArray) all = list_functions(units);
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(candidate));
    g_autoptr(GArray) fitting = g_array_new(FALSE, FALSE, sizeof(candidate));
    for (guint i = 0; i < all->len; i++) {
        const candidate *c = &g_array_index(all, candidate, i);
        bool is_own = is_users(c);
        if (is_own)
            g_array_append_vals(own, c, 1);
        /* Compiled here, a function lacks a signature only if no type occurs in its file. */
        bool fits = is_own && could_be_kernel(c->function) && (c->function->has_signature || !c->definition);
        if (wanted ? is_named(c->function, wanted) : fits)
            g_array_append_vals(fitting, c, 1);
    }
    if (!fitting->len)
        return wanted ? explain_unknown(units, own, wanted, error) : explain_absence(units, own, error);
    if (fitting->len > 1)
        narrow(fitting, units, notes);
    *chosen = g_array_index(fitting, candidate, 0);
    if (fitting->len > 1) {
        g_autofree char *names = list_names(fitting);
        return fail(error, "%s: several functions could be the kernel: %s; choose one with --function",
                    chosen->unit->path, names);
    }
    return could_be_kernel(chosen->function) || refuse_function(chosen->unit->path, chosen->function, error);
}
