/* What the layer knows of the host's objects, by handle. It counts the host's references itself, since the
 * driver's counts include the driver's own. Any thread may call these. */
#ifndef RUNTIME_LAYER_REGISTRY_H
#define RUNTIME_LAYER_REGISTRY_H

#include <glib.h>

/* With one reference. When the last has gone, `release` frees the note. */
void registry_add(const void *handle, void *note, GDestroyNotify release);
/* Null for a handle that was not added. The note lives for as long as the host holds the handle. */
void *registry_find(const void *handle);
/* These ignore a handle that was not added. */
void registry_retain(const void *handle);
void registry_release(const void *handle);

#endif
