/* Finds the turns that bear on one element of C, so that the hundreds of other work-items need no stepping:
 *
 *   - every turn of a principal: a work-item that writes the element, or reads factors from both A and B;
 *   - a turn that wrote what a chosen turn reads, as into a local tile;
 *   - the group's first turn to read each factor, so that no factor seems never to be loaded.
 */
#include "runtime/twin/group.h"

#include "runtime/harness/protocol.h"

#include <stddef.h>
#include <string.h>

enum { READ_A = 1, READ_B = 2, PRINCIPAL = READ_A | READ_B };
enum { WORD_BYTES = 4, WORD_BITS = 20, MOST_WORDS = 1 << (WORD_BITS - 1) };

/* What one pass over a group knows of a word of memory. */
typedef struct {
    uintptr_t address;
    uint32_t pass;
    uint32_t writer; /* the last one's turn, plus 1 */
    bool was_read;
} word;

static const twin_progress *const progress = &glassmm_twin_progress;
static uint8_t roles[TWIN_MOST_ITEMS];
static twin_group_plan *plan; /* null while the principals are sought */
static bool has_grown;
static word words[1 << WORD_BITS];
static uint32_t pass, word_count;

static word *word_at(uintptr_t address)
{
    size_t i = address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - WORD_BITS);
    while (words[i].pass == pass && words[i].address != address)
        i = (i + 1) % (1 << WORD_BITS);
    if (words[i].pass != pass) {
        words[i] = (word){.address = address, .pass = pass};
        progress->order->is_too_long |= ++word_count == MOST_WORDS;
    }
    return &words[i];
}

static void choose(uint64_t turn)
{
    if (turn >= TWIN_MOST_TURNS) {
        progress->order->is_too_long = true;
    } else if (!twin_plan_has(plan, turn)) {
        plan->turns[turn / 8] |= (uint8_t)(1 << turn % 8);
        has_grown = true;
    }
}

static uint8_t mark_at(const uint8_t *cell)
{
    const twin_order *order = progress->order;
    uint64_t value = 0;
    memcpy(&value, cell, order->element_bytes);
    return value == order->marks[0] ? READ_A : value == order->marks[1] ? READ_B : 0;
}

/* A and B have the first two windows. */
static bool is_input(uintptr_t address)
{
    return address >= harness_window_address(0) && address < harness_window_address(2);
}

static void note_load(const uint8_t *from, size_t bytes)
{
    const size_t each = progress->order->element_bytes;
    for (size_t at = 0; at + each <= bytes && !progress->order->is_too_long; at += each) {
        const uint8_t mark = mark_at(from + at);
        if (!plan) {
            roles[progress->turn % progress->items] |= mark;
        } else if (mark && is_input((uintptr_t)from)) {
            word *w = word_at((uintptr_t)from + at);
            if (!w->was_read)
                choose(progress->turn);
            w->was_read = true;
        }
    }
    if (!plan || !twin_plan_has(plan, progress->turn))
        return;
    for (size_t at = 0; at < bytes && !progress->order->is_too_long; at += WORD_BYTES) {
        const word *w = word_at((uintptr_t)from + at);
        if (w->writer)
            choose(w->writer - 1);
    }
}

static void note_store(const uint8_t *to, size_t bytes)
{
    twin_order *order = progress->order;
    if (order->element - (uintptr_t)to < bytes) {
        roles[progress->turn % progress->items] = PRINCIPAL;
        order->has_writer = true;
        memcpy(order->writer, glassmm_twin_position.global_id, sizeof order->writer);
    }
    for (size_t at = 0; plan && at < bytes && !order->is_too_long; at += WORD_BYTES)
        word_at((uintptr_t)to + at)->writer = (uint32_t)progress->turn + 1;
}

/* What clang's -fsanitize=kernel-address calls before each access, and in place of memcpy and its like. */
#define HOOKS(size, bytes, ...)                                                          \
    void glassmm_twin_load##size(__VA_ARGS__) __asm__("__asan_load" #size "_noabort");   \
    void glassmm_twin_store##size(__VA_ARGS__) __asm__("__asan_store" #size "_noabort"); \
    void glassmm_twin_load##size(__VA_ARGS__) { note_load(address, bytes); }             \
    void glassmm_twin_store##size(__VA_ARGS__) { note_store(address, bytes); }
HOOKS(1, 1, const uint8_t *address)
HOOKS(2, 2, const uint8_t *address)
HOOKS(4, 4, const uint8_t *address)
HOOKS(8, 8, const uint8_t *address)
HOOKS(16, 16, const uint8_t *address)
HOOKS(N, bytes, const uint8_t *address, size_t bytes)

void *glassmm_twin_move(void *to, const void *from, size_t bytes) __asm__("__asan_memmove");
void *glassmm_twin_copy(void *to, const void *from, size_t bytes) __asm__("__asan_memcpy");
void *glassmm_twin_set(void *to, int value, size_t bytes) __asm__("__asan_memset");

void *glassmm_twin_move(void *to, const void *from, size_t bytes)
{
    note_load(from, bytes);
    note_store(to, bytes);
    return memmove(to, from, bytes);
}

void *glassmm_twin_copy(void *to, const void *from, size_t bytes)
{
    return glassmm_twin_move(to, from, bytes);
}

void *glassmm_twin_set(void *to, int value, size_t bytes)
{
    note_store(to, bytes);
    return memset(to, value, bytes);
}

static bool find_principals(twin_kernel *watched, uint64_t group)
{
    const twin_order *order = progress->order;
    plan = NULL;
    memset(roles, 0, progress->items);
    for (glassmm_twin_start_group(watched, group); glassmm_twin_next_turn(); glassmm_twin_take_turn()) {
        if (order->has_writer &&
            !memcmp(order->writer, glassmm_twin_position.global_id, sizeof order->writer))
            roles[progress->turn % progress->items] = PRINCIPAL;
    }
    return memchr(roles, PRINCIPAL, progress->items) != NULL;
}

/* A turn that is chosen has reads of its own, which only the next pass sees. */
static void plan_group(twin_kernel *watched, uint64_t group)
{
    plan = &progress->order->groups[progress->order->group_count++];
    plan->group = group;
    do {
        has_grown = false;
        pass++;
        word_count = 0;
        for (glassmm_twin_start_group(watched, group); glassmm_twin_next_turn(); glassmm_twin_take_turn()) {
            if (roles[progress->turn % progress->items] == PRINCIPAL)
                choose(progress->turn);
        }
    } while (has_grown);
}

void glassmm_twin_scout(twin_kernel *watched)
{
    twin_order *order = progress->order;
    for (uint64_t group = 0; group < progress->groups && !order->is_too_long; group++) {
        if (!find_principals(watched, group))
            continue;
        if (order->group_count == TWIN_MOST_GROUPS)
            order->is_too_long = true;
        else
            plan_group(watched, group);
    }
}
