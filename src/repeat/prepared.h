/* What a glass_plan holds. */
#ifndef GLASSMM_REPEAT_PREPARED_H
#define GLASSMM_REPEAT_PREPARED_H

#include "gemm/plan.h"

#include <glassmm/plan.h>

struct glass_plan {
    gmm_problem problem; /* first, so that `run` can find the rest from it */
    gmm_tiles *run;      /* the kernel's own tiles, where one call of them does it all */
    size_t last, count;
    bool swapped; /* column-major: the caller's B is the problem's A */
    void *own_b;  /* or null */
    gmm_call_list list;
    gmm_problem given; /* with the strides of the caller's B */
    const gmm_kernel *kernel;
    gmm_machine machine;
    gmm_plan plan;
    bool only_scales, does_nothing;
};

/* Sets `run` from `problem` and `plan`. */
void gmm_choose_runner(glass_plan *plan);

#endif
