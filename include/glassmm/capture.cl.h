/* printf for OpenCL kernels that loses nothing: each call stores a binary record in a global buffer, and the
 * host formats it (glassmm/capture.h). OpenCL C 1.2, with three extensions that every clang-based compiler
 * has: overloadable functions, __typeof__ and statement expressions.
 *
 *     #include <glassmm/capture.cl.h>
 *     __kernel void scale(__global float *x, GLASS_CAPTURE_PARAMETER) { printf("%f\n", x[0]); }
 *
 * A function that prints takes GLASS_CAPTURE_PARAMETER too, and its callers pass glass_capture.
 * Define before including:
 *     GLASS_CAPTURE_SINGLE       the kernels run as one work-item: use no atomics and no work-item functions
 *     GLASS_CAPTURE_KEEP_PRINTF  leave printf alone; record with the GLASS_CAPTURE_* macros at the end
 *
 * Local names start with gc_, to keep clear of the macros that a kernel is built with. */
#ifndef GLASSMM_CAPTURE_CL_H
#define GLASSMM_CAPTURE_CL_H

/* The buffer is an array of 32-bit words: a header with these fields, then the records. */
enum {
    /* Set by the host. */
    GLASS_CAPTURE_AT_MAGIC = 0,
    GLASS_CAPTURE_AT_CAPACITY = 1,    /* words for records */
    GLASS_CAPTURE_AT_FILTERED = 2,    /* whether the id ranges apply */
    GLASS_CAPTURE_AT_LINE_RANGES = 3, /* how many; with none, every line passes */
    GLASS_CAPTURE_AT_IDS = 4,         /* first and last of the group, local and global id, in x, y and z */
    GLASS_CAPTURE_AT_LINES = 22,      /* first and last of each range */
    /* Set by the work-item that stores the first record. Three words each. */
    GLASS_CAPTURE_AT_GROUPS = 54,
    GLASS_CAPTURE_AT_LOCAL_SIZE = 57,
    GLASS_CAPTURE_AT_OFFSET = 60,
    GLASS_CAPTURE_AT_DIMENSIONS = 63,
    /* The counters, on a cache line that no filter shares. */
    GLASS_CAPTURE_AT_USED = 64,          /* words taken; above the capacity once a record is dropped */
    GLASS_CAPTURE_AT_END = 65,           /* in that case, where the kept records end */
    GLASS_CAPTURE_AT_DROPPED = 66,       /* 64 bits, low word first */
    GLASS_CAPTURE_AT_DROPPED_WORDS = 68, /* likewise */
    GLASS_CAPTURE_AT_RECORDS = 96,

    GLASS_CAPTURE_MAGIC = 0x31434d47 /* "GMC1" */
};

/* A record:
 *     word 0     its size in words << 8 | GLASS_CAPTURE_IS_ARRAY | the number of values
 *     word 1     the source line
 *     words 2-3  the work-item's rank: linear group id * work-items in a group + linear local id
 *     then       a byte for each value, padded to a word: its type | GLASS_CAPTURE_LANES << 4
 *     then       the values: a word for each lane, two if it has 64 bits; a string is its length, then its
 *                bytes, padded to a word
 * The first value is the format, or a site number that stands for it. In an array's record the second value
 * is preceded by its number of elements. A work-item's records lie in the order in which it made them. */
enum { GLASS_CAPTURE_RECORD_HEAD = 4, GLASS_CAPTURE_IS_ARRAY = 0x80 };
#define GLASS_CAPTURE_LANES(gc_n) ((gc_n) == 16 ? 15 : (gc_n))

/* A half is stored as the float of the same value. */
typedef enum glass_capture_type {
    GLASS_CAPTURE_CHAR,
    GLASS_CAPTURE_UCHAR,
    GLASS_CAPTURE_SHORT,
    GLASS_CAPTURE_USHORT,
    GLASS_CAPTURE_INT,
    GLASS_CAPTURE_UINT,
    GLASS_CAPTURE_FLOAT,
    GLASS_CAPTURE_LONG, /* from here on, 64 bits */
    GLASS_CAPTURE_ULONG,
    GLASS_CAPTURE_DOUBLE,
    GLASS_CAPTURE_POINTER,
    GLASS_CAPTURE_STRING
} glass_capture_type;

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
/* clang-format off */

#define GLASS_CAPTURE_PARAMETER __global uint *glass_capture

#if __OPENCL_C_VERSION__ >= 120
#define GLASS_FUNCTION static inline __attribute__((__unused__))
#else
#define GLASS_FUNCTION inline __attribute__((__always_inline__))
#endif
#define GLASS_OVERLOAD GLASS_FUNCTION __attribute__((__overloadable__))

#ifdef GLASS_CAPTURE_SINGLE
#define GLASS_ID(gc_function, gc_d) 0u
#define GLASS_SIZE(gc_function, gc_d) 1u
GLASS_FUNCTION uint glass_add(__global uint *gc_p, uint gc_n) { return (*gc_p += gc_n) - gc_n; }
GLASS_FUNCTION void glass_limit(__global uint *gc_p, uint gc_n) { *gc_p = min(*gc_p, gc_n); }
#define glass_take(gc_used, gc_words, gc_capacity) glass_add(gc_used, gc_words)
#else
#define GLASS_ID(gc_function, gc_d) gc_function(gc_d)
#define GLASS_SIZE(gc_function, gc_d) gc_function(gc_d)
#define glass_add atomic_add
#define glass_limit atomic_min
/* A work-item that overshoots pulls the counter back, so only additions in flight could wrap it. Small ones
 * would take millions of work-items at once; a large one is made only while there is room. */
GLASS_FUNCTION uint glass_take(__global uint *gc_used, uint gc_words, uint gc_capacity)
{
    if (gc_words <= 256)
        return atomic_add(gc_used, gc_words);
    uint gc_at = 0, gc_seen;
    while (gc_at <= gc_capacity && (gc_seen = atomic_cmpxchg(gc_used, gc_at, gc_at + gc_words)) != gc_at)
        gc_at = gc_seen;
    return gc_at;
}
#endif

/* From OpenCL 2.0 on, the last group may be smaller than the others. */
#if __OPENCL_C_VERSION__ >= 200
#define GLASS_LOCAL_SIZE(gc_d) GLASS_SIZE(get_enqueued_local_size, gc_d)
#else
#define GLASS_LOCAL_SIZE(gc_d) GLASS_SIZE(get_local_size, gc_d)
#endif

GLASS_FUNCTION void glass_add_wide(__global uint *gc_p, uint gc_n)
{
    if (glass_add(gc_p, gc_n) + gc_n < gc_n)
        glass_add(gc_p + 1, 1u);
}

GLASS_FUNCTION bool glass_within(__global const uint *gc_range, ulong gc_n)
{
    return (gc_n >= gc_range[0]) & (min(gc_n, (ulong)UINT_MAX) <= gc_range[1]);
}

#define GLASS_ID_PASSES(gc_ranges, gc_function)                   \
    (glass_within(gc_ranges, GLASS_ID(gc_function, 0)) &&         \
     glass_within(gc_ranges + 2, GLASS_ID(gc_function, 1)) &&     \
     glass_within(gc_ranges + 4, GLASS_ID(gc_function, 2)))

GLASS_FUNCTION bool glass_wanted(__global const uint *gc_buffer, uint gc_line)
{
    if (!gc_buffer || gc_buffer[GLASS_CAPTURE_AT_MAGIC] != GLASS_CAPTURE_MAGIC)
        return false;
    __global const uint *gc_ids = gc_buffer + GLASS_CAPTURE_AT_IDS;
    if (gc_buffer[GLASS_CAPTURE_AT_FILTERED] &&
        !(GLASS_ID_PASSES(gc_ids, get_group_id) && GLASS_ID_PASSES(gc_ids + 6, get_local_id) &&
          GLASS_ID_PASSES(gc_ids + 12, get_global_id)))
        return false;
    uint gc_ranges = gc_buffer[GLASS_CAPTURE_AT_LINE_RANGES];
    bool gc_passes = gc_ranges == 0;
    for (uint gc_i = 0; gc_i < gc_ranges; gc_i++)
        gc_passes |= glass_within(gc_buffer + GLASS_CAPTURE_AT_LINES + 2 * gc_i, gc_line);
    return gc_passes;
}

#define GLASS_NOTE_LAUNCH(gc_d)                                                         \
    gc_buffer[GLASS_CAPTURE_AT_GROUPS + gc_d] = (uint)GLASS_SIZE(get_num_groups, gc_d); \
    gc_buffer[GLASS_CAPTURE_AT_LOCAL_SIZE + gc_d] = (uint)GLASS_LOCAL_SIZE(gc_d);       \
    gc_buffer[GLASS_CAPTURE_AT_OFFSET + gc_d] = (uint)GLASS_ID(get_global_offset, gc_d);

/* Takes room for a record and fills in its head. Returns where the types go, or null if it was dropped.
 * After one drop all later records are dropped too, so what a work-item keeps has no gaps. */
GLASS_FUNCTION __global uint *glass_begin(__global uint *gc_buffer, uint gc_line, uint gc_kind, uint gc_words)
{
    uint gc_capacity = gc_buffer[GLASS_CAPTURE_AT_CAPACITY];
    uint gc_at = glass_take(gc_buffer + GLASS_CAPTURE_AT_USED, gc_words, gc_capacity);
    if (gc_at + gc_words > gc_capacity) {
        if (gc_at <= gc_capacity)
            gc_buffer[GLASS_CAPTURE_AT_END] = gc_at;
        glass_limit(gc_buffer + GLASS_CAPTURE_AT_USED, gc_capacity + 1);
        glass_add_wide(gc_buffer + GLASS_CAPTURE_AT_DROPPED, 1);
        glass_add_wide(gc_buffer + GLASS_CAPTURE_AT_DROPPED_WORDS, gc_words);
        return 0;
    }
    if (gc_at == 0) {
        GLASS_NOTE_LAUNCH(0) GLASS_NOTE_LAUNCH(1) GLASS_NOTE_LAUNCH(2)
        gc_buffer[GLASS_CAPTURE_AT_DIMENSIONS] = GLASS_SIZE(get_work_dim, );
    }
    ulong gc_rank = GLASS_ID(get_group_id, 2);
    gc_rank = gc_rank * GLASS_SIZE(get_num_groups, 1) + GLASS_ID(get_group_id, 1);
    gc_rank = gc_rank * GLASS_SIZE(get_num_groups, 0) + GLASS_ID(get_group_id, 0);
    gc_rank = gc_rank * GLASS_LOCAL_SIZE(2) + GLASS_ID(get_local_id, 2);
    gc_rank = gc_rank * GLASS_LOCAL_SIZE(1) + GLASS_ID(get_local_id, 1);
    gc_rank = gc_rank * GLASS_LOCAL_SIZE(0) + GLASS_ID(get_local_id, 0);
    __global uint *gc_record = gc_buffer + GLASS_CAPTURE_AT_RECORDS + gc_at;
    gc_record[0] = gc_words << 8 | gc_kind;
    gc_record[1] = gc_line;
    gc_record[2] = (uint)gc_rank;
    gc_record[3] = (uint)(gc_rank >> 32);
    return gc_record + GLASS_CAPTURE_RECORD_HEAD;
}

/* For each type: glass_value() gives an argument as it is stored, glass_tag() its byte, glass_words() its
 * size, and glass_put() stores it and returns the next free word. */
#define GLASS_DESCRIBE(gc_T, gc_type, gc_n)                                                               \
    GLASS_OVERLOAD gc_T glass_value(gc_T gc_v) { return gc_v; }                                           \
    GLASS_OVERLOAD uchar glass_tag(gc_T gc_v) { (void)gc_v; return gc_type | GLASS_CAPTURE_LANES(gc_n) << 4; } \
    GLASS_OVERLOAD uint glass_words(gc_T gc_v) { (void)gc_v; return gc_n << (gc_type >= GLASS_CAPTURE_LONG); }
#define GLASS_VECTOR(gc_T, gc_type, gc_n, gc_low, gc_high)                                                \
    GLASS_DESCRIBE(gc_T, gc_type, gc_n)                                                                   \
    GLASS_OVERLOAD __global uint *glass_put(__global uint *gc_p, gc_T gc_v)                               \
    { return glass_put(glass_put(gc_p, gc_v.gc_low), gc_v.gc_high); }
#define GLASS_TYPE(gc_T, gc_type, gc_bits)                                                                \
    GLASS_DESCRIBE(gc_T, gc_type, 1)                                                                      \
    GLASS_OVERLOAD __global uint *glass_put(__global uint *gc_p, gc_T gc_v)                               \
    {                                                                                                     \
        *gc_p++ = (uint)(gc_bits);                                                                        \
        if (gc_type >= GLASS_CAPTURE_LONG)                                                                \
            *gc_p++ = (uint)((ulong)(gc_bits) >> 32);                                                     \
        return gc_p;                                                                                      \
    }                                                                                                     \
    GLASS_VECTOR(gc_T##2, gc_type, 2, lo, hi) GLASS_VECTOR(gc_T##3, gc_type, 3, s01, s2)                  \
    GLASS_VECTOR(gc_T##4, gc_type, 4, lo, hi) GLASS_VECTOR(gc_T##8, gc_type, 8, lo, hi)                   \
    GLASS_VECTOR(gc_T##16, gc_type, 16, lo, hi)
#define GLASS_CONVERT(gc_From, gc_To, gc_how) \
    GLASS_OVERLOAD gc_To glass_value(gc_From gc_v) { return gc_how(gc_v); }

GLASS_TYPE(char, GLASS_CAPTURE_CHAR, gc_v)
GLASS_TYPE(uchar, GLASS_CAPTURE_UCHAR, gc_v)
GLASS_TYPE(short, GLASS_CAPTURE_SHORT, gc_v)
GLASS_TYPE(ushort, GLASS_CAPTURE_USHORT, gc_v)
GLASS_TYPE(int, GLASS_CAPTURE_INT, gc_v)
GLASS_TYPE(uint, GLASS_CAPTURE_UINT, gc_v)
GLASS_TYPE(float, GLASS_CAPTURE_FLOAT, as_uint(gc_v))
GLASS_TYPE(long, GLASS_CAPTURE_LONG, gc_v)
GLASS_TYPE(ulong, GLASS_CAPTURE_ULONG, gc_v)
GLASS_CONVERT(long long, long, (long))
GLASS_CONVERT(unsigned long long, ulong, (ulong))
#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#if __OPENCL_C_VERSION__ < 120
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
GLASS_TYPE(double, GLASS_CAPTURE_DOUBLE, as_ulong(gc_v))
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
GLASS_CONVERT(half, float, (float))
GLASS_CONVERT(half2, float2, convert_float2)
GLASS_CONVERT(half3, float3, convert_float3)
GLASS_CONVERT(half4, float4, convert_float4)
GLASS_CONVERT(half8, float8, convert_float8)
GLASS_CONVERT(half16, float16, convert_float16)
#endif

typedef struct { ulong gc_bits; } glass_pointer;
GLASS_DESCRIBE(glass_pointer, GLASS_CAPTURE_POINTER, 1)
GLASS_OVERLOAD __global uint *glass_put(__global uint *gc_p, glass_pointer gc_v)
{
    return glass_put(gc_p, gc_v.gc_bits);
}
#define GLASS_POINTER(gc_space)                                         \
    GLASS_OVERLOAD glass_pointer glass_value(gc_space const volatile void *gc_v) \
    { glass_pointer gc_pointer = {(size_t)gc_v}; return gc_pointer; }
/* The last is private, or generic where the compiler has that space. */
GLASS_POINTER(__constant) GLASS_POINTER(__global) GLASS_POINTER(__local) GLASS_POINTER()

GLASS_FUNCTION uint glass_length(__constant const char *gc_v)
{
    uint gc_n = 0;
    while (gc_v && gc_v[gc_n])
        gc_n++;
    return gc_n;
}
GLASS_OVERLOAD __constant const char *glass_value(__constant const char *gc_v) { return gc_v; }
GLASS_OVERLOAD uchar glass_tag(__constant const char *gc_v) { (void)gc_v; return GLASS_CAPTURE_STRING | 1 << 4; }
GLASS_OVERLOAD uint glass_words(__constant const char *gc_v) { return 1 + (glass_length(gc_v) + 3) / 4; }
GLASS_OVERLOAD __global uint *glass_put(__global uint *gc_p, __constant const char *gc_v)
{
    uint gc_n = *gc_p++ = glass_length(gc_v);
    for (uint gc_i = 0; gc_i < gc_n; gc_i++)
        ((__global char *)gc_p)[gc_i] = gc_v[gc_i];
    return gc_p + (gc_n + 3) / 4;
}

/* GLASS_EACH(m, a, b) is m(gc_2, a) m(gc_1, b). */
#define GLASS_EACH_1(m, a) m(gc_1, a)
#define GLASS_EACH_2(m, a, ...) m(gc_2, a) GLASS_EACH_1(m, __VA_ARGS__)
#define GLASS_EACH_3(m, a, ...) m(gc_3, a) GLASS_EACH_2(m, __VA_ARGS__)
#define GLASS_EACH_4(m, a, ...) m(gc_4, a) GLASS_EACH_3(m, __VA_ARGS__)
#define GLASS_EACH_5(m, a, ...) m(gc_5, a) GLASS_EACH_4(m, __VA_ARGS__)
#define GLASS_EACH_6(m, a, ...) m(gc_6, a) GLASS_EACH_5(m, __VA_ARGS__)
#define GLASS_EACH_7(m, a, ...) m(gc_7, a) GLASS_EACH_6(m, __VA_ARGS__)
#define GLASS_EACH_8(m, a, ...) m(gc_8, a) GLASS_EACH_7(m, __VA_ARGS__)
#define GLASS_EACH_9(m, a, ...) m(gc_9, a) GLASS_EACH_8(m, __VA_ARGS__)
#define GLASS_EACH_10(m, a, ...) m(gc_10, a) GLASS_EACH_9(m, __VA_ARGS__)
#define GLASS_EACH_11(m, a, ...) m(gc_11, a) GLASS_EACH_10(m, __VA_ARGS__)
#define GLASS_EACH_12(m, a, ...) m(gc_12, a) GLASS_EACH_11(m, __VA_ARGS__)
#define GLASS_EACH_13(m, a, ...) m(gc_13, a) GLASS_EACH_12(m, __VA_ARGS__)
#define GLASS_EACH_14(m, a, ...) m(gc_14, a) GLASS_EACH_13(m, __VA_ARGS__)
#define GLASS_EACH_15(m, a, ...) m(gc_15, a) GLASS_EACH_14(m, __VA_ARGS__)
#define GLASS_EACH_16(m, a, ...) m(gc_16, a) GLASS_EACH_15(m, __VA_ARGS__)
#define GLASS_EACH_17(m, a, ...) m(gc_17, a) GLASS_EACH_16(m, __VA_ARGS__)
#define GLASS_EACH_18(m, a, ...) m(gc_18, a) GLASS_EACH_17(m, __VA_ARGS__)
#define GLASS_EACH_19(m, a, ...) m(gc_19, a) GLASS_EACH_18(m, __VA_ARGS__)
#define GLASS_EACH_20(m, a, ...) m(gc_20, a) GLASS_EACH_19(m, __VA_ARGS__)
#define GLASS_EACH_21(m, a, ...) m(gc_21, a) GLASS_EACH_20(m, __VA_ARGS__)
#define GLASS_EACH_22(m, a, ...) m(gc_22, a) GLASS_EACH_21(m, __VA_ARGS__)
#define GLASS_EACH_23(m, a, ...) m(gc_23, a) GLASS_EACH_22(m, __VA_ARGS__)
#define GLASS_EACH_24(m, a, ...) m(gc_24, a) GLASS_EACH_23(m, __VA_ARGS__)
#define GLASS_EACH_25(m, a, ...) m(gc_25, a) GLASS_EACH_24(m, __VA_ARGS__)
#define GLASS_EACH_26(m, a, ...) m(gc_26, a) GLASS_EACH_25(m, __VA_ARGS__)
#define GLASS_EACH_27(m, a, ...) m(gc_27, a) GLASS_EACH_26(m, __VA_ARGS__)
#define GLASS_EACH_28(m, a, ...) m(gc_28, a) GLASS_EACH_27(m, __VA_ARGS__)
#define GLASS_EACH_29(m, a, ...) m(gc_29, a) GLASS_EACH_28(m, __VA_ARGS__)
#define GLASS_EACH_30(m, a, ...) m(gc_30, a) GLASS_EACH_29(m, __VA_ARGS__)
#define GLASS_EACH_31(m, a, ...) m(gc_31, a) GLASS_EACH_30(m, __VA_ARGS__)
#define GLASS_EACH_32(m, a, ...) m(gc_32, a) GLASS_EACH_31(m, __VA_ARGS__)
#define GLASS_EACH_33(m, a, ...) m(gc_33, a) GLASS_EACH_32(m, __VA_ARGS__)
#define GLASS_PICK(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, _20, \
                   _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, _33, n, ...) n
#define GLASS_COUNT(...)                                                                                    \
    GLASS_PICK(__VA_ARGS__, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, \
               13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define GLASS_PASTE(a, b) a##b
#define GLASS_JOIN(a, b) GLASS_PASTE(a, b)
#define GLASS_EACH(m, ...) GLASS_JOIN(GLASS_EACH_, GLASS_COUNT(__VA_ARGS__))(m, __VA_ARGS__)

#define GLASS_HOLD(gc_name, gc_argument) __typeof__(glass_value(gc_argument)) gc_name = glass_value(gc_argument);
#define GLASS_MEASURE(gc_name, gc_argument) + glass_words(gc_name)
#define GLASS_STORE(gc_name, gc_argument) *gc_tags++ = glass_tag(gc_name); gc_next = glass_put(gc_next, gc_name);

/* A call is split in two so that printf can take __LINE__ at its own name, not at its closing parenthesis. */
#define GLASS_OPEN(gc_where) ({ const uint gc_line = (gc_where); GLASS_CLOSE
#define GLASS_CLOSE(...)                                                                         \
    GLASS_EACH(GLASS_HOLD, __VA_ARGS__)                                                          \
    int gc_result = 0;                                                                           \
    if (glass_wanted(glass_capture, gc_line)) {                                                  \
        const uint gc_count = GLASS_COUNT(__VA_ARGS__), gc_tag_words = (gc_count + 3) / 4;       \
        __global uint *gc_next = glass_begin(glass_capture, gc_line, gc_count,                   \
            GLASS_CAPTURE_RECORD_HEAD + gc_tag_words GLASS_EACH(GLASS_MEASURE, __VA_ARGS__));    \
        if (gc_next) {                                                                           \
            __global uchar *gc_tags = (__global uchar *)gc_next;                                 \
            gc_next += gc_tag_words;                                                             \
            GLASS_EACH(GLASS_STORE, __VA_ARGS__)                                                 \
        } else {                                                                                 \
            gc_result = -1;                                                                      \
        }                                                                                        \
    }                                                                                            \
    glass_value(gc_result); })

/* GLASS_CAPTURE_PRINTF(line, format, arguments...) is printf with up to 32 arguments: an expression that
 * evaluates each once, filtered or not, and gives 0, or -1 if the record was dropped. In place of the format
 * it takes a site number: an index into a table of formats that the host holds. */
#define GLASS_CAPTURE_PRINTF(gc_where, ...) GLASS_OPEN(gc_where)(__VA_ARGS__)

/* Records `element` for each `index` below `count`, as one value of at most 64 MB. A void expression.
 *     GLASS_CAPTURE_ARRAY(__LINE__, 7, 32 * 32, i, Asub[i / 32][i % 32]); */
#define GLASS_CAPTURE_ARRAY(gc_where, gc_site, gc_count, gc_index, gc_element) ({                          \
    if (glass_wanted(glass_capture, gc_where)) {                                                           \
        const uint gc_elements = (gc_count);                                                               \
        uint gc_index = 0;                                                                                 \
        const __typeof__(glass_value(gc_element)) gc_like = 0;                                             \
        __global uint *gc_next = glass_begin(glass_capture, gc_where, GLASS_CAPTURE_IS_ARRAY | 2,          \
                                             GLASS_CAPTURE_RECORD_HEAD + 3 + gc_elements * glass_words(gc_like)); \
        if (gc_next) {                                                                                     \
            *gc_next++ = glass_tag(0u) | (uint)glass_tag(gc_like) << 8;                                    \
            *gc_next++ = (gc_site);                                                                        \
            *gc_next++ = gc_elements;                                                                      \
            for (; gc_index < gc_elements; gc_index++)                                                     \
                gc_next = glass_put(gc_next, glass_value(gc_element));                                     \
        }                                                                                                  \
    }                                                                                                      \
    (void)0; })

#ifndef GLASS_CAPTURE_KEEP_PRINTF
#undef printf
#define printf GLASS_OPEN(__LINE__)
#endif

/* clang-format on */
#endif
#endif
