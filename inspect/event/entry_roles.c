/* Gives a function's parameters their roles without calling it: from --args, or from their names. */
#include "inspect/event/entry.h"

#include "inspect/subject/compile/object.h"
#include "inspect/subject/infer/given.h"

#include <string.h>

static const function *find_function(const object *o, const char *name, GError **error)
{
    const function *found = NULL;
    for (guint i = 0; i < o->functions->len; i++) {
        const function *f = &g_array_index(o->functions, function, i);
        if (g_str_equal(f->symbol, name) && f->is_global)
            return f;
    }
    for (guint i = 0; i < o->functions->len; i++) {
        const function *f = &g_array_index(o->functions, function, i);
        const char *spellings[] = {f->symbol, f->name, f->qualified, f->title, NULL};
        if (!g_strv_contains(spellings, name))
            continue;
        if (found && found->offset != f->offset) {
            (void)fail(error, "%s has several functions called %s, such as %s and %s: give one's own symbol",
                       o->path, name, found->symbol, f->symbol);
            return NULL;
        }
        found = f;
    }
    if (!found)
        (void)fail(error, "%s has no function %s: it may be inlined, stripped, or in a shared library",
                   o->path, name);
    return found;
}

static bool look_up(const request *r, const char *elf_path, program *p, uint64_t *address, GError **error)
{
    object *o = object_read_linked(elf_path, error);
    const function *f = o ? find_function(o, r->function, error) : NULL;
    if (f) {
        *address = f->offset;
        /* With --args, the user may know more than the types tell. */
        p->has_signature = f->has_signature && !f->obstacle;
        p->parameter_count = p->has_signature ? f->parameter_count : 0;
        memcpy(p->parameters, f->parameters, sizeof p->parameters);
    }
    g_clear_pointer(&o, object_free);
    return f != NULL;
}

/* The names must speak against every reading but one. */
static bool guess_roles(const request *r, entry_function *f, GError **error)
{
    g_autoptr(GArray) pointers = g_array_new(FALSE, FALSE, sizeof(reading));
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(reading));
    readings_of_pointers(&f->signature, &f->convention, pointers);
    for (guint i = 0; i < pointers->len; i++)
        readings_of_scalars(&f->signature, &g_array_index(pointers, reading, i).convention, r, false, all);
    readings_finish(&f->signature, r, all);
    if (!all->len)
        return fail(error, "cannot tell what the parameters of %s are: give --args, as in M,N,K,A,B,C",
                    f->name);

    const reading *best = &g_array_index(all, reading, 0);
    bool is_clear = best->doubt < 0.05;
    for (guint i = 1; i < all->len && g_array_index(all, reading, i).doubt < 0.05; i++) {
        for (size_t p = 0; p < f->signature.count; p++)
            is_clear &=
                g_array_index(all, reading, i).convention.uses[p].role == best->convention.uses[p].role;
    }
    g_autofree char *args = convention_args(&best->convention);
    f->convention = best->convention;
    return is_clear ||
           fail(error, "the names of the parameters of %s leave their roles open: give --args, perhaps %s",
                f->name, args);
}

bool entry_describe(const request *r, const char *elf_path, entry_function *out, GError **error)
{
    *out = (entry_function){.name = r->function ? r->function : "the function"};
    program p = {.function = (char *)out->name};
    const subject s = {.request = r, .program = &p};
    bool is_named = elf_path && r->function;
    if (is_named && !look_up(r, elf_path, &p, &out->address, error))
        return false;
    if (is_named && !r->args && !p.has_signature)
        return fail(error, "%s does not describe the parameters of %s: give --args, as in M,N,K,A,B,C",
                    elf_path, out->name);

    element_type type;
    if (!given_type(&s, &type))
        type = ELEMENT_F32;
    convention *c = &out->convention;
    if (!given_convention(&s, "", type, &out->signature, c, error) ||
        (is_named && !r->args && !guess_roles(r, out, error)))
        return false;
    given_array_types(&out->signature, c);
    c->layout = r->layout;
    c->update = r->update ? r->update : convention_has(c, ROLE_BETA) ? UPDATE_BLAS : UPDATE_UNKNOWN;
    return !c->count || given_accepts(&s, c, error);
}
