/* Each window lies in the middle of a range of its own, which any signed 32-bit index stays within. */
#include "runtime/harness/protocol.h"
#include "runtime/opencl/driver.h"

#include <errno.h>
#include <sys/mman.h>

#define PITCH ((size_t)1 << 35)

static uint8_t *ranges;
static size_t mapped[WINDOW_COUNT];

uint8_t *windows_data(unsigned slot) { return ranges + slot * PITCH + PITCH / 2; }

static void *reserve(void *at, size_t bytes)
{
    return mmap(at, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1,
                0);
}

static bool resize(unsigned slot, size_t bytes)
{
    if (mapped[slot] && reserve(windows_data(slot), mapped[slot]) == MAP_FAILED)
        return false;
    mapped[slot] = bytes;
    return mmap(windows_data(slot), bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, DRIVER_MEMORY,
                (off_t)harness_window_offset(slot)) != MAP_FAILED;
}

bool windows_map(const size_t bytes[WINDOW_COUNT], GError **error)
{
    if (!ranges)
        ranges = reserve(NULL, WINDOW_COUNT * PITCH);
    bool ok = ranges != MAP_FAILED;
    for (unsigned slot = 0; slot < WINDOW_COUNT && ok; slot++)
        ok = bytes[slot] == mapped[slot] || resize(slot, bytes[slot]);
    return ok || fail(error, "cannot map memory for the kernel: %s; raise 'ulimit -v'", g_strerror(errno));
}

uint64_t windows_translate(const void *address)
{
    uintptr_t distance = (uintptr_t)address - (uintptr_t)ranges;
    if (distance >= WINDOW_COUNT * PITCH)
        return (uintptr_t)address;
    return harness_window_address((unsigned)(distance / PITCH)) + distance % PITCH - PITCH / 2;
}
