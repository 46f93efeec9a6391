/* Reads the lanes of a labelled operand: their numbers, their places, and which of them are on. */
#ifndef INSPECT_REPORT_TRACE_LANES_H
#define INSPECT_REPORT_TRACE_LANES_H

#include "inspect/label/labeller.h"

static inline const meaning *meaning_held(const holding *h) { return h ? h->meaning : NULL; }

/* The decoder's lane in which the labeller's begins. */
static inline unsigned lane_of_decoder(const labelled_operand *o, unsigned lane)
{
    return lane * o->lane_bytes / o->operand->lane_bytes;
}

static inline bool lane_is_active(const labelled_operand *o, unsigned lane)
{
    return operand_active(o->operand, lane_of_decoder(o, lane));
}

/* False only for a lane of memory that a store left alone. */
static inline bool lane_exists(const labelled_operand *o, unsigned lane)
{
    return o->operand->bank != BANK_MEMORY || lane_is_active(o, lane);
}

static inline const meaning *lane_meaning(const labelled_operand *o, unsigned lane)
{
    return o->after && lane_exists(o, lane) ? meaning_held(o->after[lane]) : NULL;
}

/* Whether the step put something of the matrices there. */
static inline bool lane_is_new(const labelled_operand *o, unsigned lane)
{
    return lane_meaning(o, lane) && (!o->before || o->before[lane] != o->after[lane]);
}

static inline location lane_location(const labelled_operand *o, unsigned lane)
{
    return operand_location(o->operand, lane_of_decoder(o, lane)) +
           lane * o->lane_bytes % o->operand->lane_bytes;
}

bool operand_is_labelled(const labelled_operand *o);
/* Of a general, vector or mask register. */
unsigned register_number(const operand *o);
/* 4 for "p0.s" or "za0h.s[3]"; 0 for a name without a size. */
unsigned suffix_bytes(const char *name);
bool operand_touches_tile(const operand *o, unsigned tile, unsigned bytes);

typedef struct {
    unsigned bytes;
    bool is_float;
    bool may_point; /* no label would say so, even of a low address */
} number_type;

number_type lane_type(const scene *where, const labelled_step *step, const labelled_operand *o);
/* Of at most 8 bytes. Those of 4 and 8 have a sign. */
int64_t number_integer(const uint8_t *bytes, unsigned size);
/* Of 4 or 8 bytes. */
double number_float(const uint8_t *bytes, unsigned size);
/* To six digits, and what looks like an address in hex. */
void number_print(GString *to, number_type type, const uint8_t *bytes);
/* Exactly. What JSON has no number for is a string. */
void number_print_json(GString *to, number_type type, const uint8_t *bytes);

/* A predicate as a counter spans up to four vectors. */
typedef struct {
    unsigned count;
    bool on[4 * MAX_LANES];
} lane_set;

/* The lanes that a written mask, predicate or counter switches on. False if it is none, or holds data. */
bool mask_lanes(const labelled_step *step, const labelled_operand *o, lane_set *out);
/* The same for one that the step reads, as it was then. */
bool mask_lanes_before(const labelled_step *step, const labelled_operand *o, lane_set *out);

#endif
