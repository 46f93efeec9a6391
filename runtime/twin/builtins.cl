/* The built-in functions of OpenCL C that matmul kernels use, for a kernel that is compiled for the host.
 * Each is inlined and has no lines of its own, so its instructions belong to the line that calls it. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#include <opencl-c-base.h>

#define GMM_BUILTIN static inline __attribute__((overloadable, always_inline, nodebug))

/* As twin_position in group.h. */
extern __constant volatile struct {
    ulong dimensions, global_size[3], local_size[3], group_count[3];
    ulong group_id[3], local_id[3], global_id[3];
} glassmm_twin_position;
void glassmm_twin_barrier(void);

#define GMM_POSITION(name, field, beyond) \
    GMM_BUILTIN size_t name(uint d) { return d < 3 ? glassmm_twin_position.field[d] : beyond; }
GMM_POSITION(get_global_size, global_size, 1)
GMM_POSITION(get_local_size, local_size, 1)
GMM_POSITION(get_num_groups, group_count, 1)
GMM_POSITION(get_group_id, group_id, 0)
GMM_POSITION(get_local_id, local_id, 0)
GMM_POSITION(get_global_id, global_id, 0)
GMM_BUILTIN size_t get_global_offset(uint d) { return 0; }
GMM_BUILTIN uint get_work_dim(void) { return glassmm_twin_position.dimensions; }

GMM_BUILTIN void barrier(cl_mem_fence_flags flags) { glassmm_twin_barrier(); }
GMM_BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { glassmm_twin_barrier(); }
GMM_BUILTIN void mem_fence(cl_mem_fence_flags flags) {}
GMM_BUILTIN void read_mem_fence(cl_mem_fence_flags flags) {}
GMM_BUILTIN void write_mem_fence(cl_mem_fence_flags flags) {}
#define printf(...) 0
#define prefetch(...) ((void)0)

#define GMM_VECTORS(F, ...) \
    F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define GMM_WIDTHS(F, ...) F(, __VA_ARGS__) GMM_VECTORS(F, __VA_ARGS__)
#define GMM_REALS(EACH, F) EACH(F, float) EACH(F, double)
#define GMM_INTEGERS(EACH, F) EACH(F, int) EACH(F, uint) EACH(F, long) EACH(F, ulong)
#define GMM_NUMBERS(EACH, F) GMM_REALS(EACH, F) GMM_INTEGERS(EACH, F)

#define GMM_ORDER(n, T)                                                  \
    GMM_BUILTIN T##n min(T##n a, T##n b) { return b < a ? b : a; }       \
    GMM_BUILTIN T##n max(T##n a, T##n b) { return a < b ? b : a; }       \
    GMM_BUILTIN T##n clamp(T##n x, T##n low, T##n high) { return min(max(x, low), high); }
GMM_NUMBERS(GMM_WIDTHS, GMM_ORDER)

#define GMM_REAL(n, T)                                                   \
    GMM_BUILTIN T##n mad(T##n a, T##n b, T##n c) { return a * b + c; }   \
    GMM_BUILTIN T##n fma(T##n a, T##n b, T##n c) { return a * b + c; }   \
    GMM_BUILTIN T##n fmin(T##n a, T##n b) { return min(a, b); }          \
    GMM_BUILTIN T##n fmax(T##n a, T##n b) { return max(a, b); }          \
    GMM_BUILTIN T##n fabs(T##n x) { return __builtin_elementwise_abs(x); }   \
    GMM_BUILTIN T##n ceil(T##n x) { return __builtin_elementwise_ceil(x); }  \
    GMM_BUILTIN T##n floor(T##n x) { return __builtin_elementwise_floor(x); }
GMM_REALS(GMM_WIDTHS, GMM_REAL)

#define GMM_24_BITS(n, T)                                                \
    GMM_BUILTIN T##n mul24(T##n a, T##n b) { return a * b; }             \
    GMM_BUILTIN T##n mad24(T##n a, T##n b, T##n c) { return a * b + c; }
GMM_WIDTHS(GMM_24_BITS, int)
GMM_WIDTHS(GMM_24_BITS, uint)

#define GMM_DOT(T)                                                                            \
    GMM_BUILTIN T dot(T a, T b) { return a * b; }                                             \
    GMM_BUILTIN T dot(T##2 a, T##2 b) { return a.x * b.x + a.y * b.y; }                       \
    GMM_BUILTIN T dot(T##3 a, T##3 b) { return dot(a.xy, b.xy) + a.z * b.z; }                 \
    GMM_BUILTIN T dot(T##4 a, T##4 b) { return dot(a.xyz, b.xyz) + a.w * b.w; }
GMM_DOT(float)
GMM_DOT(double)

#define GMM_SELECT(n, T, Condition) \
    GMM_BUILTIN T##n select(T##n a, T##n b, Condition##n c) { return c ? b : a; }
GMM_WIDTHS(GMM_SELECT, float, int)
GMM_WIDTHS(GMM_SELECT, int, int)
GMM_WIDTHS(GMM_SELECT, uint, int)
GMM_WIDTHS(GMM_SELECT, double, long)

#define GMM_CONVERT(n, To, From) \
    GMM_BUILTIN To##n convert_##To##n(From##n x) { return __builtin_convertvector(x, To##n); }
#define GMM_CONVERT_FROM(To, From) \
    GMM_BUILTIN To convert_##To(From x) { return x; } GMM_VECTORS(GMM_CONVERT, To, From)
#define GMM_CONVERT_TO(To) \
    GMM_CONVERT_FROM(To, float) GMM_CONVERT_FROM(To, double) \
    GMM_CONVERT_FROM(To, int) GMM_CONVERT_FROM(To, uint)
GMM_CONVERT_TO(float)
GMM_CONVERT_TO(double)
GMM_CONVERT_TO(int)

/* By bytes, since a vector of three is as large as one of four. */
#define GMM_LOAD(n, T, space)                                   \
    GMM_BUILTIN T##n vload##n(size_t offset, const space T *p)  \
    {                                                           \
        T##n v = 0;                                             \
        __builtin_memcpy(&v, p + offset * n, n * sizeof(T));    \
        return v;                                               \
    }
#define GMM_LOAD_AND_STORE(n, T, space)                               \
    GMM_LOAD(n, T, space)                                             \
    GMM_BUILTIN void vstore##n(T##n v, size_t offset, space T *p)     \
    {                                                                 \
        __builtin_memcpy(p + offset * n, &v, n * sizeof(T));          \
    }
#define GMM_MEMORY(n, T) \
    GMM_LOAD(n, T, __constant) GMM_LOAD_AND_STORE(n, T, __global) GMM_LOAD_AND_STORE(n, T, __local) \
    GMM_LOAD_AND_STORE(n, T, __private)
GMM_NUMBERS(GMM_VECTORS, GMM_MEMORY)

/* The group's first work-item makes the whole copy, and waiting is a barrier. */
#define GMM_COPY(T, to_space, from_space, to_index, from_index)                                            \
    GMM_BUILTIN event_t async_work_group_strided_copy(to_space T *to, const from_space T *from,            \
                                                      size_t count, size_t stride, event_t event)          \
    {                                                                                                      \
        for (size_t i = 0; i < count && !(get_local_id(0) | get_local_id(1) | get_local_id(2)); i++)       \
            to[to_index] = from[from_index];                                                               \
        return event;                                                                                      \
    }                                                                                                      \
    GMM_BUILTIN event_t async_work_group_copy(to_space T *to, const from_space T *from, size_t count,      \
                                              event_t event)                                               \
    {                                                                                                      \
        return async_work_group_strided_copy(to, from, count, 1, event);                                   \
    }
#define GMM_COPIES(n, T) \
    GMM_COPY(T##n, __local, __global, i, i * stride) GMM_COPY(T##n, __global, __local, i * stride, i)
GMM_REALS(GMM_WIDTHS, GMM_COPIES)
GMM_WIDTHS(GMM_COPIES, int)
GMM_BUILTIN void wait_group_events(int count, event_t *events) { glassmm_twin_barrier(); }

/* Only one work-item runs at a time. */
#define GMM_ATOMIC_ADD(T, space)                              \
    GMM_BUILTIN T atomic_add(volatile space T *p, T addend)   \
    {                                                         \
        const T old = *p;                                     \
        *p = old + addend;                                    \
        return old;                                           \
    }
GMM_ATOMIC_ADD(int, __global)
GMM_ATOMIC_ADD(int, __local)
GMM_ATOMIC_ADD(uint, __global)
GMM_ATOMIC_ADD(uint, __local)
