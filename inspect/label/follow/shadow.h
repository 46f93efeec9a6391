/* What each byte of the registers and of memory holds. */
#ifndef INSPECT_LABEL_FOLLOW_SHADOW_H
#define INSPECT_LABEL_FOLLOW_SHADOW_H

#include "inspect/label/follow/number.h"
#include "inspect/label/labeller.h"
#include "inspect/label/meaning_build.h"

/* A whole value. Its bytes may travel apart, as through `rep movsb`, and be whole again when they meet. */
typedef struct {
    const meaning *meaning;
    fingerprint value;
    uint8_t bytes;
    bool is_constant; /* an address, alpha or beta: known by its value, not by where it came from */
} content;

typedef struct held held;
struct held {
    holding public;
    content whole;
    uint8_t offset, bytes; /* which of the whole's bytes */
    bool is_retired;
    uint8_t references; /* one for each byte that still holds it */
    const holding *few_sources[3];
    held *next;
};

/* The bytes from some location on that belong to one holding, or to none. */
typedef struct {
    held *held;            /* null if the first byte holds nothing */
    uint8_t offset, bytes; /* in the whole */
} part;

static inline bool part_is_whole(part p) { return p.held && p.bytes == p.held->whole.bytes; }
static inline fingerprint part_value(part p) { return bits_part(p.held->whole.value, p.offset, p.bytes); }

typedef struct shadow shadow;

shadow *shadow_new(bool history);
/* Without history, a holding then has its sources until the next sweep. */
void shadow_keep_sources(shadow *s);
void shadow_free(shadow *s);

/* Without history, the sources are dropped, and it lasts until a sweep finds that no byte holds it. */
held *shadow_make(shadow *s, const holding *const *sources, unsigned count);
void shadow_sweep(shadow *s);
/* For a shadow without history, of values that are named by address; between steps. Forgets the memory that
 * has gone unused the longest if there is much, and collects the meanings that nothing holds. */
void shadow_trim(shadow *s, meaning_pool *pool);

part shadow_part(shadow *s, location at, unsigned most_bytes);
/* False for what is as it was on entry and has no holding yet. */
bool shadow_is_touched(shadow *s, location at);
void shadow_put(shadow *s, held *h);
void shadow_erase(shadow *s, location at, unsigned bytes);

#endif
