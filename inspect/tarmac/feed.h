/* Sorts a trace's lines into the instructions of one processor, each with its records. */
#ifndef INSPECT_TARMAC_FEED_H
#define INSPECT_TARMAC_FEED_H

#include "inspect/tarmac/machine.h"
#include "inspect/tarmac/problems.h"

typedef struct {
    tarmac_lines *lines;
    tarmac_problems problems;
    machine *machine; /* of the processor that is followed */
    char *cpu;        /* its name, perhaps empty */
    GHashTable *cpus; /* the names of the first few, each with a machine until one is chosen */

    bool has_next;
    tarmac_group group;

    tarmac_line line;
    tarmac_record record; /* between calls, the next instruction's */
    char plain_line[TARMAC_MAX_LINE];
    char next_text[GROUP_TEXT];
    bool is_elsewhere; /* the latest line that told was another processor's, or AArch32 */
} tarmac_feed;

/* Reads up to the first AArch64 instruction, and fails if there is none. `cpu` may be null. */
tarmac_feed *feed_open(const char *path, const char *cpu, GError **error);
void feed_free(tarmac_feed *f);

/* Only if `has_next`. Fills `group`; its records are not yet applied to the machine. */
bool feed_next(tarmac_feed *f, GError **error);
/* The vector length, in bytes, that the next few lines show first; 0 if they do not. */
unsigned feed_coming_length(tarmac_feed *f, bool only_of_za);

void feed_report(const tarmac_feed *f, GPtrArray *notes);

#endif
