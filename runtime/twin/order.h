/* What the command tells the twin of an OpenCL kernel, in a window of its own, and what the scout answers. */
#ifndef RUNTIME_TWIN_ORDER_H
#define RUNTIME_TWIN_ORDER_H

#include <stdbool.h>
#include <stdint.h>

enum { TWIN_SLOT = 7, TWIN_MOST_ITEMS = 1 << 14, TWIN_MOST_GROUPS = 8, TWIN_MOST_TURNS = 1 << 20 };

typedef enum {
    TWIN_STEP_ALL,
    TWIN_STEP_PLANNED, /* the other turns run at full speed, also when the call is traced */
    TWIN_SCOUT         /* makes the plan, and leaves C in no useful state */
} twin_mode;

/* A turn is one work-item's run from barrier to barrier. Its number is barriers passed * items + item. */
typedef struct {
    uint64_t group;
    uint8_t turns[TWIN_MOST_TURNS / 8]; /* a bit for each */
} twin_group_plan;

typedef struct {
    twin_mode mode;
    uint64_t dimensions, global[3], local[3]; /* 1 in a dimension that the launch lacks */

    /* For the scout: the element, and the values that only its row of A and its column of B hold. */
    uint64_t element, element_bytes;
    uint64_t marks[2];
    /* The global id of a work-item that is stepped in any case. The scout sets it to the element's writer. */
    bool has_writer;
    uint64_t writer[3];

    bool is_too_long; /* for the plan to hold */
    uint64_t group_count;
    twin_group_plan groups[TWIN_MOST_GROUPS];
} twin_order;

static inline bool twin_plan_has(const twin_group_plan *plan, uint64_t turn)
{
    return turn < TWIN_MOST_TURNS && plan->turns[turn / 8] >> turn % 8 & 1;
}

#endif
