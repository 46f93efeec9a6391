/* Fetches a launch's records, after a second run if they did not fit. */
#include "runtime/layer/recording.h"

size_t recording_limit(cl_device_id device)
{
    cl_ulong limit = QUERY(cl_ulong, driver.clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (layer_settings.most_bytes)
        limit = MIN(limit, layer_settings.most_bytes);
    return CLAMP(limit, GLASS_CAPTURE_HEADER_BYTES, GLASS_CAPTURE_MAX_BYTES);
}

static bool decoder_succeeded(glass_capture_status status, GError **error)
{
    return status == GLASS_CAPTURE_OK || fail(error, "%s", glass_capture_status_text(status));
}

bool recording_reserve(recording *run, size_t size, GError **error)
{
    unsigned char header[GLASS_CAPTURE_HEADER_BYTES];
    if (!decoder_succeeded(glass_capture_prepare(header, size, &layer_settings.filter), error))
        return false;
    cl_int status = CL_SUCCESS;
    if (!run->queue)
        run->queue = driver.clCreateCommandQueue(run->context, run->device, 0, &status);
    cl_mem buffer =
        run->queue ? driver.clCreateBuffer(run->context, CL_MEM_READ_WRITE, size, NULL, &status) : NULL;
    if (status == CL_SUCCESS)
        status =
            driver.clEnqueueWriteBuffer(run->queue, buffer, CL_TRUE, 0, sizeof header, header, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = driver.clSetKernelArg(run->kernel, run->buffer_index, sizeof(cl_mem), &buffer);
    cl_mem unused = status == CL_SUCCESS ? run->buffer : buffer;
    if (unused)
        driver.clReleaseMemObject(unused);
    if (!opencl_succeeded(status, "make room for its records", error))
        return false;
    run->buffer = buffer;
    run->size = size;
    return true;
}

static bool read_counts(const recording *run, glass_capture_counts *counts, GError **error)
{
    unsigned char header[GLASS_CAPTURE_HEADER_BYTES];
    cl_int status =
        driver.clEnqueueReadBuffer(run->queue, run->buffer, CL_TRUE, 0, sizeof header, header, 0, NULL, NULL);
    if (!opencl_succeeded(status, "read its records", error) ||
        !decoder_succeeded(glass_capture_count(header, counts), error))
        return false;
    return counts->used_bytes <= run->size || decoder_succeeded(GLASS_CAPTURE_CORRUPT, error);
}

static bool await(cl_event event, GError **error)
{
    cl_int status = driver.clWaitForEvents(1, &event);
    cl_int outcome = QUERY(cl_int, driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || outcome < 0)
        return fail(error, "the kernel, or an event that it waited for, ended with status %d", outcome);
    return opencl_succeeded(status, "wait for the kernel", error);
}

static bool run_again(const recording *run, glass_capture_counts *counts, GError **error)
{
    const spool_launch *launch = &run->launch;
    cl_event event;
    cl_int status = driver.clEnqueueNDRangeKernel(run->queue, run->kernel, launch->dimensions, launch->offset,
                                                  launch->global, launch->local[0] ? launch->local : NULL, 0,
                                                  NULL, &event);
    if (!opencl_succeeded(status, "run it again", error))
        return false;
    bool ran = await(event, error);
    driver.clReleaseEvent(event);
    return ran && read_counts(run, counts, error);
}

/* True if nothing is dropped after all. If the second run fails, the first one's records stay. */
static bool grow(recording *run, glass_capture_counts *counts, GError **error)
{
    size_t limit = recording_limit(run->device);
    /* With some to spare, since a kernel with a race may print more the next time. */
    size_t size = MIN(counts->needed_bytes + counts->needed_bytes / 4, limit);
    run->program->needed = size;
    if (size > run->size) {
        if (!run->saved)
            return fail(error, "%s", run->no_rerun->message);
        cl_mem first = run->buffer;
        driver.clRetainMemObject(first);
        glass_capture_counts second;
        run->launch.rerun = inputs_substitute(run->saved, run->kernel, error) &&
                            recording_reserve(run, size, error) && run_again(run, &second, error);
        driver.clReleaseMemObject(run->launch.rerun ? first : run->buffer);
        if (!run->launch.rerun) {
            run->buffer = first;
            return false;
        }
        *counts = second;
    }
    if (counts->needed_bytes > limit)
        return fail(error, "they need %" G_GUINT64_FORMAT " bytes, and the limit is %zu",
                    counts->needed_bytes, limit);
    return counts->dropped == 0 || fail(error, "it printed much more when it was run again");
}

static bool deliver(recording *run, GError **error)
{
    glass_capture_counts counts;
    if (!await(run->event, error) || !read_counts(run, &counts, error))
        return false;
    g_autoptr(GError) shortage = NULL;
    if (counts.dropped)
        grow(run, &counts, &shortage);
    cl_int status;
    void *records = driver.clEnqueueMapBuffer(run->queue, run->buffer, CL_TRUE, CL_MAP_READ, 0,
                                              counts.used_bytes, 0, NULL, NULL, &status);
    if (!opencl_succeeded(status, "read its records", error))
        return false;
    spool_launch ended = {.outcome = SPOOL_FINISHED,
                          .rerun = run->launch.rerun,
                          .dropped = counts.dropped,
                          .reason = shortage ? shortage->message : NULL};
    spool_write_end(layer_spool, &run->id, &ended, records, counts.used_bytes);
    driver.clEnqueueUnmapMemObject(run->queue, run->buffer, records, 0, NULL, NULL);
    driver.clFinish(run->queue);
    return true;
}

void recording_finish(recording *run)
{
    g_autoptr(GError) error = NULL;
    if (!deliver(run, &error))
        spool_write_end(layer_spool, &run->id,
                        &(spool_launch){.outcome = SPOOL_FAILED, .reason = error->message}, NULL, 0);
    recording_free(run);
}

void recording_free(recording *run)
{
    g_clear_pointer(&run->event, driver.clReleaseEvent);
    g_clear_pointer(&run->kernel, driver.clReleaseKernel);
    g_clear_pointer(&run->saved, inputs_free);
    g_clear_pointer(&run->buffer, driver.clReleaseMemObject);
    g_clear_pointer(&run->queue, driver.clReleaseCommandQueue);
    g_clear_error(&run->no_rerun);
    shadow_release(run->program);
    g_free(run->launch.kernel);
    g_free(run->launch.device);
    g_free(run->launch.platform);
    g_free(run);
}
