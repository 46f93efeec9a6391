/* Comments, labels and operands, as GNU as, LLVM and the disassemblers write them. */
#include "inspect/explain/listing/statement.h"

#include <string.h>

char *statement_tidy(char *line, isa which)
{
    char *out = line;
    for (const char *in = line; *in && !g_str_has_prefix(in, "//"); in++) {
        if (*in == '#' && (which == ISA_X86 || out == line))
            break;
        if (g_str_has_prefix(in, "/*")) {
            in = strstr(in + 2, "*/");
            if (!in++)
                break;
        } else if (!g_ascii_isspace(*in)) {
            *out++ = *in;
        } else if (out > line && out[-1] != ' ') {
            *out++ = ' ';
        }
    }
    *out = '\0';
    return g_strchomp(line);
}

char *statement_take_label(char **statement)
{
    char *label = *statement, *end = label;
    while (g_ascii_isalnum(*end) || (*end && strchr("_.$@", *end)))
        end++;
    /* Compiler Explorer demangles: `blas::gemm(float const*, int):` */
    if ((*end != ':' || end[1] == ':') && g_str_has_suffix(end, ":") && strpbrk(end, "(\""))
        end += strlen(end) - 1;
    if (end == label || *end != ':' || end[1] == ':')
        return NULL;
    *end++ = '\0';
    *statement = end + strspn(end, " ");
    return label;
}

static const char *after_prefixes(const char *statement)
{
    static const char *const prefixes[] = {"bnd ", "notrack ", "cs ", "ds ", "addr32 ", "data16 "};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(statement, prefixes[i]))
            statement += strlen(prefixes[i]);
    }
    return statement;
}

const char *statement_last_operand(const char *statement)
{
    const char *operands = after_prefixes(statement);
    operands += strcspn(operands, " ");
    const char *comma = g_strrstr_len(operands, (gssize)strcspn(operands, "<("), ",");
    const char *last = comma ? comma + 1 : operands;
    return last + strspn(last, " ");
}

bool statement_branches(const char *statement, isa which)
{
    g_autofree char *mnemonic = g_ascii_strdown(after_prefixes(statement), -1);
    mnemonic[strcspn(mnemonic, " .")] = '\0';
    if (which == ISA_X86)
        return *mnemonic == 'j' || g_str_has_prefix(mnemonic, "call") || g_str_has_prefix(mnemonic, "loop");
    g_autofree char *word = g_strdup_printf(" %s ", mnemonic);
    return strstr(" b bl br blr bc cbz cbnz tbz tbnz beq bne bcs bhs bcc blo bmi bpl bvs bvc bhi bls bge blt "
                  "bgt "
                  "ble bany bnone bfirst bnfrst blast bnlast ",
                  word) != NULL;
}

bool statement_branches_directly(const char *statement, isa which)
{
    const char *last = statement_last_operand(statement);
    if (!*last || !statement_branches(statement, which))
        return false;
    /* gcc's Intel syntax has `call [QWORD PTR f[rip]]`. A demangled name may hold any of these signs. */
    const char *indirect = which == ISA_X86 ? "^([*%[]|qword |r([a-d]x|[sd]i|[sb]p|\\d+)$)" : "^x\\d+$";
    return !g_regex_match_simple(indirect, last, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

bool statement_is_padding(const char *statement)
{
    static const char *const fillers[] = {"nop",        "cs nop", "data16 ", "xchg %ax,%ax",
                                          "xchg ax,ax", "int3",   "udf"};
    for (size_t i = 0; i < G_N_ELEMENTS(fillers); i++) {
        if (g_str_has_prefix(statement, fillers[i]))
            return true;
    }
    return false;
}
