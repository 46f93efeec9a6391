/* The harness's fixed mappings: the block, its own state, the windows, and the stack that the kernel runs on.
 */
#include "runtime/harness/harness.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LEAST_STACK = 8 << 20, MOST_STACK = 1 << 30 };
enum { LEAST_JUNK_DEPTH = 16 << 10, MOST_JUNK_DEPTH = 1 << 20, SMALLEST_PAGE = 4096 };

static bool map_at(uint64_t address, size_t bytes, int flags, int descriptor, uint64_t offset)
{
    return mmap((void *)address, bytes, PROT_READ | PROT_WRITE, flags | MAP_FIXED_NOREPLACE, descriptor,
                (off_t)offset) == (void *)address;
}

static bool map_private(uint64_t address, size_t bytes)
{
    return map_at(address, bytes, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* As much as the user's own program would get. */
static size_t stack_bytes(size_t page)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    return MIN(MAX(limit.rlim_cur, LEAST_STACK), MOST_STACK) / page * page;
}

void glassmm_map_memory(void)
{
    if (!map_at(HARNESS_BLOCK_ADDRESS, sizeof(harness_block), MAP_SHARED, HARNESS_MEMORY_DESCRIPTOR, 0)) {
        perror("cannot map shared memory, which needs 42-bit addresses");
        _exit(1);
    }
    size_t page = (size_t)sysconf(_SC_PAGESIZE), stack = stack_bytes(page);
    if (!map_private((uint64_t)STATE, sizeof *STATE) || !map_private(HARNESS_STACK_TOP - stack, stack))
        glassmm_give_up("map a stack");
    /* A huge page would make the whole stack look used. */
    madvise((void *)(HARNESS_STACK_TOP - stack), stack, MADV_NOHUGEPAGE);
    STATE->page = page;
    STATE->stack_bytes = stack;
}

/* A window that shrinks keeps its pages, so growing again costs no page faults. */
static bool size_window(unsigned slot, uint64_t bytes)
{
    uint64_t base = harness_window_address(slot), mapped = STATE->mapped[slot], old = STATE->accessible[slot];
    STATE->accessible[slot] = bytes;
    if (bytes < old)
        return mprotect((void *)(base + bytes), old - bytes, PROT_NONE) == 0;
    uint64_t reopened = MIN(bytes, mapped) - old;
    if (reopened && mprotect((void *)(base + old), reopened, PROT_READ | PROT_WRITE) != 0)
        return false;
    STATE->mapped[slot] = MAX(bytes, mapped);
    return bytes <= mapped || map_at(base + mapped, bytes - mapped, MAP_SHARED, HARNESS_MEMORY_DESCRIPTOR,
                                     harness_window_offset(slot) + mapped);
}

void glassmm_size_windows(void)
{
    for (unsigned slot = 0; slot < HARNESS_WINDOWS; slot++) {
        if (!size_window(slot, BLOCK->window_bytes[slot]))
            glassmm_give_up("map the matrices");
    }
}

bool glassmm_is_guard(uint64_t address)
{
    uint64_t lowest = harness_window_address(0) - HARNESS_WINDOW_PITCH / 2;
    return address - lowest < HARNESS_WINDOWS * HARNESS_WINDOW_PITCH;
}

void glassmm_prepare_stack(void)
{
    uint8_t *top = (uint8_t *)HARNESS_STACK_TOP;
    size_t depth = MIN(MAX(BLOCK->stack_depth, LEAST_JUNK_DEPTH), MOST_JUNK_DEPTH);
    for (size_t filled = HARNESS_JUNK_BYTES; filled <= depth; filled += HARNESS_JUNK_BYTES)
        memcpy(top - filled, BLOCK->machine.junk, HARNESS_JUNK_BYTES);
    memcpy((void *)HARNESS_ENTRY_STACK, BLOCK->stack_words, sizeof BLOCK->stack_words);
}

/* Filling a megabyte for every call would be slow, so junk goes only as deep as pages have been touched. */
void glassmm_measure_stack(void)
{
    unsigned char touched[MOST_JUNK_DEPTH / SMALLEST_PAGE];
    if (mincore((void *)(HARNESS_STACK_TOP - MOST_JUNK_DEPTH), MOST_JUNK_DEPTH, touched) != 0)
        return;
    size_t pages = MOST_JUNK_DEPTH / STATE->page, lowest = 0;
    while (lowest < pages && !(touched[lowest] & 1))
        lowest++;
    BLOCK->stack_depth = (uint32_t)roundup((pages - lowest) * STATE->page, HARNESS_JUNK_BYTES);
}
