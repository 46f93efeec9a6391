/* Inserts attributes and optimisation barriers between tokens. */
#include "inspect/subject/compile/preserve.h"

#include <string.h>

typedef struct {
    const char *text;
    size_t copied;
    GString *out;
    bool is_cxx;
} editor;

static void insert(editor *e, size_t offset, const char *addition)
{
    g_string_append_len(e->out, e->text + e->copied, (gssize)(offset - e->copied));
    g_string_append(e->out, addition);
    e->copied = offset;
}

/* The register constraint for what an intrinsic loads, or null if it is no plain vector load. */
static const char *load_constraint(const token *t)
{
    if (g_str_has_prefix(t->text, "_mm") &&
        g_regex_match_simple("^_mm(256|512)?_loadu?_(ps|pd|si128|si256|si512|epi32)$", t->text, G_REGEX_RAW,
                             0))
        return "v";
    static const char *const neon[] = {"__builtin_neon_vld1q_v",
                                       "__builtin_neon_vld1_v",
                                       "vld1q_f32",
                                       "vld1q_f64",
                                       "vld1q_s32",
                                       "vld1q_u32",
                                       "vld1_f32",
                                       "vld1_s32",
                                       NULL};
    return token_among(t, neon) ? "w" : NULL;
}

/* An aligned load that is folded into arithmetic no longer faults, and one whose lanes go unused is narrowed
 * or dropped. Either would hide a fault that another compiler shows. */
static void pin_loads(editor *e, const definition *d)
{
    for (const token *t = d->body; t < d->end; t++) {
        const char *constraint = token_is(t + 1, "(") ? load_constraint(t) : NULL;
        if (!constraint)
            continue;
        g_autofree char *barrier = g_strdup_printf(
            "; __asm__ __volatile__(\"\" : \"+%s\"(glassmm_loaded)); glassmm_loaded; })", constraint);
        insert(e, t->offset, e->is_cxx ? "({ auto glassmm_loaded = " : "({ __auto_type glassmm_loaded = ");
        t = token_closing(t + 1);
        insert(e, t->offset + strlen(t->text), barrier);
    }
}

/* C emits an inline function only if it is extern. It is made weak too, as other files may hold it. */
static bool needs_extern(const definition *d)
{
    static const char *const exempt[] = {"extern", "static", "always_inline", "__always_inline__", NULL};
    for (const token *t = d->start; t < d->name; t++) {
        if (token_among(t, exempt))
            return false;
    }
    return d->is_inline;
}

char *preserve_source(const char *text, const outline *o, bool is_cxx, bool loads)
{
    editor e = {text, 0, g_string_new(NULL), is_cxx};
    for (guint i = 0; i < o->definitions->len; i++) {
        const definition *d = &g_array_index(o->definitions, definition, i);
        if (d->parameter_count >= 3 && d->name > d->start && !token_is(d->name - 1, ":")) {
            if (!is_cxx && needs_extern(d))
                insert(&e, d->start->offset, "extern __attribute__((weak)) ");
            insert(&e, d->name->offset, " __attribute__((used)) ");
        }
        if (loads)
            pin_loads(&e, d);
    }
    insert(&e, strlen(text), "");
    return g_string_free(e.out, FALSE);
}
