/* Runs the scenarios that its arguments name, on the first GPU: the layer has to steer it to another device.
 */
#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char add_source[] = "__kernel void add(__global int *c, __global const int *a) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    c[i] += a[i];\n"
                          "    printf(\"%d: %d\\n\", (int)i, c[i]);\n"
                          "}\n"
                          "__kernel void quiet(__global int *c) { c[get_global_id(0)]++; }\n";
cl_device_id device;
cl_context context;
cl_command_queue queue;

void expect(bool holds, const char *text, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\n", line, text);
    _Exit(1);
}

cl_program from_source(const char *source)
{
    return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

cl_program built(const char *source)
{
    cl_program program = from_source(source);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

cl_program add_program(void)
{
    static cl_program program;
    if (!program)
        program = built(add_source);
    return program;
}

cl_mem counting_buffer(size_t count)
{
    int *values = calloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (int)i;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
    free(values);
    return buffer;
}

cl_kernel add_kernel(cl_program program, cl_mem c, cl_mem a)
{
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &c));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &a));
    return kernel;
}

void launch(cl_command_queue on, cl_kernel kernel, cl_event after, cl_event *event)
{
    size_t global = ITEMS, local = 4;
    OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global, &local, after != NULL, after ? &after : NULL,
                              event));
}

void announce(int factor, int constant)
{
    for (int i = 0; i < ITEMS; i++)
        printf("%d: %d\n", i, factor * i + constant);
    fflush(stdout);
}

void expect_values(cl_mem buffer, int factor, int constant)
{
    int values[ITEMS];
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (int i = 0; i < ITEMS; i++)
        EXPECT(values[i] == factor * i + constant);
}

static bool run_from(const scenario *list, const char *name)
{
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    if (list->name)
        list->run();
    return list->name;
}

int main(int argc, char **argv)
{
    cl_platform_id platform;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    context = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
    EXPECT(context);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    for (int i = 1; i < argc; i++)
        EXPECT(run_from(program_scenarios, argv[i]) || run_from(launch_scenarios, argv[i]));
    return 0;
}
