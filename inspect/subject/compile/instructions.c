/* Sorts instructions into extensions by their encoding alone. */
#include "inspect/subject/compile/instructions.h"

#include <Zydis/Zydis.h>
#include <string.h>

/* Stops at bytes that are no instruction: what follows a table in the code cannot be trusted. */
static void survey_x86(object *o, const uint8_t *code, size_t size)
{
    ZydisDecoder zydis;
    ZydisDecodedInstruction in;
    ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    for (size_t at = 0; at < size && o->target < TARGET_AVX512; at += in.length) {
        if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&zydis, NULL, code + at, size - at, &in)))
            return;
        if (in.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX)
            o->target = TARGET_AVX512;
        else if (in.encoding == ZYDIS_INSTRUCTION_ENCODING_VEX)
            o->target = TARGET_AVX2;
    }
}

/* The first that matches counts. */
static const struct {
    uint32_t mask, value;
    target target;
    bool uses_za;
} a64_groups[] = {
    {0xfe800000, 0xa0000000, TARGET_SME2, false}, /* loads and stores of several vectors */
    {0xff000000, 0xc1000000, TARGET_SME2, false}, /* arithmetic on several vectors */
    {0xff040000, 0xc0040000, TARGET_SME2, true},  /* moves of several slices, and table look-ups */
    {0xffdffc1f, 0xe11f8000, TARGET_SME2, true},  /* ZT0 to and from memory */
    {0xffc00008, 0xa0800008, TARGET_SME2, true},  /* two-way integer outer products */
    {0x9e000000, 0x80000000, TARGET_SME, true},   /* the rest of SME's space */
    {0xfffff8ff, 0xd503407f, TARGET_SME, false},  /* SMSTART and SMSTOP */
    {0xff20f800, 0x04205800, TARGET_SME, false},  /* RDSVL, ADDSVL and ADDSPL */
    {0x1e000000, 0x04000000, TARGET_SVE, false},
};

static void survey_a64(object *o, uint32_t word)
{
    if ((word & 0xfffff9ff) == 0xd503417f) {
        o->starts_streaming |= word >> 9 & 1;
        o->starts_za |= word >> 10 & 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(a64_groups); i++) {
        if ((word & a64_groups[i].mask) == a64_groups[i].value) {
            o->target = MAX(o->target, a64_groups[i].target);
            o->uses_za |= a64_groups[i].uses_za;
            return;
        }
    }
}

/* An Arm assembler puts the symbol $d where data starts among the code, and $x where code resumes. */
static void mark_data(Elf *elf, size_t section, uint64_t base, char *marks, size_t words)
{
    GElf_Shdr header;
    GElf_Sym entry;
    for (Elf_Scn *table = NULL; (table = elf_nextscn(elf, table));) {
        if (!gelf_getshdr(table, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        for (int i = 1; gelf_getsym(elf_getdata(table, NULL), i, &entry); i++) {
            const char *name =
                entry.st_shndx == section ? elf_strptr(elf, header.sh_link, entry.st_name) : NULL;
            if (name && name[0] == '$' && (entry.st_value - base) / 4 < words)
                marks[(entry.st_value - base) / 4] = name[1];
        }
    }
}

static void survey_a64_section(object *o, Elf *elf, size_t section, uint64_t base, const Elf_Data *data)
{
    size_t words = data->d_size / 4;
    g_autofree char *marks = g_malloc0(words + 1);
    mark_data(elf, section, base, marks, words);
    bool is_data = false;
    for (size_t i = 0; i < words; i++) {
        uint32_t word;
        memcpy(&word, (const char *)data->d_buf + 4 * i, sizeof word);
        is_data = marks[i] ? marks[i] == 'd' : is_data;
        if (!is_data)
            survey_a64(o, word);
    }
}

void instructions_survey(object *o, Elf *elf, isa which)
{
    o->target = which == ISA_X86 ? TARGET_X86 : TARGET_NEON;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        bool is_code = gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR;
        const Elf_Data *data = is_code ? elf_getdata(section, NULL) : NULL;
        if (!data || !data->d_buf)
            continue;
        if (which == ISA_A64) {
            survey_a64_section(o, elf, elf_ndxscn(section), o->is_shared ? header.sh_addr : 0, data);
            continue;
        }
        /* Each function gets a start of its own, in case data lies before it. */
        for (guint i = 0; i < o->functions->len; i++) {
            const function *f = &g_array_index(o->functions, function, i);
            uint64_t start = f->offset - (o->is_shared ? header.sh_addr : 0);
            if (f->section == elf_ndxscn(section) && start < data->d_size)
                survey_x86(o, (const uint8_t *)data->d_buf + start,
                           MIN(data->d_size - start, f->size ? f->size : G_MAXSIZE));
        }
        survey_x86(o, data->d_buf, data->d_size);
    }
}
