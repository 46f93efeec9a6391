/* Evaluates rules and puts them into words. */
#include "inspect/check/sweep/rule.h"

#include "inspect/check/sweep/domain.h"

quantities quantities_of(const subject *s, const experiment *e)
{
    const trial *t = &e->trial;
    quantities q = {{
        [QUANTITY_M] = (double)t->size.m,
        [QUANTITY_N] = (double)t->size.n,
        [QUANTITY_K] = (double)t->size.k,
        [QUANTITY_ALPHA] = t->alpha,
        [QUANTITY_BETA] = t->beta,
        [QUANTITY_BITS] = t->vl,
        [QUANTITY_LANES] = (double)domain_lanes(s, t->vl),
        [QUANTITY_ALIGN] = (double)MAX(e->align, s->convention.align),
        [QUANTITY_ONE] = 1,
    }};
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++)
        q.of[QUANTITY_LDA + id] =
            (double)(shape_along(t->size, domain_contiguous_axis(s, id)) + t->padding[id]);
    return q;
}

bool clause_holds(const clause *c, const quantities *q)
{
    double left = q->of[c->left], right = c->factor * q->of[c->unit];
    switch (c->relation) {
    case IS_EQUAL: return left == right;
    case IS_UNEQUAL: return left != right;
    case IS_AT_MOST: return left <= right;
    case IS_AT_LEAST: return left >= right;
    default: break;
    }
    size_t remainder = (size_t)left % MAX((size_t)right, 1);
    return c->relation == LEAVES_LESS ? remainder < c->remainder
                                      : (remainder == c->remainder) == (c->relation == IS_MULTIPLE);
}

bool conjunction_holds(const conjunction *all, const quantities *q)
{
    for (size_t i = 0; i < all->count; i++) {
        if (!clause_holds(&all->clauses[i], q))
            return false;
    }
    return true;
}

static const char *quantity_name(quantity q, const subject *s)
{
    static const char *const names[QUANTITY_COUNT] = {"M",   "N",     "K",    "lda",         "ldb",
                                                      "ldc", "alpha", "beta", "vector bits", "lanes"};
    return q <= QUANTITY_K && domain_has_one_size(s) ? "n" : names[q];
}

static char *right_side(const clause *c, const subject *s)
{
    if (c->unit == QUANTITY_ONE)
        return g_strdup_printf("%g", c->factor);
    const char *name = quantity_name(c->unit, s);
    return c->factor == 1 ? g_strdup(name) : g_strdup_printf("(%g * %s)", c->factor, name);
}

static char *clause_text(const clause *c, const subject *s)
{
    if (c->left == QUANTITY_ALIGN)
        return g_strdup_printf("the matrices are %g-byte aligned", c->factor);
    if (c->left == QUANTITY_BITS)
        return g_strdup_printf("vectors have %s%g bits",
                               c->relation == IS_EQUAL     ? ""
                               : c->relation == IS_AT_MOST ? "at most "
                                                           : "at least ",
                               c->factor);
    const char *left = quantity_name(c->left, s);
    g_autofree char *right = right_side(c, s);
    switch (c->relation) {
    case IS_MULTIPLE: return g_strdup_printf("%s %% %s == 0", left, right);
    case IS_EQUAL: return g_strdup_printf("%s == %s", left, right);
    case IS_UNEQUAL: return g_strdup_printf("%s != %s", left, right);
    case IS_AT_LEAST: return g_strdup_printf("%s >= %s", left, right);
    case LEAVES_LESS: return g_strdup_printf("%s %% %s < %u", left, right, c->remainder);
    case LEAVES_OTHER: return g_strdup_printf("%s %% %s != %u", left, right, c->remainder);
    default: break;
    }
    if (c->unit == QUANTITY_ONE && c->factor == 1)
        return g_strdup_printf("%s == 1", left);
    if (c->unit == QUANTITY_ONE && (size_t)c->factor % 2 == 1)
        return g_strdup_printf("%s < %g", left, c->factor + 1);
    return g_strdup_printf("%s <= %s", left, right);
}

char *rule_text(const rule *r, const subject *s)
{
    if (r->count == 0)
        return NULL;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < r->count; i++) {
        const conjunction *all = &r->alternatives[i];
        bool bracketed = r->count > 1 && all->count > 1;
        g_string_append_printf(text, "%s%s", i ? " or " : "", bracketed ? "(" : "");
        for (size_t j = 0; j < all->count; j++) {
            g_autofree char *words = clause_text(&all->clauses[j], s);
            g_string_append_printf(text, "%s%s", j ? " and " : "", words);
        }
        g_string_append(text, bracketed ? ")" : "");
    }
    if (strstr(text->str, "lanes"))
        g_string_append_printf(text, " (lanes: %s elements in a vector)", element_name(s->convention.type));
    return g_string_free(text, FALSE);
}

static char *conjunction_option(const conjunction *all, const subject *s)
{
    shape multiple = s->convention.multiple_of;
    size_t *multiples[] = {&multiple.m, &multiple.n, &multiple.k}, align = 0;
    for (const clause *c = all->clauses; c < all->clauses + all->count; c++) {
        if (c->left == QUANTITY_ALIGN)
            align = (size_t)c->factor;
        else if (c->left > QUANTITY_K || c->relation != IS_MULTIPLE || c->unit != QUANTITY_ONE)
            return NULL;
        for (size_t axis = 0; axis < AXIS_COUNT && c->left <= QUANTITY_K; axis++) {
            size_t step = *multiples[axis];
            while ((axis == c->left || domain_has_one_size(s)) && *multiples[axis] % (size_t)c->factor != 0)
                *multiples[axis] += step;
        }
    }
    GString *text = g_string_new(NULL);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        if (*multiples[axis] > 1)
            g_string_append_printf(text, "%s%c=%zu", text->len ? "," : "--multiple-of ", "MNK"[axis],
                                   *multiples[axis]);
    }
    if (align)
        g_string_append_printf(text, "%s--align %zu", text->len ? " " : "", align);
    return g_string_free(text, FALSE);
}

char *rule_option(const rule *r, const subject *s)
{
    char *option = NULL;
    for (size_t i = 0; i < r->count && !option; i++)
        option = conjunction_option(&r->alternatives[i], s);
    return option;
}
