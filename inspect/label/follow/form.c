/* Sorts mnemonics into the few ways in which a matmul's instructions pair their lanes. */
#include "inspect/label/follow/form.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *names; /* each between spaces */
    form form;
} family;

/* Without the f of the floating-point forms. */
static const family a64_families[] = {
    {" mov mova movaz movprfx dup ins umov smov cpy sel csel sxtw sxtl sxtl2 uxtl uxtl2 ",
     {.kind = FORM_MOVE}},
    {" eor movi and bic ", {.kind = FORM_CLEAR}},
    {" zip1 zip ", {FORM_ZIP, .variant = 0}},
    {" zip2 ", {FORM_ZIP, .variant = 1}},
    {" uzp1 uzp ", {FORM_UNZIP, .variant = 0}},
    {" uzp2 ", {FORM_UNZIP, .variant = 1}},
    {" trn1 ", {FORM_TRANSPOSE, .variant = 0}},
    {" trn2 ", {FORM_TRANSPOSE, .variant = 1}},
    {" rev64 ", {FORM_REVERSE, .variant = 8}},
    {" rev ", {.kind = FORM_REVERSE}},
    {" tbl ", {.kind = FORM_TABLE}},
    {" splice insr lasta lastb clasta clastb bsl bit bif tbx ", {.kind = FORM_SHUFFLE}},
    {" ext ", {.kind = FORM_EXTRACT}},
    {" cvt cvtl cvtl2 cvtn cvtn2 cvtlt cvtnt ", {.kind = FORM_CONVERT}},
    {" neg ", {.kind = FORM_NEGATE}},
    {" add adds saddl saddl2 saddw saddw2 uaddl uaddl2 uaddw uaddw2 ", {.kind = FORM_ADD}},
    {" sub subs ", {FORM_ADD, .negates = {false, true}}},
    {" subr ", {FORM_ADD, .negates = {true, false}}},
    {" mul smull smull2 umull umull2 ", {.kind = FORM_MULTIPLY}},
    {" nmul mneg ", {FORM_MULTIPLY, .negates = {true}}},
    {" mla smlal smlal2 umlal umlal2 ", {FORM_MULTIPLY_ADD, .variant = 0}},
    {" mls smlsl smlsl2 umlsl umlsl2 ", {FORM_MULTIPLY_ADD, 0, .negates = {true, false}}},
    {" nmla ", {FORM_MULTIPLY_ADD, 0, .negates = {true, true}}},
    {" nmls ", {FORM_MULTIPLY_ADD, 0, .negates = {false, true}}},
    {" madd mad smaddl umaddl ", {FORM_MULTIPLY_ADD, .variant = 2}},
    {" msub msb smsubl umsubl ", {FORM_MULTIPLY_ADD, 2, .negates = {true, false}}},
    {" nmadd nmad ", {FORM_MULTIPLY_ADD, 2, .negates = {true, true}}},
    {" nmsub nmsb ", {FORM_MULTIPLY_ADD, 2, .negates = {false, true}}},
    {" mopa ", {.kind = FORM_OUTER_PRODUCT}},
    {" mops ", {FORM_OUTER_PRODUCT, .negates = {true}}},
    {" addp ", {.kind = FORM_PAIRWISE}},
    {" addv saddv uaddv saddlv uaddlv ", {.kind = FORM_TREE_SUM}},
    {" adda ", {.kind = FORM_ORDERED_SUM}},
    {0},
};

/* Without the v of AVX, the ps, pd, ss or sd, and the order of an FMA's operands. */
static const family x86_families[] = {
    {" kmovd kmovq mov movsd movss movap movup mova movu movl movnt movd movq movsb movsw movsq movzx movsx "
     "movsxd movdqa "
     "movdqu movdqa32 movdqa64 movdqu8 movdqu16 movdqu32 movdqu64 movntdq movnti lddqu push pop cdqe maskmov "
     "pmaskmovd pmaskmovq pmovsxdq pmovzxdq ",
     {.kind = FORM_MOVE}},
    {" xor pxor pxord pxorq and andn pand pandd pandq ", {.kind = FORM_CLEAR}},
    {" shuf pshufd unpckl unpckh punpckldq punpckhdq punpcklqdq punpckhqdq movh movhl movlh movshdup "
     "movsldup "
     "movddup blend blendv pblendd perm permd permq permil extract pextrd pextrq pinsrd pinsrq extractf128 "
     "extracti128 insertf128 inserti128 palignr ",
     {.kind = FORM_SHUFFLE}},
    {" neg ", {.kind = FORM_NEGATE}},
    {" add paddd paddq lea ", {.kind = FORM_ADD}},
    {" sub psubd psubq ", {FORM_ADD, .negates = {false, true}}},
    {" mul imul pmulld pmullq pmuludq pmuldq ", {.kind = FORM_MULTIPLY}},
    {" fmadd ", {.kind = FORM_MULTIPLY_ADD}},
    {" fmsub ", {FORM_MULTIPLY_ADD, .negates = {false, true}}},
    {" fnmadd ", {FORM_MULTIPLY_ADD, .negates = {true, false}}},
    {" fnmsub ", {FORM_MULTIPLY_ADD, .negates = {true, true}}},
    {" hadd phaddd ", {.kind = FORM_PAIRWISE}},
    {" hsub phsubd ", {FORM_PAIRWISE, .negates = {false, true}}},
    {" dp ", {.kind = FORM_DOT}},
    {0},
};

static form look_up(const family *families, const char *name, size_t length)
{
    g_autofree char *word = g_strdup_printf(" %.*s ", (int)length, name);
    while (families->names && !strstr(families->names, word))
        families++;
    return families->form;
}

static form a64_form(const instruction *in)
{
    bool is_float = in->mnemonic[0] == 'f';
    const char *name = in->mnemonic + is_float, *immediate = strchr(in->text, '#');
    form f = look_up(a64_families, name, strlen(name));
    if (g_str_has_prefix(name, "ld") || g_str_has_prefix(name, "st"))
        f.kind = FORM_MOVE;
    if (f.kind == FORM_EXTRACT && immediate)
        f.variant = (unsigned)strtoul(immediate + 1, NULL, 0);
    f.is_float = is_float;
    f.broadcasts = true;
    return f;
}

static form x86_form(const instruction *in)
{
    const char *name = in->mnemonic + (in->mnemonic[0] == 'v');
    size_t length = strlen(name);
    bool is_float =
        length > 3 && name[0] != 'p' && strchr("ps", name[length - 2]) && strchr("sd", name[length - 1]);
    const char *order = is_float && name[0] == 'f' ? strpbrk(name, "12") : NULL;
    form f = look_up(x86_families, name, order ? (size_t)(order - name) : is_float ? length - 2 : length);
    f.is_float = is_float;
    f.is_scalar = is_float && name[length - 2] == 's';
    f.zeroes = strstr(in->text, "{z}") != NULL;
    f.broadcasts = strstr(name, "broadcast") != NULL;
    if (f.broadcasts || strstr(name, "gather") || strstr(name, "scatter"))
        f.kind = FORM_MOVE;
    else if (g_str_has_prefix(name, "cvt"))
        f.kind = FORM_CONVERT;
    else if (f.kind == FORM_MULTIPLY_ADD && order)
        f.variant = (unsigned)(order[2] - '1');
    else if (f.kind == FORM_DOT)
        f.variant = in->bytes[in->length - 1];
    return f;
}

form form_of(const instruction *in) { return in->isa == ISA_X86 ? x86_form(in) : a64_form(in); }
