/* The words for x86 vector instructions that compute. */
#include "inspect/explain/describe/x86.h"

static const char zeroes[] =
    "The result is zero whatever the register held, and the CPU does not wait for the old value. A form that "
    "starts with v also clears the rest of the ymm or zmm register.";
static const char fused[] =
    "The product is not rounded before it is added, so the result can differ in its last "
    "bit from a multiply and an add.";
static const char low_halves[] =
    "It uses only the low half of each 64-bit lane, and ignores the high half. Without vpmullq, a full "
    "64-bit "
    "multiply takes three such products: low * low, plus low * high and high * low shifted left by 32.";
static const char shifts[] =
    "Each lane shifts on its own: no bit crosses into its neighbour, and those shifted "
    "out are lost.";
static const char pairs[] =
    "It works{B} on neighbours: the low half of the result comes from {a}, and the high "
    "half from {b}.";
static const char estimates[] = "The result is only an estimate; a Newton step usually follows.";

const x86_rule x86_arithmetic_rules[] = {
    {"xor$ andn$ pxor pxor# pandn pandn# psub#", OPERATION_ZERO, "set {d} to zero", .when = WHEN_SAME,
     .detail = zeroes},
    {"pternlog#", OPERATION_ZERO, "set {d} to zero", .when = WHEN_ZERO},
    {"pternlog#", OPERATION_CONSTANT, "set every bit of {d}", .when = WHEN_ONES,
     .detail = "The immediate is a truth table, and 255 gives 1 for any input: -1 in each integer."},

    {"add$ padd#", OPERATION_ADD, .text = "add {N}"},
    {"sub$ psub#", OPERATION_ADD, .text = "subtract {N}: {a} - {b}"},
    {"padds#", OPERATION_ADD, "add {N}, saturating", .type = "s"},
    {"paddus#", OPERATION_ADD, "add {N}, saturating", .type = "u"},
    {"psubs#", OPERATION_ADD, "subtract {N}, saturating: {a} - {b}", .type = "s"},
    {"psubus#", OPERATION_ADD, "subtract {N}, saturating: {a} - {b}", .type = "u"},
    {"addsub$", OPERATION_ADD, .text = "subtract in the even and add in the odd lanes of {N}"},
    {"hadd$ phadd#", OPERATION_REDUCE, "add neighbouring pairs of {e}, giving {n} sums", .detail = pairs},
    {"phadds#", OPERATION_REDUCE, "add neighbouring pairs of {e}, giving {n} saturated sums",
     .detail = pairs},
    {"hsub$ phsub#", OPERATION_ARITHMETIC,
     "subtract within neighbouring pairs of {e}, giving {n} differences", .detail = pairs},
    {"psadbw", OPERATION_REDUCE, "sum the absolute differences of each 8 bytes into {N}", .type = "u8>u64"},

    {"mul$", OPERATION_MULTIPLY, .text = "multiply {N}"},
    {"pmull#", OPERATION_MULTIPLY, .text = "multiply {N}, keeping the low {w} bits"},
    {"pmulh#", OPERATION_MULTIPLY, "multiply {N}, keeping the high {w} bits", .type = "s"},
    {"pmulhu#", OPERATION_MULTIPLY, "multiply {N}, keeping the high {w} bits", .type = "u"},
    {"pmulhrs#", OPERATION_MULTIPLY, "multiply {N} as Q15 fractions, rounding", .type = "s"},
    {"pmuludq", OPERATION_WIDE_MULTIPLY,
     "multiply the low 32 bits of {n} 64-bit lanes into 64 bits, unsigned", .type = "u64",
     .detail = low_halves},
    {"pmuldq", OPERATION_WIDE_MULTIPLY, "multiply the low 32 bits of {n} 64-bit lanes into 64 bits, signed",
     .type = "s64", .detail = "It uses only the low half of each 64-bit lane, and ignores the high half."},

    {"fmadd231$", OPERATION_MULTIPLY_ADD, "multiply and add {N}: {d} += {a} * {b}", .detail = fused},
    {"fnmadd231$", OPERATION_MULTIPLY_ADD, "multiply and subtract {N}: {d} -= {a} * {b}", .detail = fused},
    {"fmadd~$ fmadd$", OPERATION_MULTIPLY_ADD, "multiply and add {N}: {d} = {x} * {y} + {z}",
     .detail = fused},
    {"fmsub~$ fmsub$", OPERATION_MULTIPLY_ADD, "multiply and subtract {N}: {d} = {x} * {y} - {z}",
     .detail = fused},
    {"fnmadd~$ fnmadd$", OPERATION_MULTIPLY_ADD, "multiply and subtract {N}: {d} = {z} - {x} * {y}",
     .detail = fused},
    {"fnmsub~$ fnmsub$", OPERATION_MULTIPLY_ADD, "multiply and subtract {N}: {d} = -{x} * {y} - {z}",
     .detail = fused},
    {"fmaddsub~$", OPERATION_MULTIPLY_ADD,
     "multiply {N}, {x} * {y}; subtract {z} in even lanes, add it in odd", .detail = fused},
    {"fmsubadd~$", OPERATION_MULTIPLY_ADD,
     "multiply {N}, {x} * {y}; add {z} in even lanes, subtract it in odd", .detail = fused},
    {"pmaddwd", OPERATION_MULTIPLY_ADD, "multiply {f}, and add each 2 products into one of {N}",
     .type = "s16>i32", .detail = "The sums replace {d}; a separate add accumulates them."},
    {"pmaddubsw", OPERATION_MULTIPLY_ADD,
     "multiply unsigned by signed bytes, and add each 2 products into one of {N}, saturating", .type = "s16",
     .detail =
         "The bytes of {a} are unsigned and those of {b} signed. Two large products can exceed 32767, and "
         "the sum is then clipped without notice."},
    {"pdpbusd", OPERATION_MULTIPLY_ADD,
     "multiply unsigned by signed bytes, and add 4 products to each of {N}", .type = "i32",
     .detail = "The bytes of {a} are unsigned and those of {b} signed. The sums wrap around."},
    {"pdpbusds", OPERATION_MULTIPLY_ADD,
     "multiply unsigned by signed bytes, and add 4 products to each of {N}, saturating", .type = "s32",
     .detail = "The bytes of {a} are unsigned and those of {b} signed."},
    {"pdpwssd", OPERATION_MULTIPLY_ADD, "multiply {f}, and add 2 products to each of {N}", .type = "s16>i32"},
    {"pdpwssds", OPERATION_MULTIPLY_ADD, "multiply {f}, and add 2 products to each of {N}, saturating",
     .type = "s16>s32"},
    {"dpbf16ps", OPERATION_MULTIPLY_ADD, "multiply {f}, and add 2 products to each of {N}", .type = "b16>f32",
     .detail = "Subnormal inputs and results count as zero, whatever the control register says."},
    {"dp$", OPERATION_MULTIPLY_ADD, "dot product of {e}{B}",
     .detail = "The immediate's high four bits choose the lanes to multiply, and its low four the lanes that "
               "get the sum. The others become zero."},

    {"psll#", OPERATION_SHIFT_LEFT, "shift each of {N} left by {i}", .when = WHEN_IMMEDIATE,
     .detail = shifts},
    {"psrl#", OPERATION_SHIFT_RIGHT, "shift each of {N} right by {i}, filling with zeros",
     .when = WHEN_IMMEDIATE, .detail = shifts},
    {"psra#", OPERATION_SHIFT_RIGHT, "shift each of {N} right by {i}, keeping its sign",
     .when = WHEN_IMMEDIATE, .detail = shifts},
    {"psll#", OPERATION_SHIFT_LEFT, "shift each of {N} left by the one count in {b}", .detail = shifts},
    {"psrl#", OPERATION_SHIFT_RIGHT, "shift each of {N} right by the one count in {b}, filling with zeros",
     .detail = shifts},
    {"psra#", OPERATION_SHIFT_RIGHT, "shift each of {N} right by the one count in {b}, keeping its sign",
     .detail = shifts},
    {"psllv#", OPERATION_SHIFT_LEFT, "shift each of {N} left by its own count in {b}", .detail = shifts},
    {"psrlv#", OPERATION_SHIFT_RIGHT, "shift each of {N} right by its own count in {b}, filling with zeros",
     .detail = shifts},
    {"psrav#", OPERATION_SHIFT_RIGHT, "shift each of {N} right by its own count in {b}, keeping its sign",
     .detail = shifts},
    {"prol#", OPERATION_ARITHMETIC, .text = "rotate each of {N} left by {i}"},
    {"pror#", OPERATION_ARITHMETIC, .text = "rotate each of {N} right by {i}"},

    {"and$ pand#", OPERATION_ARITHMETIC, .text = "bitwise and of {N}"},
    {"pand", OPERATION_ARITHMETIC, .text = "bitwise and of {v} bytes"},
    {"or$ por#", OPERATION_ARITHMETIC, .text = "bitwise or of {N}"},
    {"por", OPERATION_ARITHMETIC, .text = "bitwise or of {v} bytes"},
    {"xor$ pxor#", OPERATION_ARITHMETIC, .text = "bitwise exclusive or of {N}"},
    {"pxor", OPERATION_ARITHMETIC, .text = "bitwise exclusive or of {v} bytes"},
    {"andn$ pandn pandn#", OPERATION_ARITHMETIC, .text = "keep the bits of {b} that are clear in {a}"},
    {"pternlog#", OPERATION_ARITHMETIC, "bitwise logic on {N}: {d} = {t}",
     .detail =
         "The immediate is a truth table: a bit of {d}, one of {a} and one of {b} form a number from 0 to "
         "7, which picks one of its bits."},
    {"div$", OPERATION_ARITHMETIC, .text = "divide {N}: {a} / {b}"},
    {"sqrt$", OPERATION_ARITHMETIC, .text = "square root of {N}"},
    {"rcp$ rcp14$ rcp28$", OPERATION_ARITHMETIC, "estimate the reciprocal of {N}", .detail = estimates},
    {"rsqrt$ rsqrt14$ rsqrt28$", OPERATION_ARITHMETIC, "estimate the reciprocal square root of {N}",
     .detail = estimates},
    {"min$", OPERATION_ARITHMETIC, "minimum of {a} and {b} ({N})",
     .detail = "If either is a NaN, the result is {b}."},
    {"max$", OPERATION_ARITHMETIC, "maximum of {a} and {b} ({N})",
     .detail = "If either is a NaN, the result is {b}."},
    {"pmins#", OPERATION_ARITHMETIC, "minimum of {N}", .type = "s"},
    {"pminu#", OPERATION_ARITHMETIC, "minimum of {N}", .type = "u"},
    {"pmaxs#", OPERATION_ARITHMETIC, "maximum of {N}", .type = "s"},
    {"pmaxu#", OPERATION_ARITHMETIC, "maximum of {N}", .type = "u"},
    {"pabs#", OPERATION_ARITHMETIC, .text = "absolute value of {N}"},
    {"pavg#", OPERATION_ARITHMETIC, "average of {N}, rounding up", .type = "u"},
    {"psign#", OPERATION_ARITHMETIC, .text = "multiply {N} of {a} by the sign (-1, 0 or 1) of those of {b}"},
    {"popcnt#", OPERATION_ARITHMETIC, .text = "count the set bits in each of {N}"},
    {"plzcnt#", OPERATION_ARITHMETIC, .text = "count the leading zeros in each of {N}"},
    {"pconflict#", OPERATION_ARITHMETIC, .text = "for each of {N}, mark the lower lanes that equal it"},
    {"round$", OPERATION_ARITHMETIC, .text = "round {N} {r}, to whole numbers"},
    {"rndscale$", OPERATION_ARITHMETIC, "round {N} {r}",
     .detail = "The immediate's high four bits say how many binary places are kept: 0 gives whole numbers."},
    {"scalef$", OPERATION_ARITHMETIC, .text = "scale {N}: {a} * 2^floor({b})"},
    {0},
};
