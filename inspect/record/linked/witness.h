/* Learns what names and options leave open about a linked function, from what one call makes of C. */
#ifndef INSPECT_RECORD_LINKED_WITNESS_H
#define INSPECT_RECORD_LINKED_WITNESS_H

#include "inspect/record/linked/launch.h"

/* The scene of a call that stands at its entry, by the function's convention. */
bool witness_scene(const request *r, const entry_function *f, tracee *at_entry, scene *out, GError **error);

/* Sets the layout, the transpositions and the update rule, and without `has_roles` also the roles and the
 * type. False, leaving `f` alone, unless most of C is the product by some such reading. */
bool witness_settle(const launch *how, tracee *at_entry, bool has_roles, entry_function *f, GPtrArray *notes);

/* The readings to be tried, as entry_function, the most usual first. */
GArray *witness_readings(const request *r, tracee *at_entry, const entry_function *f, bool has_roles);

#endif
