/* The ways in which a host launches a kernel, and ends. */
#include "host.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_kernel fresh_kernel(void)
{
    return add_kernel(add_program(), counting_buffer(ITEMS), counting_buffer(ITEMS));
}

static void twice(void)
{
    cl_mem c = counting_buffer(ITEMS);
    cl_kernel kernel = add_kernel(add_program(), c, counting_buffer(ITEMS));
    cl_event event;
    launch(queue, kernel, NULL, &event);
    launch(queue, kernel, event, NULL);
    expect_values(c, 3, 0);
    announce(2, 0);
    announce(3, 0);
    cl_command_type type;
    cl_command_queue owner;
    cl_ulong end;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &owner, NULL));
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    EXPECT(type == CL_COMMAND_NDRANGE_KERNEL && owner == queue && end > 0);
    OK(clReleaseEvent(event));
}

static cl_mem part_of(cl_mem whole, size_t first)
{
    cl_buffer_region region = {first * sizeof(int), ITEMS * sizeof(int)};
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static void sub_buffers(void)
{
    cl_mem whole = counting_buffer(4 * ITEMS), c = part_of(whole, 3 * ITEMS);
    launch(queue, add_kernel(add_program(), c, part_of(whole, ITEMS)), NULL, NULL);
    expect_values(c, 2, 4 * ITEMS);
    expect_values(whole, 1, 0);
    announce(2, 4 * ITEMS);
}

/* What is written through one argument is read through the other. */
static void aliased(void)
{
    cl_program program =
        built("__kernel void add(__global int *c, __global const int *a) {\n"
              "    int i = get_global_id(0);\n    c[i] += 3;\n    printf(\"%d: %d\\n\", i, a[i]);\n}");
    cl_mem c = counting_buffer(ITEMS);
    launch(queue, add_kernel(program, c, c), NULL, NULL);
    expect_values(c, 1, 3);
    announce(1, 3);
}

static void host_pointer(void)
{
    static _Alignas(4096) int values[ITEMS];
    cl_mem c = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof values, values, NULL);
    launch(queue, add_kernel(add_program(), c, counting_buffer(ITEMS)), NULL, NULL);
    EXPECT(clEnqueueMapBuffer(queue, c, CL_TRUE, CL_MAP_READ, 0, sizeof values, 0, NULL, NULL, NULL) ==
           values);
    EXPECT(values[9] == 9);
    announce(1, 0);
}

static void task_and_offset(void)
{
    cl_kernel kernel = fresh_kernel();
    size_t offset = 10, global = 2;
    OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &global, NULL, 0, NULL, NULL));
    OK(clFinish(queue));
    printf("0: 0\n10: 20\n11: 22\n");
}

/* The second launch is held up only by its place in the queue, and the host changes the kernel meanwhile. */
static void user_event(void)
{
    cl_mem c = counting_buffer(ITEMS), a = counting_buffer(ITEMS);
    cl_kernel kernel = add_kernel(add_program(), c, a);
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(queue, kernel, gate, NULL);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &c));
    launch(queue, kernel, NULL, NULL);
    OK(clReleaseKernel(kernel));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_values(c, 4, 0);
    announce(2, 0);
    announce(4, 0);
}

static void failed_event(void)
{
    cl_event gate = clCreateUserEvent(context, NULL), event;
    launch(queue, fresh_kernel(), gate, &event);
    OK(clSetUserEventStatus(gate, -5));
    EXPECT(clWaitForEvents(1, &event) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void out_of_order(void)
{
    cl_command_queue loose =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_mem c = counting_buffer(ITEMS);
    cl_kernel kernel = add_kernel(add_program(), c, counting_buffer(ITEMS));
    cl_event gate = clCreateUserEvent(context, NULL), first;
    launch(loose, kernel, gate, NULL);
    launch(loose, kernel, NULL, &first);
    OK(clWaitForEvents(1, &first));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(loose));
    expect_values(c, 3, 0);
    announce(3, 0);
    announce(2, 0);
}

static sem_t launched;

static void CL_CALLBACK launch_from_callback(cl_event event, cl_int status, void *kernel)
{
    EXPECT(event && status == CL_COMPLETE);
    launch(queue, kernel, NULL, NULL);
    sem_post(&launched);
}

static void callback(void)
{
    sem_init(&launched, 0, 0);
    cl_event gate = clCreateUserEvent(context, NULL), marker;
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker));
    OK(clSetEventCallback(marker, CL_COMPLETE, launch_from_callback, fresh_kernel()));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    sem_wait(&launched);
    OK(clFinish(queue));
    announce(2, 0);
}

static pthread_mutex_t host_lock = PTHREAD_MUTEX_INITIALIZER;

static void CL_CALLBACK take_host_lock(cl_event event, cl_int status, void *lock)
{
    EXPECT(event && status == CL_COMPLETE);
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
}

/* The driver sits in a callback until the launch has returned. */
static void held_lock(void)
{
    cl_kernel kernel = fresh_kernel();
    cl_event gate = clCreateUserEvent(context, NULL), first;
    launch(queue, kernel, gate, &first);
    OK(clSetEventCallback(first, CL_COMPLETE, take_host_lock, &host_lock));
    pthread_mutex_lock(&host_lock);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    launch(queue, kernel, NULL, NULL);
    pthread_mutex_unlock(&host_lock);
    OK(clFinish(queue));
    announce(2, 0);
    announce(3, 0);
}

enum { THREADS = 4, ROUNDS = 5 };

static void *work(void *unused)
{
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    for (int i = 0; i < ROUNDS; i++) {
        cl_event gate = i % 2 ? clCreateUserEvent(context, NULL) : NULL;
        cl_kernel kernel = fresh_kernel();
        launch(own, kernel, gate, NULL);
        OK(clReleaseKernel(kernel));
        if (gate)
            OK(clSetUserEventStatus(gate, CL_COMPLETE));
    }
    OK(clFinish(own));
    return unused;
}

static void threads(void)
{
    pthread_t all[THREADS];
    add_program();
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&all[i], NULL, work, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(all[i], NULL);
    for (int i = 0; i < THREADS * ROUNDS; i++)
        announce(2, 0);
}

static void child(void)
{
    fflush(stdout);
    pid_t id = fork();
    if (id == 0)
        _exit(execl("/proc/self/exe", "host", "sub-buffers", NULL));
    int status;
    EXPECT(waitpid(id, &status, 0) == id && status == 0);
}

static void shared_memory(void)
{
    int *c = clSVMAlloc(context, CL_MEM_READ_WRITE, ITEMS * sizeof *c, 0), zero = 0;
    OK(clEnqueueSVMMemFill(queue, c, &zero, sizeof zero, ITEMS * sizeof *c, 0, NULL, NULL));
    cl_kernel kernel = fresh_kernel();
    OK(clSetKernelArgSVMPointer(kernel, 0, c));
    launch(queue, kernel, NULL, NULL);
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, c, ITEMS * sizeof *c, 0, NULL, NULL));
    EXPECT(c[9] == 9);
    announce(1, 0);
}

static void killed(void)
{
    launch(queue, fresh_kernel(), NULL, NULL);
    announce(2, 0);
    launch(queue, fresh_kernel(), clCreateUserEvent(context, NULL), NULL);
    raise(SIGKILL);
}

static void no_finish(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(queue, fresh_kernel(), gate, NULL);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    announce(2, 0);
    exit(0);
}

const scenario launch_scenarios[] = {{"twice", twice},
                                     {"sub-buffers", sub_buffers},
                                     {"aliased", aliased},
                                     {"host-pointer", host_pointer},
                                     {"task-and-offset", task_and_offset},
                                     {"user-event", user_event},
                                     {"out-of-order", out_of_order},
                                     {"callback", callback},
                                     {"failed-event", failed_event},
                                     {"held-lock", held_lock},
                                     {"threads", threads},
                                     {"child", child},
                                     {"shared-memory", shared_memory},
                                     {"killed", killed},
                                     {"no-finish", no_finish},
                                     {0}};
