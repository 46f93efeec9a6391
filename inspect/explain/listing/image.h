/* The code, symbols and relocations of an ELF file, by address. An object's sections are laid end to end. */
#ifndef INSPECT_EXPLAIN_LISTING_IMAGE_H
#define INSPECT_EXPLAIN_LISTING_IMAGE_H

#include "inspect/base/error.h"
#include "inspect/event/registers.h"
#include "inspect/subject/compile/debug_file.h"

typedef struct {
    const char *name;
    uint64_t address, size; /* the size is 0 if assembly gave none */
    bool is_function, is_local;
} image_symbol;

typedef struct {
    uint64_t at;
    const char *name;
    uint64_t address; /* of that symbol or section; 0 if it is defined elsewhere */
    int64_t addend;
} relocation;

typedef struct {
    debug_file *file;
    isa isa;
    bool is_movable;
    GArray *symbols, *relocations; /* by address */
} image;

image *image_open(const char *path, GError **error);
void image_free(image *m);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(image, image_free)

/* Null unless the address holds code. `available` counts to the end of its section. */
const uint8_t *image_code(const image *m, uint64_t address, size_t *available);
/* The first code section's address; for an object that has only one. */
uint64_t image_first_code(const image *m);

const image_symbol *image_find(const image *m, const char *name);
/* The one that starts at the address or holds it; else null. */
const image_symbol *image_symbol_at(const image *m, uint64_t address);
const relocation *image_relocation(const image *m, uint64_t address, size_t length);
/* "table+0x10", "memset", or ".rodata+0x40"; null if the address lies in no section. */
char *image_name(const image *m, uint64_t address);

#endif
