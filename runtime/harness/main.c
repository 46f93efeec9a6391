/* The child that calls a user's kernel: announces itself, then makes one call for each byte it is sent. */
#include "runtime/harness/harness.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

extern void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned) __attribute__((weak));

enum { SHORTEST_VECTOR = 16, LONGEST_VECTOR = 256 };

void glassmm_give_up(const char *action)
{
    dprintf(STDERR_FILENO, "cannot %s: %s\n", action, strerror(errno));
    BLOCK->gave_up = true;
    _exit(1);
}

void glassmm_reply(harness_reply reply)
{
    uint8_t byte = (uint8_t)reply;
    if (TEMP_FAILURE_RETRY(write(HARNESS_SOCKET_DESCRIPTOR, &byte, 1)) != 1)
        _exit(1);
}

static bool set_length(int option, unsigned bytes)
{
    int setting = prctl(option, (unsigned long)bytes, 0UL, 0UL, 0UL);
    return setting >= 0 && (setting & PR_SVE_VL_LEN_MASK) == (int)bytes;
}

static uint32_t lengths_on_offer(int get, int set)
{
    int own = prctl(get, 0UL, 0UL, 0UL, 0UL);
    if (own < 0)
        return 0;
    uint32_t lengths = 0;
    for (unsigned bytes = SHORTEST_VECTOR; bytes <= LONGEST_VECTOR; bytes *= 2)
        lengths |= set_length(set, bytes) ? bytes : 0;
    set_length(set, own & PR_SVE_VL_LEN_MASK);
    return lengths;
}

/* An SME kernel's non-streaming length stays as it is, so a kernel that confuses the two shows it. */
static void choose_length(void)
{
    if (BLOCK->vector_bytes == STATE->vector_bytes)
        return;
    if (!set_length(BLOCK->machine.mode >> MODE_SME & 1 ? PR_SME_SET_VL : PR_SVE_SET_VL, BLOCK->vector_bytes))
        glassmm_give_up("set the vector length");
    STATE->vector_bytes = BLOCK->vector_bytes;
}

static int list_module(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    if (strchr(info->dlpi_name, '/') && BLOCK->module_count < HARNESS_MODULES) {
        harness_module *module = &BLOCK->modules[BLOCK->module_count++];
        module->bias = info->dlpi_addr;
        snprintf(module->path, sizeof module->path, "%s", info->dlpi_name);
    }
    return 0;
}

static void discard_output(void)
{
    int null = open("/dev/null", O_WRONLY);
    if (null >= 0) {
        dup2(null, STDOUT_FILENO);
        close(null);
    }
}

static void do_nothing(void *unused) { (void)unused; }

/* A first use sets a library up, in thousands of steps that a trace is better without. */
static void warm_libraries(void)
{
    void *volatile block = malloc(1);
    free(block);
    BLOCK->has_openmp = GOMP_parallel != NULL;
    if (GOMP_parallel)
        GOMP_parallel(do_nothing, NULL, 0, 0);
}

static bool await_call(void)
{
    uint8_t byte;
    return TEMP_FAILURE_RETRY(read(HARNESS_SOCKET_DESCRIPTOR, &byte, 1)) == 1;
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

int main(void)
{
    glassmm_map_memory();
    glassmm_catch_signals();
    discard_output();
    BLOCK->sve_lengths = lengths_on_offer(PR_SVE_GET_VL, PR_SVE_SET_VL);
    BLOCK->sme_lengths = lengths_on_offer(PR_SME_GET_VL, PR_SME_SET_VL);
    BLOCK->kernel = glassmm_kernel;
    BLOCK->module_count = 0;
    dl_iterate_phdr(list_module, NULL);
    if (BLOCK->is_traced) {
        warm_libraries();
        glassmm_run_threads_in_turn();
    }

    if (sigsetjmp(STATE->next_call, false))
        glassmm_reply(HARNESS_RECOVERED);
    else
        glassmm_reply(HARNESS_READY);
    while (await_call()) {
        glassmm_size_windows();
        choose_length();
        glassmm_prepare_stack();
        int64_t start = nanoseconds();
        STATE->in_kernel = true;
        glassmm_trampoline();
        STATE->in_kernel = false;
        BLOCK->nanoseconds = nanoseconds() - start;
        glassmm_measure_stack();
        glassmm_reply(HARNESS_RETURNED);
    }
    _exit(0);
}
