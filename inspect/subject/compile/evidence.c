/* Recognises each instruction set by its names. */
#include "inspect/subject/compile/evidence.h"

#include <string.h>

enum { TARGET_COUNT = TARGET_SME2 + 1 };
typedef enum { IN_CODE, IN_MACRO_TEST, IN_ASSEMBLY, IN_OPTIONS, CONTEXT_COUNT } context;

/* A word in code must match whole. The others are searched for. */
static const char *const patterns[CONTEXT_COUNT][TARGET_COUNT] = {
    [IN_CODE] =
        {
            [TARGET_X86] = "^(__m128[di]?|_mm_\\w+|(imm|[xeptsn]mm|x86)intrin)$",
            [TARGET_AVX2] = "^(__m256[di]?|_mm256_\\w+|_mm_(fn?m(add|sub)|broadcast|mask(load|store))\\w+)$",
            [TARGET_AVX512] = "^(__m512[di]?|__mmask\\d+|_mm512_\\w+|_mm(256)?_maskz_\\w+)$",
            [TARGET_NEON] = "^(arm_neon|(float|u?int)\\d+x\\d+(x\\d)?_t|v(ld|st)1q_[fsu]\\d+)$",
            [TARGET_SVE] = "^(arm_sve|sv(bool|(float|u?int)\\d+(x\\d)?)_t|svcnt[bhwd])$",
            [TARGET_SME] =
                "^(arm_sme|__arm_(new|(locally_)?streaming|in|out|inout)|sv\\w+_za\\w*|svcnts[bhwd])$",
            [TARGET_SME2] = "^(svcount_t|sv\\w+_(vg\\d(x\\d)?|zt|c(8|16|32|64))|sv(ld|st)(nt)?1\\w*_x[24])$",
        },
    [IN_MACRO_TEST] =
        {
            [TARGET_X86] = "^__SSE\\w*__$",
            [TARGET_AVX2] = "^__(AVX2?|FMA)__$",
            [TARGET_AVX512] = "^__AVX512\\w+__$",
            [TARGET_NEON] = "^__ARM_NEON(__)?$",
            [TARGET_SVE] = "^__ARM_FEATURE_SVE2?$",
            [TARGET_SME] = "^__ARM_FEATURE_SME$",
            [TARGET_SME2] = "^__ARM_FEATURE_SME2$",
        },
    [IN_ASSEMBLY] =
        {
            [TARGET_X86] = "\\bxmm\\d|%[re][abcd]x\\b",
            [TARGET_AVX2] = "\\bymm\\d|\\bvfn?madd",
            [TARGET_AVX512] = "\\bzmm\\d",
            [TARGET_NEON] = "\\bv\\d+\\.\\d*[bhsd]\\b|\\b(fmla|fmadd|ld1|ldp|ldr)\\s|^\"[vx]\\d+\"$",
            [TARGET_SVE] = "\\b[zp]\\d+\\.[bhsd]\\b|\\b(whilel[to]|ptrue)\\s",
            [TARGET_SME] = "\\b(smstart|[fsu]mopa|rdsvl)\\b|\\bza\\d",
            [TARGET_SME2] = "\\b(vgx[24]|pn\\d+|zt0)\\b",
        },
    [IN_OPTIONS] =
        {
            [TARGET_X86] = "x86.64|sse\\d",
            [TARGET_AVX2] = "(\\b|-m)(avx2?|fma)\\b|x86-64-v3|haswell",
            [TARGET_AVX512] = "avx512|x86-64-v4",
            [TARGET_NEON] = "aarch64|armv[89]|\\+simd",
            [TARGET_SVE] = "[\"+,]sve",
            [TARGET_SME] = "[\"+,]sme",
            [TARGET_SME2] = "[\"+,]sme2",
        },
};

static target_set targets_named(context where, const char *text)
{
    static GRegex *compiled[CONTEXT_COUNT][TARGET_COUNT];
    target_set found = 0;
    for (unsigned t = 0; t < TARGET_COUNT; t++) {
        if (!compiled[where][t])
            compiled[where][t] = g_regex_new(patterns[where][t], G_REGEX_RAW, 0, NULL);
        found |= (target_set)g_regex_match(compiled[where][t], text, 0, NULL) << t;
    }
    return found;
}

/* For asm volatile("...") and target("..."). Other strings, such as messages, mean nothing. */
static target_set targets_in_strings(const token *keyword, context where)
{
    const token *t = keyword + 1;
    while (token_is_word(t))
        t++;
    if (!token_is(t, "("))
        return 0;
    target_set found = 0;
    for (const token *end = token_closing(t); t < end; t++) {
        if (*t->text == '"')
            found |= targets_named(where, t->text);
    }
    return found;
}

void evidence_from_tokens(const GArray *tokens, evidence *e)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (const token *t = (const token *)tokens->data; t && t->text; t++) {
        if (token_among(t, (const char *[]){"asm", "__asm", "__asm__", NULL}))
            e->used |= targets_in_strings(t, IN_ASSEMBLY);
        else if (token_among(t, (const char *[]){"target", "__target__", NULL}))
            e->used |= targets_in_strings(t, IN_OPTIONS);
        else if ((t->in_directive && token_is(t, "omp")) || g_str_has_prefix(t->text, "\"omp "))
            e->openmp = true;
        else if (token_is_word(t) && g_hash_table_add(seen, (gpointer)t->text)) {
            e->used |= targets_named(IN_CODE, t->text);
            e->tested |= targets_named(IN_MACRO_TEST, t->text);
        }
    }
}

static void scan_file(const char *path, char *const *include_folders, GHashTable *visited, evidence *e)
{
    g_autofree char *text = NULL;
    if (!g_hash_table_add(visited, g_canonicalize_filename(path, NULL)) ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_autoptr(GArray) tokens = tokens_read(text);
    evidence_from_tokens(tokens, e);

    g_autofree char *own_folder = g_path_get_dirname(path);
    for (const token *t = (const token *)tokens->data; t && t->text; t++) {
        if (!t->in_directive || !token_is(t, "include") || !t[1].text || !strchr("\"<", *t[1].text))
            continue;
        const char *start = text + t[1].offset + 1;
        g_autofree char *name = g_strndup(start, strcspn(start, "\">\n"));
        g_autofree char *beside = g_canonicalize_filename(own_folder, NULL);
        g_autofree char *header = g_canonicalize_filename(name, beside);
        scan_file(header, include_folders, visited, e);
        for (size_t i = 0; include_folders && include_folders[i]; i++) {
            g_autofree char *other = g_build_filename(include_folders[i], name, NULL);
            scan_file(other, include_folders, visited, e);
        }
    }
}

void evidence_from_file(const char *path, char *const *include_folders, evidence *e)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scan_file(path, include_folders, visited, e);
}

bool evidence_from_options(const request *r, evidence *e)
{
    g_autofree char *options = g_strjoin(" ", r->cc ? r->cc : "", r->cflags ? r->cflags : "", NULL);
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (size_t i = 0; words[i]; i++) {
        if (i == 0 || g_str_has_prefix(words[i], "-m") || g_str_has_prefix(words[i], "--target"))
            e->used |= targets_named(IN_OPTIONS, words[i]);
    }
    return g_regex_match_simple(" -m(arch=|cpu=|avx|sse)", options, G_REGEX_RAW, 0);
}

isa assembly_isa(const char *text)
{
    g_autoptr(GRegex) x86 = g_regex_new("^([re]([abcd]x|[sd]i|[sb]p)|r\\d+d?|[xyz]mm\\d+)$",
                                        G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) arm = g_regex_new("^[xwvzq]\\d\\d?$", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GArray) tokens = tokens_read(text);
    long lead = 0;
    for (const token *t = (const token *)tokens->data; t && t->text; t++) {
        if (token_is_word(t))
            lead += g_regex_match(arm, t->text, 0, NULL) - g_regex_match(x86, t->text, 0, NULL);
    }
    return lead > 0 ? ISA_A64 : ISA_X86;
}

target_set targets_of(isa which)
{
    target_set x86 = (1u << TARGET_NEON) - 1;
    return which == ISA_X86 ? x86 : ~x86;
}

target target_best(target_set set, isa which)
{
    set &= targets_of(which);
    return set ? (target)g_bit_nth_msf(set, -1) : which == ISA_X86 ? TARGET_X86 : TARGET_NEON;
}
