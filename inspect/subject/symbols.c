/* Looks addresses up in the symbol tables and debug information of a program's files. */
#include "inspect/subject/symbols.h"

#include "inspect/subject/compile/debug_file.h"

#include <dwarf.h>
#include <string.h>

typedef struct {
    debug_file *file;
    uint64_t shift; /* from an address of `file` to one of the running program */
} module;

struct symbols {
    GArray *modules;
    GHashTable *places;    /* by pc */
    GHashTable *spellings; /* by canonical path */
};

symbols *symbols_new(void)
{
    symbols *s = g_new(symbols, 1);
    s->modules = g_array_new(FALSE, FALSE, sizeof(module));
    s->places = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    s->spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return s;
}

void symbols_spell_file(symbols *s, const char *path)
{
    g_hash_table_insert(s->spellings, g_canonicalize_filename(path, NULL), (void *)g_intern_string(path));
    g_hash_table_remove_all(s->places);
}

bool symbols_add(symbols *s, const char *elf_path, uint64_t bias, GError **error)
{
    debug_file *file = debug_file_open(elf_path, error);
    if (!file)
        return false;
    module added = {file, bias - file->bias};
    g_array_append_val(s->modules, added);
    g_hash_table_remove_all(s->places);
    return true;
}

void symbols_free(symbols *s)
{
    for (guint i = 0; i < s->modules->len; i++)
        debug_file_close(g_array_index(s->modules, module, i).file);
    g_array_unref(s->modules);
    g_hash_table_unref(s->places);
    g_hash_table_unref(s->spellings);
    g_free(s);
}

static bool is_system_header(const char *path)
{
    static const char *const folders[] = {"/usr/include/", "/lib/gcc", "/lib/clang/", "-linux-gnu/include/",
                                          "/include/c++/"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (strstr(path, folders[i]))
            return true;
    }
    return false;
}

/* The line table joins names to folders; the unit keeps its own name as the compiler was given it. */
static const char *name_for_user(Dwarf_Die *unit, const char *path)
{
    g_autofree char *here = g_get_current_dir();
    const char *folder = die_text(unit, DW_AT_comp_dir), *given = dwarf_diename(unit);
    g_autofree char *base = g_canonicalize_filename(folder ? folder : here, here);
    g_autofree char *full = g_canonicalize_filename(path, base);
    g_autofree char *given_full = given ? g_canonicalize_filename(given, here) : NULL;
    if (given && g_str_equal(full, given_full))
        return g_intern_string(g_str_has_prefix(given, "./-") || g_str_has_prefix(given, "./@") ? given + 2
                                                                                                : given);
    size_t length = strlen(here);
    return g_intern_string(g_str_has_prefix(full, here) && full[length] == '/' ? full + length + 1 : full);
}

/* Appends the functions that hold the address, innermost first. OpenMP's lie inside ones that do not. */
static bool find_functions(Dwarf_Die *parent, Dwarf_Addr address, GArray *functions)
{
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        bool found = find_functions(&child, address, functions);
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
            dwarf_haspc(&child, address) > 0) {
            g_array_append_val(functions, child);
            found = true;
        }
        if (found)
            return true;
    }
    return false;
}

static void place_in_unit(Dwarf_Die *unit, Dwarf_Addr address, source_place *place)
{
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    Dwarf_Files *files;
    int line;
    if (!row || dwarf_lineno(row, &line) || dwarf_getsrcfiles(unit, &files, NULL))
        return;
    const char *path = dwarf_linesrc(row, NULL, NULL);
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    find_functions(unit, address, functions);
    for (guint i = 0; i < functions->len; i++) {
        Dwarf_Die *function = &g_array_index(functions, Dwarf_Die, i);
        if (dwarf_tag(function) == DW_TAG_subprogram || (path && line && !is_system_header(path))) {
            if (dwarf_diename(function))
                place->function = g_intern_string(dwarf_diename(function));
            break;
        }
        path = dwarf_filesrc(files, die_number(function, DW_AT_call_file), NULL, NULL);
        line = (int)die_number(function, DW_AT_call_line);
    }
    if (path && line && !is_system_header(path) && !g_str_has_suffix(path, GENERATED_SOURCE)) {
        place->file = name_for_user(unit, path);
        place->line = line;
    }
}

static source_place look_up(symbols *s, uint64_t pc)
{
    source_place place = {0};
    for (guint i = 0; i < s->modules->len; i++) {
        const module *m = &g_array_index(s->modules, module, i);
        Dwarf_Addr address = pc - m->shift, start, end, bias;
        dwfl_module_info(m->file->module, NULL, &start, &end, NULL, NULL, NULL, NULL);
        if (address < start || address >= end)
            continue;
        place.function = g_intern_string(dwfl_module_addrname(m->file->module, address));
        /* Every unit is asked, since clang writes no index of their addresses. */
        for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(m->file->module, unit, &bias));) {
            if (!place.file && dwarf_haspc(unit, address - bias) > 0)
                place_in_unit(unit, address - bias, &place);
        }
    }
    return place;
}

source_place symbols_place(symbols *s, uint64_t pc)
{
    const source_place *known = g_hash_table_lookup(s->places, &pc);
    if (known)
        return *known;
    source_place place = look_up(s, pc);
    g_autofree char *full = place.file ? g_canonicalize_filename(place.file, NULL) : NULL;
    const char *spelling = full ? g_hash_table_lookup(s->spellings, full) : NULL;
    place.file = spelling ? spelling : place.file;
    g_hash_table_insert(s->places, g_memdup2(&pc, sizeof pc), g_memdup2(&place, sizeof place));
    return place;
}

const char *symbols_variable(symbols *s, uint64_t address)
{
    for (guint i = 0; i < s->modules->len; i++) {
        const module *m = &g_array_index(s->modules, module, i);
        GElf_Sym entry;
        GElf_Off offset;
        const char *name =
            dwfl_module_addrinfo(m->file->module, address - m->shift, &offset, &entry, NULL, NULL, NULL);
        if (name && GELF_ST_TYPE(entry.st_info) == STT_OBJECT && offset < entry.st_size)
            return name;
    }
    return NULL;
}

bool symbols_find(symbols *s, const char *symbol, uint64_t *address, uint64_t *size)
{
    for (guint i = 0; i < s->modules->len; i++) {
        const module *m = &g_array_index(s->modules, module, i);
        int count = dwfl_module_getsymtab(m->file->module);
        /* From the end, where the global ones are. */
        for (int n = count - 1; n > 0; n--) {
            GElf_Sym entry;
            GElf_Addr at;
            const char *name = dwfl_module_getsym_info(m->file->module, n, &entry, &at, NULL, NULL, NULL);
            if (!name || entry.st_shndx == SHN_UNDEF || !g_str_equal(name, symbol))
                continue;
            if (address)
                *address = at + m->shift;
            if (size)
                *size = entry.st_size;
            return true;
        }
    }
    return false;
}

const char *source_text(source_place place)
{
    g_autofree char *text = NULL;
    if (!place.file || place.line < 1 || !g_file_test(place.file, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(place.file, &text, NULL, NULL))
        return NULL;
    const char *start = text;
    for (int line = 1; line < place.line; line++) {
        start = strchr(start, '\n');
        if (!start++)
            return NULL;
    }
    g_autofree char *line = g_utf8_make_valid(start, (gssize)strcspn(start, "\n"));
    return g_intern_string(g_strstrip(line));
}
