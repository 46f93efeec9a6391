/* The memory file that holds the harness's block and the windows. It outlives any one child. */
#ifndef INSPECT_SUBJECT_RUN_ARENA_H
#define INSPECT_SUBJECT_RUN_ARENA_H

#include "inspect/subject/runner.h"
#include "runtime/harness/protocol.h"

typedef struct {
    int descriptor;
    harness_block *block;
    window windows[WINDOW_COUNT];
} arena;

arena *arena_new(GError **error);
void arena_free(arena *a);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(arena, arena_free)

/* The one in which a runner's windows lie. */
arena *runner_arena(runner *r);

/* A slot's data never moves, and keeps its contents. */
bool arena_window(arena *a, unsigned slot, size_t bytes, window *out, GError **error);

/* A copy of all windows, or null if they hold more than `most` bytes. Restore it before any is resized. */
uint8_t *arena_save(const arena *a, size_t most);
void arena_restore(arena *a, const uint8_t *saved);

#endif
