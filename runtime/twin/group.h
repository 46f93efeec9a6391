/* Runs the work-items of one work-group as fibers: each in turn, up to its next barrier. */
#ifndef RUNTIME_TWIN_GROUP_H
#define RUNTIME_TWIN_GROUP_H

#include "runtime/twin/order.h"

/* Calls the kernel with its arguments. */
typedef void twin_kernel(void);

/* What the work-item functions return; builtins.cl has the same layout. */
typedef struct {
    uint64_t dimensions, global_size[3], local_size[3], group_count[3];
    uint64_t group_id[3], local_id[3], global_id[3];
} twin_position;

typedef struct {
    twin_order *order;
    uint64_t groups, items; /* in the launch; in a group */
    uint64_t group, turn;
} twin_progress;

extern twin_position glassmm_twin_position;
extern twin_progress glassmm_twin_progress;

void glassmm_twin_start_group(twin_kernel *kernel, uint64_t group);
/* Moves on to the group's next turn. False once all its work-items have returned. */
bool glassmm_twin_next_turn(void);
void glassmm_twin_take_turn(void);

/* In scout.c. The kernel must be the build that reports its loads and stores. */
void glassmm_twin_scout(twin_kernel *watched);

/* For the generated entry, and for the kernel. */
void glassmm_twin_launch(twin_kernel *plain, twin_kernel *watched);
void glassmm_twin_barrier(void);

#endif
