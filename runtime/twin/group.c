/* The scheduler. A tracer passes over the functions named glassmm_twin_hurry*, and all that decides is in
 * them: what it steps of this file has no branch that could be taken for one of the kernel's. */
#include "runtime/twin/group.h"

#include "runtime/harness/protocol.h"

#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { STACK_BYTES = 256 << 10, SAVED_REGISTERS = 6 };

typedef struct {
    void *fiber;
    bool has_returned;
} work_item;

void glassmm_twin_switch(void **from, void *to);
void *glassmm_twin_hurry_in(twin_kernel *plain, twin_kernel *watched);
void *glassmm_twin_hurry_on(void);

twin_position glassmm_twin_position;
twin_progress glassmm_twin_progress;

static twin_position *const position = &glassmm_twin_position;
static twin_progress *const progress = &glassmm_twin_progress;
static twin_kernel *running;
static work_item items[TWIN_MOST_ITEMS], *current;
static uint64_t items_left;
static uint8_t *stacks; /* one for each work-item, then the scheduler's */
static void *scheduler, *caller;

static void *fiber_new(uint64_t stack, void (*start)(void))
{
    /* The empty word above `start` aligns the stack as a call would. */
    uintptr_t *top = (void *)(stacks + (stack + 1) * STACK_BYTES);
    top[-2] = (uintptr_t)start;
    return top - 2 - SAVED_REGISTERS;
}

void glassmm_twin_barrier(void) { glassmm_twin_switch(&current->fiber, scheduler); }

static void run_item(void)
{
    running();
    current->has_returned = true;
    items_left--;
    glassmm_twin_barrier();
}

static void split(uint64_t number, const uint64_t sizes[3], uint64_t ids[3])
{
    for (size_t d = 0; d < 3; number /= sizes[d++])
        ids[d] = number % sizes[d];
}

void glassmm_twin_start_group(twin_kernel *kernel, uint64_t group)
{
    running = kernel;
    progress->group = group;
    progress->turn = UINT64_MAX;
    split(group, position->group_count, position->group_id);
    items_left = progress->items;
    for (uint64_t i = 0; i < progress->items; i++)
        items[i] = (work_item){fiber_new(i, run_item), false};
}

bool glassmm_twin_next_turn(void)
{
    if (!items_left)
        return false;
    do
        current = &items[++progress->turn % progress->items];
    while (current->has_returned);
    split((uint64_t)(current - items), position->local_size, position->local_id);
    for (size_t d = 0; d < 3; d++)
        position->global_id[d] = position->group_id[d] * position->local_size[d] + position->local_id[d];
    return true;
}

void glassmm_twin_take_turn(void) { glassmm_twin_switch(&scheduler, current->fiber); }

static bool is_stepped(const twin_order *order)
{
    for (const twin_group_plan *plan = order->groups; plan < order->groups + order->group_count; plan++) {
        if (plan->group == progress->group && twin_plan_has(plan, progress->turn))
            return true;
    }
    return order->mode == TWIN_STEP_ALL;
}

/* Takes turns up to one that is to be stepped, and returns its fiber; at the end, the caller's. */
__attribute__((noinline)) void *glassmm_twin_hurry_on(void)
{
    for (;;) {
        while (glassmm_twin_next_turn()) {
            if (is_stepped(progress->order))
                return current->fiber;
            glassmm_twin_take_turn();
        }
        if (progress->group + 1 >= progress->groups)
            return caller;
        glassmm_twin_start_group(running, progress->group + 1);
    }
}

static void schedule(void)
{
    for (;;)
        glassmm_twin_switch(&scheduler, glassmm_twin_hurry_on());
}

/* Prepares the launch, and returns the scheduler's fiber. */
__attribute__((noinline)) void *glassmm_twin_hurry_in(twin_kernel *plain, twin_kernel *watched)
{
    twin_order *order = (twin_order *)harness_window_address(TWIN_SLOT);
    *progress = (twin_progress){.order = order, .groups = 1, .items = 1};
    position->dimensions = order->dimensions;
    for (size_t d = 0; d < 3; d++) {
        position->global_size[d] = order->global[d];
        position->local_size[d] = order->local[d];
        position->group_count[d] = order->global[d] / order->local[d];
        progress->groups *= position->group_count[d];
        progress->items *= order->local[d];
    }
    if (!stacks)
        stacks = mmap(NULL, (TWIN_MOST_ITEMS + (size_t)1) * STACK_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stacks == MAP_FAILED)
        abort();
    items_left = 0;
    if (order->mode == TWIN_SCOUT) {
        glassmm_twin_scout(watched);
        progress->group = progress->groups;
    } else if (progress->groups) {
        glassmm_twin_start_group(plain, 0);
    }
    return fiber_new(TWIN_MOST_ITEMS, schedule);
}

void glassmm_twin_launch(twin_kernel *plain, twin_kernel *watched)
{
    glassmm_twin_switch(&caller, glassmm_twin_hurry_in(plain, watched));
}
