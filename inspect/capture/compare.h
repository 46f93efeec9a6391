/* Finds the first record in which two runs differ. */
#ifndef INSPECT_CAPTURE_COMPARE_H
#define INSPECT_CAPTURE_COMPARE_H

#include "inspect/capture/walk.h"

enum { SIDES = 2 };

typedef struct {
    const capture_run *runs[SIDES];
    size_t agreeing; /* records before the difference, or all */
    bool differs;
    size_t launch_index;
    /* Null on a side that has no such record. If both are, the launches themselves differ. */
    const printed *records[SIDES];
    size_t element; /* the first that differs, if both are dumps of one array */
    walk *walks[SIDES];
} comparison;

/* Texts are compared, so digits that are not printed do not count. Nor do addresses. */
bool capture_compare(const capture_run *one, const capture_run *other, comparison *out, GError **error);
void comparison_clear(comparison *c);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(comparison, comparison_clear)

#endif
