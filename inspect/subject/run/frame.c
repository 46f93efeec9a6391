/* Reads the records of an AArch64 signal frame, as Linux's asm/sigcontext.h lays them out, on any host. */
#include "inspect/subject/run/frame.h"

#include "inspect/subject/run/xsave.h"

#include <glib.h>
#include <string.h>

enum { FPSIMD_RECORD = 0x46508001, SVE_RECORD = 0x53564501, ZA_RECORD = 0x54366345, ZT_RECORD = 0x5a544e01 };
enum { NEON_BYTES = 16, STREAMING_FLAG = 1, X86_RSP = 4 };

/* The registers follow it. A record of SVE or ZA ends here when they are not live. */
typedef struct {
    uint32_t magic, size;
    uint16_t vector_bytes, flags, reserved[2];
} record_head;

static void copy_rows(void *to, size_t pitch, const uint8_t *from, size_t count, size_t bytes)
{
    for (size_t i = 0; i < count; i++)
        memcpy((uint8_t *)to + i * pitch, from + i * bytes, bytes);
}

static void read_record(const record_head *head, const uint8_t *data, registers *state)
{
    size_t bytes = head->size - sizeof *head, length = MIN(head->vector_bytes, MAX_VECTOR_BYTES);
    size_t vectors = G_N_ELEMENTS(state->vector), masks = G_N_ELEMENTS(state->mask);
    if (head->magic == FPSIMD_RECORD && bytes >= vectors * NEON_BYTES) {
        copy_rows(state->vector, MAX_VECTOR_BYTES, data, vectors, NEON_BYTES);
    } else if (head->magic == SVE_RECORD && length) {
        state->vector_bytes = (unsigned)length;
        state->streaming = head->flags & STREAMING_FLAG;
        if (bytes >= vectors * length + masks * (length / 8)) {
            copy_rows(state->vector, MAX_VECTOR_BYTES, data, vectors, length);
            copy_rows(state->mask, sizeof state->mask[0], data + vectors * length, masks, length / 8);
        }
    } else if (head->magic == ZA_RECORD && length) {
        state->streaming_bytes = (unsigned)length;
        state->za_on = bytes >= length * length;
        if (state->za_on)
            copy_rows(state->za, MAX_VECTOR_BYTES, data, length, length);
    } else if (head->magic == ZT_RECORD && bytes >= sizeof state->zt0) {
        memcpy(state->zt0, data, sizeof state->zt0);
    }
}

static void read_records(const uint8_t *records, size_t bytes, registers *state)
{
    state->vector_bytes = NEON_BYTES;
    record_head head;
    for (size_t at = 0; at + sizeof head <= bytes; at += head.size) {
        memcpy(&head, records + at, sizeof head);
        if (head.size < sizeof head || head.size > bytes - at)
            return;
        read_record(&head, records + at + sizeof head, state);
    }
}

registers *frame_registers(isa set, const harness_stop *stop)
{
    registers *state = g_new0(registers, 1);
    state->isa = set;
    state->pc = stop->pc;
    state->flags = stop->flags;
    state->thread_pointer = stop->thread_pointer;
    memcpy(state->general, stop->general, sizeof state->general);
    size_t bytes = MIN(stop->context_bytes, sizeof stop->context);
    if (set == ISA_X86)
        xsave_read(stop->context, bytes, state);
    else
        read_records(stop->context, bytes, state);
    return state;
}

/* An access beside the stack pointer can fault only if the stack has run out. A large frame may take the
 * pointer far past the end before it is touched; above the harness's stack, the access is an overrun. */
bool frame_is_stack_overflow(const registers *state, const harness_stop *stop)
{
    const uint64_t near = 1 << 16, address = stop->address;
    uint64_t sp = state->general[state->isa == ISA_X86 ? X86_RSP : A64_SP];
    if (stop->signal != SIGSEGV || !address || address + near < sp)
        return false;
    if (HARNESS_STACK_TOP - sp < HARNESS_STACK_REACH)
        return address < HARNESS_STACK_TOP;
    return stop->in_new_thread && address < sp + near;
}
