/* What real kernels hold. Run as one work-item, it prints the same rewritten as it does by itself. */
#include "log.h"
#define HEADER(name) #name
#include HEADER(log.h)

#define CAT_(a, b) a##b
#define CAT(a, b) CAT_(a, b)
#define STR_(...) #__VA_ARGS__
#define STR(...) STR_(__VA_ARGS__)
#define WATCH(x) printf(#x " = %d\n", x)
#define SAY printf
#define KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
#define NAMED(format, rest...) printf(format, rest)
#define TWICE(statement) statement; statement
#define DEFINE_SHOW(T, format) \
    void show_##T(T v)         \
    {                          \
        printf(format "\n", v); \
    }

#if defined(cl_khr_byte_addressable_store) && __OPENCL_VERSION__ >= 110
#define STORES "bytes"
#if __ENDIAN_LITTLE__
#define ENDIAN "little"
#endif
#else
#error no byte stores
#endif
#ifdef cl_khr_no_such_extension
it's not even code {
#elif !defined M_PI_F
#error no pi
#elif defined(__has_attribute)
#if __has_attribute(overloadable) && __has_include(<deep/beside.h>)
#define OVERLOAD __attribute__((overloadable))
#endif
#endif
#ifndef FLT_MAX
#define FLT_MAX 1
#endif

typedef struct { int first, printf_calls; } pair;
__constant char stored_format[] = "stored %d\n";
__constant int table[] = {sizeof(pair), (3)};

int late(int), silent(int x);
void nothing(void);
DEFINE_SHOW(int, "%+5d")
DEFINE_SHOW(float, "%.3f")
OVERLOAD void either(int x) { printf("int %d\n", x); }
OVERLOAD void either(float x) { (void)x; }
int silent(int x) { return x + 1; }
void empty_list() { nothing(); }
__global int *pointer_result(__global int *p) { printf("pointer\n"); return p; }

#define MAKE_KERNEL(name) KERNEL CAT(name, _kernel)(int x) { LOG("made %d", x); }
MAKE_KERNEL(inner)
__kernel void quiet(__global int *out) { *out = silent(1); }

KERNEL run(__global int *out
#if WIDTH > 100
           , int never
#endif
)
{
    // printf("comment %d\n", 1); }
    /* __kernel void fake() { printf("block"); */
    printf("printf(\"x\"); /* kept */ // too } %c%c\n", '"', '\'');
    printf("one " "two "
           "\x41\101\t%%" "\n");
    pri\
ntf("contin\
ued\n");
    int i = 0, size = 0;
    printf("%d\n", i++);
    WATCH(i + WIDTH);
    TWICE(SAY("alias %d\n", i++));
    LOG("bare");
    LOG("spread %d %s",
        i,
        STR(WIDTH  +  "q\n"));
    NAMED("%s %s %d\n", STORES, ENDIAN, FLT_MAX > 2);
    printf("%s %s %s\n", GREETING, i ? "yes" : "no", __func__);
    printf(i ? "chosen %d\n" : "other %d\n", i);
    printf(stored_format, table[0]);
    if (printf("condition\n") < 0)
        printf("failed\n");
    else
        size = 2 * late(late(3)) + (printf("comma\n"), 1);
    for (printf("start\n"); i < 5; printf("step %d\n", i++))
        ;
    printf("%d %d\n", (pair){size, 2}.first, late(
#ifdef FLAG
        FLAG
#endif
    ));
    printf("%v4hld %.2v2hlf %lu\n", (int4)(1, 2, 3, 4), (float2)(0.5f, M_PI_F), get_global_size(0));
#pragma unroll WIDTH
    for (int k = 0; k < 2; k++)
        CAT(show_, float)(k - -0.5f);
    void declared_inside(int);
    declared_inside(__COUNTER__ + __COUNTER__);
    show_int(silent(*pointer_result(out)));
    either(1), either(1.0f);
    empty_list();
    from_header(7);
    from_deep();
    inner_kernel(9);
#line 500
    LOG("renumbered");
}

int late(int x) { return printf("late %d\n", x) < 0 ? 0 : x + 1; }
void nothing(void) { printf("nothing\n"); }
void declared_inside(int x) { printf("inside %d\n", x); }
