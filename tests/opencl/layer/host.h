/* A host program that knows nothing of glassmm. Each scenario checks what OpenCL promises it, and prints what
 * its kernels should print. */
#ifndef TESTS_OPENCL_LAYER_HOST_H
#define TESTS_OPENCL_LAYER_HOST_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdbool.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == CL_SUCCESS)

enum { ITEMS = 256 };

extern const char add_source[];
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

void expect(bool holds, const char *text, int line);
cl_program from_source(const char *source);
cl_program built(const char *source);
/* add_source, built once. */
cl_program add_program(void);
/* Element i is i. */
cl_mem counting_buffer(size_t count);
/* Its `add`, which does c[i] += a[i] and prints c[i]. */
cl_kernel add_kernel(cl_program program, cl_mem c, cl_mem a);
void launch(cl_command_queue on, cl_kernel kernel, cl_event after, cl_event *event);
/* For a c[i] of factor * i + constant. */
void announce(int factor, int constant);
void expect_values(cl_mem buffer, int factor, int constant);

typedef struct {
    const char *name;
    void (*run)(void);
} scenario;

/* Each ends with a null name. */
extern const scenario program_scenarios[], launch_scenarios[];

#endif
