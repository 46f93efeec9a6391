/* Reads, writes and queries a convention. */
#include "inspect/subject/convention.h"

#include <math.h>

static const char *const names[ROLE_LITERAL + 1] = {[ROLE_M] = "M",        [ROLE_N] = "N",
                                                    [ROLE_K] = "K",        [ROLE_SIZE] = "n",
                                                    [ROLE_A] = "A",        [ROLE_B] = "B",
                                                    [ROLE_C] = "C",        [ROLE_LDA] = "lda",
                                                    [ROLE_LDB] = "ldb",    [ROLE_LDC] = "ldc",
                                                    [ROLE_LD] = "ld",      [ROLE_ALPHA] = "alpha",
                                                    [ROLE_BETA] = "beta",  [ROLE_SCRATCH] = "scratch",
                                                    [ROLE_LOCAL] = "local"};

const char *role_name(role r) { return names[r]; }

bool role_is_pointer(role r) { return (r >= ROLE_A && r <= ROLE_C) || r == ROLE_SCRATCH || r == ROLE_LOCAL; }

bool convention_has(const convention *c, role r)
{
    for (size_t i = 0; i < c->count; i++) {
        if (c->uses[i].role == r || (c->uses[i].role == ROLE_LD && role_is_stride(r)))
            return true;
    }
    return false;
}

bool convention_allows(const convention *c, shape size)
{
    const size_t sizes[] = {size.m, size.n, size.k}, fixed[] = {c->fixed.m, c->fixed.n, c->fixed.k};
    const size_t multiples[] = {c->multiple_of.m, c->multiple_of.n, c->multiple_of.k};
    size_t shared = 0;
    for (size_t d = 0; d < 3; d++) {
        if (sizes[d] == 0 || sizes[d] % MAX(multiples[d], 1) != 0 || (fixed[d] && sizes[d] != fixed[d]))
            return false;
        if (fixed[d] || convention_has(c, (role)(ROLE_M + d)))
            continue;
        if (shared && sizes[d] != shared)
            return false;
        shared = sizes[d];
    }

    bool by_columns = c->layout == LAYOUT_COLUMN;
    const size_t lines[] = {by_columns != c->transpose_a ? size.m : size.k,
                            by_columns != c->transpose_b ? size.k : size.n, by_columns ? size.m : size.n};
    for (size_t i = 0; i < 3; i++) {
        if (c->fixed_strides[i] && lines[i] > c->fixed_strides[i])
            return false;
    }
    return true;
}

char *convention_args(const convention *c)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < c->count; i++) {
        if (i)
            g_string_append_c(text, ',');
        if (c->uses[i].role == ROLE_LITERAL)
            g_string_append_printf(text, "%.15g", c->uses[i].literal);
        else
            g_string_append(text, names[c->uses[i].role]);
    }
    return g_string_free(text, false);
}

static bool parse_use(const char *word, parameter_use *use, GError **error)
{
    for (role r = 0; r < ROLE_LITERAL; r++) {
        if (g_str_equal(word, names[r])) {
            use->role = r;
            return true;
        }
    }
    char *end;
    use->role = ROLE_LITERAL;
    use->literal = g_ascii_strtod(word, &end);
    if (end == word || *end || !(fabs(use->literal) <= 0x1p53))
        return fail(error,
                    "--args: '%s' is no role: use M N K n A B C lda ldb ldc ld alpha beta scratch local, "
                    "or a number up to 2^53",
                    word);
    return true;
}

bool convention_parse_args(convention *c, const char *args, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(args, ", ", -1);
    c->count = 0;
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        if (c->count == MAX_PARAMETERS)
            return fail(error,
                        "--args names more than %d parameters: wrap the kernel in a function with fewer",
                        MAX_PARAMETERS);
        if (!parse_use(*word, &c->uses[c->count++], error))
            return false;
    }
    for (role r = ROLE_A; r <= ROLE_BETA; r++) {
        size_t count = 0;
        for (size_t i = 0; i < c->count; i++)
            count += c->uses[i].role == r;
        if (count > 1 || (count == 0 && r <= ROLE_C))
            return fail(error, "--args '%s' must name %s once, as in M,N,K,A,B,C", args, names[r]);
    }
    return true;
}
