/* gcc's headers lay every intrinsic out alike:
 *
 *     extern __inline __m256 __attribute__((__gnu_inline__, __always_inline__, __artificial__))
 *     _mm256_add_ps (__m256 __A, __m256 __B)
 *     {
 *       ...
 *     }                                                                                          */
#include "inspect/subject/compile/prune.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define PREFIX "_mm"

typedef struct {
    char *start, *name, *end;
} intrinsic;

static char *copy_name(const char *at)
{
    return g_strndup(at, strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"));
}

static char *find(char *start, const char *end, const char *text)
{
    return memmem(start, (size_t)(end - start), text, strlen(text));
}

static GArray *list_intrinsics(char *text, const char *text_end)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(intrinsic));
    for (char *at = text; (at = find(at, text_end, "\nextern __inline")); at++) {
        char *body = at + strcspn(at, "{;"), *end = find(body, text_end, "\n}");
        char *name = find(at, body, PREFIX);
        while (name && !g_ascii_isspace(name[-1]))
            name = find(name + 1, body, PREFIX);
        bool is_laid_out = *body == '{' && body[-1] == '\n' && end && !find(body, end, "\nextern");
        if (name && is_laid_out && find(at, body, "__artificial__"))
            g_array_append_vals(all, &(intrinsic){at, name, end + 2}, 1);
    }
    return all;
}

static void add_names(char *start, const char *end, GHashTable *names)
{
    for (char *at = start; at < end && (at = find(at, end, PREFIX)); at++)
        g_hash_table_add(names, copy_name(at));
}

static void blank(const intrinsic *unused)
{
    for (char *at = unused->start; at < unused->end; at++) {
        if (at[0] == '\n' && at[1] == '#')
            at = strchrnul(at + 1, '\n') - 1;
        else if (*at != '\n')
            *at = ' ';
    }
}

void prune_intrinsics(char *text)
{
    char *done = text + strlen(text);
    g_autoptr(GArray) all = list_intrinsics(text, done);
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* Backwards, since each is defined before its uses. */
    for (guint i = all->len; i-- > 0;) {
        const intrinsic *candidate = &g_array_index(all, intrinsic, i);
        g_autofree char *name = copy_name(candidate->name);
        add_names(candidate->end, done, used);
        if (g_hash_table_contains(used, name))
            add_names(candidate->name, candidate->end, used);
        else
            blank(candidate);
        done = candidate->start;
    }
}
