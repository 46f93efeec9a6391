/*   1139:	c5 fc 10 07          	vmovups (%rdi),%ymm0      objdump
 *   80001854: a540a1c0     ld1w { z0.s }, p0/z, [x14]        llvm-objdump
 *   => 0x0000555555555139 <+4>:	push   %rbp               gdb
 *   0000000000001139 <mm+0x4> push %rbp                      objdump --prefix-addresses
 *    401126 push rbp                                         Compiler Explorer */
#include "inspect/explain/listing/columns.h"

#include <glib.h>
#include <string.h>

enum { WORD_DIGITS = 8 };

static char *skip_blanks(char *at) { return at + strspn(at, " \t"); }
static size_t count_digits(const char *at) { return strspn(at, "0123456789abcdefABCDEF"); }

static bool is_field(const char *at, size_t digits)
{
    return count_digits(at) == digits && (!at[digits] || g_ascii_isspace(at[digits]));
}

/* objdump --visualize-jumps draws arrows between the columns. */
static char *skip_arrows(char *at)
{
    while (*at && (strchr(" \t|/\\-+>,'", *at) || (*at == 'X' && at[-1] == '-')))
        at++;
    return at;
}

static char *read_address(char *at, columns *c)
{
    char *digits = g_str_has_prefix(at, "0x") ? at + 2 : at;
    size_t count = count_digits(digits);
    char *end = digits + count, *after = skip_blanks(end);
    if (count == 0 || count > 16)
        return at;
    bool has_symbol = *after == '<' && after > end && strchr(after, '>');
    if (has_symbol)
        end = strstr(after, ">:") ? strstr(after, ">:") + 1 : strchr(after, '>') + 1;
    /* Eight digits with no colon are an instruction word, unless another follows. */
    bool stands_alone = g_ascii_isspace(*end) && strcspn(digits, "0123456789") < count &&
                        (count == WORD_DIGITS ? is_field(after, WORD_DIGITS) || digits > at : count >= 5);
    if (*end != ':' && !has_symbol && !stands_alone)
        return at;
    c->has_address = true;
    c->is_surely_address = has_symbol || digits > at || count >= 5;
    c->address = g_ascii_strtoull(digits, NULL, 16);
    return skip_arrows(end + (*end == ':'));
}

columns columns_read(char *line)
{
    columns c = {0};
    char *at = skip_blanks(line);
    at = read_address(g_str_has_prefix(at, "=>") ? skip_blanks(at + 2) : at, &c);
    if (is_field(at, WORD_DIGITS)) {
        uint32_t word = GUINT32_TO_LE((uint32_t)g_ascii_strtoull(at, NULL, 16));
        memcpy(c.bytes, &word, sizeof word);
        c.length = sizeof word;
        c.is_word = true;
        at = skip_blanks(at + WORD_DIGITS);
    }
    for (; !c.is_word && c.length < sizeof c.bytes && is_field(at, 2); at = skip_blanks(at + 2))
        c.bytes[c.length++] = (uint8_t)g_ascii_strtoull(at, NULL, 16);
    c.rest = at;
    return c;
}
