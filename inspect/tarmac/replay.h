/* Turns each instruction and its records into an event. */
#ifndef INSPECT_TARMAC_REPLAY_H
#define INSPECT_TARMAC_REPLAY_H

#include "inspect/event/event.h"
#include "inspect/tarmac/feed.h"

typedef struct replay replay;

/* The feed and the notes stay the caller's. `vector_bytes` serves where the trace shows no length; else 0. */
replay *replay_new(tarmac_feed *feed, unsigned vector_bytes, GPtrArray *notes, GError **error);
void replay_free(replay *r);

/* Runs the feed's group on its machine. Fills all of the event but its step and place. */
void replay_group(replay *r, event *out);

#endif
