/* Launches the kernel once for each request, on buffers that are the command's windows. */
#include "runtime/opencl/driver.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    const session *session;
    cl_command_queue queue;
    cl_kernel kernel;
    size_t compiled_for[MOST_DIMENSIONS]; /* the local size of the last launch */
} server;

/* A buffer that lies in the host's memory, and is brought up to date after the launch. */
typedef struct {
    cl_mem memory;
    size_t bytes;
} host_buffer;

typedef struct {
    host_buffer windows[WINDOW_COUNT], own[MAX_PARAMETERS];
    cl_mem parts[MAX_PARAMETERS];
} buffers;

static atomic_bool start_is_untold;

void serve_send(const driver_reply *reply)
{
    TEMP_FAILURE_RETRY(send(DRIVER_SOCKET, reply, sizeof *reply, MSG_NOSIGNAL));
}

static void tell_start(void)
{
    if (atomic_exchange(&start_is_untold, false))
        serve_send(&(driver_reply){.news = DRIVER_STARTED});
}

static void CL_CALLBACK on_running(G_GNUC_UNUSED cl_event event, G_GNUC_UNUSED cl_int status,
                                   G_GNUC_UNUSED void *data)
{
    tell_start();
}

static void on_fault(int signal, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    serve_send(&(driver_reply){.news = DRIVER_FAULTED,
                               .signal = signal,
                               .signal_code = info->si_code,
                               .address = windows_translate(info->si_addr)});
    _exit(1);
}

static cl_int wrap(const server *s, void *data, size_t bytes, host_buffer *out)
{
    cl_int code;
    out->bytes = bytes;
    out->memory = clCreateBuffer(s->session->context, CL_MEM_USE_HOST_PTR, bytes, data, &code);
    return code;
}

/* The argument is a part of its window, so that a stray access on either side lands in the margins. */
static cl_int pass_buffer(const server *s, const driver_request *r, cl_uint i, buffers *b)
{
    const driver_argument *a = &r->arguments[i];
    uint8_t *data = windows_data(a->slot);
    size_t whole = r->window_bytes[a->slot],
           bytes = r->has_tight_buffers ? MAX(a->bytes, 1) : whole - a->offset;
    cl_int code = CL_SUCCESS;
    if (r->has_tight_buffers) {
        code = wrap(s, data + a->offset, bytes, &b->own[i]);
        /* Oclgrind takes the host's memory for unset until it has seen it written. */
        if (code == CL_SUCCESS)
            code = clEnqueueWriteBuffer(s->queue, b->own[i].memory, CL_TRUE, 0, bytes, data + a->offset, 0,
                                        NULL, NULL);
        return code ? code : clSetKernelArg(s->kernel, i, sizeof(cl_mem), &b->own[i].memory);
    }
    if (!b->windows[a->slot].memory)
        code = wrap(s, data, whole, &b->windows[a->slot]);
    if (code == CL_SUCCESS)
        b->parts[i] = clCreateSubBuffer(b->windows[a->slot].memory, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                        &(cl_buffer_region){a->offset, bytes}, &code);
    return code ? code : clSetKernelArg(s->kernel, i, sizeof(cl_mem), &b->parts[i]);
}

static bool pass_arguments(const server *s, const driver_request *r, buffers *b, GError **error)
{
    for (cl_uint i = 0; i < r->count; i++) {
        const driver_argument *a = &r->arguments[i];
        cl_int code = a->how == PASS_BUFFER
                          ? pass_buffer(s, r, i, b)
                          : clSetKernelArg(s->kernel, i, a->bytes, a->how == PASS_LOCAL ? NULL : &a->value);
        char doing[32];
        g_snprintf(doing, sizeof doing, "pass argument %u", i + 1);
        if (!opencl_succeeded(code, doing, error))
            return false;
    }
    return true;
}

static cl_int fetch(const server *s, const host_buffer *list, size_t count)
{
    cl_int code = CL_SUCCESS;
    for (const host_buffer *b = list; b < list + count && code == CL_SUCCESS; b++) {
        void *data = b->memory ? clEnqueueMapBuffer(s->queue, b->memory, CL_TRUE, CL_MAP_READ, 0, b->bytes, 0,
                                                    NULL, NULL, &code)
                               : NULL;
        if (data)
            code = clEnqueueUnmapMemObject(s->queue, b->memory, data, 0, NULL, NULL);
    }
    return code ? code : clFinish(s->queue);
}

static void release(cl_mem memory)
{
    if (memory)
        clReleaseMemObject(memory);
}

static void buffers_clear(buffers *b)
{
    for (size_t i = 0; i < MAX_PARAMETERS; i++) {
        release(b->parts[i]);
        release(b->own[i].memory);
    }
    for (size_t slot = 0; slot < WINDOW_COUNT; slot++)
        release(b->windows[slot].memory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(buffers, buffers_clear)

/* A driver may compile at the first launch with each local size, which must not count as a hang. */
static bool enqueue(server *s, const ndrange *range, cl_event *event, GError **error)
{
    bool is_compiled = memcmp(s->compiled_for, range->local, sizeof range->local) == 0;
    memcpy(s->compiled_for, range->local, sizeof range->local);
    atomic_store(&start_is_untold, true);
    if (is_compiled || s->session->device->is_simulator)
        tell_start();
    cl_int code = clEnqueueNDRangeKernel(s->queue, s->kernel, range->dimensions, NULL, range->global,
                                         range->local, 0, NULL, event);
    if (!opencl_succeeded(code, "launch the kernel", error))
        return false;
    if (start_is_untold)
        clSetEventCallback(*event, CL_RUNNING, on_running, NULL);
    return true;
}

static driver_news launch(server *s, const driver_request *r, double *seconds, GError **error)
{
    g_auto(buffers) b = {0};
    g_autoptr(GTimer) timer = g_timer_new();
    cl_event event;
    if (!windows_map(r->window_bytes, error) || !pass_arguments(s, r, &b, error) ||
        !enqueue(s, &r->range, &event, error))
        return DRIVER_REFUSED;
    cl_int code = clFinish(s->queue), status = CL_COMPLETE;
    *seconds = g_timer_elapsed(timer, NULL);
    atomic_store(&start_is_untold, false);
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    clReleaseEvent(event);
    code = code ? code : MIN(status, CL_SUCCESS);
    code = code ? code : fetch(s, b.windows, WINDOW_COUNT);
    code = code ? code : fetch(s, b.own, MAX_PARAMETERS);
    return opencl_succeeded(code, "finish the kernel", error) ? DRIVER_RETURNED : DRIVER_FAILED;
}

bool serve(const session *opened, const char *kernel_name, GError **error)
{
    cl_int code;
    server s = {.session = opened};
    s.queue = clCreateCommandQueue(opened->context, opened->device->id, 0, &code);
    if (code == CL_SUCCESS)
        s.kernel = clCreateKernel(opened->program, kernel_name, &code);
    if (!opencl_succeeded(code, "prepare the kernel", error))
        return false;
    serve_send(&(driver_reply){.news = DRIVER_READY, .is_simulator = opened->device->is_simulator});

    driver_request next;
    while (TEMP_FAILURE_RETRY(recv(DRIVER_SOCKET, &next, sizeof next, MSG_WAITALL)) == sizeof next) {
        /* Each time, since a driver's compiler puts in handlers of its own. */
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
        g_autoptr(GError) failure = NULL;
        driver_reply reply = {0};
        reply.news = (uint8_t)launch(&s, &next, &reply.seconds, &failure);
        g_strlcpy(reply.message, failure ? failure->message : "", sizeof reply.message);
        serve_send(&reply);
    }
    return true;
}
