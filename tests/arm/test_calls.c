/* test_calls BACKEND: what a caller finds after a product that ran in streaming mode. Needs sme_fa64=off.
 * Each check also runs on a function of probes.S that breaks its rule. */
#include "abi.h"
#include "platform/platform.h"
#include "support/routes.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void subject(void);

typedef struct registers {
    uint64_t d[8], x18, fpsr;
} registers;

void call_watched(subject *function, registers *values);
subject careless_mode_switch, scratch_in_x18, za_used_unsaved, neon_in_streaming_mode;

enum { FPSR_DIVIDE_BY_ZERO = 2 };

static const registers before = {{8, 9, 10, 11, 12, 13, 14, 15}, 18, 0};

static registers after(subject *function, uint64_t fpsr)
{
    registers values = before;
    values.fpsr = fpsr;
    call_watched(function, &values);
    return values;
}

static bool keeps_d8_to_d15(subject *function)
{
    return !memcmp(after(function, 0).d, before.d, sizeof before.d);
}

static bool keeps_x18(subject *function) { return after(function, 0).x18 == before.x18; }

/* Inexact is let pass, since the planner's estimates round. */
static bool keeps_fpsr(subject *function)
{
    const uint64_t inexact = 16;
    return !(after(function, 0).fpsr & ~inexact) &&
           (after(function, FPSR_DIVIDE_BY_ZERO).fpsr & ~inexact) == FPSR_DIVIDE_BY_ZERO;
}

static bool turns_za_and_streaming_off(subject *function)
{
    function();
    const bool off = !(__arm_sme_state().flags & (STREAMING_IS_ON | ZA_IS_ON));
    __arm_za_disable();
    return off;
}

/* The callee may save ZA or leave it alone. Either way it is in the buffer once the save is committed. */
static bool honours_a_lazy_save(subject *function)
{
    static _Alignas(16) unsigned char contents[MOST_ZA_BYTES], buffer[MOST_ZA_BYTES];
    const size_t rows = gmm_cpu_streaming_bytes();
    for (size_t i = 0; i < rows * rows; i++)
        contents[i] = (unsigned char)(1 + i % 251), buffer[i] = 0;
    const tpidr2_block save = {buffer, rows};
    leave_za_dormant(&(tpidr2_block){contents, rows}, &save);
    function();
    __arm_za_disable();
    return !memcmp(contents, buffer, rows * rows);
}

static bool traps(subject *function)
{
    const pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        close(STDERR_FILENO); /* QEMU reports the signal there */
        function();
        _exit(0);
    }
    int status;
    return waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGILL;
}

static product sample;
static workbench bench;

static void library(void) { call_library(&sample, &bench); }

static bool library_keeps_the_rules(number_type type)
{
    sample = plain_product(type, 0, (extent){33, 33, 33});
    prepare_product(&sample, &bench);
    /* The first product also takes the workspace from libc, which may use x18. */
    return EXPECT(plan_of(&sample, 1).route == GMM_ROUTE_OUTER) &&
           EXPECT(call_library(&sample, &bench) == GLASS_OK) && EXPECT(keeps_d8_to_d15(library)) &&
           EXPECT(keeps_x18(library)) && EXPECT(keeps_fpsr(library)) &&
           EXPECT(turns_za_and_streaming_off(library)) && EXPECT(honours_a_lazy_save(library)) &&
           EXPECT(!traps(library));
}

static bool each_check_can_fail(void)
{
    return EXPECT(!keeps_d8_to_d15(careless_mode_switch)) && EXPECT(!keeps_x18(scratch_in_x18)) &&
           EXPECT(!keeps_fpsr(careless_mode_switch)) &&
           EXPECT(!turns_za_and_streaming_off(za_used_unsaved)) &&
           EXPECT(!honours_a_lazy_save(za_used_unsaved)) && EXPECT(traps(neon_in_streaming_mode));
}

int main(int argc, char **argv)
{
    if (argc != 2 || glass_set_backend(argv[1]) != GLASS_OK) {
        fputs("usage: test_calls sme|sme2, on a CPU that has it\n", stderr);
        return 2;
    }
    glass_set_num_threads(1);
    bench = open_workbench(USUAL_CAPACITY);
    bool right = each_check_can_fail();
    for (number_type type = F32; type < TYPE_COUNT; type++)
        right &= library_keeps_the_rules(type);
    close_workbench(&bench);
    return !right;
}
