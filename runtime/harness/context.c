/* Copies the registers out of a signal frame. The command takes the vector state apart. */
#include "runtime/harness/harness.h"

#include <pthread.h>
#include <string.h>
#include <ucontext.h>

static void append(harness_stop *stop, const void *data, size_t bytes)
{
    if (bytes <= sizeof stop->context - stop->context_bytes) {
        memcpy(stop->context + stop->context_bytes, data, bytes);
        stop->context_bytes += (uint32_t)bytes;
    }
}

#if defined(__x86_64__)

void glassmm_copy_context(const ucontext_t *context, harness_stop *stop)
{
    static const int order[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    const greg_t *general = context->uc_mcontext.gregs;
    for (size_t i = 0; i < sizeof order / sizeof *order; i++)
        stop->general[i] = (uint64_t)general[order[i]];
    stop->pc = (uint64_t)general[REG_RIP];
    stop->flags = (uint64_t)general[REG_EFL];
    stop->thread_pointer = (uint64_t)pthread_self();

    /* Linux describes the whole area in the last bytes of its legacy part. */
    const struct _libc_fpstate *area = context->uc_mcontext.fpregs;
    struct _fpx_sw_bytes note;
    memcpy(&note, (const char *)(area + 1) - sizeof note, sizeof note);
    append(stop, area, note.magic1 == FP_XSTATE_MAGIC1 ? note.xstate_size : sizeof *area);
}

#else

void glassmm_copy_context(const ucontext_t *context, harness_stop *stop)
{
    const mcontext_t *machine = &context->uc_mcontext;
    memcpy(stop->general, machine->regs, sizeof machine->regs);
    stop->general[31] = machine->sp;
    stop->pc = machine->pc;
    stop->flags = machine->pstate;
    stop->thread_pointer = (uint64_t)__builtin_thread_pointer();

    /* Records that do not fit in the frame continue elsewhere. */
    const struct _aarch64_ctx *record = (const void *)machine->__reserved;
    while (record->magic) {
        if (record->magic == EXTRA_MAGIC) {
            record = (const void *)((const struct extra_context *)record)->datap;
        } else {
            append(stop, record, record->size);
            record = (const void *)((const char *)record + record->size);
        }
    }
}

#endif
