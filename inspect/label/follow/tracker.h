/* What the rules that explain an instruction's results share. A rule proposes where a lane came from, and it
 * is believed only if the recorded values bear it out. */
#ifndef INSPECT_LABEL_FOLLOW_TRACKER_H
#define INSPECT_LABEL_FOLLOW_TRACKER_H

#include "inspect/label/follow/catalogue.h"
#include "inspect/label/follow/form.h"
#include "inspect/label/follow/shadow.h"
#include "inspect/label/meaning_build.h"

/* An operand as a row of bytes. A `position` counts them as in its values, whatever the stride. */
typedef struct {
    const operand *operand;
    const operand_values *values;
    unsigned size;
    unsigned member; /* of a result: how many results came before it */
} port;

typedef struct {
    const scene *where;
    meaning_pool *pool;
    shadow *shadow;
    catalogue *catalogue;
    bool fingerprints;
    unsigned runs[2]; /* those that make a fingerprint */

    const event *event;
    form form;
    const port *sources;
    unsigned source_count, result_count;
    bool reads_scalar;  /* some source holds alpha or beta */
    GPtrArray *written; /* of held: this step's, not yet in the shadow */
} tracker;

static inline location port_location(const port *p, unsigned position)
{
    const operand *o = p->operand;
    return operand_location(o, position / o->lane_bytes) + position % o->lane_bytes;
}

/* How many bytes lie side by side from there on, up to WIDE. */
static inline unsigned port_room(const port *p, unsigned position, bool only_active)
{
    const operand *o = p->operand;
    unsigned lane = position / o->lane_bytes, room = o->lane_bytes - position % o->lane_bytes;
    if (lane >= o->lanes || (only_active && !operand_active(o, lane)))
        return 0;
    bool is_dense = !o->addresses && o->stride == o->lane_bytes;
    for (lane++; is_dense && room < WIDE && lane < o->lanes && (!only_active || operand_active(o, lane));
         lane++)
        room += o->lane_bytes;
    return MIN(room, (unsigned)WIDE);
}

/* Memory that is switched off was not read, while a register holds its lanes in any case. */
static inline unsigned port_readable(const port *p, unsigned position)
{
    return port_room(p, position, p->operand->bank == BANK_MEMORY);
}

static inline fingerprint tracker_value(const tracker *t, const uint8_t *const runs[MAX_RUNS],
                                        unsigned position, unsigned bytes)
{
    return (fingerprint){
        {bits_load(runs[t->runs[0]] + position, bytes), bits_load(runs[t->runs[1]] + position, bytes)}};
}

static inline bool varies(fingerprint f) { return f.run[0] != f.run[1]; }
static inline bool part_is_data(part p) { return p.held && !p.held->whole.is_constant; }
/* The bytes up to the next multiple of NARROW, where a new value may begin. */
static inline unsigned to_boundary(unsigned position) { return NARROW - position % NARROW; }

/* tracker.c */

typedef struct {
    making made;
    const holding *const *sources;
    unsigned count;
} lineage;

/* A holding of `bytes` of the whole, from `offset` on. */
held *tracker_hold(tracker *t, const port *p, unsigned position, const content *whole, unsigned offset,
                   unsigned bytes, lineage from);
/* Notes that the step wrote a whole value there. Returns its size. */
unsigned tracker_write(tracker *t, const port *result, unsigned position, const meaning *m, unsigned bytes,
                       lineage from);
/* Enters it in the shadow. The last missing part of a value makes it whole again. */
void tracker_put(tracker *t, held *h);

/* origin.c */

/* Gives holdings to what an operand held on entry, and drops those that its values contradict. Returns
 * whether it holds anything that depends on the matrices. */
bool origin_settle(tracker *t, const port *source);
/* Whether the bytes are an address in a matrix, alpha or beta. A scalar that is the same in every run may be
 * any other number of that value, unless there is reason to `expect` it. */
bool origin_constant(const tracker *t, const uint8_t *const runs[MAX_RUNS], unsigned position, unsigned room,
                     bool expects, content *out);

/* The rules. Each returns how many bytes it explained, which may be as holding nothing, or else 0. */

/* copy.c: from the place that the mnemonic suggests, or from any source lane with that value. */
unsigned copy_by_place(tracker *t, const port *result, unsigned position);
unsigned copy_by_value(tracker *t, const port *result, unsigned position);
unsigned copy_converted(tracker *t, const port *result, unsigned position);
unsigned copy_unchanged(tracker *t, const port *result, unsigned position);

/* compute.c: as the mnemonic suggests, or by trying each lane-wise pairing. */
unsigned compute_by_form(tracker *t, const port *result, unsigned position);
unsigned compute_by_search(tracker *t, const port *result, unsigned position);

/* view.c */

/* Chooses the lanes, and fills `before`, while the shadow is as the step found it. `written` is the first
 * holding that the step writes to the operand, or null. */
labelled_operand view_before(tracker *t, const port *p, const held *written, const holding **before);
void view_after(tracker *t, const port *p, labelled_operand *view, const holding **after);

#endif
