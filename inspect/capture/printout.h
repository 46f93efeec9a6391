/* The records of one launch, read from the spool and grouped by work-item. */
#ifndef INSPECT_CAPTURE_PRINTOUT_H
#define INSPECT_CAPTURE_PRINTOUT_H

#include "inspect/capture/spool.h"

typedef struct {
    uint64_t place;      /* in the order of output */
    size_t first, count; /* its records in the reader */
} work_item;

typedef struct {
    const spool_launch *launch;
    GMappedFile *file;
    const char **formats;
    glass_capture_reader *reader; /* null if the launch left no records */
    GArray *items;
} printout;

printout *printout_open(const spool_launch *launch, GError **error);
void printout_close(printout *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(printout, printout_close)

/* False where the driver chose the groups. They then differ between devices, so work-items are ordered by
 * their global id, and not as the reader has them. */
static inline bool launch_has_groups(const spool_launch *launch) { return launch->local[0] != 0; }

size_t printout_length(const printout *p);
/* Of work_item: those that left a record, in order. */
const GArray *printout_items(printout *p);
/* Null if that work-item left none. */
const work_item *printout_find(printout *p, uint64_t place);

#endif
