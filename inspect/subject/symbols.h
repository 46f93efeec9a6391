/* From an address in a running program to its function and source line. */
#ifndef INSPECT_SUBJECT_SYMBOLS_H
#define INSPECT_SUBJECT_SYMBOLS_H

#include "inspect/base/error.h"

#include <stdint.h>

/* The file name for code that glassmm writes. Its lines mean nothing to the user, so it has no place. */
#define GENERATED_SOURCE "<glassmm>"

/* The strings are interned, and null where unknown. */
typedef struct {
    const char *file; /* as the user named it */
    int line;
    const char *function;
} source_place;

typedef struct symbols symbols;

symbols *symbols_new(void);
/* `bias` is added to the file's addresses: 0 unless it is position-independent. */
bool symbols_add(symbols *s, const char *elf_path, uint64_t bias, GError **error);
/* Places in this file get this name. For one that the compiler knew only from a #line. */
void symbols_spell_file(symbols *s, const char *path);
void symbols_free(symbols *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(symbols, symbols_free)

/* The innermost line of the user's own: an inlined intrinsic counts as the line that uses it. */
source_place symbols_place(symbols *s, uint64_t pc);
/* The symbol of the variable that holds the address; null if there is none. */
const char *symbols_variable(symbols *s, uint64_t address);
bool symbols_find(symbols *s, const char *symbol, uint64_t *address, uint64_t *size);

/* The text of a line without its indentation, or null if the file cannot be read. */
const char *source_text(source_place place);

#endif
