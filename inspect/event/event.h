/* One executed instruction. Live recording and Tarmac input both give a stream of these. */
#ifndef INSPECT_EVENT_EVENT_H
#define INSPECT_EVENT_EVENT_H

#include "inspect/decode/decode.h"
#include "inspect/subject/stage.h"

/* Runs take the same path on different data. Run 0 has the values that are shown. */
enum { MAX_RUNS = 3 };

/* Lane i is at byte i * lane_bytes, whatever the operand's stride. Inactive lanes of memory are 0. */
typedef struct {
    const uint8_t *before[MAX_RUNS]; /* of an operand that is read; null if unknown, as in an excerpt */
    const uint8_t *after[MAX_RUNS];  /* of one that is written; null if a Tarmac file does not give it */
} operand_values;

/* Valid until the next event, but for the instruction, which lives as long as its source. */
typedef struct {
    uint64_t step; /* from 1 */
    const instruction *instruction;
    source_place place;
    effects effects;
    const operand_values *values; /* for each of effects.operands */
    const registers *state;       /* run 0's, after the instruction; ZA and vectors as far as known */
} event;

/* What the labels refer to. `data` holds a matrix as it was on entry, laid out as in memory, or is null. */
typedef struct {
    bool known; /* false for a trace whose matrices nobody has pointed out */
    element_type type;
    shape size;
    update_rule update;
    double alpha[MAX_RUNS], beta[MAX_RUNS];
    staged_matrix matrices[MATRIX_COUNT];
    const void *data[MATRIX_COUNT][MAX_RUNS];
} scene;

typedef enum { STREAM_GOING, STREAM_ENDED, STREAM_TRUNCATED, STREAM_FAULTED, STREAM_FAILED } stream_state;

typedef struct event_source event_source;
struct event_source {
    isa isa;
    unsigned runs;
    /* The later runs' values were chosen at random, so equal values in all runs mean the same thing. */
    bool fingerprints;
    scene scene;
    GPtrArray *notes;    /* strings for the user, complete once the stream has stopped */
    uint64_t refused_at; /* of the instruction that ended it by being illegal; else 0 */

    /* Fills the event only if it returns STREAM_GOING, and the error only for STREAM_FAILED. */
    stream_state (*next)(event_source *self, event *out, GError **error);
    void (*free)(event_source *self);
};

static inline void event_source_free(event_source *source) { source->free(source); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(event_source, event_source_free)

#endif
