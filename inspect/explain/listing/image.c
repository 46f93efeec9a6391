/* Reads an ELF file's tables through libdwfl, which gives an object's sections their addresses. */
#include "inspect/explain/listing/image.h"

#include <string.h>

/* The last of equals is the one to show. */
static int symbol_order(gconstpointer a, gconstpointer b)
{
    const image_symbol *x = a, *y = b;
    if (x->address != y->address)
        return x->address < y->address ? -1 : 1;
    return (2 * x->is_function + !x->is_local) - (2 * y->is_function + !y->is_local);
}

static int relocation_order(gconstpointer a, gconstpointer b)
{
    const relocation *x = a, *y = b;
    return (x->at > y->at) - (x->at < y->at);
}

static const char *section_name(Elf *elf, size_t index)
{
    size_t names;
    GElf_Shdr header;
    bool found = !elf_getshdrstrndx(elf, &names) && gelf_getshdr(elf_getscn(elf, index), &header);
    const char *name = found ? elf_strptr(elf, names, header.sh_name) : NULL;
    return name ? name : "";
}

static void read_symbols(image *m)
{
    for (int n = dwfl_module_getsymtab(m->file->module) - 1; n > 0; n--) {
        GElf_Sym entry;
        GElf_Addr at;
        const char *name = dwfl_module_getsym_info(m->file->module, n, &entry, &at, NULL, NULL, NULL);
        if (!name || !*name || *name == '$' || entry.st_shndx == SHN_UNDEF || entry.st_shndx == SHN_ABS)
            continue;
        unsigned type = GELF_ST_TYPE(entry.st_info);
        image_symbol s = {name, at - m->file->bias, entry.st_size, type == STT_FUNC,
                          GELF_ST_BIND(entry.st_info) == STB_LOCAL};
        if (type == STT_FUNC || type == STT_OBJECT || type == STT_NOTYPE)
            g_array_append_val(m->symbols, s);
    }
    g_array_sort(m->symbols, symbol_order);
}

static void read_relocations(image *m, Elf_Scn *table, uint64_t base)
{
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(elf_getdata(table, NULL), i, &entry); i++) {
        GElf_Sym symbol;
        GElf_Addr at;
        const char *name = dwfl_module_getsym_info(m->file->module, (int)GELF_R_SYM(entry.r_info), &symbol,
                                                   &at, NULL, NULL, NULL);
        if (!name)
            continue;
        relocation r = {base + entry.r_offset, *name ? name : section_name(m->file->elf, symbol.st_shndx),
                        symbol.st_shndx == SHN_UNDEF ? 0 : at - m->file->bias, entry.r_addend};
        g_array_append_val(m->relocations, r);
    }
}

image *image_open(const char *path, GError **error)
{
    g_autoptr(debug_file) file = debug_file_open(path, error);
    GElf_Ehdr head;
    if (!file)
        return NULL;
    if (!gelf_getehdr(file->elf, &head) || (head.e_machine != EM_X86_64 && head.e_machine != EM_AARCH64)) {
        (void)fail(error, "%s holds neither x86-64 nor AArch64 code", path);
        return NULL;
    }
    image *m = g_new(image, 1);
    *m = (image){g_steal_pointer(&file), head.e_machine == EM_X86_64 ? ISA_X86 : ISA_A64,
                 head.e_type == ET_DYN, g_array_new(FALSE, FALSE, sizeof(image_symbol)),
                 g_array_new(FALSE, FALSE, sizeof(relocation))};
    read_symbols(m);
    GElf_Shdr header, patched;
    for (Elf_Scn *s = NULL; head.e_type == ET_REL && (s = elf_nextscn(m->file->elf, s));) {
        if (gelf_getshdr(s, &header) && header.sh_type == SHT_RELA &&
            gelf_getshdr(elf_getscn(m->file->elf, header.sh_info), &patched) &&
            patched.sh_flags & SHF_EXECINSTR)
            read_relocations(m, s, patched.sh_addr);
    }
    g_array_sort(m->relocations, relocation_order);
    return m;
}

void image_free(image *m)
{
    g_array_unref(m->relocations);
    g_array_unref(m->symbols);
    debug_file_close(m->file);
    g_free(m);
}

static Elf_Scn *section_at(const image *m, uint64_t address, GElf_Shdr *header)
{
    for (Elf_Scn *s = NULL; (s = elf_nextscn(m->file->elf, s));) {
        if (gelf_getshdr(s, header) && (header->sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC &&
            address - header->sh_addr < header->sh_size)
            return s;
    }
    return NULL;
}

const uint8_t *image_code(const image *m, uint64_t address, size_t *available)
{
    GElf_Shdr header;
    Elf_Scn *s = section_at(m, address, &header);
    const Elf_Data *data = s && header.sh_flags & SHF_EXECINSTR ? elf_getdata(s, NULL) : NULL;
    if (!data || !data->d_buf || address - header.sh_addr >= data->d_size)
        return NULL;
    *available = data->d_size - (address - header.sh_addr);
    return (const uint8_t *)data->d_buf + (address - header.sh_addr);
}

uint64_t image_first_code(const image *m)
{
    GElf_Shdr header;
    for (Elf_Scn *s = NULL; (s = elf_nextscn(m->file->elf, s));) {
        if (gelf_getshdr(s, &header) && header.sh_flags & SHF_EXECINSTR)
            return header.sh_addr;
    }
    return 0;
}

const image_symbol *image_find(const image *m, const char *name)
{
    const image_symbol *found = NULL;
    for (guint i = 0; i < m->symbols->len; i++) {
        const image_symbol *s = &g_array_index(m->symbols, image_symbol, i);
        if (g_str_equal(s->name, name) && (!found || found->is_local))
            found = s;
    }
    return found;
}

const image_symbol *image_symbol_at(const image *m, uint64_t address)
{
    guint low = 0;
    for (guint high = m->symbols->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(m->symbols, image_symbol, middle).address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const image_symbol *s = low ? &g_array_index(m->symbols, image_symbol, low - 1) : NULL;
    return s && address - s->address < MAX(s->size, 1) ? s : NULL;
}

const relocation *image_relocation(const image *m, uint64_t address, size_t length)
{
    guint index;
    for (relocation key = {.at = address}; key.at < address + length; key.at++) {
        if (g_array_binary_search(m->relocations, &key, relocation_order, &index))
            return &g_array_index(m->relocations, relocation, index);
    }
    return NULL;
}

/* A stub in the PLT is named by the relocation of the slot that it jumps through. */
static const char *slot_name(const image *m, uint64_t slot)
{
    Elf *elf = m->file->elf;
    GElf_Shdr header, table;
    GElf_Rela entry;
    GElf_Sym symbol;
    for (Elf_Scn *s = NULL; (s = elf_nextscn(elf, s));) {
        if (!gelf_getshdr(s, &header) || header.sh_type != SHT_RELA || !(header.sh_flags & SHF_ALLOC))
            continue;
        Elf_Scn *symbols = elf_getscn(elf, header.sh_link);
        for (int i = 0; gelf_getrela(elf_getdata(s, NULL), i, &entry); i++) {
            if (entry.r_offset != slot)
                continue;
            if (!GELF_R_SYM(entry.r_info)) {
                const image_symbol *chooser = image_symbol_at(m, (uint64_t)entry.r_addend);
                return chooser ? chooser->name : NULL;
            }
            if (gelf_getshdr(symbols, &table) &&
                gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(entry.r_info), &symbol))
                return elf_strptr(elf, table.sh_link, symbol.st_name);
        }
    }
    return NULL;
}

/* x86: [endbr64] [bnd] jmp [rip+slot]. A64: adrp x16, slot; ldr x17, [x16, #slot]. */
static const char *stub_name(const image *m, uint64_t address)
{
    size_t available = 0;
    const uint8_t *code = image_code(m, address, &available);
    if (code && m->isa == ISA_A64 && available >= 8) {
        uint32_t words[2];
        memcpy(words, code, sizeof words);
        uint64_t pages = (words[0] >> 5 & 0x7ffff) << 2 | (words[0] >> 29 & 3);
        return slot_name(m, ((address >> 12) + pages) * 4096 + (uint64_t)(words[1] >> 10 & 0xfff) * 8);
    }
    for (size_t at = 0; code && at <= 5 && at + 6 <= available; at++) {
        int32_t distance;
        memcpy(&distance, code + at + 2, sizeof distance);
        if (code[at] == 0xff && code[at + 1] == 0x25)
            return slot_name(m, address + at + 6 + (uint64_t)distance);
    }
    return NULL;
}

char *image_name(const image *m, uint64_t address)
{
    GElf_Shdr header;
    Elf_Scn *section = section_at(m, address, &header);
    if (!section)
        return NULL;
    const image_symbol *s = image_symbol_at(m, address);
    const char *name = s ? s->name : section_name(m->file->elf, elf_ndxscn(section));
    const char *stub = !s && strstr(name, "plt") ? stub_name(m, address) : NULL;
    uint64_t offset = address - (s ? s->address : header.sh_addr);
    if (stub || !offset)
        return g_strdup(stub ? stub : name);
    return g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", name, offset);
}
