/* Gathers each zmm from the up to three components that hold it. Their offsets differ between makers. */
#include "inspect/subject/run/xsave.h"

#include <glib.h>
#include <string.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

enum { XMM_OFFSET = 160, HEADER_OFFSET = 512, LAYOUT_LEAF = 0xd };
enum { SSE = 1, YMM_HIGH = 2, OPMASK = 5, ZMM_HIGH = 6, ZMM_UPPER_16 = 7, COMPONENTS = 8 };

static const struct {
    unsigned component, first, count; /* which registers */
    unsigned from, bytes;             /* which part of each */
} parts[] = {
    {SSE, 0, 16, 0, 16},       {YMM_HIGH, 0, 16, 16, 16},     {OPMASK, 0, 8, 0, 8},
    {ZMM_HIGH, 0, 16, 32, 32}, {ZMM_UPPER_16, 16, 16, 0, 64},
};

/* 0 for a component that this CPU lacks. Asked once, since CPUID traps in a virtual machine. */
static gpointer find_offsets(gpointer unused G_GNUC_UNUSED)
{
    static unsigned offsets[COMPONENTS] = {[SSE] = XMM_OFFSET};
#if defined(__x86_64__)
    for (unsigned component = YMM_HIGH; component < COMPONENTS; component++) {
        unsigned size, ecx, edx;
        __get_cpuid_count(LAYOUT_LEAF, component, &size, &offsets[component], &ecx, &edx);
    }
#endif
    return offsets;
}

void xsave_read(const uint8_t *area, size_t bytes, registers *state)
{
    static GOnce once = G_ONCE_INIT;
    const unsigned *offsets = g_once(&once, find_offsets, NULL);

    /* A component that is not in use is all zero, whatever the area holds there. */
    uint64_t in_use = 1 << SSE;
    if (bytes >= HEADER_OFFSET + sizeof in_use)
        memcpy(&in_use, area + HEADER_OFFSET, sizeof in_use);

    state->vector_bytes = 0;
    for (size_t p = 0; p < G_N_ELEMENTS(parts); p++) {
        size_t offset = offsets[parts[p].component], each = parts[p].bytes;
        if (!offset || offset + parts[p].count * each > bytes)
            continue;
        for (size_t i = 0; i < parts[p].count; i++) {
            uint8_t *to = parts[p].component == OPMASK ? state->mask[i]
                                                       : state->vector[parts[p].first + i] + parts[p].from;
            if (in_use >> parts[p].component & 1)
                memcpy(to, area + offset + i * each, each);
            else
                memset(to, 0, each);
        }
        state->vector_bytes = MAX(state->vector_bytes, parts[p].from + parts[p].bytes);
    }
}
