/* Runs an OpenCL kernel on Oclgrind, with its checks for races and unset values on. */
#ifndef INSPECT_CHECK_GRIND_SIMULATOR_H
#define INSPECT_CHECK_GRIND_SIMULATOR_H

#include "inspect/check/grind/hazard.h"
#include "inspect/subject/stage.h"

/* The multiply-adds that one launch may have: Oclgrind takes some 15 microseconds over each. */
enum { SIMULATED_TERMS = 1 << 16, MOST_SIMULATED_TERMS = 1 << 20 };

typedef struct simulator simulator;

/* `source` stands in for the kernel's own, unless it is null. The subject must outlast the simulator. */
simulator *simulator_new(const subject *s, const char *source);
void simulator_free(simulator *sim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(simulator, simulator_free)

/* Fails if the trial is too large, or if Oclgrind could not finish it and reported nothing. */
bool simulator_run(simulator *sim, const trial *t, hazard_log *out, GError **error);

/* The rows and columns of C that one work-group computes, with k 0. */
shape group_tile(const subject *s);

#endif
