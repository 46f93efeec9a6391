/* The table of A64 mnemonics. One that no row names is unknown, never guessed at. */
#include "inspect/decode/a64/mnemonics.h"

#include <glib.h>

#define UPDATES (A64_READS | A64_WRITES)
#define ORDERED "(a|l|al)?[bh]?"
#define ATOMIC_OPERATION "(add|clr|eor|set|[su]max|[su]min)"
#define NARROWING "(r?(add|sub)hn|r?shrn|[su]qr?shru?n|[su]qxtu?n)"
#define CONDITION "(eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le|al|nv)"

/* A mnemonic has the traits of every row whose pattern matches all of it. A destructive SVE instruction that
 * names its destination again as a source, such as `fadd z0.s, p0/m, z0.s, z1.s`, only writes the first. */
static const struct {
    unsigned traits;
    const char *pattern;
} rows[] = {
    /* Integers, scalar and vector. */
    {A64_WRITES,
     "(add|sub|adc|sbc|neg|ngc|and|bic|eor|orr|orn|nand|nor|not|mov)s?|eon|mvn|mov[nz]|m(ov|vn)i|adrp?|"
     "(ls[lr]|asr)[rv]?|asrd|rorv?|extr|[su]bf(m|x|iz)|[su]xt[bhw]|cl[sz]|ctz|cnt|rbit|"
     "rev(16|32|64|[bhwd])?|[sup]?mul|[su]?m(add|sub|neg)l?|[su]mulh|[su]divr?|abs|cnot|subr|"
     "cs(el|inc|inv|neg|et|etm)|c(inc|inv|neg)|crc32c?[bhwx]|[su]m(ax|in)(p|v|qv)?|"
     "add(p|v|qv)|[su]add(v|lv|lp)|(and|or|eor)q?v|[su](abd|r?hadd|hsubr?|q?r?shlr?|r?shr)|shl|sqshlu|"
     "[su]q(add|subr?|abs|neg)|sqr?dmulh|(sq)?cadd|u(recpe|rsqrte)|cm(eq|ge|gt|hi|hs|le|lt|tst)|"
     "([su](add|sub)[lw]|[su]abdl|([sup]|sqd)mull|[su]?shll|[su]xtl)(2|b|t|bt|tb)?|"
     "eor3|bcax|xar|rax1|nbsl|bsl[12]n|b(dep|ext|grp)|hist(cnt|seg)|" NARROWING "[b2]?|xtn2?|"
     "[su]qcvtu?n?|[su]qrshru?"},
    {UPDATES, "movk|bf(m|i|c|xil)|ml[as]|mad|msb|([su]|sqd)ml[as]l(2|b|t|bt|l)?|(su|us)mlall|sqrdc?ml[as]h|"
              "cmla|[su]aba(l[2bt]?)?|[su]adalp|[su]r?sra|(su|us)qadd|s[lr]i|bsl|bit|bif|(adc|sbc)l[bt]|"
              "eor(bt|tb)|([suc]|su|us)v?dot|([su]|us)mmla|[su]clamp|" NARROWING "t"},
    /* Reals. */
    {A64_WRITES, "b?f(add|subr?|mulx?|divr?|m(ax|in)(nm)?)|f(add|m(ax|in)(nm)?)(p|v|qv)|fadda|fcadd|fnmul|"
                 "f(abs|abd|neg|sqrt|mov|csel|n?m(add|sub)|recp[esx]|rsqrt[es]|scale|logb|expa|amax|amin)|"
                 "ft(mad|smul|ssel)|frint([aimnpxz]|(32|64)[xz])|[su]cvtf|fcvt[amnpz][su]|fjcvtzs|"
                 "b?fcvt(l|n|x|xn)?2?|fcvtlt|(fcm|fac)(eq|ge|gt|le|lt|ne|uo)"},
    {UPDATES, "b?fml[as](l[2bt]?)?|fmlall([bt][bt])?|fnml[as]|fn?m(ad|sb)|fcmla|b?fv?dot|fvdot[bt]|b?fmmla|"
              "b?fclamp|b?fcvtx?nt"},
    /* Moving lanes. */
    {A64_WRITES, "f?dup|dup[mq]|ins|[su]mov|f?cpy|extq?|tblq?|(zip|uzp)q?[12]?|trn[12]|sel|splice|compact|"
                 "c?last[ab]|[sup]unpk(hi|lo)?|index|movprfx|movaz?|movt|luti[24]"},
    {UPDATES, "tbxq?|insr"},
    /* Predicates and lengths. */
    {A64_WRITES, "ptrues?|pfalse|pfirst|pnext|pext|psel|brk(n|p?[ab])s?|cmp" CONDITION "|n?match|"
                 "while(lt|le|lo|ls|gt|ge|hi|hs|rw|wr)|cnt[bhwdp]|rds?vl|adds?[vp]l|rdffrs?"},
    {UPDATES, "([su]q)?(inc|dec)[bhwdp]"},
    /* ZA. */
    {UPDATES, "(b?f|[bsu]|su|us)mop[as]|add[hv]a"},
    {A64_WRITES, "zero"},
    /* No result in a named register. */
    {A64_READS, "c?cm[pn]|tst|fc?cmpe?|ptest|cterm(eq|ne)|cfinv|setffr|wrffr|bc?\\.[a-z]+|bl?r?|[ct]bn?z|"
                "ret|(ret|bl?r)a[ab]z?|(pac|aut)i[ab](sp|z)|xpaclri|nop|hint|bti|yield|wf[ei]|sevl?|[di]sb|"
                "dmb|csdb|sb|clrex|prf(u?m|[bhwd])|rprfm|smst(art|op)|msr|dc|ic|tlbi|brk|udf"},
    {A64_WRITES, "mrs"},
    {UPDATES, "(pac|aut)[id]z?[ab]|xpac[id]|chkfeat"},
    {A64_READS | A64_UNSURE, "svc|hvc|smc|hlt|eret"},

    {A64_LOADS, "ld(r|ur|tr|l?ar|apr|apur|a?xr)(s?[bhw])?|ld(n?p|a?xp|psw)|ld[1-4]r?|"
                "ld(nt|ff|nf)?[1-4](r[qo]?)?s?[bhwdq]"},
    {A64_STORES, "st(r|ur|tr|ll?r|lur)[bh]?|stn?p|st[1-4]|st(nt)?[1-4][bhwdq]"},
    {A64_STORES | A64_STATUS, "stl?x(r[bh]?|p)"},
    {A64_STORES | A64_ATOMIC, "st" ATOMIC_OPERATION "l?[bh]?"},
    {A64_LOADS | A64_STORES | A64_ATOMIC, "(swp|ld" ATOMIC_OPERATION ")" ORDERED},
    {A64_COMPARES | A64_ATOMIC, "casp?" ORDERED},
    {A64_READS_FFR | A64_WRITES_FFR | A64_UNSURE, "ld(ff|nf)1.*"},

    {A64_READS_FLAGS, "(adc|sbc|ngc)s?|f?csel|cs(inc|inv|neg|et|etm)|c(inc|inv|neg)|ccm[pn]|fccmpe?|"
                      "bc?\\..*|cfinv|cterm.."},
    {A64_WRITES_FLAGS, "(add|sub|adc|sbc|neg|ngc|and|bic|eor|orr|orn|nand|nor|not|mov|ptrue|rdffr)s|"
                       "brk(n|p?[ab])s|c?cm[pn]|tst|fc?cmpe?|fjcvtzs|ptest|pfirst|pnext|while..|cmp..|"
                       "n?match|cfinv|cterm.."},
    {A64_READS_LINK, "ret(a[ab])?"},
    {A64_WRITES_LINK, "bl|blr(a[ab]z?)?"},
    {A64_READS_LINK | A64_WRITES_LINK, "(pac|aut)i[ab](sp|z)|xpaclri"},
    {A64_READS_FFR, "rdffrs?"},
    {A64_WRITES_FFR, "setffr|wrffr"},

    {A64_UPPER_HALF, ".*[lnw]2"},
    {A64_REDUCES, "(f|[su])?(add|max|min)(nm)?q?v|(and|or|eor)q?v|fadda|compact"},
    {A64_CROSSES, "[fsu]?(add|max|min)(nm)?p|fcmla|fcadd|n?match|histcnt"},
    {A64_INDEXES_PAIR, "f?cmla|sqrdcmlah"},
};

static gpointer compile_rows(gpointer unused)
{
    (void)unused;
    static GRegex *compiled[G_N_ELEMENTS(rows)];
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *whole = g_strdup_printf("^(%s)$", rows[i].pattern);
        compiled[i] = g_regex_new(whole, G_REGEX_RAW | G_REGEX_NO_AUTO_CAPTURE, 0, NULL);
    }
    return compiled;
}

unsigned a64_traits(const char *mnemonic)
{
    static GOnce once = G_ONCE_INIT;
    GRegex **compiled = g_once(&once, compile_rows, NULL);
    unsigned traits = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (g_regex_match(compiled[i], mnemonic, 0, NULL))
            traits |= rows[i].traits;
    return traits & (UPDATES | A64_LOADS | A64_STORES | A64_COMPARES) ? traits : 0;
}
