/* Runs the product in the AArch64 build of libglassmm, by way of a file that the product runner maps. */
#include "cli/mul/mul.h"

#include "inspect/subject/process.h"
#include "inspect/subject/workdir.h"
#include "runtime/product_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MATRIX_ALIGNMENT = 64 };

static size_t bytes_of(const matrix *m) { return matrix_count(m) * element_size(m->type); }

static size_t aligned(size_t offset)
{
    return (offset + MATRIX_ALIGNMENT - 1) / MATRIX_ALIGNMENT * MATRIX_ALIGNMENT;
}

static product_file header_for(const mul_job *job)
{
    const product *p = &job->call;
    product_file header = {
        .trans_a = p->trans_a,
        .trans_b = p->trans_b,
        .m = p->size.m,
        .n = p->size.n,
        .k = p->size.k,
        .lda = p->lda,
        .ldb = p->ldb,
        .ldc = p->ldc,
        .a_offset = aligned(sizeof header),
    };
    g_strlcpy(header.type, element_name(p->type), sizeof header.type);
    header.b_offset = aligned(header.a_offset + bytes_of(job->operands[0]));
    header.c_offset = aligned(header.b_offset + bytes_of(job->operands[1]));
    header.file_bytes = header.c_offset + bytes_of(job->c);
    return header;
}

/* The space is claimed first: a full disk would otherwise show as SIGBUS. Null with errno on failure. */
static char *map_new_file(const char *path, size_t bytes)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return NULL;
    int cause = posix_fallocate(descriptor, 0, (off_t)bytes);
    char *start = cause ? MAP_FAILED : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    cause = cause ? cause : errno;
    close(descriptor);
    errno = cause;
    return start == MAP_FAILED ? NULL : start;
}

static bool run_on_file(const mul_job *job, const char *path, GError **error)
{
    const char *const arguments[] = {job->runner, job->request->backend, path, NULL};
    g_auto(GStrv) argv = launcher_argv(&job->launch, arguments);
    const process_spec spec = {.argv = (const char *const *)argv};
    g_auto(process_result) result = {0};
    shape size = job->call.size;
    const char *where = job->launch.qemu ? " under QEMU" : "";
    g_autoptr(progress) step = progress_begin("multiplying %zux%zux%zu%s", size.m, size.n, size.k, where);
    if (!process_run(&spec, PROCESS_NO_LIMIT, &result, error))
        return false;
    g_clear_pointer(&step, progress_end);

    g_autofree char *failure = process_describe_failure(&result);
    if (failure)
        return fail(error, "cannot use back end '%s': the product runner%s %s", job->request->backend, where,
                    failure);
    /* Such as what GLASSMM_VERBOSE asks for. */
    fputs(result.err->str, stderr);
    return true;
}

/* The report names a vector length, so the runner must have had that one. */
static bool check_vector_length(const mul_job *job, const product_file *header, GError **error)
{
    if (job->vl && header->streaming_bits != job->vl)
        return fail(error, "asked for vectors of %u bits, but the product ran with %u; try another QEMU",
                    job->vl, (unsigned)header->streaming_bits);
    return true;
}

bool mul_run_in_runner(mul_job *job, GError **error)
{
    if (job->vl && job->call.type == ELEMENT_I32 && !launcher_check_integer_sme(&job->launch, error)) {
        g_prefix_error(error, "cannot use back end '%s' for i32: ", job->request->backend);
        return false;
    }
    g_autoptr(workdir) folder = workdir_new(error);
    if (!folder)
        return false;
    g_autofree char *path = workdir_file(folder, "product");
    const product_file header = header_for(job);
    char *file = map_new_file(path, header.file_bytes);
    if (!file)
        return fail(error, "cannot write %s: %s; set TMPDIR to a folder with room for A, B and C", path,
                    g_strerror(errno));

    memcpy(file, &header, sizeof header);
    memcpy(file + header.a_offset, job->call.a, bytes_of(job->operands[0]));
    memcpy(file + header.b_offset, job->call.b, bytes_of(job->operands[1]));
    bool done = run_on_file(job, path, error) && check_vector_length(job, (const product_file *)file, error);
    if (done)
        memcpy(job->call.c, file + header.c_offset, bytes_of(job->c));
    munmap(file, header.file_bytes);
    job->backend = job->request->backend;
    return done;
}
