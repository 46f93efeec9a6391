/* Goes through a launch's records in order, each with its text and its labels. */
#ifndef INSPECT_CAPTURE_WALK_H
#define INSPECT_CAPTURE_WALK_H

#include "inspect/capture/printout.h"
#include "inspect/capture/run.h"

typedef struct {
    const spool_launch *launch;
    size_t launch_number; /* from 1 */
    glass_capture_record record;
    uint64_t place;  /* of the work-item */
    size_t sequence; /* among that work-item's records, from 0 */
    bool ends_item;

    const char *file;         /* an included one, or null */
    const rewrite_show *show; /* for a dump, whose one value has all the elements; else null */
    bool per_group;
    size_t pass; /* how often this work-item made this dump before */

    GString *text;
    glass_capture_span spans[GLASS_CAPTURE_MAX_VALUES];
    GArray *labels; /* of element_label: for each lane of each value in turn */
} printed;

static inline size_t value_lanes(const glass_capture_value *value)
{
    return value->type == GLASS_CAPTURE_STRING ? 1 : value->count;
}

typedef struct walk walk;

walk *walk_open(const capture_run *run, size_t launch_index, GError **error);
/* Null at the end. The record is valid until the next call. */
const printed *walk_next(walk *w);
void walk_close(walk *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(walk, walk_close)

#endif
