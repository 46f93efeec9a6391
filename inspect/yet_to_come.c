/* Refusals in place of the parts of glassmm trace that are not written yet. A real definition overrides each. */
#include "inspect/report/trace.h"
#include "inspect/tarmac/read.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))

WEAK bool tarmac_is_trace(const char *path) { return g_str_has_suffix(path, ".tarmac"); }

WEAK event_source *tarmac_open(const char *path, const tarmac_options *options, GError **error)
{
    (void)fail(error, "the Tarmac reader is not written yet");
    return NULL;
}
