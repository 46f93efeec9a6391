/* When a launch's records are fetched. Before its enqueue returns, if that is safe: then they outlive
 * whatever the host does next. Otherwise when the host has next waited for something, or exits. */
#ifndef RUNTIME_LAYER_PENDING_H
#define RUNTIME_LAYER_PENDING_H

#include "runtime/layer/recording.h"

/* False while a user event is unset, since the host may set it only after this call. Likewise until every
 * event's callback has returned: it holds up the driver, and may be this thread or need a lock that this
 * thread has. */
bool pending_may_wait(void);
/* Takes the recording, and finishes it later. */
void pending_add(recording *run);
/* Finishes those whose kernel has ended. */
void pending_collect(void);

#endif
