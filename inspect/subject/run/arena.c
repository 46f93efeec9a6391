/* Makes the sparse memory file, and maps its parts into this process. */
#include "inspect/subject/run/arena.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

G_STATIC_ASSERT((int)WINDOW_COUNT == (int)HARNESS_WINDOWS);
G_STATIC_ASSERT(2 * WINDOW_REACH == HARNESS_WINDOW_PITCH);

static void *map_part(const arena *a, uint64_t offset, size_t bytes, GError **error)
{
    void *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, a->descriptor, (off_t)offset);
    if (data != MAP_FAILED)
        return data;
    g_set_error(error, GLASSMM_ERROR, 0, "cannot map memory for the kernel: %s; raise 'ulimit -v'",
                g_strerror(errno));
    return NULL;
}

static bool create_file(arena *a, GError **error)
{
    uint64_t bytes = harness_window_offset(WINDOW_COUNT);
    a->descriptor = memfd_create("glassmm", MFD_CLOEXEC);
    /* Going past the limit would raise a signal. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < bytes)
        return fail(error,
                    "cannot share memory with the kernel under this file size limit: raise 'ulimit -f'");
    if (a->descriptor < 0 || ftruncate(a->descriptor, (off_t)bytes) != 0)
        return fail(error, "cannot share memory with the kernel: %s", g_strerror(errno));
    return true;
}

arena *arena_new(GError **error)
{
    g_autoptr(arena) a = g_new0(arena, 1);
    if (!create_file(a, error))
        return NULL;
    a->block = map_part(a, 0, sizeof *a->block, error);
    return a->block ? g_steal_pointer(&a) : NULL;
}

void arena_free(arena *a)
{
    for (size_t slot = 0; slot < WINDOW_COUNT; slot++) {
        if (a->windows[slot].data)
            munmap(a->windows[slot].data, HARNESS_WINDOW_MOST);
    }
    if (a->block)
        munmap(a->block, sizeof *a->block);
    if (a->descriptor >= 0)
        close(a->descriptor);
    g_free(a);
}

bool arena_window(arena *a, unsigned slot, size_t bytes, window *out, GError **error)
{
    g_assert(slot < WINDOW_COUNT);
    if (bytes > HARNESS_WINDOW_MOST)
        return fail(error, "a buffer of %zu bytes is over the limit of %d GiB: use a smaller shape", bytes,
                    (int)(HARNESS_WINDOW_MOST >> 30));
    window *w = &a->windows[slot];
    if (!w->data)
        w->data = map_part(a, harness_window_offset(slot), HARNESS_WINDOW_MOST, error);
    if (!w->data)
        return false;
    /* An AArch64 host may have pages of 16 or 64 KiB, and a guard can begin only at one. */
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    w->address = harness_window_address(slot);
    w->bytes = (MAX(bytes, 1) + page - 1) / page * page;
    *out = *w;
    return true;
}

uint8_t *arena_save(const arena *a, size_t most)
{
    size_t total = 0;
    for (size_t slot = 0; slot < WINDOW_COUNT; slot++)
        total += a->windows[slot].bytes;
    uint8_t *saved = total <= most ? g_malloc(total) : NULL, *next = saved;
    for (size_t slot = 0; saved && slot < WINDOW_COUNT; slot++) {
        if (a->windows[slot].data)
            next = mempcpy(next, a->windows[slot].data, a->windows[slot].bytes);
    }
    return saved;
}

void arena_restore(arena *a, const uint8_t *saved)
{
    for (size_t slot = 0; slot < WINDOW_COUNT; slot++) {
        if (a->windows[slot].data)
            memcpy(a->windows[slot].data, saved, a->windows[slot].bytes);
        saved += a->windows[slot].bytes;
    }
}
