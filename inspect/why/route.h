/* Links each holding to the next on its way, and lists a way's hops. */
#ifndef INSPECT_WHY_ROUTE_H
#define INSPECT_WHY_ROUTE_H

#include "inspect/why/follower.h"

typedef struct stop stop;
struct stop {
    const holding *holding;
    stop *next, *end;
    stop *fork;   /* a second way on, by which its terms arrive again */
    GArray *hops; /* of the stops after it, once asked for */
};

typedef struct {
    GHashTable *stop_of; /* by holding */
    GPtrArray *origins;  /* the stops that bring in a term, oldest first */
} route;

void route_clear(route *r);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(route, route_clear)

/* The ways of all that the holding is made of. */
route route_to(const holding *result);
/* The ways on which the element's own terms got furthest, wherever that is. */
route route_onward(const follower *f);

/* Whether a term that ended at `a` came nearer to the element than one that ended at `b`. */
bool route_is_further(const follower *f, const holding *a, const holding *b);
/* The term that an origin brings in. */
term route_term(const stop *origin);
/* Fills the legs of the term that comes in at the origin. */
void route_fill_legs(const follower *f, stop *origin, fate *out);
/* Appends the hops that led to a copy of a factor. Returns the copy that they start from, if that was made
 * before the stream began. */
const holding *route_fill_factor(const follower *f, const holding *copy, GArray *leg);

#endif
