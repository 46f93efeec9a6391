/* Reads symbols and relocations with libelf. */
#include "inspect/subject/compile/object.h"

#include "inspect/subject/compile/instructions.h"
#include "inspect/subject/compile/signature.h"

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(object, object_free)

/* Takes "blas::gemm" from _ZN4blas4gemmEiiiPKfS1_Pf. A symbol that is not mangled is its own name. */
static void name_function(function *f)
{
    f->name = f->qualified = f->title = f->symbol;
    if (!g_str_has_prefix(f->symbol, "_Z"))
        return;
    bool is_nested = f->symbol[2] == 'N';
    g_autoptr(GString) qualified = g_string_new(NULL);
    char *at = (char *)f->symbol + 2 + is_nested;
    do {
        at += strspn(at, "KL");
        size_t length = g_ascii_isdigit(*at) ? g_ascii_strtoull(at, &at, 10) : 0;
        if (!length || length > strlen(at))
            break;
        g_autofree char *part = g_strndup(at, length);
        at += length;
        if (g_str_has_prefix(part, "_GLOBAL__N"))
            continue;
        g_string_append_printf(qualified, "%s%s", qualified->len ? "::" : "", part);
        f->name = f->title = g_intern_string(part);
        f->qualified = g_intern_string(qualified->str);
    } while (is_nested);
}

static bool is_code(Elf *elf, const GElf_Sym *entry)
{
    GElf_Shdr header;
    int type = GELF_ST_TYPE(entry->st_info);
    return (type == STT_FUNC || type == STT_NOTYPE || type == STT_GNU_IFUNC) &&
           gelf_getshdr(elf_getscn(elf, entry->st_shndx), &header) && header.sh_flags & SHF_EXECINSTR;
}

static void read_symbols(object *o, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym entry;
    for (int i = 1; gelf_getsym(data, i, &entry); i++) {
        const char *name = g_intern_string(elf_strptr(elf, header->sh_link, entry.st_name));
        if (!name || !*name)
            continue;
        if (entry.st_shndx == SHN_UNDEF) {
            g_ptr_array_add(o->undefined, (gpointer)name);
            o->needs_cxx |= g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "__gxx") ||
                            g_str_has_prefix(name, "__cxa_guard");
            o->needs_openmp |= g_str_has_prefix(name, "GOMP_") || g_str_has_prefix(name, "omp_");
        } else if (is_code(elf, &entry) && !strpbrk(name, ".$\"\\\n")) {
            /* A dot marks a compiler's copy or part of a function. */
            function f = {.symbol = name,
                          .is_global = GELF_ST_BIND(entry.st_info) != STB_LOCAL,
                          .is_weak = GELF_ST_BIND(entry.st_info) == STB_WEAK,
                          .section = entry.st_shndx,
                          .offset = entry.st_value,
                          .size = entry.st_size};
            name_function(&f);
            g_array_append_val(o->functions, f);
        }
    }
}

static const char *function_at(const object *o, size_t section, uint64_t offset)
{
    const function *best = NULL;
    for (guint i = 0; i < o->functions->len; i++) {
        const function *f = &g_array_index(o->functions, function, i);
        bool holds = f->size ? offset < f->offset + f->size : f->is_global;
        if (f->section == section && f->offset <= offset && holds && (!best || f->offset > best->offset))
            best = f;
    }
    return best ? best->symbol : g_intern_string("");
}

static void read_relocations(object *o, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    GElf_Shdr patched, table;
    Elf_Scn *symbols = elf_getscn(elf, header->sh_link);
    if (!gelf_getshdr(elf_getscn(elf, header->sh_info), &patched) || !(patched.sh_flags & SHF_ALLOC) ||
        !gelf_getshdr(symbols, &table))
        return;
    GElf_Rela relocation;
    GElf_Sym entry;
    for (int i = 0; gelf_getrela(elf_getdata(section, NULL), i, &relocation); i++) {
        if (!gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation.r_info), &entry) ||
            !entry.st_name)
            continue;
        mention m = {function_at(o, header->sh_info, relocation.r_offset),
                     g_intern_string(elf_strptr(elf, table.sh_link, entry.st_name))};
        g_array_append_val(o->mentions, m);
    }
}

static void read_soname(object *o, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++) {
        if (entry.d_tag == DT_SONAME)
            o->soname = g_intern_string(elf_strptr(elf, header->sh_link, entry.d_un.d_val));
    }
}

static void read_sections(object *o, Elf *elf, unsigned type,
                          void (*reader)(object *, Elf *, Elf_Scn *, const GElf_Shdr *))
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            reader(o, elf, section, &header);
    }
}

static bool read_file(object *o, debug_file *file, bool is_program, GError **error)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(file->elf, &header) || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        (header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64))
        return fail(error, "%s is for neither x86-64 nor AArch64: build it for one of them", o->path);
    if (is_program) {
        o->is_shared = true;
        read_sections(o, file->elf, SHT_SYMTAB, read_symbols);
        if (!o->functions->len)
            read_sections(o, file->elf, SHT_DYNSYM, read_symbols);
        signatures_read(o, file);
        return true;
    }
    if (header.e_type != ET_REL && header.e_type != ET_DYN)
        return fail(error, "%s is a linked program: give its source, or build it with -c or -shared",
                    o->path);
    o->is_shared = header.e_type == ET_DYN;
    read_sections(o, file->elf, o->is_shared ? SHT_DYNSYM : SHT_SYMTAB, read_symbols);
    if (o->is_shared)
        read_sections(o, file->elf, SHT_DYNAMIC, read_soname);
    else
        read_sections(o, file->elf, SHT_RELA, read_relocations);
    instructions_survey(o, file->elf, header.e_machine == EM_AARCH64 ? ISA_A64 : ISA_X86);
    signatures_read(o, file);
    return true;
}

static object *read_path(const char *path, bool is_program, GError **error)
{
    g_autoptr(debug_file) file = debug_file_open(path, error);
    if (!file)
        return NULL;
    g_autoptr(object) o = g_new0(object, 1);
    o->path = g_strdup(path);
    o->functions = g_array_new(FALSE, FALSE, sizeof(function));
    o->mentions = g_array_new(FALSE, FALSE, sizeof(mention));
    o->undefined = g_ptr_array_new();
    return read_file(o, file, is_program, error) ? g_steal_pointer(&o) : NULL;
}

object *object_read(const char *path, GError **error) { return read_path(path, false, error); }

object *object_read_linked(const char *path, GError **error) { return read_path(path, true, error); }

void object_free(object *o)
{
    g_free(o->path);
    g_array_unref(o->functions);
    g_array_unref(o->mentions);
    g_ptr_array_unref(o->undefined);
    g_free(o);
}
