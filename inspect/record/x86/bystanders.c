/* Looks for them in the symbols of the C and C++ libraries, or of a program that is linked with them. */
#include "inspect/record/x86/bystanders.h"

#include "inspect/subject/compile/debug_file.h"

#include <string.h>

static const char names[] =
    "^(?:(?:__)?v?(?:f|d|s|sn)?printf(?:_chk)?|f?puts|f?putc|putchar|fwrite|fflush|fopen|fclose|perror"
    "|clock|clock_gettime|gettimeofday|timespec_get|__assert_fail|abort|exit|__stack_chk_fail"
    /* The work-items of an OpenCL kernel's twin that are not to be stepped. */
    "|glassmm_twin_hurry_(?:in|on)"
    /* Members of std::ostream, and the functions that insert into one. */
    "|_ZNSo\\w+|_ZStls\\w+|_ZSt16__ostream_insert\\w+|_ZSt4endl\\w+|_ZSt9terminatev)(?:@|$)";

/* A line of /proc/PID/maps for the start of a file. */
static const char file_starts[] = "^([0-9a-f]+)-\\S+ \\S+ 0+ \\S+ \\S+ +(/.+)$";

static void add_from_file(GHashTable *entries, const GRegex *wanted, const char *path, uint64_t base)
{
    g_autoptr(debug_file) file = debug_file_open(path, NULL);
    if (!file)
        return;
    Dwarf_Addr start;
    dwfl_module_info(file->module, NULL, &start, NULL, NULL, NULL, NULL, NULL);
    for (int n = dwfl_module_getsymtab(file->module) - 1; n > 0; n--) {
        GElf_Sym entry;
        GElf_Addr at;
        const char *name = dwfl_module_getsym_info(file->module, n, &entry, &at, NULL, NULL, NULL);
        if (name && entry.st_shndx != SHN_UNDEF && GELF_ST_TYPE(entry.st_info) == STT_FUNC &&
            g_regex_match(wanted, name, 0, NULL))
            g_hash_table_add(entries, g_memdup2(&(uint64_t){at - start + base}, sizeof(uint64_t)));
    }
}

GHashTable *bystanders_find(GPid pid)
{
    GHashTable *entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autofree char *maps = g_strdup_printf("/proc/%d/maps", pid), *text = NULL;
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", pid);
    g_autofree char *own = g_file_read_link(link, NULL);
    if (!g_file_get_contents(maps, &text, NULL, NULL))
        return entries;

    g_autoptr(GRegex) wanted = g_regex_new(names, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) starts = g_regex_new(file_starts, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) line = NULL;
    g_autofree char *previous = NULL;
    for (g_regex_match(starts, text, 0, &line); g_match_info_matches(line); g_match_info_next(line, NULL)) {
        g_autofree char *base = g_match_info_fetch(line, 1);
        char *path = g_match_info_fetch(line, 2);
        /* The first page of a small file may be mapped once for each segment. */
        if (g_strcmp0(path, previous) != 0 &&
            (g_strcmp0(path, own) == 0 || strstr(path, "/libc.so") || strstr(path, "/libstdc++.so")))
            add_from_file(entries, wanted, path, g_ascii_strtoull(base, NULL, 16));
        g_free(previous);
        previous = path;
    }
    return entries;
}
