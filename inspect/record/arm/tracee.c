/* The Arm tracee: decodes each instruction, and has QEMU read back just what it writes. */
#include "inspect/record/arm/stepper.h"
#include "inspect/record/values.h"

#include <linux/futex.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINK = 30, CALL_NUMBER = 8, FUTEX = 98, CLONE = 220, CLONE3 = 435, INSTRUCTION_BYTES = 4 };
/* DCZID_EL0 of `-cpu max` in user mode. */
enum { QEMU_ZEROED_BLOCK_BYTES = 512 };
/* An instruction that is no system call cannot hang, but a busy machine can keep it waiting. */
enum { STEP_SECONDS = 60 };

typedef struct {
    tracee base;
    stepper qemu;
    decoder *decoder;
    step_values values;
    const shared_range *shared;
    size_t shared_count;
    double seconds;
    registers state;
    uint64_t return_address;
    unsigned nested_calls; /* under way, that will come back to the same address */
    tracee_state next;     /* what the next step will say, if the last one has settled that */
} arm_tracee;

static void read_operand(void *context, uint64_t address, void *to, size_t bytes)
{
    const arm_tracee *t = context;
    for (size_t i = 0; i < t->shared_count; i++) {
        const shared_range *range = &t->shared[i];
        uint64_t offset = address - range->address;
        if (offset < range->bytes && bytes <= range->bytes - offset) {
            memcpy(to, range->data + offset, bytes);
            return;
        }
    }
    stepper_read(&t->qemu, address, to, bytes);
}

static register_choice written_by(const effects *e)
{
    if (!e->complete)
        return EVERY_REGISTER;
    const registers *file = NULL;
    register_choice written = {0};
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        if (!(o->use & USE_WRITTEN))
            continue;
        if (o->bank == BANK_VECTOR)
            written.vectors |= 1U << (o->start - REGISTER_LOCATION(vector)) / sizeof file->vector[0];
        if (o->bank == BANK_MASK)
            written.masks |= 1U << (o->start - REGISTER_LOCATION(mask)) / sizeof file->mask[0];
        written.za |= o->bank == BANK_ZA;
        written.zt0 |= o->bank == BANK_ZT0;
    }
    return written;
}

static void take_registers(arm_tracee *t, register_choice wanted)
{
    const registers *from = &t->qemu.block->state;
    registers *to = &t->state;
    memcpy(to, from, offsetof(registers, vector));
    to->isa = ISA_A64;
    to->zeroed_block_bytes = QEMU_ZEROED_BLOCK_BYTES;
    /* A wild store of the program's can reach the block. */
    to->vector_bytes = MIN(to->vector_bytes, (unsigned)MAX_VECTOR_BYTES);
    to->streaming_bytes = MIN(to->streaming_bytes, (unsigned)MAX_VECTOR_BYTES);
    for (size_t i = 0; i < G_N_ELEMENTS(to->vector); i++) {
        if (wanted.vectors >> i & 1)
            memcpy(to->vector[i], from->vector[i], sizeof to->vector[i]);
    }
    if (wanted.masks)
        memcpy(to->mask, from->mask, sizeof to->mask);
    if (wanted.zt0)
        memcpy(to->zt0, from->zt0, sizeof to->zt0);
    for (size_t row = 0; wanted.za && row < to->streaming_bytes; row++)
        memcpy(to->za[row], from->za[row], to->streaming_bytes);
}

/* QEMU ends as its program did. */
static tracee_state read_end(arm_tracee *t, stepper_reply reply)
{
    if (reply == STEPPER_SILENT)
        return TRACEE_HUNG;
    siginfo_t end = {0};
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)process_id(t->qemu.process), &end, WEXITED | WNOWAIT));
    *(end.si_code == CLD_EXITED ? &t->base.exit_status : &t->base.signal) = end.si_status;
    return end.si_code == CLD_EXITED ? TRACEE_EXITED : TRACEE_FAULTED;
}

/* Whether it is held at the start of a signal handler, which is told by a link to `mov x8, #139; svc #0`.
 * If so, the state becomes the interrupted one, and the handler runs: the harness's makes a report. */
static bool take_signal(arm_tracee *t)
{
    enum { FRAME_REGISTERS = 312 }; /* past the siginfo and the head of the ucontext */
    static const uint32_t sigreturn[] = {0xd2801168, 0xd4000001};
    const uint64_t *now = t->qemu.block->state.general;
    uint32_t code[G_N_ELEMENTS(sigreturn)];
    struct {
        uint64_t general[32], pc;
    } frame;
    if (now[LINK] == t->state.general[LINK] || !stepper_read(&t->qemu, now[LINK], code, sizeof code) ||
        memcmp(code, sigreturn, sizeof code) != 0 ||
        !stepper_read(&t->qemu, now[A64_SP] + FRAME_REGISTERS, &frame, sizeof frame))
        return false;
    t->base.signal = (int)now[0];
    memcpy(t->state.general, frame.general, sizeof frame.general);
    t->state.pc = frame.pc;
    stepper_release(&t->qemu);
    return true;
}

static tracee_state run_to(tracee *self, uint64_t entry, GError **error G_GNUC_UNUSED)
{
    arm_tracee *t = (arm_tracee *)self;
    if (t->qemu.block->state.pc != entry) {
        stepper_order order = {.until = entry, .wanted = EVERY_REGISTER};
        stepper_reply reply = stepper_obey(&t->qemu, order, t->seconds);
        if (reply != STEPPER_HELD)
            return read_end(t, reply);
    }
    take_registers(t, EVERY_REGISTER);
    t->return_address = t->state.general[LINK];
    return TRACEE_GOING;
}

static bool read_memory(tracee *self, uint64_t address, void *to, size_t bytes)
{
    return stepper_read(&((arm_tracee *)self)->qemu, address, to, bytes);
}

static bool write_memory(tracee *self, uint64_t address, const void *from, size_t bytes)
{
    return stepper_write(&((arm_tracee *)self)->qemu, address, from, bytes);
}

static tracee_state watch(arm_tracee *t, stepper_order order)
{
    unsigned threads = t->qemu.block->threads;
    order.until = t->return_address;
    order.wanted = EVERY_REGISTER;
    stepper_reply reply = stepper_obey(&t->qemu, order, t->seconds);
    if (t->qemu.block->threads != threads)
        return TRACEE_THREADED;
    if (reply != STEPPER_HELD) {
        t->state.pc = 0; /* nobody saw where it was */
        return read_end(t, reply);
    }
    if (take_signal(t))
        return TRACEE_FAULTED;
    take_registers(t, EVERY_REGISTER);
    return t->state.pc == t->return_address ? TRACEE_RETURNED : TRACEE_GOING;
}

/* The plugin sees a change of value, so a store of the value that is there already does not count. */
static tracee_state skip(tracee *self, uint64_t address, size_t bytes, GError **error)
{
    arm_tracee *t = (arm_tracee *)self;
    uint64_t value;
    if (bytes <= sizeof value && stepper_read(&t->qemu, address, &value, bytes))
        return watch(t, (stepper_order){.watched = address, .watched_bytes = (unsigned)bytes});
    g_set_error(error, GLASSMM_ERROR, 0,
                "cannot watch address %#" G_GINT64_MODIFIER "x: nothing is mapped there", address);
    return TRACEE_FAILED;
}

static tracee_state skip_like(tracee *self, const tracee *model)
{
    const stepper_block *done = ((const arm_tracee *)model)->qemu.block;
    stepper_order order = done->order;
    order.last_look = done->looks;
    return watch((arm_tracee *)self, order);
}

/* Whether it starts another thread, or waits for one. */
static bool involves_thread(const instruction *in, const registers *state)
{
    uint64_t number = state->general[CALL_NUMBER];
    int command = (int)state->general[1] & FUTEX_CMD_MASK;
    bool waits = number == FUTEX && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET);
    return g_str_equal(in->mnemonic, "svc") && (number == CLONE || number == CLONE3 || waits);
}

static bool has_returned(arm_tracee *t, const instruction *in)
{
    t->nested_calls += in->flow == FLOW_CALL && in->pc + INSTRUCTION_BYTES == t->return_address;
    return t->state.pc == t->return_address && t->nested_calls-- == 0;
}

/* `in` is null for what the decoder does not know. */
static tracee_state execute(arm_tracee *t, const instruction *in, register_choice wanted)
{
    double seconds = in && in->flow == FLOW_SYSTEM_CALL ? t->seconds : STEP_SECONDS;
    stepper_reply reply = stepper_obey(&t->qemu, (stepper_order){.steps = true, .wanted = wanted}, seconds);
    if (reply != STEPPER_HELD)
        return read_end(t, reply);
    if (!take_signal(t)) {
        take_registers(t, wanted);
        return TRACEE_GOING;
    }
    /* A jump to nowhere is itself a step; the fault is at its destination. */
    t->next = TRACEE_FAULTED;
    return in && in->flow != FLOW_NEXT && t->state.pc != in->pc ? TRACEE_GOING : TRACEE_FAULTED;
}

static tracee_state step(tracee *self, tracee_step *out, GError **error)
{
    arm_tracee *t = (arm_tracee *)self;
    if (t->next != TRACEE_GOING)
        return t->next;
    uint64_t pc = t->state.pc;
    const instruction *in = decoder_read(t->decoder, pc, t->qemu.block->code, sizeof t->qemu.block->code);
    if (in && involves_thread(in, &t->state))
        return TRACEE_THREADED;
    effects e = in ? decoder_effects(t->decoder, in, &t->state) : (effects){0};
    step_values_before(&t->values, &e, &t->state);
    tracee_state result = execute(t, in, written_by(&e));
    if (result != TRACEE_GOING)
        return result;
    if (!in) {
        g_set_error(error, GLASSMM_ERROR, 0,
                    "cannot trace the instruction at 0x%" G_GINT64_MODIFIER "x: it is newer than LLVM 19",
                    pc);
        return TRACEE_FAILED;
    }
    *out = (tracee_step){in, e, step_values_after(&t->values, &e, &t->state)};
    if (has_returned(t, in))
        t->next = TRACEE_RETURNED;
    return TRACEE_GOING;
}

static void free_tracee(tracee *self)
{
    arm_tracee *t = (arm_tracee *)self;
    g_clear_pointer(&self->process, process_kill);
    stepper_clear(&t->qemu);
    step_values_clear(&t->values);
    decoder_free(t->decoder);
    g_free(t);
}

tracee *arm_tracee_start(const tracee_spec *spec, GError **error)
{
    arm_tracee *t = g_new0(arm_tracee, 1);
    bool started = stepper_start(&t->qemu, spec, error);
    t->base = (tracee){.process = t->qemu.process,
                       .bias = t->qemu.bias,
                       .state = &t->state,
                       .run_to = run_to,
                       .read = read_memory,
                       .write = write_memory,
                       .skip = skip,
                       .skip_like = skip_like,
                       .step = step,
                       .free = free_tracee};
    t->values = (step_values){.read = read_operand, .context = t};
    t->shared = spec->shared;
    t->shared_count = spec->shared_count;
    t->seconds = spec->seconds;
    t->state.isa = ISA_A64;
    t->decoder = started ? decoder_new(ISA_A64, error) : NULL;
    if (t->decoder)
        return &t->base;
    free_tracee(&t->base);
    return NULL;
}
