/* Describes where a kernel was when it faulted, was stopped or called exit(). */
#include "runtime/harness/harness.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <unistd.h>
#include <unwind.h>

/* Each recovery leaks whatever the kernel had allocated. */
enum { MOST_RECOVERIES = 200 };

static void copy_code(void)
{
    const volatile uint8_t *from = (const uint8_t *)BLOCK->stop.pc;
    volatile uint8_t *to = BLOCK->stop.code;
    for (size_t i = 0; i < sizeof BLOCK->stop.code; i++)
        to[i] = from[i];
}

static _Unwind_Reason_Code add_caller(struct _Unwind_Context *frame, void *unused)
{
    (void)unused;
    int was_interrupted = 0;
    uint64_t pc = _Unwind_GetIPInfo(frame, &was_interrupted);
    /* A return address may belong to the line after the call. */
    BLOCK->callers[BLOCK->caller_count++] = was_interrupted ? pc : pc - 1;
    return BLOCK->caller_count < HARNESS_CALLERS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void list_callers(void) { _Unwind_Backtrace(add_caller, NULL); }

/* The pc or the stack may be wild. A second fault ends the step, and what it has found stands. */
static void attempt(void (*step)(void))
{
    if (!sigsetjmp(STATE->after_attempt, false))
        step();
}

/* Only one thread reports; the others wait here to be killed. */
static void become_reporter(void)
{
    int self = gettid(), reporter = 0;
    if (atomic_compare_exchange_strong(&STATE->reporter, &reporter, self))
        return;
    if (reporter == self)
        siglongjmp(STATE->after_attempt, 1);
    for (;;)
        pause();
}

/* A guard stopped the access, so nothing was overwritten. Other threads would still be in the kernel. */
static bool can_recover(const harness_stop *stop)
{
    return stop->signal == SIGSEGV && stop->signal_code > 0 && glassmm_is_guard(stop->address) &&
           __libc_single_threaded && STATE->recoveries < MOST_RECOVERIES;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (!STATE->in_kernel) {
        if (number != HARNESS_STOP_SIGNAL && signal(number, SIG_DFL) != SIG_ERR)
            raise(number);
        return;
    }
    become_reporter();
    harness_stop *stop = &BLOCK->stop;
    stop->signal = number;
    stop->signal_code = info->si_code;
    stop->address = info->si_code > 0 ? (uint64_t)info->si_addr : 0;
    stop->in_new_thread = gettid() != getpid();
    glassmm_copy_context(context, stop);
    attempt(copy_code);
    attempt(list_callers);
    if (!can_recover(stop)) {
        glassmm_reply(HARNESS_STOPPED);
        _exit(0);
    }
    STATE->recoveries++;
    STATE->in_kernel = false;
    STATE->reporter = 0;
    siglongjmp(STATE->next_call, 1);
}

static void on_exit_call(void)
{
    become_reporter();
    attempt(list_callers);
    STATE->in_kernel = false;
}

void *glassmm_add_signal_stack(void)
{
    void *memory = mmap(NULL, SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SIGNAL_STACK_BYTES}, NULL);
    return memory;
}

void glassmm_catch_signals(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS,  SIGILL, SIGFPE,
                                  SIGTRAP, SIGABRT, SIGSYS, HARNESS_STOP_SIGNAL};
    if (!glassmm_add_signal_stack() || atexit(on_exit_call) != 0)
        glassmm_give_up("prepare for faults");
    /* Nothing is blocked in the handler, so jumping out of it leaves the mask as it was. */
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigemptyset(&action.sa_mask);
    sigprocmask(SIG_SETMASK, &action.sa_mask, NULL);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
}
