/* An ELF file opened with its debug information, which is relocated if the file is an object. */
#ifndef INSPECT_SUBJECT_COMPILE_DEBUG_FILE_H
#define INSPECT_SUBJECT_COMPILE_DEBUG_FILE_H

#include "inspect/base/error.h"

#include <elfutils/libdwfl.h>

typedef struct {
    Dwfl *session;
    Dwfl_Module *module;
    Elf *elf;
    GElf_Addr bias; /* what the module's addresses add to the file's */
} debug_file;

debug_file *debug_file_open(const char *path, GError **error);
void debug_file_close(debug_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(debug_file, debug_file_close)

/* An attribute of an entry, or of the one that it completes. Null, 0 or false if there is none. */
const char *die_text(Dwarf_Die *die, unsigned attribute);
Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute);
bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *to);

#endif
