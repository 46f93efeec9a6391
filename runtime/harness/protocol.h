/* What the command and the harness share: one memory file, mapped at fixed addresses, and a socket.
 * A byte on the socket passes the turn. The harness sends the first, once it is ready. */
#ifndef RUNTIME_HARNESS_PROTOCOL_H
#define RUNTIME_HARNESS_PROTOCOL_H

/* A constant, so that the trampoline finds the block whatever the kernel did to the registers. */
#define HARNESS_BLOCK_ADDRESS 0xe000000000

/* Offsets in a harness_machine, which begins the block. */
#define MACHINE_GENERAL_IN 0
#define MACHINE_GENERAL_OUT 256
#define MACHINE_REAL_OUT 512
#define MACHINE_MODE 576
#define MACHINE_OWN_STACK 584
#define MACHINE_CONTROL_OUT 592
#define MACHINE_STATUS_OUT 600
#define MACHINE_TPIDR2_OUT 608
#define MACHINE_VECTOR_IN 1024
#define MACHINE_JUNK 9216

/* Bit numbers in the mode. */
#define MODE_AVX 0
#define MODE_AVX512 1
#define MODE_SVE 2 /* has z and p registers on entry */
#define MODE_SME 3
#define MODE_STREAMING 4
#define MODE_ZA 5

#define X86_USUAL_MXCSR 0x1f80
#define X86_USUAL_X87_CONTROL 0x37f

#ifndef __ASSEMBLER__
#include <signal.h>
#include <stddef.h>
#include <stdint.h>

enum { HARNESS_MEMORY_DESCRIPTOR = 3, HARNESS_SOCKET_DESCRIPTOR = 4, HARNESS_STOP_SIGNAL = SIGXCPU };
enum {
    HARNESS_WINDOWS = 8,
    HARNESS_STACK_WORDS = 20,
    HARNESS_JUNK_BYTES = 8192,
    HARNESS_CALLERS = 32,
    HARNESS_MODULES = 32,
    HARNESS_CONTEXT_BYTES = 96 << 10
};

/* Guards are addresses that nothing maps, so their width costs nothing, even under QEMU. */
#define HARNESS_WINDOW_PITCH (UINT64_C(1) << 37)
#define HARNESS_WINDOW_MOST (UINT64_C(1) << 31)
#define HARNESS_STACK_TOP UINT64_C(0xd000000000)
#define HARNESS_STACK_REACH (UINT64_C(1) << 36) /* nothing else lies this far below the top */
#define HARNESS_ENTRY_STACK (HARNESS_STACK_TOP - 4096)

/* Bit 31 is set, so that a pointer cut to 32 bits does not land in the program. */
static inline uint64_t harness_window_address(unsigned slot)
{
    return (UINT64_C(1) << 40) + slot * HARNESS_WINDOW_PITCH + (UINT64_C(1) << 31);
}

/* In the memory file, which is sparse and begins with the block. */
static inline uint64_t harness_window_offset(unsigned slot) { return (1 << 20) + slot * HARNESS_WINDOW_MOST; }

/* What the trampoline loads before the call and stores after it. General registers are in encoding order. */
typedef struct {
    uint64_t general_in[32], general_out[32];
    uint64_t real_out[8]; /* d8 to d15 */
    uint64_t mode, own_stack;
    uint64_t control_out; /* MXCSR, with the x87 control word from bit 32; FPCR */
    uint64_t status_out;  /* RFLAGS; SVCR */
    uint64_t tpidr2_out;
    _Alignas(1024) uint8_t vector_in[32][256];
    uint8_t junk[HARNESS_JUNK_BYTES]; /* for masks, ZA and the stack */
} harness_machine;

#define MACHINE_HAS(member, offset) _Static_assert(offsetof(harness_machine, member) == (offset), #member)
MACHINE_HAS(general_in, MACHINE_GENERAL_IN);
MACHINE_HAS(general_out, MACHINE_GENERAL_OUT);
MACHINE_HAS(real_out, MACHINE_REAL_OUT);
MACHINE_HAS(mode, MACHINE_MODE);
MACHINE_HAS(own_stack, MACHINE_OWN_STACK);
MACHINE_HAS(control_out, MACHINE_CONTROL_OUT);
MACHINE_HAS(status_out, MACHINE_STATUS_OUT);
MACHINE_HAS(tpidr2_out, MACHINE_TPIDR2_OUT);
MACHINE_HAS(vector_in, MACHINE_VECTOR_IN);
MACHINE_HAS(junk, MACHINE_JUNK);

/* The thread that met a signal. */
typedef struct {
    int32_t signal, signal_code;
    uint64_t address;
    uint64_t pc, flags, thread_pointer, general[32];
    uint8_t code[16];
    uint32_t in_new_thread, context_bytes;
    uint8_t context[HARNESS_CONTEXT_BYTES]; /* an XSAVE area; the records of an AArch64 signal frame */
} harness_stop;

typedef struct {
    uint64_t bias;
    char path[4096];
} harness_module;

/* The byte that the harness sends. */
typedef enum {
    HARNESS_READY = 1,
    HARNESS_RETURNED,
    HARNESS_RECOVERED, /* from a signal, and takes further calls */
    HARNESS_STOPPED    /* by a signal, for good */
} harness_reply;

typedef struct {
    harness_machine machine;
    uint64_t stack_words[HARNESS_STACK_WORDS];
    uint64_t window_bytes[HARNESS_WINDOWS];
    uint32_t vector_bytes; /* to set for the call, or 0; the streaming length under MODE_SME */
    uint32_t stack_depth;  /* the most that the kernel was seen to use; outlives a child */
    int64_t nanoseconds;   /* that the last call took */

    uint32_t is_traced;       /* set before start-up; the kernel's threads then run in turn, on the first */
    uint32_t threads_in_turn; /* how many have */
    uint32_t has_openmp;      /* known only if it is traced */

    uint32_t caller_count; /* after a signal or exit(); innermost first */
    uint64_t callers[HARNESS_CALLERS];
    harness_stop stop;

    /* Set at start-up: */
    uint64_t kernel;                   /* its address */
    uint32_t gave_up;                  /* the harness itself failed, and says why on stderr */
    uint32_t sve_lengths, sme_lengths; /* the sum of the lengths on offer, in bytes: each is a power of two */
    uint32_t module_count;
    harness_module modules[HARNESS_MODULES]; /* shared libraries */
} harness_block;

#endif
#endif
