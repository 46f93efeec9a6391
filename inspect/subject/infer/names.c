/* Matches names, in lower case and without underscores, against the ways in which people spell each role. */
#include "inspect/subject/infer/names.h"

#define OF(matrix, what) "(mat)?(" matrix ")(" what ")|(" what ")(mat)?(" matrix ")"
#define ROWS "(n|num)?rows?|r|h|height"
#define COLUMNS "(n|num)?(cols?|columns?)|c|w|width"
#define STRIDE "ld|(row|col)?stride|pitch|step|rs|s"
#define MATRIX(letter) "(p|m|mat|matrix|in|src)?" letter "(t|tr|trans|transposed)?(ptr|mat|data|in|out)?"
#define IS(r) {.kind = HINT_ROLE, .role = (r)}
#define REPEATS(r) {.kind = HINT_ROLE, .role = (r), .may_repeat = true}

typedef struct {
    const char *pattern;
    hint hint;
} spelling;

static const spelling pointers[] = {{MATRIX("a") "|.*(left|lhs).*|(m|mat|matrix|in|src)1", IS(ROLE_A)},
                                    {MATRIX("b") "|.*(right|rhs).*|(m|mat|matrix|in|src)2", IS(ROLE_B)},
                                    {".*(scratch|work|tmp|temp|buf|pack|panel).*|ws", IS(ROLE_SCRATCH)},
                                    {MATRIX("c") "|.*(out|res|dst|dest|prod).*", IS(ROLE_C)},
                                    {0}};

static const spelling scalars[] = {
    {"alpha|alph|scale", IS(ROLE_ALPHA)},
    {"beta", IS(ROLE_BETA)},
    {OF("a|lhs", STRIDE), IS(ROLE_LDA)},
    {OF("b|rhs", STRIDE), IS(ROLE_LDB)},
    {OF("c|out|dst", STRIDE), IS(ROLE_LDC)},
    {"ld.*|.*(stride|pitch).*", {.kind = HINT_ANY_STRIDE}},
    {"(dim|size)?m(dim|size)?|(n|num)?rows|ni", IS(ROLE_M)},
    {"(dim|size)?n(dim|size)?|(n|num)?(cols|columns)|nj", IS(ROLE_N)},
    {"(dim|size)?k(dim|size)?|inner.*|depth|common|shared|nk", IS(ROLE_K)},
    {OF("a|1|c", ROWS), REPEATS(ROLE_M)},
    {OF("b|2|c", COLUMNS), REPEATS(ROLE_N)},
    {OF("a|1", COLUMNS) "|" OF("b|2", ROWS), REPEATS(ROLE_K)},
    {".*(order|layout|major).*", {.kind = HINT_ORDER_FLAG}},
    {"(is)?(t|op|trans|transpose)a|atrans.*", {.kind = HINT_TRANSPOSE_FLAG, .role = ROLE_A}},
    {"(is)?(t|op|trans|transpose)b|btrans.*", {.kind = HINT_TRANSPOSE_FLAG, .role = ROLE_B}},
    {".*threads?|nth", {.kind = HINT_SETTING, .setting = 1}},
    {"ith|tid|threadid", {.kind = HINT_SETTING, .setting = 0}},
    {".*(block|tile|blk).*|bs|bsize", {.kind = HINT_SETTING, .setting = 16}},
    {"[lpq]|size|dim|len|width|height", {.kind = HINT_ANY_SIZE}},
    {0}};

static bool matches(const char *pattern, const char *name)
{
    g_autofree char *whole = g_strdup_printf("^(?:%s)$", pattern);
    return g_regex_match_simple(whole, name, G_REGEX_RAW, 0);
}

hint hint_from_name(const parameter *p)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *c = p->name; c && *c; c++) {
        if (*c != '_')
            g_string_append_c(name, g_ascii_tolower(*c));
    }
    for (const spelling *s = p->kind == PARAMETER_POINTER ? pointers : scalars; s->pattern; s++) {
        if (matches(s->pattern, name->str)) {
            hint h = s->hint;
            h.is_transposed = s->hint.role != ROLE_C && matches("(mat)?[ab](t|tr)|.*trans.*", name->str);
            return h;
        }
    }
    return (hint){.setting = 16};
}

double hint_doubt(hint h, role r)
{
    bool is_size = r <= ROLE_SIZE, is_stride = role_is_stride(r);
    switch (h.kind) {
    case HINT_NONE: return r == ROLE_LITERAL ? 0.3 : 0;
    case HINT_ANY_SIZE: return !is_size;
    case HINT_ANY_STRIDE: return !is_stride;
    case HINT_ROLE: break;
    default: return r != ROLE_LITERAL;
    }
    if (h.role == r)
        return 0;
    /* People call the inner size K, N or M, so one size's name for another means little. */
    if (h.role <= ROLE_SIZE && is_size)
        return r == ROLE_SIZE ? 0 : 0.1;
    return role_is_stride(h.role) && is_stride ? 0.5 : 1;
}
