/* A listing in text, split into its instructions and labels. Nothing is decoded yet. */
#ifndef INSPECT_EXPLAIN_LISTING_DUMP_H
#define INSPECT_EXPLAIN_LISTING_DUMP_H

#include "inspect/explain/listing.h"

typedef struct {
    int line;
    char *text;
    uint64_t address;  /* where the file gives none, as if instructions lay end to end */
    unsigned section;  /* addresses start afresh in each */
    uint8_t bytes[16]; /* as the file gives them, or as they were assembled */
    unsigned length;
    const char *label;     /* the last of those before it */
    const char *relocated; /* the symbol that the linker will put in, as `objdump -r` tells */
    source_place source;
    int destination; /* a row, or NONE */
} dump_row;

typedef struct {
    const char *name;
    int row;
} dump_label;

typedef struct {
    GStrv lines; /* own the strings */
    isa isa;
    bool has_addresses, has_bytes;
    GArray *rows, *labels; /* both in the file's order */
} dump;

dump *dump_read(const char *path, GError **error);
void dump_free(dump *d);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dump, dump_free)

static inline dump_row *dump_at(const dump *d, int row) { return &g_array_index(d->rows, dump_row, row); }

/* Sets each row's destination from its text. */
void dump_resolve(dump *d);
/* Keeps only that function, and those that it calls. */
bool dump_choose(dump *d, const char *path, const char *function, GError **error);
/* Gives bytes to the rows that have none, as far as they are instructions. */
bool dump_assemble(dump *d, GError **error);

#endif
