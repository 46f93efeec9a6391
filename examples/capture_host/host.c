/* An ordinary OpenCL host for ../kernels/tiled_printf.cl. It knows nothing of glassmm.
 *
 *     cc host.c -o host -lOpenCL
 *     glassmm capture -o lines.txt -- ./host ../kernels/tiled_printf.cl [SIZE TILE]
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SOURCE = 1 << 16, LARGEST_SIZE = 4096, MATRICES = 3 };

static void require(cl_int status, const char *doing)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "host: cannot %s: OpenCL error %d\n", doing, status);
    exit(EXIT_FAILURE);
}

static cl_kernel build(cl_context context, cl_device_id device, const char *path, size_t size, size_t tile)
{
    static char text[MOST_SOURCE];
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    const size_t length = fread(text, 1, sizeof text - 1, file);
    fclose(file);

    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){text}, &length, &status);
    require(status, "take the source");
    char options[64];
    snprintf(options, sizeof options, "-DSIZE=%zu -DTILE=%zu", size, tile);
    status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (status != CL_SUCCESS &&
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL) == CL_SUCCESS)
        fputs(text, stderr);
    require(status, "build the program");
    cl_kernel kernel = clCreateKernel(program, "multiply", &status);
    require(status, "find the kernel multiply");
    clReleaseProgram(program);
    return kernel;
}

/* `values` holds A, B and C in turn. */
static void multiply(const char *path, float *values, size_t size, size_t tile)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    require(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "create a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    require(status, "create a queue");
    cl_kernel kernel = build(context, device, path, size, tile);

    const size_t count = size * size, bytes = count * sizeof *values;
    cl_mem buffers[MATRICES];
    for (cl_uint i = 0; i < MATRICES; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values + i * count, &status);
        require(status, "create a buffer");
        require(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "set an argument");
    }
    const size_t global[] = {size, size}, local[] = {tile, tile};
    require(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL),
            "launch the kernel");
    require(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, bytes, values + 2 * count, 0, NULL, NULL),
            "read C");

    for (size_t i = 0; i < MATRICES; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static size_t count_wrong(const float *a, const float *b, const float *c, size_t size)
{
    size_t wrong = 0;
    for (size_t i = 0; i < size * size; i++) {
        float sum = 0;
        for (size_t k = 0; k < size; k++)
            sum += a[i / size * size + k] * b[k * size + i % size];
        wrong += c[i] != sum;
    }
    return wrong;
}

int main(int argc, char **argv)
{
    const size_t size = argc == 4 ? strtoul(argv[2], NULL, 10) : 128;
    const size_t tile = argc == 4 ? strtoul(argv[3], NULL, 10) : 32;
    if ((argc != 2 && argc != 4) || size == 0 || size > LARGEST_SIZE || tile == 0 || tile % 2 ||
        size % tile) {
        fputs("usage: host KERNEL.cl [SIZE TILE], where TILE is even and divides SIZE\n", stderr);
        return EXIT_FAILURE;
    }
    const size_t count = size * size;
    float *values = calloc(MATRICES * count, sizeof *values);
    if (!values) {
        perror("host");
        return EXIT_FAILURE;
    }
    /* Small whole numbers, whose sums are exact in any order. */
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)(1 + i % 7);
        values[count + i] = (float)(1 + i % 11);
    }
    multiply(argv[1], values, size, tile);
    const size_t wrong = count_wrong(values, values + count, values + 2 * count, size);
    printf("host: %zu of %zu elements are wrong\n", wrong, count);
    free(values);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
