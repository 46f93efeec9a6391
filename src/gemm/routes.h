/* Carries out a plan: cuts the product into parts and blocks, and hands each block to the kernel. */
#ifndef GLASSMM_GEMM_ROUTES_H
#define GLASSMM_GEMM_ROUTES_H

#include "gemm/plan.h"

/* Cannot fail: a thread that gets no workspace plans its part anew for the stack. */
void gmm_run_plan(const gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                  const gmm_machine *machine);

/* The short way for a plan that is `whole`. It spoils `p`. */
void gmm_run_whole(const gmm_plan *plan, gmm_problem *p, const gmm_kernel *kernel);
/* Likewise, with the planning. False, with nothing done, if the product is not small. */
bool gmm_run_small(gmm_problem *p, const gmm_kernel *kernel);

#endif
