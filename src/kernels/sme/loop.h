/* The inner loop: adds k outer products to a grid of up to four tiles, which hides the latency of each.
 *
 *     2x2    b0   b1        4x1    b0        1x4    b0   b1   b2   b3
 *     a0    za0  za1        a0    za0        a0    za0  za1  za2  za3
 *     a1    za2  za3        ..     ..
 *                           a3    za3
 *
 * Step s of four finds a0-a3 in z(s), z(4+s), z(8+s), z(12+s), and b0-b3 in z(16+s) to z(28+s). So one SME2
 * load brings four steps of a panel, or with a stride of four registers one step of an unpacked B.
 * It is assembly because clang computes a new address for nearly every such load. The assembler's .if leaves
 * out what a grid does not use. */
#ifndef GLASSMM_KERNELS_SME_LOOP_H
#define GLASSMM_KERNELS_SME_LOOP_H

#include "kernels/sme/vector.h"

typedef struct operands {
    const scalar *a, *b; /* the first panel of each, or the first row of an unpacked B */
    size_t k, panel_size;
    size_t b_row, width; /* of an unpacked B: its stride, and the columns that the grid covers */
} operands;

typedef void grid_loop(const operands *x) STREAMING;

// clang-format off
#ifdef GMM_F64
#define LD1 "ld1d "
#define INC "incd "
#define SCALED ", lsl #3]\n"
#define T ".d"
#else
#define LD1 "ld1w "
#define INC "incw "
#define SCALED ", lsl #2]\n"
#define T ".s"
#endif

#if !defined(GMM_I32)
#define MOPA(tile, a, b) "fmopa za" #tile T ", p0/m, p0/m, z" #a T ", z" #b T "\n"
#elif defined(__ARM_FEATURE_SME2)
#define MOPA(tile, a, b) "umopa za" #tile ".s, p0/m, p0/m, z" #a ".h, z" #b ".h\n"
#else
#define MOPA(tile, a, b) "umopa za" #tile ".s, p0/m, p0/m, z" #a ".b, z" #b ".b\n"
#endif

#define IF(condition, text) ".if " condition "\n" text ".endif\n"
#define IF_A(i, text) IF("%c[rows] > " #i, text)
#define IF_B(j, text) IF("%c[columns] > " #j, text)

#define PRODUCTS(a0, a1, a2, a3, b0, b1, b2, b3)                                                  \
    MOPA(0, a0, b0)                                                                               \
    ".if %c[columns] == 1\n"                                                                      \
        IF_A(1, MOPA(1, a1, b0)) IF_A(2, MOPA(2, a2, b0)) IF_A(3, MOPA(3, a3, b0))                \
    ".elseif %c[rows] == 1\n"                                                                     \
        MOPA(1, a0, b1) IF_B(2, MOPA(2, a0, b2)) IF_B(3, MOPA(3, a0, b3))                         \
    ".else\n"                                                                                     \
        MOPA(1, a0, b1) MOPA(2, a1, b0) MOPA(3, a1, b1)                                           \
    ".endif\n"

#define LOAD_ONE(panel, z, last) LD1 "{z" #z T "}, p0/z, [%[" #panel "], %[at]" SCALED
#define LOAD_FOUR(panel, z, last) LD1 "{z" #z T " - z" #last T "}, pn8/z, [%[" #panel "], %[at]" SCALED

#define LOAD_PANELS(LOAD)                                                                         \
    LOAD(a0, 0, 3) IF_A(1, LOAD(a1, 4, 7)) IF_A(2, LOAD(a2, 8, 11)) IF_A(3, LOAD(a3, 12, 15))     \
    IF("%c[packed]", LOAD(b0, 16, 19) IF_B(1, LOAD(b1, 20, 23))                                   \
                     IF_B(2, LOAD(b2, 24, 27)) IF_B(3, LOAD(b3, 28, 31)))

#ifdef __ARM_FEATURE_SME2
#define SET_PREDICATES "ptrue p0.b\n ptrue pn8.b\n whilelo pn9" T ", xzr, %[width], vlx4\n"
#define LOAD_ROW(r0, r1, r2, r3) LD1 "{z" #r0 T ", z" #r1 T ", z" #r2 T ", z" #r3 T "}, pn9/z, [%[b0]]\n"
#else
#define SET_PREDICATE(p) "whilelo " #p T ", %[at], %[width]\n" INC "%[at]\n"
#define SET_PREDICATES                                                                            \
    "ptrue p0.b\n"                                                                                \
    IF("%c[packed] == 0", SET_PREDICATE(p1) SET_PREDICATE(p2) SET_PREDICATE(p3) SET_PREDICATE(p4) \
                          "mov %[at], #0\n")
#define LOAD_PART(j, r, p) IF_B(j, LD1 "{z" #r T "}, " #p "/z, [%[b0], #" #j ", mul vl]\n")
#define LOAD_ROW(r0, r1, r2, r3)                                                                  \
    LOAD_PART(0, r0, p1) LOAD_PART(1, r1, p2) LOAD_PART(2, r2, p3) LOAD_PART(3, r3, p4)
#endif

#define STEP(a0, a1, a2, a3, r0, r1, r2, r3)                                                      \
    IF("%c[packed] == 0", LOAD_ROW(r0, r1, r2, r3) "add %[b0], %[b0], %[b_bytes]\n")              \
    PRODUCTS(a0, a1, a2, a3, r0, r1, r2, r3)

#define ONE_STEP LOAD_PANELS(LOAD_ONE) INC "%[at]\n" STEP(0, 4, 8, 12, 16, 20, 24, 28)

#ifdef __ARM_FEATURE_SME2
#define FOUR_STEPS                                                                                \
    LOAD_PANELS(LOAD_FOUR) INC "%[at], all, mul #4\n"                                             \
    STEP(0, 4, 8, 12, 16, 20, 24, 28) STEP(1, 5, 9, 13, 17, 21, 25, 29)                           \
    STEP(2, 6, 10, 14, 18, 22, 26, 30) STEP(3, 7, 11, 15, 19, 23, 27, 31)
#else
#define FOUR_STEPS ".rept 4\n" ONE_STEP ".endr\n"
#endif

#define REPEAT(count, text)                                                                       \
    "cbz %[" #count "], 2f\n"                                                                     \
    "1:\n" text "subs %[" #count "], %[" #count "], #1\n"                                         \
    "b.ne 1b\n"                                                                                   \
    "2:\n"

#define DEFINE_LOOP(name, ROWS, COLUMNS, PACKED)                                                  \
    static void name##_##ROWS##x##COLUMNS(const operands *x) STREAMING                            \
    {                                                                                             \
        const scalar *a = x->a, *b = x->b;                                                        \
        const size_t next = x->panel_size;                                                        \
        size_t at = 0, sixteens = x->k / 16, fours = x->k / 4 % 4, ones = x->k % 4;               \
        __asm__ volatile(                                                                         \
            SET_PREDICATES                                                                        \
            REPEAT(sixteens, ".rept 4\n" FOUR_STEPS ".endr\n")                                    \
            REPEAT(fours, FOUR_STEPS)                                                             \
            REPEAT(ones, ONE_STEP)                                                                \
            : [at] "+&r"(at), [b0] "+&r"(b),                                                      \
              [sixteens] "+&r"(sixteens), [fours] "+&r"(fours), [ones] "+&r"(ones)                \
            : [a0] "r"(a), [a1] "r"(a + next), [a2] "r"(a + 2 * next), [a3] "r"(a + 3 * next),    \
              [b1] "r"(b + next), [b2] "r"(b + 2 * next), [b3] "r"(b + 3 * next),                 \
              [b_bytes] "r"(x->b_row * sizeof(scalar)), [width] "r"(x->width),                    \
              [rows] "i"(ROWS), [columns] "i"(COLUMNS), [packed] "i"(PACKED)                      \
            : "cc", "memory", "za", "p0", "p1", "p2", "p3", "p4", "p8", "p9", EVERY_VECTOR);      \
    }
// clang-format on

#define EVERY_VECTOR                                                                                      \
    "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", \
        "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", \
        "v30", "v31"

#define EACH_GRID(X) X(1, 1) X(1, 2) X(1, 3) X(1, 4) X(2, 1) X(2, 2) X(4, 1)
#define DEFINE_LOOPS(rows, columns) \
    DEFINE_LOOP(in_place, rows, columns, 0) DEFINE_LOOP(packed, rows, columns, 1)
#define LIST_LOOPS(rows, columns) \
    [(rows) - 1][(columns) - 1] = {in_place_##rows##x##columns, packed_##rows##x##columns},

EACH_GRID(DEFINE_LOOPS)

/* By rows, by columns, and by whether B is packed. */
static grid_loop *const loops[4][4][2] = {EACH_GRID(LIST_LOOPS)};

#endif
