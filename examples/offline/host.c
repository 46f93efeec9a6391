/* Runs sums.cl on the first OpenCL device, and prints all that it printed.
 *
 *     offline_host sums.aocx               a binary from an offline compiler
 *     offline_host sums.cl -I/usr/include  or the source, with options for its build */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <glassmm/capture.h>
#include <stdlib.h>

static void require(bool condition, const char *problem)
{
    if (!condition) {
        fprintf(stderr, "offline_host: %s\n", problem);
        exit(1);
    }
}

static cl_program load(cl_context context, cl_device_id device, const char *path, const char *source_options)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "cannot open the program");
    long end = ftell(file);
    require(end > 0 && fseek(file, 0, SEEK_SET) == 0, "the program is empty");
    size_t size = (size_t)end;
    void *bytes = malloc(size);
    require(bytes && fread(bytes, 1, size, file) == size, "cannot read the program");
    fclose(file);
    cl_program program = source_options
                             ? clCreateProgramWithSource(context, 1, &(const char *){bytes}, &size, NULL)
                             : clCreateProgramWithBinary(context, 1, &device, &size,
                                                         &(const unsigned char *){bytes}, NULL, NULL);
    free(bytes);
    require(clBuildProgram(program, 1, &device, source_options, NULL, NULL) == CL_SUCCESS,
            "cannot build the program");
    return program;
}

/* Returns the capture buffer as the kernel left it. */
static void *run(cl_context context, cl_command_queue queue, cl_kernel kernel, size_t size)
{
    void *records = calloc(1, size);
    require(glass_capture_prepare(records, size, NULL) == GLASS_CAPTURE_OK, "no room for the records");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, records, NULL);
    require(clSetKernelArg(kernel, 0, sizeof(cl_int), &(cl_int){100}) == CL_SUCCESS &&
                clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer) == CL_SUCCESS &&
                clEnqueueTask(queue, kernel, 0, NULL, NULL) == CL_SUCCESS &&
                clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, records, 0, NULL, NULL) == CL_SUCCESS,
            "cannot run the kernel");
    clReleaseMemObject(buffer);
    return records;
}

int main(int argc, char **argv)
{
    require(argc == 2 || argc == 3, "give a binary, or a source and its build options");
    cl_platform_id platform;
    cl_device_id device = NULL;
    require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS,
            "there is no OpenCL device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = load(context, device, argv[1], argv[2]);
    cl_kernel kernel = clCreateKernel(program, "sums", NULL);

    void *records = run(context, queue, kernel, 4096);
    glass_capture_counts counts;
    glass_capture_status status = glass_capture_count(records, &counts);
    require(status == GLASS_CAPTURE_OK, glass_capture_status_text(status));
    if (counts.dropped) {
        fprintf(stderr, "%llu records did not fit: running again with %llu bytes\n",
                (unsigned long long)counts.dropped, (unsigned long long)counts.needed_bytes);
        free(records);
        records = run(context, queue, kernel, counts.needed_bytes);
    }
    status = glass_capture_print(records, counts.needed_bytes, stdout);
    require(status == GLASS_CAPTURE_OK, glass_capture_status_text(status));

    free(records);
    return clReleaseKernel(kernel) || clReleaseProgram(program) || clReleaseCommandQueue(queue) ||
           clReleaseContext(context);
}
