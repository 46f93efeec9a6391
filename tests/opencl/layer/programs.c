/* The ways in which a host comes by its kernels. */
#include "host.h"

#include <stdlib.h>
#include <string.h>

static void add_once(cl_program program)
{
    cl_mem c = counting_buffer(ITEMS);
    launch(queue, add_kernel(program, c, counting_buffer(ITEMS)), NULL, NULL);
    expect_values(c, 2, 0);
    announce(2, 0);
}

static void queries(void)
{
    char text[1024];
    OK(clGetProgramInfo(add_program(), CL_PROGRAM_SOURCE, sizeof text, text, NULL));
    EXPECT(strcmp(text, add_source) == 0);
    OK(clGetProgramBuildInfo(add_program(), device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL));
    EXPECT(*text == '\0');
    cl_kernel kernel = clCreateKernel(add_program(), "add", NULL);
    cl_uint count;
    OK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    EXPECT(count == 2);
    EXPECT(clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME, sizeof text, text, NULL) ==
           CL_INVALID_ARG_INDEX);
    cl_mem c = counting_buffer(ITEMS);
    EXPECT(clSetKernelArg(kernel, 2, sizeof(cl_mem), &c) == CL_INVALID_ARG_INDEX);
    size_t global = ITEMS, local = 7;
    EXPECT(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL) ==
           CL_INVALID_KERNEL_ARGS);
    kernel = add_kernel(add_program(), c, c);
    EXPECT(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL) ==
           CL_INVALID_WORK_GROUP_SIZE);
    expect_values(c, 1, 0);
}

static void CL_CALLBACK take_kernels(cl_program program, void *kernels)
{
    OK(clCreateKernelsInProgram(program, 2, kernels, NULL));
}

/* The kernels are made in the build's callback, and outlive the host's hold on their program. */
static void all_kernels(void)
{
    cl_kernel kernels[2];
    cl_program program = from_source(add_source);
    OK(clBuildProgram(program, 1, &device, NULL, take_kernels, kernels));
    OK(clReleaseProgram(program));
    cl_mem c = counting_buffer(ITEMS);
    OK(clSetKernelArg(kernels[0], 0, sizeof(cl_mem), &c));
    OK(clSetKernelArg(kernels[1], 0, sizeof(cl_mem), &c));
    int add = clSetKernelArg(kernels[1], 1, sizeof(cl_mem), &c) == CL_SUCCESS;
    OK(clSetKernelArg(kernels[add], 1, sizeof(cl_mem), &c));
    OK(clRetainKernel(kernels[add]));
    OK(clReleaseKernel(kernels[add]));
    launch(queue, kernels[!add], NULL, NULL);
    launch(queue, kernels[add], NULL, NULL);
    OK(clReleaseKernel(kernels[0]));
    OK(clReleaseKernel(kernels[1]));
    expect_values(c, 2, 2);
    announce(2, 2);
}

static void cloned(void)
{
    cl_mem c = counting_buffer(ITEMS), other = counting_buffer(ITEMS);
    cl_kernel kernel = add_kernel(add_program(), c, c), clone = clCloneKernel(kernel, NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &other));
    OK(clReleaseKernel(kernel));
    launch(queue, clone, NULL, NULL);
    expect_values(c, 2, 0);
    expect_values(other, 1, 0);
    announce(2, 0);
}

/* As a host's cache of binaries would: the kernel must not have gained a parameter. */
static void binary(void)
{
    size_t size;
    OK(clGetProgramInfo(add_program(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *bytes = malloc(size);
    OK(clGetProgramInfo(add_program(), CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&bytes, NULL, NULL);
    free(bytes);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    add_once(program);
}

static void link_with(const char *second_options)
{
    const char *name = "show.h";
    cl_program header = from_source("void show(int i, int value);\n");
    cl_program units[] = {from_source("#include \"show.h\"\n#define LOUD\n"
                                      "__kernel void add(__global int *c, __global const int *a) {\n"
                                      "    size_t i = get_global_id(0);\n    show(i, c[i] += a[i]);\n}"),
                          from_source("#include \"show.h\"\nvoid show(int i, int value) {\n#ifndef LOUD\n"
                                      "    printf(\"%d: %d\\n\", i, value);\n#endif\n}")};
    OK(clCompileProgram(units[0], 1, &device, NULL, 1, &header, &name, NULL, NULL));
    OK(clCompileProgram(units[1], 1, &device, second_options, 1, &header, &name, NULL, NULL));
    cl_program program = clLinkProgram(context, 1, &device, NULL, 2, units, NULL, NULL, NULL);
    OK(clReleaseProgram(units[0]));
    OK(clReleaseProgram(units[1]));
    add_once(program);
}

static void linked(void) { link_with(NULL); }
static void linked_unevenly(void) { link_with("-DOTHER"); }

static void broken(void)
{
    cl_program program = from_source("__kernel void k(void) {\n    printf(\"%d\", nowhere);\n}");
    EXPECT(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_BUILD_PROGRAM_FAILURE);
    char log[4096];
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    EXPECT(strstr(log, ":2:18") && !strstr(log, "glass"));
}

static void image(void)
{
    cl_program program = built("__kernel void add(__global int *c, __read_only image2d_t a) {\n"
                               "    int i = get_global_id(0);\n"
                               "    printf(\"%d: %d\\n\", i, c[i] += read_imagei(a, (int2)(0, 0)).x);\n}");
    int pixel[4] = {5};
    cl_mem a = clCreateImage(
        context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32},
        &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1}, pixel,
        NULL);
    cl_mem c = counting_buffer(ITEMS);
    launch(queue, add_kernel(program, c, a), NULL, NULL);
    expect_values(c, 1, 5);
    announce(1, 5);
}

/* One kernel sets what the other adds. */
static void variables(void)
{
    cl_program program =
        from_source("__global int amount;\n__kernel void set(void) { amount = 6; }\n"
                    "__kernel void add(__global int *c, __global const int *a) {\n"
                    "    int i = get_global_id(0);\n    printf(\"%d: %d\\n\", i, c[i] += amount);\n}");
    OK(clBuildProgram(program, 0, NULL, "-cl-std=CL2.0", NULL, NULL));
    OK(clEnqueueTask(queue, clCreateKernel(program, "set", NULL), 0, NULL, NULL));
    cl_mem c = counting_buffer(ITEMS);
    launch(queue, add_kernel(program, c, c), NULL, NULL);
    expect_values(c, 1, 6);
    announce(1, 6);
}

const scenario program_scenarios[] = {{"variables", variables},
                                      {"queries", queries},
                                      {"all-kernels", all_kernels},
                                      {"cloned", cloned},
                                      {"binary", binary},
                                      {"linked", linked},
                                      {"linked-unevenly", linked_unevenly},
                                      {"broken", broken},
                                      {"image", image},
                                      {0}};
