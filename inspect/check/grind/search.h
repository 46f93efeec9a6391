/* Looks for hazards on the few shapes that a simulator has time for. */
#ifndef INSPECT_CHECK_GRIND_SEARCH_H
#define INSPECT_CHECK_GRIND_SEARCH_H

#include "inspect/check/grind/simulator.h"

/* One simulated launch, and the hazard in it that no other explains. */
typedef struct {
    trial trial;
    bool has_run, has_hazard;
    hazard hazard;
} sighting;

typedef struct {
    const subject *subject;
    simulator *simulator;
    shape tile;
    GArray *sightings; /* none is made twice */
    char *failure;     /* why the first launch that could not be simulated could not; else null */
    bool has_given_up;

    sighting root;  /* a hazard that only a simulator shows, and that leaves the results to chance */
    sighting stray; /* one in global memory, which a wrong index would bring on */
} search;

/* The root is shrunk to a small shape. */
search *search_hazards(const subject *s);
void search_free(search *h);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(search, search_free)

sighting search_look(search *h, const trial *t);
bool sighting_is_stray(const sighting *seen);
/* The plain trial of the nearest allowed shape that is no smaller. */
trial search_trial(const search *h, size_t m, size_t n, size_t k);

#endif
