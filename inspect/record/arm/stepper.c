/* Starts QEMU with the plugin, passes the turn to it and back, and reaches into the program's memory. */
#include "inspect/record/arm/stepper.h"

#include "inspect/subject/resources.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

enum { START_SECONDS = 60, GLANCE_NANOSECONDS = 10000000, NANOSECONDS = 1000000000 };
#define ADDRESS_SPACE_BYTES "0x200000000000" /* well past the harness's fixed addresses */
#define CROSS_LIBRARIES "/usr/aarch64-linux-gnu"

static stepper_reply await(const stepper *s, double seconds)
{
    for (gint64 start = g_get_monotonic_time();;) {
        struct timespec limit;
        clock_gettime(CLOCK_MONOTONIC, &limit);
        limit.tv_nsec += GLANCE_NANOSECONDS;
        limit.tv_sec += limit.tv_nsec / NANOSECONDS;
        limit.tv_nsec %= NANOSECONDS;
        if (sem_clockwait(&s->block->stopped, CLOCK_MONOTONIC, &limit) == 0)
            return STEPPER_HELD;
        if (process_wait(s->process, 0))
            return STEPPER_GONE;
        if ((double)(g_get_monotonic_time() - start) > seconds * G_USEC_PER_SEC)
            return STEPPER_SILENT;
    }
}

static void give(stepper *s, stepper_order order)
{
    s->block->order = order;
    sem_post(&s->block->ordered);
}

stepper_reply stepper_obey(stepper *s, stepper_order order, double seconds)
{
    give(s, order);
    return await(s, seconds);
}

void stepper_release(stepper *s) { give(s, (stepper_order){0}); }

/* Loads and stores ignore an address's top byte. */
static struct iovec in_qemu(const stepper *s, uint64_t address, size_t bytes)
{
    return (struct iovec){(void *)((address << 8 >> 8) + s->block->host_offset), bytes};
}

bool stepper_read(const stepper *s, uint64_t address, void *to, size_t bytes)
{
    struct iovec here = {to, bytes}, there = in_qemu(s, address, bytes);
    return process_vm_readv(process_id(s->process), &here, 1, &there, 1, 0) == (ssize_t)bytes;
}

bool stepper_write(const stepper *s, uint64_t address, const void *from, size_t bytes)
{
    /* Unlike process_vm_writev, this also reaches a matrix of constants. */
    g_autofree char *path = g_strdup_printf("/proc/%d/mem", process_id(s->process));
    int memory = open(path, O_WRONLY | O_CLOEXEC);
    if (memory < 0)
        return false;
    bool is_written =
        pwrite(memory, from, bytes, (off_t)in_qemu(s, address, bytes).iov_base) == (ssize_t)bytes;
    close(memory);
    return is_written;
}

/* Gives its descriptor, or -1. */
static int make_block(stepper *s)
{
    int file = memfd_create("glassmm-stepper", MFD_CLOEXEC);
    if (file < 0)
        return -1;
    void *memory = ftruncate(file, sizeof *s->block) == 0
                       ? mmap(NULL, sizeof *s->block, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED) {
        close(file);
        return -1;
    }
    s->block = memory;
    s->block->order = (stepper_order){.steps = true, .wanted = EVERY_REGISTER};
    sem_init(&s->block->ordered, true, 0);
    sem_init(&s->block->stopped, true, 0);
    return file;
}

static GStrv command_line(const tracee_spec *spec, GError **error)
{
    g_auto(launcher) qemu = {0};
    if (!launcher_init_for_tracing(&qemu, target_as_arm(spec->target), spec->vl, spec->vl_is_sve_too, error))
        return NULL;
    g_autofree char *path = resources_find("qemu-stepper.so", error);
    if (!path)
        return NULL;
    g_autoptr(GString) plugin = g_string_new(path);
    g_string_replace(plugin, ",", ",,", 0);
    g_string_prepend(plugin, "file=");
    g_string_append_printf(plugin, "," STEPPER_ARGUMENT "%zu",
                           PROCESS_FIRST_DESCRIPTOR + spec->process.descriptor_count);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)qemu.prefix);
    /* With a seed, stack canaries and signed pointers are equal in every run, and do not pass for data. */
    g_strv_builder_add_many(builder, "-seed", "1", "-plugin", plugin->str, NULL);
    /* Otherwise the program's stack and mappings go where QEMU's own threads happen to have left room. */
    g_strv_builder_add_many(builder, "-R", ADDRESS_SPACE_BYTES, NULL);
    if (!g_getenv("QEMU_LD_PREFIX") && !arm_runs_natively(ARM_NEON, 0))
        g_strv_builder_add_many(builder, "-L", CROSS_LIBRARIES, NULL);
    g_strv_builder_add(builder, "--");
    g_strv_builder_addv(builder, (const char **)spec->process.argv);
    return g_strv_builder_end(builder);
}

static bool launch(stepper *s, const tracee_spec *spec, GError **error)
{
    g_auto(GStrv) argv = command_line(spec, error);
    if (!argv)
        return false;
    int file = make_block(s);
    if (file < 0)
        return fail(error, "cannot share memory with QEMU: %s", g_strerror(errno));

    process_spec whole = spec->process;
    int descriptors[PROCESS_MOST_DESCRIPTORS];
    g_assert(whole.descriptor_count < G_N_ELEMENTS(descriptors));
    for (size_t i = 0; i < whole.descriptor_count; i++)
        descriptors[i] = whole.descriptors[i];
    descriptors[whole.descriptor_count++] = file;
    whole.descriptors = descriptors;
    whole.argv = (const char *const *)argv;
    whole.fixed_addresses = true;
    s->process = process_start(&whole, error);
    close(file);
    return s->process != NULL;
}

/* Where the file itself puts its lowest executable segment. */
static uint64_t linked_code_start(const char *path)
{
    elf_version(EV_CURRENT);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    uint64_t lowest = UINT64_MAX;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            lowest = MIN(lowest, segment.p_vaddr);
    }
    elf_end(elf);
    if (file >= 0)
        close(file);
    return lowest;
}

static bool refuse(stepper *s, const char *program, GError **error)
{
    g_auto(process_result) result = process_finish(g_steal_pointer(&s->process));
    g_autofree char *failure = process_describe_failure(&result);
    if (failure && strstr(failure, "plugin"))
        return fail(error,
                    "QEMU cannot load glassmm's plugin, and %s; put QEMU 10.2, built with plugins, in "
                    "GLASSMM_QEMU: conda-forge has it as qemu-execve-aarch64",
                    failure);
    return fail(error, "cannot start %s: QEMU %s", program, failure ? failure : "exited");
}

bool stepper_start(stepper *s, const tracee_spec *spec, GError **error)
{
    if (!launch(s, spec, error))
        return false;
    const char *program = spec->process.argv[0];
    if (await(s, START_SECONDS) != STEPPER_HELD)
        return refuse(s, program, error);
    uint8_t code[sizeof s->block->code];
    if (!stepper_read(s, s->block->state.pc, code, sizeof code) ||
        memcmp(code, s->block->code, sizeof code) != 0)
        return fail(error, "cannot read QEMU's memory: tracing needs leave to use ptrace, and a GLASSMM_QEMU "
                           "that is QEMU itself or execs it");
    s->bias = s->block->code_start - linked_code_start(program);
    return true;
}

void stepper_clear(stepper *s)
{
    if (s->block)
        munmap(s->block, sizeof *s->block);
}
