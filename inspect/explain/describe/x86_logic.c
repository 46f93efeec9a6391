/* Turns the immediate of vpternlog, a truth table of three inputs, into a formula in C's notation. */
#include "inspect/explain/describe/x86.h"

enum { INPUTS = 3, TERMS = 2 * INPUTS, ALL_ROWS = 0xff };

static const char operators[] = "&|^";

/* A term is an input, or from INPUTS on its complement. */
static unsigned table_of(unsigned term)
{
    static const unsigned of_input[INPUTS] = {0xf0, 0xcc, 0xaa};
    return of_input[term % INPUTS] ^ (term < INPUTS ? 0 : ALL_ROWS);
}

static unsigned combine(unsigned left, char how, unsigned right)
{
    return how == '&' ? left & right : how == '|' ? left | right : left ^ right;
}

static void append_term(GString *out, unsigned term, const char *const names[INPUTS])
{
    g_string_append_printf(out, "%s%s", term < INPUTS ? "" : "~", names[term % INPUTS]);
}

static bool append_term_or_pair(GString *out, unsigned table, const char *const names[INPUTS], bool is_nested)
{
    if (table == 0 || table == ALL_ROWS) {
        g_string_append(out, table ? "~0" : "0");
        return true;
    }
    for (unsigned term = 0; term < TERMS; term++)
        if (table_of(term) == table) {
            append_term(out, term, names);
            return true;
        }
    for (unsigned pair = 0; pair < TERMS * TERMS; pair++)
        for (const char *how = operators; *how; how++)
            if (combine(table_of(pair / TERMS), *how, table_of(pair % TERMS)) == table) {
                g_string_append(out, is_nested ? "(" : "");
                append_term(out, pair / TERMS, names);
                g_string_append_printf(out, " %c ", *how);
                append_term(out, pair % TERMS, names);
                g_string_append(out, is_nested ? ")" : "");
                return true;
            }
    return false;
}

/* What is left of the table when an input is known. */
static unsigned given(unsigned table, unsigned input, bool value)
{
    unsigned distance = 4U >> input;
    unsigned rows = (value ? table >> distance : table) & ~table_of(input);
    return rows | rows << distance;
}

/* "term & (rest)", and likewise with | and ^. */
static bool append_chain(GString *out, unsigned table, const char *const names[INPUTS])
{
    for (unsigned term = 0; term < TERMS; term++)
        for (const char *how = operators; *how; how++) {
            unsigned rest = given(table, term % INPUTS, (*how == '&') == (term < INPUTS));
            if (combine(table_of(term), *how, rest) == table) {
                append_term(out, term, names);
                g_string_append_printf(out, " %c ", *how);
                return append_term_or_pair(out, rest, names, true);
            }
        }
    return false;
}

static void append_choice(GString *out, unsigned table, unsigned input, const char *const names[INPUTS])
{
    g_string_append_printf(out, "(%s & ", names[input]);
    append_term_or_pair(out, given(table, input, true), names, true);
    g_string_append_printf(out, ") | (~%s & ", names[input]);
    append_term_or_pair(out, given(table, input, false), names, true);
    g_string_append_c(out, ')');
}

void x86_append_logic(GString *out, unsigned table, const char *const names[INPUTS])
{
    if (append_term_or_pair(out, table, names, false) || append_chain(out, table, names))
        return;
    g_autoptr(GString) shortest = g_string_new(NULL);
    g_autoptr(GString) choice = g_string_new(NULL);
    for (unsigned input = 0; input < INPUTS; input++) {
        append_choice(g_string_truncate(choice, 0), table, input, names);
        if (!shortest->len || choice->len < shortest->len)
            g_string_assign(shortest, choice->str);
    }
    g_string_append(out, shortest->str);
}
