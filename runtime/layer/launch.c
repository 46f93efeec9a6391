/* Runs a shadow's kernel in place of the host's. Whatever goes wrong with that, the host's own is launched,
 * so that any error which the host sees is the driver's. */
#include "runtime/layer/pending.h"
#include "runtime/layer/programs.h"

/* A rerun doubles a launch's time, so the first buffer is roomy. But Oclgrind clears every byte of one, and
 * any number of launches may be waiting for a user event. */
enum { ROOMY_BYTES = 64 << 20, MODEST_BYTES = 2 << 20 };

/* The host's call. */
typedef struct {
    cl_command_queue queue;
    bool is_task;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
} call;

static cl_int enqueue(const call *asked, cl_kernel kernel)
{
    if (asked->is_task)
        return driver.clEnqueueTask(asked->queue, kernel, asked->wait_count, asked->waits, asked->event);
    return driver.clEnqueueNDRangeKernel(asked->queue, kernel, asked->dimensions, asked->offset,
                                         asked->global, asked->local, asked->wait_count, asked->waits,
                                         asked->event);
}

static spool_launch describe(const call *asked, const kernel_note *note, cl_device_id device)
{
    cl_platform_id platform = QUERY(cl_platform_id, driver.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    spool_launch launch = {.kernel = g_strdup(note->name),
                           .device = g_strstrip(QUERY_TEXT(driver.clGetDeviceInfo, device, CL_DEVICE_NAME)),
                           .platform =
                               g_strstrip(QUERY_TEXT(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME)),
                           .dimensions = asked->dimensions};
    for (cl_uint i = 0; i < 3; i++) {
        bool given = i < asked->dimensions;
        launch.offset[i] = given && asked->offset ? asked->offset[i] : 0;
        launch.global[i] = given ? asked->global[i] : 1;
        launch.local[i] = !asked->local ? 0 : given ? asked->local[i] : 1;
    }
    return launch;
}

static size_t first_size(const recording *run)
{
    bool modest = run->saved && (run->is_simulated || !pending_may_wait());
    size_t size = layer_settings.first_bytes ? layer_settings.first_bytes
                  : modest                   ? MODEST_BYTES
                                             : ROOMY_BYTES;
    size_t needed = run->program->needed, limit = recording_limit(run->device);
    return CLAMP(MAX(size, needed), GLASS_CAPTURE_HEADER_BYTES, limit);
}

static bool prepare(recording *run, const kernel_note *note, GError **error)
{
    run->kernel = kernel_recreate(note, run->program->program, error);
    if (!run->kernel)
        return false;
    run->buffer_index = note->argument_count;
    run->is_simulated = g_str_equal(run->launch.platform, "Oclgrind");
    run->is_live = inputs_are_live(note, run->kernel);
    if (run->program->has_variables)
        g_set_error(&run->no_rerun, GLASSMM_ERROR, 0, "its program has global variables");
    else
        run->saved = inputs_new(note, run->kernel, run->context, run->device, &run->no_rerun);
    return recording_reserve(run, first_size(run), error);
}

/* Enqueues the copies, and the kernel after them. */
static bool start(recording *run, const call *asked, GError **error)
{
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(cl_event));
    g_array_append_vals(waits, asked->waits, asked->wait_count);
    if (run->saved && !inputs_save(run->saved, asked->queue, waits, &run->no_rerun))
        g_clear_pointer(&run->saved, inputs_free);
    call changed = *asked;
    changed.wait_count = waits->len;
    changed.waits = waits->len ? (const cl_event *)waits->data : NULL;
    changed.event = &run->event;
    cl_int status = enqueue(&changed, run->kernel);
    for (guint i = asked->wait_count; i < waits->len; i++)
        driver.clReleaseEvent(g_array_index(waits, cl_event, i));
    return opencl_succeeded(status, "launch the rewritten kernel", error);
}

/* The host need not have flushed the queues of the events yet. */
static void flush_awaited_queues(const call *asked)
{
    for (cl_uint i = 0; i < asked->wait_count; i++) {
        cl_command_queue queue =
            QUERY(cl_command_queue, driver.clGetEventInfo, asked->waits[i], CL_EVENT_COMMAND_QUEUE);
        if (queue && queue != asked->queue &&
            QUERY(cl_int, driver.clGetEventInfo, asked->waits[i], CL_EVENT_COMMAND_EXECUTION_STATUS) ==
                CL_QUEUED)
            driver.clFlush(queue);
    }
}

/* Takes the reference to `program`. */
static cl_int record(const call *asked, cl_kernel kernel, shadow *program, cl_device_id device)
{
    const kernel_note *note = kernel_find(kernel);
    recording *run = g_new(recording, 1);
    *run = (recording){.launch = describe(asked, note, device),
                       .program = program,
                       .context = QUERY(cl_context, driver.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT),
                       .device = device};
    /* First, since a kernel on the CPU may take the process with it. */
    run->id = spool_write_start(layer_spool, &program->id, &run->launch);
    g_autoptr(GError) error = NULL;
    if (!prepare(run, note, &error) || !start(run, asked, &error)) {
        spool_id id = run->id;
        recording_free(run);
        cl_int status = enqueue(asked, kernel);
        g_autofree char *reason = g_strconcat(error->message, "; it ran unchanged", NULL);
        if (status == CL_SUCCESS)
            spool_write_end(layer_spool, &id, &(spool_launch){.outcome = SPOOL_FAILED, .reason = reason},
                            NULL, 0);
        else
            spool_withdraw(layer_spool, &id);
        return status;
    }
    if (asked->event) {
        driver.clRetainEvent(run->event);
        *asked->event = run->event;
    }
    /* Asked only now: until the kernel was in the queue, another thread could put a user event ahead of it.
     */
    if (pending_may_wait() && !run->is_live) {
        flush_awaited_queues(asked);
        recording_finish(run);
        pending_collect();
    } else {
        pending_add(run);
    }
    return CL_SUCCESS;
}

/* For a kernel that prints nothing, but shares the program's variables with one that does. */
static cl_int run_in_shadow(const call *asked, cl_kernel kernel, const shadow *program)
{
    cl_kernel twin = kernel_recreate(kernel_find(kernel), program->program, NULL);
    cl_int status = enqueue(asked, twin ? twin : kernel);
    if (twin)
        driver.clReleaseKernel(twin);
    return status;
}

static cl_int launch(const call *asked, cl_kernel kernel)
{
    const kernel_note *note = kernel_find(kernel);
    bool is_sound = asked->dimensions >= 1 && asked->dimensions <= 3 && asked->global &&
                    (asked->wait_count > 0) == (asked->waits != NULL);
    if (!note || !is_sound)
        return enqueue(asked, kernel);
    cl_device_id device = QUERY(cl_device_id, driver.clGetCommandQueueInfo, asked->queue, CL_QUEUE_DEVICE);
    shadow *program = program_shadow(note->program, device);
    if (program && g_ptr_array_find_with_equal_func(program->kernels, note->name, g_str_equal, NULL))
        return record(asked, kernel, program, device);
    cl_int status =
        program && program->has_variables ? run_in_shadow(asked, kernel, program) : enqueue(asked, kernel);
    shadow_release(program);
    return status;
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    return launch(&(call){queue, false, dimensions, offset, global, local, wait_count, waits, event}, kernel);
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                           const cl_event *waits, cl_event *event)
{
    static const size_t one = 1;
    return launch(&(call){queue, true, 1, NULL, &one, &one, wait_count, waits, event}, kernel);
}

void launch_intercept(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
}
