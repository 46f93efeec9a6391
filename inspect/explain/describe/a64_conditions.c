/* What each A64 condition code means. */
#include "inspect/explain/describe/a64.h"

enum { MAX_NAMES = 2, ORIGINS = FLAGS_OF_PREDICATE + 1 };

static const struct condition {
    const char *names[MAX_NAMES + 1];
    const char *sve_name;          /* which says by itself that the flags are a predicate's */
    const char *meanings[ORIGINS]; /* null where it is the same as for integers */
} conditions[] = {
    {{"eq"}, "none", {"equal", NULL, "no lane is on"}},
    {{"ne"}, "any", {"not equal", "not equal or unordered", "any lane is on"}},
    {{"hs", "cs"}, "nlast", {"higher or the same (unsigned)", "not less", "the last lane is off"}},
    {{"lo", "cc"}, "last", {"lower (unsigned)", "less", "the last lane is on"}},
    {{"hi"}, "pmore", {"higher (unsigned)", "greater or unordered", "some lane is on, but not the last"}},
    {{"ls"}, "plast", {"lower or the same (unsigned)", "less or equal", "the last lane is on, or none is"}},
    {{"mi"}, "first", {"negative", "less", "the first lane is on"}},
    {{"pl"}, "nfrst", {"not negative", "not less", "the first lane is off"}},
    {{"vs"}, NULL, {"overflowed", "unordered"}},
    {{"vc"}, NULL, {"not overflowed", "ordered"}},
    {{"ge"}, NULL, {"greater or equal"}},
    {{"gt"}, NULL, {"greater"}},
    {{"le"}, NULL, {"less or equal", "not greater"}},
    {{"lt"}, NULL, {"less", "less or unordered"}},
    {{"uo"}, NULL, {"unordered"}},
    {{"al", "nv"}, NULL, {"true"}},
    {{"tcont"}, NULL, {"the loop is to go on"}},
    {{"tstop"}, NULL, {"the loop is to stop"}},
};

const char *a64_condition(const char *code, flags_origin flags)
{
    for (const struct condition *c = conditions; c < conditions + G_N_ELEMENTS(conditions); c++) {
        if (g_strcmp0(c->sve_name, code) == 0)
            return c->meanings[FLAGS_OF_PREDICATE];
        if (g_strv_contains(c->names, code))
            return c->meanings[flags] ? c->meanings[flags] : c->meanings[FLAGS_OF_INTEGERS];
    }
    return code;
}
