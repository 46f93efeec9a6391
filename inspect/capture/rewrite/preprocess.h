/* A C99 preprocessor for the user's own macros. The device's are left for the device to expand, and it is
 * asked about each #if that may depend on them. */
#ifndef INSPECT_CAPTURE_REWRITE_PREPROCESS_H
#define INSPECT_CAPTURE_REWRITE_PREPROCESS_H

#include "inspect/capture/rewrite.h"
#include "inspect/capture/rewrite/token.h"

typedef struct {
    token_store store;
    const char *file; /* of the source's own tokens */
    token *tokens;    /* null if no branch of the source can print and nothing is to be shown */
    GString *preface; /* directives that must come first */
} preprocessed;

/* Adds to the result's `missed`. Clear `unit` even after a failure. */
bool preprocess(const rewrite_request *request, preprocessed *unit, rewritten *result, GError **error);
void preprocessed_clear(preprocessed *unit);

/* The value of an array's bound, or 0 if it is more than arithmetic on numbers. `first` follows the [. */
guint64 bound_value(const token *first);

/* Adds "FILE:LINE: ..." unless the list has it. */
void remark_at(GPtrArray *list, const token *where, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
