/* Carries out a plan: cuts the product into parts and blocks, and hands each block to the kernel. */
#ifndef GLASSMM_GEMM_ROUTES_H
#define GLASSMM_GEMM_ROUTES_H

#include "gemm/plan.h"

/* Cannot fail: a thread that gets no workspace plans its part anew for the stack. */
void gmm_run_plan(const gmm_plan *plan, const gmm_problem *p, const gmm_kernel *kernel,
                  const gmm_machine *machine);

/* Plans and runs a small product, and spoils `p`. False, with nothing done, for any other. */
bool gmm_run_small(gmm_problem *p, const gmm_kernel *kernel);

#endif
