/* Steps one or more tracees together, and merges their steps into events. */
#ifndef INSPECT_RECORD_LOCKSTEP_H
#define INSPECT_RECORD_LOCKSTEP_H

#include "inspect/event/event.h"
#include "inspect/record/tracee.h"

/* Begins a larger struct, whose maker sets source.isa, .runs, .fingerprints, .scene and .free. */
typedef struct lockstep lockstep;
struct lockstep {
    event_source source;
    tracee *runs[MAX_RUNS]; /* owned; each stands at the function's entry */
    symbols *symbols;       /* not owned */
    uint64_t max_steps;     /* 0 for no limit */
    /* Words for a fault, exit or hang of run 0. May be null or give null, for plainer ones. */
    char *(*describe_fault)(lockstep *self);
    /* Asked once, after `usual_steps`: words that end the stream if the function never returns. May be null.
     */
    char *(*describe_hang)(lockstep *self);
    uint64_t usual_steps;
    void (*add_notes)(lockstep *self); /* once the stream stops; may be null */
    bool has_callers_lines; /* a step in a library is given the line that called it; true at first */

    /* Its own: */
    stream_state state;
    uint64_t steps;
    GHashTable *places;
    GArray *values, *callers;
    bool met_unknown_effects;
    source_place last_place;
    const instruction *last_instruction;
};

/* Of a zeroed struct, before anything else. Sets source.next and source.notes. */
void lockstep_init(lockstep *l);
void lockstep_clear(lockstep *l);

/* The skip of record_options, to the element of the scene's C. If it is never written, the stream is empty.
 */
bool lockstep_skip(lockstep *l, size_t row, size_t column, GError **error);

#endif
