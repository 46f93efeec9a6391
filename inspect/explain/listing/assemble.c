/* Turns instructions that came without bytes into machine code, so that one decoder serves every spelling.
 * Each gets a slot of its own in one file for clang. */
#include "inspect/explain/listing/dump.h"
#include "inspect/explain/listing/image.h"
#include "inspect/explain/listing/statement.h"
#include "inspect/subject/process.h"

#include <string.h>

/* Some faults show only once the syntax is right, so the lines at fault are dropped in rounds. */
enum { SLOT = 16, ROUNDS = 4, SECONDS = 60, NO_INSTRUCTION = 0xd6 };

#define ELSEWHERE "glassmm_elsewhere"
#define EVERY_ARM_EXTENSION \
    "-march=armv9.5-a+sme2p1+sme-f64f64+sme-i16i64+sme-f16f16+sve2p1+f32mm+f64mm+fp16+fp16fml+crypto"

/* Disassemblers and gcc write what clang does not read. Each replacement leaves the operation as it is. */
static const struct {
    const char *from, *to;
} respellings[] = {
    {"(?<![\\w.])\\.L[\\w.$]*", ELSEWHERE},
    {"\\b(0x)?[0-9a-f]+ <.*|(?<= )<.*", ELSEWHERE},
    {"(?i)\\b([dq]?word) bcst ", "\\1 ptr "},
    {"(?i)OFFSET FLAT:", "offset "},
    {"(?i)^movsx (r\\w+, ?(e[a-z]{2}\\b|r\\d+d|dword))", "movsxd \\1"},
    {"(?i)(gather|scatter)(\\w*) (.*)(?:[xyz]mm|[dq])word ptr ", "\\1\\2 \\3"},
    {"^((data16|cs) )*(nop[wl]? .*|xchg %?ax, ?%?ax)", "nop"},
    {"^(repz?|bnd) (ret|j|call)", "\\2"},
};

/* GNU writes `DWORD BCST [rax]` where LLVM wants `dword ptr [rax]{1to16}`. */
static void spell_broadcast(GString *text)
{
    const char *size = strstr(text->str, "WORD BCST ");
    if (!size || strstr(text->str, "{1to"))
        return;
    unsigned element = size[-1] == 'Q' ? 8 : size[-1] == 'D' ? 4 : 2;
    unsigned vector = strstr(text->str, "zmm") ? 64 : strstr(text->str, "ymm") ? 32 : 16;
    g_autofree char *suffix = g_strdup_printf("]{1to%u}", vector / element);
    g_string_replace(text, "]", suffix, 1);
}

static char *respell(const char *statement, isa which, GRegex *const *patterns)
{
    g_autoptr(GString) spelt = g_string_new(statement);
    const char *last = statement_last_operand(statement);
    if (statement_branches_directly(statement, which))
        g_string_append(g_string_truncate(spelt, (gsize)(last - statement)), ELSEWHERE);
    spell_broadcast(spelt);
    char *text = g_strdup(spelt->str);
    for (size_t i = 0; i < G_N_ELEMENTS(respellings); i++) {
        g_autofree char *before = text;
        text = g_regex_replace(patterns[i], before, -1, 0, respellings[i].to, 0, NULL);
    }
    /* A quote or a comment could run on into the next slot, and a label could hide a directive. */
    const char *colon = strchr(text, ':');
    if (strpbrk(text, "\"'\\;") || strstr(text, "/*") || (colon && colon <= text + strcspn(text, " ") + 1) ||
        (*text == '.' && !g_str_has_prefix(text, ".inst ")))
        *text = '\0';
    return text;
}

static bool is_att(const dump *d)
{
    guint marked = 0;
    for (int i = 0; i < (int)d->rows->len; i++)
        marked += strchr(dump_at(d, i)->text, '%') != NULL;
    return marked * 4 > d->rows->len;
}

/* Slot i is on line 2 * i + 2. */
static bool write_slots(const dump *d, GStrv texts, const char *path, GError **error)
{
    g_autoptr(GString) source =
        g_string_new(d->isa == ISA_X86 && !is_att(d) ? ".intel_syntax noprefix\n" : "\n");
    for (size_t i = 0; texts[i]; i++)
        g_string_append_printf(source, "%s\n.org %zu, %d\n", texts[i], (i + 1) * SLOT, NO_INSTRUCTION);
    /* Without that flag, GLib leaves the end of the last round's longer file in place. */
    return g_file_set_contents_full(path, source->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

static bool drop_faulty(GStrv texts, size_t count, const char *messages)
{
    g_autoptr(GRegex) fault =
        g_regex_new("^slots\\.s:(\\d+):\\d+: error", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool dropped = false;
    for (g_regex_match(fault, messages, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_fetch(match, 1);
        size_t slot = g_ascii_strtoull(line, NULL, 10) / 2 - 1;
        if (slot < count && *texts[slot]) {
            *texts[slot] = '\0';
            dropped = true;
        }
    }
    return dropped;
}

static bool take_bytes(dump *d, GStrv texts, const char *path, GError **error)
{
    g_autoptr(image) m = image_open(path, error);
    size_t available = 0;
    const uint8_t *code = m ? image_code(m, image_first_code(m), &available) : NULL;
    for (size_t i = 0; code && texts[i] && (i + 1) * SLOT <= available; i++) {
        dump_row *row = dump_at(d, (int)i);
        if (*texts[i]) {
            memcpy(row->bytes, code + i * SLOT, SLOT);
            row->length = SLOT;
        }
    }
    return m != NULL;
}

static bool run_assembler(dump *d, GStrv texts, GError **error)
{
    g_autoptr(workdir) folder = workdir_new(error);
    if (!folder)
        return false;
    g_autofree char *source = workdir_file(folder, "slots.s"), *object = workdir_file(folder, "slots.o");
    bool is_arm = d->isa == ISA_A64;
    const char *argv[] = {"clang-19", is_arm ? "--target=aarch64-linux-gnu" : "--target=x86_64-linux-gnu",
                          "-c",       "-w",
                          "slots.s",  is_arm ? EVERY_ARM_EXTENSION : NULL,
                          NULL};
    process_spec spec = {.argv = argv, .package = "clang-19", .folder = folder->path};
    for (int round = 1;; round++) {
        g_auto(process_result) result = {0};
        if (!write_slots(d, texts, source, error) || !process_run(&spec, SECONDS, &result, error))
            return false;
        g_autofree char *failure = process_describe_failure(&result);
        if (!failure)
            return take_bytes(d, texts, object, error);
        if (round == ROUNDS || !drop_faulty(texts, d->rows->len, result.err->str))
            return fail(error, "clang-19 %s", failure);
    }
}

bool dump_assemble(dump *d, GError **error)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(respellings); i++)
        g_ptr_array_add(patterns, g_regex_new(respellings[i].from, G_REGEX_RAW, 0, NULL));
    g_auto(GStrv) texts = g_new0(char *, d->rows->len + 1);
    bool any = false;
    for (int i = 0; i < (int)d->rows->len; i++) {
        const dump_row *row = dump_at(d, i);
        texts[i] = row->length ? g_strdup("") : respell(row->text, d->isa, (GRegex **)patterns->pdata);
        any |= *texts[i] != '\0';
    }
    return !any || run_assembler(d, texts, error);
}
