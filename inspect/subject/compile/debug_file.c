/* Opens one file with libdwfl. */
#include "inspect/subject/compile/debug_file.h"

/* The standard search would ask debuginfod servers over the network. */
static int no_separate_file(G_GNUC_UNUSED Dwfl_Module *module, G_GNUC_UNUSED void **data,
                            G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Dwarf_Addr base,
                            G_GNUC_UNUSED const char *file, G_GNUC_UNUSED const char *link,
                            G_GNUC_UNUSED GElf_Word checksum, G_GNUC_UNUSED char **found)
{
    return -1;
}

debug_file *debug_file_open(const char *path, GError **error)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = no_separate_file,
                                             .section_address = dwfl_offline_section_address};
    g_autoptr(debug_file) file = g_new0(debug_file, 1);
    file->session = dwfl_begin(&callbacks);
    file->module = dwfl_report_offline(file->session, path, path, -1);
    if (file->module && !dwfl_report_end(file->session, NULL, NULL))
        file->elf = dwfl_module_getelf(file->module, &file->bias);
    if (file->elf)
        return g_steal_pointer(&file);
    g_set_error(error, GLASSMM_ERROR, 0, "cannot read %s: %s; it must be built for 64-bit Linux", path,
                dwfl_errmsg(-1));
    return NULL;
}

void debug_file_close(debug_file *file)
{
    dwfl_end(file->session);
    g_free(file);
}

const char *die_text(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    return dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
}

Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &value) ? 0 : value;
}

bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *to)
{
    Dwarf_Attribute found;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &found), to) != NULL;
}
