/* One traced run of a program: by ptrace on x86, under QEMU for Arm. Used by the thread that started it.
 * The order is start, run_to, any reads and writes, any skips, and then only steps. run_to may
 * be repeated: to the function's return, and on to its next call. */
#ifndef INSPECT_RECORD_TRACEE_H
#define INSPECT_RECORD_TRACEE_H

#include "inspect/decode/decode.h"
#include "inspect/subject/process.h"
#include "inspect/subject/target.h"

/* Memory of the program that is mapped here too, so that reading it needs no system call. */
typedef struct {
    uint64_t address;
    size_t bytes;
    const uint8_t *data;
} shared_range;

typedef struct {
    /* The program's own argv, settings and descriptors. The tracee puts an emulator in front, may add
     * descriptors after these, and turns address randomisation off. */
    process_spec process;
    target target;
    unsigned vl;        /* in bits, at start-up; 0 for the default. The program may change only SVE's. */
    bool vl_is_sve_too; /* for an SME target, whose length outside streaming mode is otherwise 512 */
    double seconds;     /* the most that run_to, skip or one system call may take */
    const shared_range *shared; /* a hint; outlives the tracee */
    size_t shared_count;
} tracee_spec;

/* After any but the first, the tracee can only be freed. */
typedef enum {
    TRACEE_GOING,
    TRACEE_RETURNED, /* the function has: its `ret` was the step before */
    TRACEE_FAULTED,  /* the instruction at state->pc raised `signal`, and is no step */
    TRACEE_EXITED,   /* with `exit_status` */
    TRACEE_THREADED, /* it starts or waits for a thread or a process, which cannot be followed */
    TRACEE_HUNG,
    TRACEE_FAILED /* the only one that sets the error */
} tracee_state;

/* Packed as in operand_values. `before` is set for every operand that is not memory, and for memory that is
 * read; `after` for every operand that is written. */
typedef struct {
    const uint8_t *before, *after;
} operand_bytes;

/* Valid until that tracee's next step, but for the instruction, which lives as long as the tracee. */
typedef struct {
    const instruction *instruction;
    effects effects;
    const operand_bytes *values; /* for each of effects.operands */
} tracee_step;

typedef struct tracee tracee;
struct tracee {
    process *process;
    uint64_t bias;          /* added to the addresses in the program's file; known from the start */
    const registers *state; /* where it stands: all of it after run_to and skip, and kept so by each step */
    int signal, exit_status;

    /* At full speed to the first instruction of the function that is to be traced. */
    tracee_state (*run_to)(tracee *self, uint64_t entry, GError **error);
    /* Only between run_to and the first step. False where nothing is mapped. */
    bool (*read)(tracee *self, uint64_t address, void *to, size_t bytes);
    bool (*write)(tracee *self, uint64_t address, const void *from, size_t bytes);
    /* At full speed until just after the first write to these 4 or 8 aligned bytes, or the function's end. */
    tracee_state (*skip)(tracee *self, uint64_t address, size_t bytes, GError **error);
    /* In place of a skip: as far as another run's has just gone. Null unless skip can miss a write, as it
     * does under QEMU when the bytes stay the same. */
    tracee_state (*skip_like)(tracee *self, const tracee *model);
    /* Follows calls, on x86 not those to printf and its like. Fills the step only if it returns TRACEE_GOING.
     */
    tracee_state (*step)(tracee *self, tracee_step *out, GError **error);
    /* Kills the process, unless the caller has taken it and left null. */
    void (*free)(tracee *self);
};

/* Chooses between the two below by the target. */
tracee *tracee_start(const tracee_spec *spec, GError **error);
tracee *x86_tracee_start(const tracee_spec *spec, GError **error);
tracee *arm_tracee_start(const tracee_spec *spec, GError **error);

static inline void tracee_free(tracee *t) { t->free(t); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tracee, tracee_free)

#endif
