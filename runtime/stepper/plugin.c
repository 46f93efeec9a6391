/* A QEMU plugin that holds one thread before an instruction, and goes on as the command orders.
 * It uses no memory callbacks: with them, QEMU 10.2 aborts on SME's stores. */
#include "runtime/stepper/capture.h"
#include "runtime/stepper/qemu_plugin.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int qemu_plugin_version = PLUGIN_INTERFACE_VERSION;

/* Translated code compares these in line, so a thread that runs free makes no calls. */
typedef struct {
    uint64_t pace, until;
} thread_scores;

enum { PACE_FREE, PACE_WATCHING, PACE_STEPPING };
enum { SIGACTION_CALL = 134, SIGNALS = 65 };

static stepper_block *block;
static plugin_score pace, until;
static uint64_t watched_value;
static uint64_t handlers[SIGNALS];
static bool is_forked;
static atomic_bool is_open; /* to whichever thread first reaches the address */

static const void *in_host(uint64_t address) { return (const void *)(address + block->host_offset); }

static uint64_t read_watched(void)
{
    uint64_t value = 0;
    memcpy(&value, in_host(block->order.watched), block->order.watched_bytes);
    return value;
}

static void stop(unsigned thread, void *address)
{
    static bool has_stopped;
    const stepper_order *order = &block->order;
    uint64_t pc = (uint64_t)address;
    if (is_forked)
        return;
    capture(order->wanted, &block->state);
    block->state.pc = pc;
    memcpy(block->code, in_host(pc), sizeof block->code);
    sem_post(&block->stopped);
    TEMP_FAILURE_RETRY(sem_wait(&block->ordered));

    is_open = !has_stopped && !order->steps;
    has_stopped = true;
    if (order->watched_bytes)
        watched_value = read_watched();
    qemu_plugin_u64_set(until, thread, order->until);
    qemu_plugin_u64_set(pace, thread,
                        order->steps           ? PACE_STEPPING
                        : order->watched_bytes ? PACE_WATCHING
                                               : PACE_FREE);
}

static void before_instruction(unsigned thread, void *pc)
{
    const stepper_order *order = &block->order;
    if (is_forked)
        return;
    if (order->steps || (uint64_t)pc == order->until || ++block->looks == order->last_look ||
        read_watched() != watched_value)
        stop(thread, pc);
}

/* The first order is for every thread, since any may call the function. Later ones are for the one that did.
 */
static void at_address(unsigned thread, void *unused G_GNUC_UNUSED)
{
    static atomic_uint chosen;
    if (atomic_exchange(&is_open, false))
        chosen = thread;
    if (thread == chosen)
        qemu_plugin_u64_set(pace, thread, PACE_STEPPING);
}

/* By the top-level groups of the encoding: loads and stores, those of SVE and SME, and system instructions.
 */
static bool may_store(uint32_t code)
{
    return (code & 0x0a000000) == 0x08000000 || code >> 29 == 7 || code >> 25 == 0x6a;
}

/* NOLINTNEXTLINE(readability-function-size): the parameters are QEMU's */
static void before_system_call(plugin_id id G_GNUC_UNUSED, unsigned thread G_GNUC_UNUSED, int64_t number,
                               uint64_t signal, uint64_t action, uint64_t a3 G_GNUC_UNUSED,
                               uint64_t a4 G_GNUC_UNUSED, uint64_t a5 G_GNUC_UNUSED,
                               uint64_t a6 G_GNUC_UNUSED, uint64_t a7 G_GNUC_UNUSED,
                               uint64_t a8 G_GNUC_UNUSED)
{
    if (number != SIGACTION_CALL || signal >= SIGNALS || !action)
        return;
    g_autoptr(GByteArray) handler = g_byte_array_new();
    if (qemu_plugin_read_memory_vaddr(action, handler, sizeof handlers[0]))
        memcpy(&handlers[signal], handler->data, sizeof handlers[0]);
}

static bool is_handler(uint64_t pc)
{
    for (size_t i = 0; i < SIGNALS; i++) {
        if (handlers[i] == pc)
            return true;
    }
    return false;
}

static void translate(plugin_id id G_GNUC_UNUSED, plugin_block *code)
{
    uint32_t previous = 0;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(code); i++) {
        plugin_instruction *in = qemu_plugin_tb_get_insn(code, i);
        uint64_t pc = qemu_plugin_insn_vaddr(in);
        if (!block->code_start) {
            block->code_start = qemu_plugin_start_code();
            block->host_offset = (uint64_t)qemu_plugin_insn_haddr(in) - pc;
        }
        if (i == 0)
            qemu_plugin_register_vcpu_insn_exec_cond_cb(in, at_address, PLUGIN_READS_NOTHING, PLUGIN_IF_EQUAL,
                                                        until, pc, NULL);
        qemu_plugin_register_vcpu_insn_exec_cond_cb(
            in, i == 0 && is_handler(pc) ? stop : before_instruction, PLUGIN_READS_REGISTERS,
            PLUGIN_IF_AT_LEAST, pace, i == 0 || may_store(previous) ? PACE_WATCHING : PACE_STEPPING,
            (void *)pc);
        qemu_plugin_insn_data(in, &previous, sizeof previous);
    }
}

static void start_thread(plugin_id id G_GNUC_UNUSED, unsigned thread)
{
    bool is_first = !is_forked && block->threads++ == 0;
    if (is_first)
        capture_prepare();
    qemu_plugin_u64_set(pace, thread, is_first ? PACE_STEPPING : PACE_FREE);
    qemu_plugin_u64_set(until, thread, is_open ? block->order.until : 0);
}

static void count_process(void) { block->threads++; }
static void leave_alone(void) { is_forked = true; }

int qemu_plugin_install(plugin_id id, const void *info G_GNUC_UNUSED, int argc, char **argv)
{
    if (argc != 1 || !g_str_has_prefix(argv[0], STEPPER_ARGUMENT)) {
        fputs("this plugin is for glassmm to load\n", stderr);
        return 1;
    }
    int file = (int)g_ascii_strtoll(argv[0] + strlen(STEPPER_ARGUMENT), NULL, 10);
    block = mmap(NULL, sizeof *block, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (block == MAP_FAILED) {
        fprintf(stderr, "cannot map the memory shared with glassmm: %s\n", g_strerror(errno));
        return 1;
    }
    close(file);

    plugin_scoreboard *board = qemu_plugin_scoreboard_new(sizeof(thread_scores));
    pace = (plugin_score){board, offsetof(thread_scores, pace)};
    until = (plugin_score){board, offsetof(thread_scores, until)};
    qemu_plugin_register_vcpu_init_cb(id, start_thread);
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    qemu_plugin_register_vcpu_syscall_cb(id, before_system_call);
    return pthread_atfork(NULL, count_process, leave_alone);
}
