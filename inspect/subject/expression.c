/* Evaluates a size expression by recursive descent. */
#include "inspect/subject/expression.h"

#include <stdint.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

typedef struct {
    const char *next;
    shape size;
    unsigned depth;
    const char *expected; /* the first syntax error, which stops `next` where it was met */
    const char *trouble;  /* the first error of arithmetic */
} parser;

static int64_t sum(parser *p);

static bool take(parser *p, const char *token)
{
    while (g_ascii_isspace(*p->next))
        p->next++;
    if (p->expected || g_ascii_strncasecmp(p->next, token, strlen(token)) != 0)
        return false;
    p->next += strlen(token);
    return true;
}

static void expect(parser *p, const char *token)
{
    if (!take(p, token) && !p->expected)
        p->expected = token;
}

static int64_t apply(parser *p, int64_t x, char operation, int64_t y)
{
    int64_t result = 0;
    bool overflowed = false;
    if (p->trouble)
        return 0;
    if (operation == '+')
        overflowed = __builtin_add_overflow(x, y, &result);
    else if (operation == '-')
        overflowed = __builtin_sub_overflow(x, y, &result);
    else if (operation == '*')
        overflowed = __builtin_mul_overflow(x, y, &result);
    else if (y == 0)
        p->trouble = "divides by zero";
    else if (x == INT64_MIN)
        overflowed = true;
    else
        result = x / y;
    if (overflowed)
        p->trouble = "overflows";
    return result;
}

static int64_t rounded_up(parser *p)
{
    expect(p, "(");
    int64_t x = sum(p);
    expect(p, ",");
    int64_t multiple = sum(p);
    expect(p, ")");
    if (multiple < 0 && !p->trouble)
        p->trouble = "rounds to a negative multiple";
    int64_t steps = apply(p, x, '/', multiple);
    if (apply(p, steps, '*', multiple) < x)
        steps = apply(p, steps, '+', 1);
    return apply(p, steps, '*', multiple);
}

static int64_t operand(parser *p)
{
    if (take(p, "M"))
        return (int64_t)p->size.m;
    if (take(p, "N"))
        return (int64_t)p->size.n;
    if (take(p, "K"))
        return (int64_t)p->size.k;
    if (take(p, "up"))
        return rounded_up(p);
    int64_t value = 0;
    if (take(p, "(")) {
        value = sum(p);
        expect(p, ")");
        return value;
    }
    if (!p->expected && !g_ascii_isdigit(*p->next))
        p->expected = "M, N, K, a whole number or up(x,t)";
    while (!p->expected && g_ascii_isdigit(*p->next))
        value = apply(p, apply(p, value, '*', 10), '+', *p->next++ - '0');
    return value;
}

/* x op x op ..., from the left, where op is either of two. */
static int64_t chain(parser *p, int64_t (*part)(parser *), const char *first, const char *second)
{
    int64_t value = part(p);
    while (take(p, first) || take(p, second)) {
        char operation = p->next[-1];
        value = apply(p, value, operation, part(p));
    }
    return value;
}

static int64_t term(parser *p) { return chain(p, operand, "*", "/"); }

static int64_t sum(parser *p)
{
    if (++p->depth > MAX_DEPTH && !p->expected)
        p->expected = "fewer brackets";
    int64_t value = chain(p, term, "+", "-");
    p->depth--;
    return value;
}

static bool parse(parser *p, int64_t *value, GError **error)
{
    const char *text = p->next;
    *value = sum(p);
    if (!p->expected && *p->next)
        p->expected = "+, -, * or /";
    if (p->expected)
        return fail(error, "bad expression '%s': expected %s at column %td", text, p->expected,
                    p->next - text + 1);
    return true;
}

bool expression_validate(const char *text, GError **error)
{
    int64_t value;
    return parse(&(parser){.next = text, .size = {1, 1, 1}}, &value, error);
}

bool expression_evaluate(const char *text, shape size, size_t *out, GError **error)
{
    parser p = {.next = text, .size = size};
    int64_t value;
    if (!parse(&p, &value, error))
        return false;
    if (p.trouble || value < 0)
        return fail(error, "'%s' %s at %zux%zux%zu: give an expression that is a size at every shape", text,
                    p.trouble ? p.trouble : "is negative", size.m, size.n, size.k);
    *out = (size_t)value;
    return true;
}
