/* Narrows the functions down: by signature, by name, by who calls whom, and by linkage. */
#include "inspect/subject/compile/choice.h"

#include "inspect/subject/compile/calls.h"
#include "inspect/subject/compile/refusal.h"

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

bool name_multiplies(const function *f)
{
    return g_regex_match_simple("mm|mul|prod|kernel", f->name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

bool name_is_scaffolding(const function *f)
{
    return name_has(f, "verify|validate|check|compare|test|bench|benchmark|ref|reference|golden") ||
           (!name_multiplies(f) &&
            name_has(f, "add|sub|subtract|pack|transpose|copy|init|initialize|fill|print|free"));
}

static bool is_not_scaffolding(const candidate *c, G_GNUC_UNUSED const GArray *rivals,
                               G_GNUC_UNUSED const call_graph *calls)
{
    return !name_is_scaffolding(c->function);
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

static bool is_named(const function *f, const char *wanted)
{
    return g_strv_contains((const char *[]){f->symbol, f->name, f->qualified, f->title, NULL}, wanted);
}

static bool has_type(const function *f, element_type type)
{
    size_t count = 0;
    for (size_t i = 0; i < MIN(f->parameter_count, MAX_PARAMETERS); i++)
        count += f->parameters[i].has_element && f->parameters[i].element == type;
    return count >= 3;
}

/* --type chooses between sgemm and dgemm, or among overloads. */
static void keep_type(GArray *candidates, element_type type)
{
    bool any = false;
    for (guint i = 0; i < candidates->len; i++)
        any |= has_type(g_array_index(candidates, candidate, i).function, type);
    for (guint i = candidates->len; any && i-- > 0;) {
        const function *f = g_array_index(candidates, candidate, i).function;
        if (count_pointers(f, true) >= 3 && !has_type(f, type))
            g_array_remove_index(candidates, i);
    }
}

/* What was chosen may then be only a part of the product. */
static void note_uncallable_caller(const GArray *own, const function *chosen, const call_graph *calls,
                                   GPtrArray *notes)
{
    for (guint i = 0; i < own->len; i++) {
        const function *f = g_array_index(own, candidate, i).function;
        if (f != chosen && f->obstacle && name_multiplies(f) && calls_reach(calls, f, chosen)) {
            g_ptr_array_add(notes,
                            g_strdup_printf("took %s for the kernel, as its caller %s cannot be called: %s",
                                            chosen->title, f->title, f->obstacle));
            return;
        }
    }
}

static void narrow(GArray *candidates, const call_graph *calls, GPtrArray *notes)
{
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

bool choose_kernel(const GPtrArray *units, const request *r, candidate *chosen, GPtrArray *notes,
                   GError **error)
{
    const char *wanted = r->function;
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
    if (!fitting->len) {
        g_autofree char *names = list_names(own);
        return wanted ? explain_unknown(units, names, wanted, error) : explain_absence(units, own, error);
    }
    g_autoptr(call_graph) calls = calls_new(units);
    if (r->has_type)
        keep_type(fitting, r->type);
    narrow(fitting, calls, notes);
    *chosen = g_array_index(fitting, candidate, 0);
    if (fitting->len > 1) {
        g_autofree char *names = list_names(fitting);
        return fail(error, "%s: several functions could be the kernel: %s; choose one with --function",
                    chosen->unit->path, names);
    }
    if (!wanted)
        note_uncallable_caller(own, chosen->function, calls, notes);
    return could_be_kernel(chosen->function) || refuse_function(chosen->unit->path, chosen->function, error);
}
