/* A refusal in place of the labeller. The linker meets a real one first, and this file can then be deleted. */
#include "inspect/label/labeller.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))

WEAK labeller *labeller_new(event_source *source, bool history) { return NULL; }
WEAK void labeller_free(labeller *l) {}
WEAK const holding *labeller_holding(const labeller *l, location at) { return NULL; }
WEAK uint64_t labeller_steps(const labeller *l) { return 0; }
WEAK uint64_t labeller_unexplained(const labeller *l) { return 0; }

WEAK stream_state labeller_next(labeller *l, labelled_step *out, GError **error)
{
    (void)fail(error, "the labeller is not written yet");
    return STREAM_FAILED;
}
