/* What a run's output lacks, and why. */
#ifndef INSPECT_CAPTURE_ACCOUNT_H
#define INSPECT_CAPTURE_ACCOUNT_H

#include "inspect/capture/run.h"

typedef enum {
    CAPTURED_ALL,
    CAPTURED_PART,
    CAPTURED_NOTHING /* or not what was asked for */
} capture_extent;

typedef struct {
    capture_extent extent;
    uint64_t dropped;
    GPtrArray *notes; /* sentences for the user, none twice */
} capture_account;

/* Adds to `account`, which starts zeroed. */
void account_add_run(capture_account *account, const capture_run *run);
void account_note(capture_account *account, capture_extent extent, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void account_clear(capture_account *account);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(capture_account, account_clear)

#endif
