/* Reads registers by the names that QEMU gives them for gdb. */
#include "runtime/stepper/capture.h"

#include "runtime/stepper/qemu_plugin.h"

#include <string.h>

enum { NEON_BYTES = 16, GRANULE_BYTES = 8, FFR = 16, SVCR_SM = 1, SVCR_ZA = 2 };
#define NZCV UINT64_C(0xf0000000)

/* A handle may be null, so it cannot also stand for a register that this CPU lacks. */
typedef struct {
    bool exists;
    plugin_register *handle;
} known_register;

static struct {
    known_register general[32], vector[32], mask[FFR + 1];
    known_register flags, thread_pointer, granules, svcr, za, zt0;
    unsigned za_side;
    GByteArray *buffer;
} cpu;

static known_register find(GArray *all, const char *name)
{
    for (size_t i = 0; i < all->len; i++) {
        const plugin_register_name *entry = (const void *)(all->data + i * g_array_get_element_size(all));
        if (g_str_equal(entry->name, name))
            return (known_register){true, entry->handle};
    }
    return (known_register){0};
}

static known_register find_numbered(GArray *all, char letter, unsigned number)
{
    char name[16];
    g_snprintf(name, sizeof name, "%c%u", letter, number);
    return find(all, name);
}

/* Into the buffer. Gives its size, or 0 if there is no such register. */
static size_t fetch(known_register r)
{
    g_byte_array_set_size(cpu.buffer, 0);
    if (r.exists)
        qemu_plugin_read_register(r.handle, cpu.buffer);
    return cpu.buffer->len;
}

static void copy(known_register r, void *to, size_t room)
{
    size_t size = fetch(r);
    if (size)
        memcpy(to, cpu.buffer->data, MIN(size, room));
}

static uint64_t number_in(known_register r)
{
    uint64_t value = 0;
    copy(r, &value, sizeof value);
    return value;
}

void capture_prepare(void)
{
    g_autoptr(GArray) all = qemu_plugin_get_registers();
    cpu.granules = find(all, "vg");
    for (unsigned i = 0; i < 32; i++) {
        cpu.general[i] = i == A64_SP ? find(all, "sp") : find_numbered(all, 'x', i);
        cpu.vector[i] = find_numbered(all, cpu.granules.exists ? 'z' : 'v', i);
    }
    for (unsigned i = 0; i <= FFR; i++)
        cpu.mask[i] = i == FFR ? find(all, "ffr") : find_numbered(all, 'p', i);
    cpu.flags = find(all, "cpsr");
    cpu.thread_pointer = find(all, "tpidr");
    cpu.svcr = find(all, "svcr");
    cpu.za = find(all, "za");
    cpu.zt0 = find(all, "zt0");
    cpu.buffer = g_byte_array_new();

    /* QEMU tells the streaming length only in streaming mode. But ZA comes at the CPU's longest, and the
     * command gives the CPU just one. */
    for (size_t bytes = fetch(cpu.za); (size_t)cpu.za_side * cpu.za_side < bytes;)
        cpu.za_side += NEON_BYTES;
}

void capture(register_choice wanted, registers *out)
{
    for (unsigned i = 0; i < 32; i++)
        out->general[i] = number_in(cpu.general[i]);
    out->flags = number_in(cpu.flags) & NZCV;
    out->thread_pointer = number_in(cpu.thread_pointer);

    uint64_t svcr = number_in(cpu.svcr);
    out->streaming = svcr & SVCR_SM;
    out->za_on = svcr & SVCR_ZA;
    out->streaming_bytes = cpu.za_side;
    out->vector_bytes = cpu.granules.exists ? GRANULE_BYTES * (unsigned)number_in(cpu.granules) : NEON_BYTES;

    for (unsigned i = 0; i < 32; i++) {
        if (wanted.vectors >> i & 1)
            copy(cpu.vector[i], out->vector[i], sizeof out->vector[i]);
        if (i <= FFR && wanted.masks >> i & 1)
            copy(cpu.mask[i], out->mask[i], sizeof out->mask[i]);
    }
    if (wanted.zt0)
        copy(cpu.zt0, out->zt0, sizeof out->zt0);
    if (wanted.za && fetch(cpu.za)) {
        for (size_t row = 0; row < cpu.za_side; row++)
            memcpy(out->za[row], cpu.buffer->data + row * cpu.za_side, cpu.za_side);
    }
}
