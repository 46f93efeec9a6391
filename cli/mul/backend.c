/* Where glassmm mul meets libglassmm: chooses the back end and runs the product on it. */
#include "cli/mul/mul.h"

#include "cli/arm_backends.h"

/* A long product runs in slabs of rows so that progress can be shown. Each takes about a second, and is tall
 * enough that packing B again costs little. */
#define TERMS_PER_SLAB 0x1p36
enum { FEWEST_SLAB_ROWS = 1024 };

static bool refuse_backend(const char *name, glass_status status, GError **error)
{
    g_autoptr(GString) usable = g_string_new(NULL);
    for (size_t i = 0; glass_backend_name(i); i++) {
        if (glass_backend_status(glass_backend_name(i)) == GLASS_OK)
            g_string_append_printf(usable, "%s%s", usable->len > 0 ? ", " : "", glass_backend_name(i));
    }
    g_string_append(usable, "; or --backend opencl");
    const char *separator = "; or, emulated, --backend ";
    for (size_t i = 0; i < G_N_ELEMENTS(arm_backends); i++) {
        if (arm_runs_natively(arm_backends[i], 0))
            continue;
        g_string_append_printf(usable, "%s%s", separator, arm_target_name(arm_backends[i]));
        separator = "|";
    }
    return fail(error, "cannot use back end '%s': %s; choose from %s", name, glass_status_text(status),
                usable->str);
}

static bool select_in_process(const mul_request *request, GError **error)
{
    /* The library passes over a GLASSMM_BACKEND that it cannot honour; the command says so. */
    const char *name = request->backend ? request->backend : g_getenv("GLASSMM_BACKEND");
    if (!name || (!request->backend && *name == '\0'))
        return true;
    glass_status status = glass_set_backend(name);
    return status == GLASS_OK || refuse_backend(name, status, error);
}

static bool select_runner(mul_job *job, arm_target target, GError **error)
{
    job->runner = arm_backends_runner(error);
    if (!job->runner || !launcher_init(&job->launch, target, job->request->vl, error)) {
        g_prefix_error(error, "cannot use back end '%s': ", arm_target_name(target));
        return false;
    }
    job->vl = target == ARM_NEON ? 0 : job->launch.vl;
    return true;
}

/* Only --backend leads to emulation: a forgotten GLASSMM_BACKEND should not make every product slow. */
bool mul_select_backend(mul_job *job, GError **error)
{
    const mul_request *request = job->request;
    arm_target target;
    bool is_arm = request->backend && arm_target_find(request->backend, &target) && target != ARM_SVE;
    if (request->vl && (!is_arm || target == ARM_NEON))
        return fail(error, "--vl sets SME's vector length: use it with --backend sme or --backend sme2");
    if (g_strcmp0(request->backend, "opencl") == 0) {
        job->device = resident_open(request->device, error);
        return job->device != NULL;
    }
    if (request->device)
        return fail(error, "--device names an OpenCL device: use it with --backend opencl");
    if (!is_arm ||
        (arm_runs_natively(target, request->vl) && glass_backend_status(request->backend) == GLASS_OK))
        return select_in_process(request, error);
    return select_runner(job, target, error);
}

static product slab_of(const product *whole, size_t first_row, size_t rows)
{
    product slab = *whole;
    size_t bytes = element_size(whole->type);
    slab.a = (const char *)whole->a + first_row * product_a_strides(whole).row * bytes;
    slab.c = (char *)whole->c + first_row * product_c_strides(whole).row * bytes;
    slab.size.m = MIN(rows, whole->size.m - first_row);
    return slab;
}

static bool run_on_device(mul_job *job, GError **error)
{
    const shape size = job->call.size;
    g_autoptr(progress) step G_GNUC_UNUSED =
        progress_begin("multiplying %zux%zux%zu on OpenCL", size.m, size.n, size.k);
    /* The same launch with nothing to sum, so that the driver compiles before the clock starts. */
    product rehearsal = job->call;
    rehearsal.alpha = 0;
    if (!resident_load(job->device, &job->call, error) || !resident_enqueue(job->device, &rehearsal, error) ||
        !resident_finish(job->device, error))
        return false;
    g_autoptr(GTimer) timer = g_timer_new();
    if (!resident_enqueue(job->device, &job->call, error) || !resident_finish(job->device, error))
        return false;
    job->seconds = g_timer_elapsed(timer, NULL);
    job->backend = job->request->backend;
    return resident_fetch(job->device, error);
}

bool mul_run_backend(mul_job *job, GError **error)
{
    if (job->device)
        return run_on_device(job, error);
    if (job->runner)
        return mul_run_in_runner(job, error);
    shape size = job->call.size;
    size_t slab_rows = (size_t)(TERMS_PER_SLAB / ((double)size.n * (double)size.k + 1)) + FEWEST_SLAB_ROWS;
    g_autoptr(progress) step = progress_begin("multiplying %zux%zux%zu", size.m, size.n, size.k);
    g_autoptr(GTimer) timer = g_timer_new();
    for (size_t row = 0; row < size.m; row += slab_rows) {
        progress_update(step, row, size.m);
        product slab = slab_of(&job->call, row, slab_rows);
        if (!product_run(&slab, error))
            return false;
    }
    job->seconds = g_timer_elapsed(timer, NULL);
    job->backend = glass_get_backend();
    return true;
}
