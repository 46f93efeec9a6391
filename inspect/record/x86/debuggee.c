/* The system calls of tracing. A step costs as few as can be, since they are nearly all of its time. */
#include "inspect/record/x86/debuggee.h"

#if defined(__x86_64__)
#include "inspect/subject/run/xsave.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

/* Reaches past the last zmm on every CPU, and spares copying AMX's tiles. */
enum { XSAVE_BYTES = 2688 };
enum { SYSTEM_CALL_MARK = 0x80, TRAP_FLAG = 0x100, RESUME_FLAG = 0x10000, END_SECONDS = 2 };

/* A step is several times faster if it wakes no other CPU. Children inherit the choice. */
static _Thread_local struct {
    unsigned users;
    bool changed;
    cpu_set_t before;
} pinning;

static void pin(void)
{
    int own = sched_getcpu();
    if (pinning.users++ || own < 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)own, &one);
    pinning.changed = sched_getaffinity(0, sizeof pinning.before, &pinning.before) == 0 &&
                      sched_setaffinity(0, sizeof one, &one) == 0;
}

static void unpin(void)
{
    if (--pinning.users == 0 && pinning.changed)
        sched_setaffinity(0, sizeof pinning.before, &pinning.before);
}

/* Asking only for stops leaves a process that has ended for process_finish to reap. */
static stop await_stop(const debuggee *d)
{
    siginfo_t info = {0};
    if (TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)d->pid, &info, WSTOPPED)) == 0)
        return (stop){info.si_status == (SIGTRAP | SYSTEM_CALL_MARK) ? STOP_SYSTEM_CALL : STOP_SIGNAL,
                      info.si_status};
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)d->pid, &info, WEXITED | WNOWAIT));
    return (stop){info.si_code == CLD_EXITED ? STOP_EXITED : STOP_KILLED, info.si_status};
}

stop debuggee_resume(const debuggee *d, pace how, int signal)
{
    ptrace(how == PACE_STEP ? PTRACE_SINGLESTEP : PTRACE_SYSCALL, d->pid, NULL, (long)signal);
    return await_stop(d);
}

static uint64_t file_entry(const debuggee *d)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/exe", d->pid);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    Elf64_Ehdr header = {0};
    if (file && g_mapped_file_get_length(file) >= sizeof header)
        memcpy(&header, g_mapped_file_get_contents(file), sizeof header);
    return header.e_entry;
}

/* Finds the entry. Also fixes the bytes that seed the stack's canary, which would else look like data. */
static void visit_auxiliary_vector(debuggee *d)
{
    static const char seed[] = "the same each run";
    g_autofree char *path = g_strdup_printf("/proc/%d/auxv", d->pid), *text = NULL;
    size_t bytes = 0;
    g_file_get_contents(path, &text, &bytes, NULL);
    const Elf64_auxv_t *entries = (void *)text;
    for (size_t i = 0; i < bytes / sizeof *entries; i++) {
        if (entries[i].a_type == AT_ENTRY)
            d->entry = entries[i].a_un.a_val;
        else if (entries[i].a_type == AT_RANDOM)
            debuggee_write(d, entries[i].a_un.a_val, seed, 16);
    }
}

static void explain_early_end(process *child, const char *name, GError **error)
{
    process_wait(child, END_SECONDS);
    g_auto(process_result) result = process_finish(child);
    g_autofree char *failure = process_describe_failure(&result);
    if (result.signal == SIGSYS || g_str_has_prefix(result.err->str, PROCESS_PTRACE_FORBIDDEN))
        g_set_error(error, GLASSMM_ERROR, 0,
                    "cannot trace: " PROCESS_PTRACE_FORBIDDEN
                    "; set the sysctl kernel.yama.ptrace_scope to 1 or less, "
                    "give a container --cap-add SYS_PTRACE, and do not run glassmm under strace -f");
    else
        g_set_error(error, GLASSMM_ERROR, 0, "cannot trace %s: it %s", name,
                    failure ? failure : "exited at once");
}

static bool take_hold(debuggee *d, GError **error)
{
    ptrace(PTRACE_SETOPTIONS, d->pid, NULL, (long)(PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD));
    g_autofree char *path = g_strdup_printf("/proc/%d/mem", d->pid);
    d->memory = open(path, O_RDWR | O_CLOEXEC);
    return d->memory >= 0 ||
           fail(error, "cannot trace: %s: %s; /proc must be mounted", path, g_strerror(errno));
}

process *debuggee_start(debuggee *d, const tracee_spec *spec, uint64_t *bias, GError **error)
{
    process_spec traced = spec->process;
    traced.traced = true;
    pin();
    g_autoptr(process) child = process_start(&traced, error);
    *d = (debuggee){.pid = child ? process_id(child) : 0, .memory = -1, .seconds = spec->seconds};
    if (child && await_stop(d).kind != STOP_SIGNAL)
        explain_early_end(g_steal_pointer(&child), traced.argv[0], error);
    if (!child || !take_hold(d, error)) {
        unpin();
        return NULL;
    }
    visit_auxiliary_vector(d);
    *bias = d->entry - file_entry(d);
    return g_steal_pointer(&child);
}

void debuggee_close(debuggee *d)
{
    close(d->memory);
    unpin();
}

struct watchdog {
    const debuggee *debuggee;
    GAsyncQueue *dismissal;
    GThread *thread;
};

static gpointer keep_watch(gpointer data)
{
    watchdog *w = data;
    double microseconds = MIN(w->debuggee->seconds, G_MAXINT32) * G_USEC_PER_SEC;
    if (g_async_queue_timeout_pop(w->dismissal, (guint64)microseconds))
        return NULL;
    kill(w->debuggee->pid, SIGKILL);
    return w;
}

watchdog *watchdog_start(const debuggee *d)
{
    watchdog *w = g_new(watchdog, 1);
    *w = (watchdog){.debuggee = d, .dismissal = g_async_queue_new()};
    w->thread = g_thread_new("watchdog", keep_watch, w);
    return w;
}

bool watchdog_dismiss(watchdog *w)
{
    g_async_queue_push(w->dismissal, w);
    bool killed = g_thread_join(w->thread) != NULL;
    g_async_queue_unref(w->dismissal);
    g_free(w);
    return killed;
}

int64_t debuggee_read_general(const debuggee *d, registers *state)
{
    struct user_regs_struct r = {0};
    ptrace(PTRACE_GETREGS, d->pid, NULL, &r);
    const uint64_t general[] = {r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi,
                                r.r8,  r.r9,  r.r10, r.r11, r.r12, r.r13, r.r14, r.r15};
    memcpy(state->general, general, sizeof general);
    state->pc = r.rip;
    state->flags = r.eflags & ~(uint64_t)(TRAP_FLAG | RESUME_FLAG);
    state->thread_pointer = r.fs_base;
    return (int64_t)r.orig_rax;
}

void debuggee_read_vectors(const debuggee *d, registers *state)
{
    uint8_t area[XSAVE_BYTES];
    struct iovec part = {area, sizeof area};
    if (ptrace(PTRACE_GETREGSET, d->pid, (long)NT_X86_XSTATE, &part) == 0 ||
        ptrace(PTRACE_GETREGSET, d->pid, (long)NT_FPREGSET, &part) == 0)
        xsave_read(area, part.iov_len, state);
}

void debuggee_set_pc(const debuggee *d, uint64_t pc)
{
    ptrace(PTRACE_POKEUSER, d->pid, offsetof(struct user, regs.rip), pc);
}

size_t debuggee_read(const debuggee *d, uint64_t address, void *to, size_t bytes)
{
    ssize_t count = pread(d->memory, to, bytes, (off_t)address);
    return (size_t)MAX(count, 0);
}

bool debuggee_write(const debuggee *d, uint64_t address, const void *from, size_t bytes)
{
    return pwrite(d->memory, from, bytes, (off_t)address) == (ssize_t)bytes;
}

/* DR0 has the address. In DR7: bit 0 enables it, bits 16-17 choose writes, bits 18-19 the length. */
bool debuggee_watch(const debuggee *d, uint64_t address, size_t bytes)
{
    unsigned long control = bytes ? 1 | 1 << 16 | (bytes == 8 ? 2 : 3) << 18 : 0;
    return ptrace(PTRACE_POKEUSER, d->pid, offsetof(struct user, u_debugreg[0]), address) == 0 &&
           ptrace(PTRACE_POKEUSER, d->pid, offsetof(struct user, u_debugreg[7]), control) == 0;
}

bool debuggee_has_threads(const debuggee *d)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", d->pid);
    g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
    return threads && g_dir_read_name(threads) && g_dir_read_name(threads);
}

int debuggee_signal_code(const debuggee *d)
{
    siginfo_t info = {0};
    ptrace(PTRACE_GETSIGINFO, d->pid, NULL, &info);
    return info.si_code;
}
#endif
