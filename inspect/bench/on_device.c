#include "inspect/bench/on_device.h"

#include <dlfcn.h>
#include <glassmm/opencl.h>

/* As in clblast_c.h, whose layouts and transposes have CBLAS's values too. */
#define CLBLAST_GEMM(scalar)                                                                                \
    int (*)(glass_layout, glass_transpose, glass_transpose, size_t, size_t, size_t, scalar, cl_mem, size_t, \
            size_t, cl_mem, size_t, size_t, scalar, cl_mem, size_t, size_t, cl_command_queue *, cl_event *)

bool on_device_is_clblast(void *library) { return dlsym(library, "CLBlastSgemm") != NULL; }

bool on_device_load(void *clblast, const char *device, entrant *out, GError **error)
{
    *out = (entrant){.device = resident_open(device, error), .is_clblast = clblast != NULL};
    if (!out->device)
        return false;
    if (clblast) {
        out->gemm[ELEMENT_F32] = (any_function)dlsym(clblast, "CLBlastSgemm");
        out->gemm[ELEMENT_F64] = (any_function)dlsym(clblast, "CLBlastDgemm");
        g_snprintf(out->description, sizeof out->description, "CLBlast on %s", out->device->device_name);
    } else {
        out->gemm[ELEMENT_F32] = (any_function)glass_opencl_gemm_f32;
        out->gemm[ELEMENT_F64] = (any_function)glass_opencl_gemm_f64;
        out->gemm[ELEMENT_I32] = (any_function)glass_opencl_gemm_i32;
        g_snprintf(out->description, sizeof out->description, "glassmm %s opencl on %s", glass_version(),
                   out->device->device_name);
    }
    return true;
}

static bool enqueue_clblast(any_function gemm, resident *on, GError **error)
{
    const product *x = &on->call;
#define CALL(scalar)                                                                                    \
    ((CLBLAST_GEMM(scalar))gemm)(x->layout, x->trans_a, x->trans_b, x->size.m, x->size.n, x->size.k, 1, \
                                 on->a, 0, x->lda, on->b, 0, x->ldb, 0, on->c, 0, x->ldc, &on->queue, NULL)
    const int code = x->type == ELEMENT_F32 ? CALL(float) : CALL(double);
    return code == 0 || fail(error, "CLBlast returned status %d", code);
}

bool on_device_repeat(const entrant *self, size_t count, GError **error)
{
    resident *on = self->device;
    for (size_t i = 0; i < count; i++) {
        if (!(self->is_clblast ? enqueue_clblast(self->gemm[on->call.type], on, error)
                               : resident_enqueue(on, &on->call, error)))
            return false;
    }
    return resident_finish(on, error);
}
