/* Launches that could not be waited for. No thread of the layer's watches them, since not every driver is
 * safe to call from two: Oclgrind runs a command in whichever thread waits for it. */
#include "runtime/layer/pending.h"

#include <stdlib.h>
#include <unistd.h>

typedef void CL_CALLBACK event_callback(cl_event event, cl_int status, void *data);

static atomic_int unset_user_events, unfinished_callbacks;
static _Thread_local int callback_depth;

static GMutex list_lock; /* never held over a call to the driver */
static GQueue waiting = G_QUEUE_INIT;
static GRecMutex collect_lock; /* so that no thread exits while another has its launch in hand */
static atomic_int owner;       /* the process that made the launches: a forked child must leave them alone */

bool pending_may_wait(void) { return unset_user_events == 0 && unfinished_callbacks == 0; }

static void put(recording *run)
{
    g_mutex_lock(&list_lock);
    g_queue_push_tail(&waiting, run);
    g_mutex_unlock(&list_lock);
}

typedef enum { WAIT_FOR_NONE, WAIT_FOR_DEVICES, WAIT_FOR_SIMULATORS_TOO } patience;

static void collect(patience how)
{
    if (!owner || callback_depth > 0 || owner != getpid())
        return;
    g_rec_mutex_lock(&collect_lock);
    g_mutex_lock(&list_lock);
    GQueue taken = waiting;
    g_queue_init(&waiting);
    g_mutex_unlock(&list_lock);
    for (recording *run; (run = g_queue_pop_head(&taken));) {
        cl_int status = QUERY(cl_int, driver.clGetEventInfo, run->event, CL_EVENT_COMMAND_EXECUTION_STATUS);
        bool worth_waiting = how >= (run->is_simulated ? WAIT_FOR_SIMULATORS_TOO : WAIT_FOR_DEVICES);
        if (status <= CL_COMPLETE || (worth_waiting && !run->is_live && pending_may_wait()))
            recording_finish(run);
        else
            put(run);
    }
    g_rec_mutex_unlock(&collect_lock);
}

void pending_collect(void) { collect(WAIT_FOR_NONE); }

static void *collect_all(void *unused)
{
    collect(WAIT_FOR_SIMULATORS_TOO);
    return unused;
}

/* In a new thread, since exit() has already destroyed what the driver kept for this one. */
static void collect_at_exit(void)
{
    if (callback_depth > 0 || owner != getpid())
        return;
    GThread *thread = g_thread_try_new(NULL, collect_all, NULL, NULL);
    if (thread)
        g_thread_join(thread);
}

void pending_add(recording *run)
{
    put(run);
    /* This late, so that it runs before the driver's own handlers. */
    if (atomic_exchange(&owner, getpid()) == 0)
        atexit(collect_at_exit);
}

static cl_event create_user_event(cl_context context, cl_int *status)
{
    cl_event event = driver.clCreateUserEvent(context, status);
    if (event)
        unset_user_events++;
    return event;
}

static cl_int set_user_event(cl_event event, cl_int execution_status)
{
    cl_int status = driver.clSetUserEventStatus(event, execution_status);
    if (status == CL_SUCCESS)
        unset_user_events--;
    /* At exit a driver is half taken down, so leave it little. But another thread may be inside Oclgrind. */
    if (pending_may_wait())
        collect(WAIT_FOR_DEVICES);
    return status;
}

typedef struct {
    event_callback *notify;
    void *data;
} host_callback;

static void CL_CALLBACK call_host(cl_event event, cl_int status, void *pointer)
{
    g_autofree host_callback *callback = pointer;
    callback_depth++;
    callback->notify(event, status, callback->data);
    callback_depth--;
    unfinished_callbacks--;
}

static cl_int set_event_callback(cl_event event, cl_int when, event_callback *notify, void *data)
{
    host_callback *callback = g_memdup2(&(host_callback){notify, data}, sizeof *callback);
    unfinished_callbacks++;
    cl_int status = driver.clSetEventCallback(event, when, notify ? call_host : NULL, callback);
    if (status != CL_SUCCESS) {
        unfinished_callbacks--;
        g_free(callback);
    }
    return status;
}

static cl_int after_wait(bool waited, cl_int status)
{
    if (waited)
        pending_collect();
    return status;
}

static cl_int finish(cl_command_queue queue) { return after_wait(true, driver.clFinish(queue)); }

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    return after_wait(true, driver.clWaitForEvents(count, events));
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                          void *to, cl_uint count, const cl_event *waits, cl_event *event)
{
    return after_wait(
        blocking, driver.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, count, waits, event));
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, cl_uint count, const cl_event *waits, cl_event *event,
                        cl_int *status)
{
    void *mapped =
        driver.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, count, waits, event, status);
    if (blocking)
        pending_collect();
    return mapped;
}

void pending_intercept(cl_icd_dispatch *table)
{
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event;
    table->clSetEventCallback = set_event_callback;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueMapBuffer = map_buffer;
}
