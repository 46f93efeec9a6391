/* The instructions that are to be explained, in order, with their loops and what feeds what. Nothing runs. */
#ifndef INSPECT_EXPLAIN_LISTING_H
#define INSPECT_EXPLAIN_LISTING_H

#include "inspect/decode/decode.h"
#include "inspect/subject/program.h"
#include "inspect/subject/symbols.h"

/* Entries and loops are named by their index. */
enum { NONE = -1 };

typedef struct {
    /* In the user's file if that is a listing or assembly; otherwise the count of instructions, from 1.
     * A macro's instructions share a line; one that comes from another file has 0. */
    int line;
    const char *text;  /* as the user's listing has it, less bytes and comments; else the decoder's */
    const char *label; /* of a function's start or a branch's destination; else null */
    source_place source;
    /* Null if the text is no instruction that can be decoded. An A64 one may have text but no bytes. */
    const instruction *decoded;
    int destination; /* the entry that a direct branch or call leads to, or NONE */
    int loop;        /* the innermost that holds it, or NONE */
} listing_entry;

/* Its entries need not be adjacent: use listing_loop_holds(). One with several ways in may have further
 * heads: use listing_begins_pass(). */
typedef struct {
    int head, first, last;
    int parent;     /* or NONE */
    unsigned depth; /* 1 for an outermost loop */
} listing_loop;

typedef struct {
    char *name; /* the file, as the user wrote it */
    isa isa;
    bool is_users_text; /* so that `line` counts that file's lines */
    listing_entry *entries;
    size_t count;
    listing_loop *loops; /* a loop comes before those within it */
    size_t loop_count;
    GPtrArray *notes; /* strings for the user */
    struct listing_internals *internals;
} listing;

/* The kernel's function, then the user's own functions that it calls. If the program has an executable, the
 * addresses are those at which it runs. */
listing *listing_of_program(const program *p, GError **error);
typedef struct {
    uint64_t pc;
    bool handles_data; /* it touched a matrix or a vector register */
} listing_step;
/* The same, and the functions that handled data and in which a run spent its time, given its listing_steps.
 */
listing *listing_of_steps(const program *p, const GArray *steps, GError **error);
/* A function of a linked program, at the addresses of its file, and those that it calls. */
listing *listing_of_elf(const char *path, const char *function, GError **error);
/* The output of objdump or llvm-objdump, with or without addresses, bytes and source, or bare instructions.
 * `function` picks one of several, and may be null. */
listing *listing_of_text(const char *path, const char *function, GError **error);
/* Whether the file is such text, and so cannot be built. */
bool listing_is_text(const char *path);
void listing_free(listing *l);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(listing, listing_free)

/* Says where the first entry runs, for code that the loader places: a .so or a PIE. Else it does nothing. */
void listing_runs_at(const listing *l, uint64_t pc);
/* The entry at that address, or NONE. */
int listing_find(const listing *l, uint64_t pc);
bool listing_loop_holds(const listing *l, int loop, int entry);
/* Whether coming to that entry from within the loop begins its next pass. */
bool listing_begins_pass(const listing *l, int loop, int entry);

/* Its operands with every lane on and 512-bit Arm vectors. Addresses mean nothing. Lives with the listing. */
effects listing_effects(const listing *l, int entry);
/* The entries whose writes can reach the operand of that index, also round a loop; none for memory. Ends with
 * NONE. */
const int *listing_producers(const listing *l, int entry, size_t index);
/* The entries that can read a register that this one writes. Ends with NONE. */
const int *listing_consumers(const listing *l, int entry);

#endif
