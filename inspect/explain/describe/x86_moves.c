/* The words for x86 vector instructions that move or convert data, and that make masks. */
#include "inspect/explain/describe/x86.h"

static const char untyped[] = "The bits are moved unchanged, so they may be of any type: without a mask, the "
                              "element in the name makes no difference.";
static const char gathers[] =
    "Each of the {n} lanes is loaded from an address of its own; the index register holds the addresses or "
    "offsets, not the values. Only lanes that are on in {k} are loaded, and the others keep their values. "
    "The "
    "gather clears its mask as it goes, so {k} is zero afterwards and must be refilled for the next one.";
static const char scatters[] =
    "Each of the {n} lanes is stored to an address of its own; where two are equal, the higher lane wins. "
    "The "
    "scatter clears its mask as it goes, so {k} is zero afterwards and must be refilled for the next one.";
static const char streams[] =
    "The store goes around the caches. Other threads may see it out of order until an "
    "sfence.";
static const char clears_rest[] = "The rest of the register becomes zero.";

#define FLOAT_MOVES "mova$ movu$"
#define INTEGER_MOVES "movdqa% movdqu%"
#define PLAIN_MOVES "movdqa movdqu lddqu movntdqa"

const x86_rule x86_move_rules[] = {
    {FLOAT_MOVES, OPERATION_STORE, "store {N}", .when = WHEN_STORES, .detail = untyped},
    {FLOAT_MOVES, OPERATION_LOAD, "load {N}", .when = WHEN_LOADS, .detail = untyped},
    {FLOAT_MOVES, OPERATION_MOVE, "copy {N}", .detail = untyped},
    {INTEGER_MOVES, OPERATION_STORE, "store {v} bytes, as {N}", .when = WHEN_STORES, .detail = untyped},
    {INTEGER_MOVES, OPERATION_LOAD, "load {v} bytes, as {N}", .when = WHEN_LOADS, .detail = untyped},
    {INTEGER_MOVES, OPERATION_MOVE, "copy {v} bytes, as {N}", .detail = untyped},
    {PLAIN_MOVES, OPERATION_STORE, "store {v} bytes", .when = WHEN_STORES},
    {PLAIN_MOVES, OPERATION_LOAD, "load {v} bytes", .when = WHEN_LOADS},
    {PLAIN_MOVES, OPERATION_MOVE, .text = "copy {v} bytes"},
    {"movnt$", OPERATION_STORE, "store {N} past the caches", .detail = streams},
    {"movntdq", OPERATION_STORE, "store {v} bytes past the caches", .detail = streams},
    {"maskmov$ pmaskmov#", OPERATION_STORE, "store {N}", .when = WHEN_STORES},
    {"maskmov$ pmaskmov#", OPERATION_LOAD, .text = "load {N}"},

    {"mov$", OPERATION_STORE, "store {E}", .when = WHEN_STORES},
    {"mov$", OPERATION_LOAD, "load {E}", .when = WHEN_LOADS, .detail = clears_rest},
    {"mov#", OPERATION_STORE, "store the low {w} bits of {b}", .when = WHEN_STORES, .type = "1i"},
    {"mov#", OPERATION_LOAD, "load {w} bits", .when = WHEN_LOADS, .type = "1i", .detail = clears_rest},
    {"mov#", OPERATION_MOVE, "copy the low {w} bits of {b} to {d}", .when = WHEN_TO_GENERAL, .type = "1i"},
    {"mov#", OPERATION_MOVE, "copy {w} bits of {b} to lane 0, and clear the rest", .type = "1i"},

    {"broadcastss", OPERATION_BROADCAST, "broadcast {E} from {b} to all {n} lanes", .type = "f32"},
    {"broadcastsd", OPERATION_BROADCAST, "broadcast {E} from {b} to all {n} lanes", .type = "f64"},
    {"pbroadcast#", OPERATION_BROADCAST, .text = "broadcast {E} from {b} to all {n} lanes"},
    {"broadcastf32x2 broadcasti32x2", OPERATION_BROADCAST, "broadcast 64 bits from {b} across {d}",
     .type = "i32"},
    {"broadcastf128 broadcastf%x2 broadcastf%x4 broadcastf%x8", OPERATION_BROADCAST,
     "broadcast {W} bits from {b} across {d}", .type = "f"},
    {"broadcasti128 broadcasti%x2 broadcasti%x4 broadcasti%x8", OPERATION_BROADCAST,
     .text = "broadcast {W} bits from {b} across {d}"},

    {"gatherd$ gatherq$ pgatherd# pgatherq#", OPERATION_GATHER, "gather {N} from {I}", .detail = gathers},
    {"scatterd$ scatterq$ pscatterd# pscatterq#", OPERATION_SCATTER, "scatter {N} to {I}",
     .detail = scatters},
    {"gatherpf0d$ gatherpf0q$ gatherpf1d$ gatherpf1q$ scatterpf0d$ scatterpf0q$ scatterpf1d$ scatterpf1q$",
     OPERATION_PREFETCH, .text = "prefetch from {I}"},
    {"compress$ pcompress#", OPERATION_STORE, "store side by side those of {N} that {k} selects",
     .when = WHEN_STORES},
    {"compress$ pcompress#", OPERATION_SHUFFLE,
     .text = "pack into the low lanes those of {N} that {k} selects"},
    {"expand$ pexpand#", OPERATION_LOAD, "load consecutive {e} into those of {n} lanes that {k} selects",
     .when = WHEN_LOADS},
    {"expand$ pexpand#", OPERATION_SHUFFLE,
     .text = "spread the lowest {e} to those of {n} lanes that {k} selects"},

    {"pmovsx##", OPERATION_CONVERT, .text = "sign-extend {F} to {w} bits"},
    {"pmovzx##", OPERATION_CONVERT, .text = "zero-extend {F} to {w} bits"},
    {"pmov##", OPERATION_STORE, "store the low {w} bits of each of {F}", .when = WHEN_STORES},
    {"pmov##", OPERATION_CONVERT, .text = "keep the low {w} bits of each of {F}"},
    {"pmovs##", OPERATION_CONVERT, "narrow {F} to {w} bits in {d}, saturating", .type = "s"},
    {"pmovus##", OPERATION_CONVERT, "narrow {F} to {w} bits in {d}, saturating", .type = "u"},
    {"packss##", OPERATION_CONVERT, "narrow two vectors of {F} to {e}{B}, saturating", .type = "s"},
    {"packus##", OPERATION_CONVERT, "narrow two vectors of {F} to {e}{B}, saturating", .type = "s>u"},
    {"cvt$2$ cvt$2$x", OPERATION_CONVERT, .text = "convert {F} to {N}"},
    {"cvtdq2$", OPERATION_CONVERT, "convert {F} to {e}", .type = "s32>f"},
    {"cvtudq2$", OPERATION_CONVERT, "convert {F} to {e}", .type = "u32>f"},
    {"cvtqq2$", OPERATION_CONVERT, "convert {F} to {e}", .type = "s64>f"},
    {"cvtuqq2$", OPERATION_CONVERT, "convert {F} to {e}", .type = "u64>f"},
    {"cvt$2dq", OPERATION_CONVERT, "round {F} to {e}", .type = "f>s32"},
    {"cvt$2udq", OPERATION_CONVERT, "round {F} to {e}", .type = "f>u32"},
    {"cvt$2qq", OPERATION_CONVERT, "round {F} to {e}", .type = "f>s64"},
    {"cvt$2uqq", OPERATION_CONVERT, "round {F} to {e}", .type = "f>u64"},
    {"cvtt$2dq", OPERATION_CONVERT, "truncate {F} to {e}", .type = "f>s32"},
    {"cvtt$2udq", OPERATION_CONVERT, "truncate {F} to {e}", .type = "f>u32"},
    {"cvtt$2qq", OPERATION_CONVERT, "truncate {F} to {e}", .type = "f>s64"},
    {"cvtt$2uqq", OPERATION_CONVERT, "truncate {F} to {e}", .type = "f>u64"},
    {"cvtsi2$", OPERATION_CONVERT, .text = "convert the signed {W}-bit integer in {b} to {E}"},
    {"cvtusi2$", OPERATION_CONVERT, .text = "convert the unsigned {W}-bit integer in {b} to {E}"},
    {"cvt$2si", OPERATION_CONVERT, "round {F} to {E}", .type = "f>s0"},
    {"cvt$2usi", OPERATION_CONVERT, "round {F} to {E}", .type = "f>u0"},
    {"cvtt$2si", OPERATION_CONVERT, "truncate {F} to {E}", .type = "f>s0"},
    {"cvtt$2usi", OPERATION_CONVERT, "truncate {F} to {E}", .type = "f>u0"},
    {"cvtneps2bf16", OPERATION_CONVERT, "round {F} to {e}", .type = "f32>b16"},
    {"cvtne2ps2bf16", OPERATION_CONVERT, "round two vectors of {F} to one of {e}", .type = "f32>b16"},
    {0},
};

static const char lane_masks[] =
    "A lane of the result is all ones where the comparison holds, and zero elsewhere.";

const x86_rule x86_mask_rules[] = {
    {"kxnor#", OPERATION_MASK, "set all {w} bits of mask {d}", .when = WHEN_SAME,
     .detail = "Every bit equals itself, so the result is all ones whatever {b} holds: every lane is on. A "
               "gather or scatter clears its mask, so one is made anew before each."},
    {"kxor# kandn#", OPERATION_MASK, "clear mask {d}", .when = WHEN_SAME},
    {"kmov#", OPERATION_MASK, "copy {w} mask bits from {b} to {d}",
     .detail = "A mask has one bit for each lane, lane 0 in the lowest. Before a gather or scatter, which "
               "clears its mask, a copy keeps the original for the next one."},
    {"kand#", OPERATION_MASK, .text = "bitwise and of two {w}-bit masks"},
    {"kandn#", OPERATION_MASK, .text = "keep those of {w} mask bits of {b} that are clear in {a}"},
    {"kor#", OPERATION_MASK, .text = "bitwise or of two {w}-bit masks"},
    {"kxor#", OPERATION_MASK, .text = "bitwise exclusive or of two {w}-bit masks"},
    {"kxnor#", OPERATION_MASK, .text = "set those of {w} mask bits where {a} and {b} agree"},
    {"knot#", OPERATION_MASK, .text = "invert {w} mask bits"},
    {"kadd#", OPERATION_MASK, .text = "add two {w}-bit masks as numbers"},
    {"kshiftl#", OPERATION_MASK, .text = "shift {w} mask bits left by {i}"},
    {"kshiftr#", OPERATION_MASK, .text = "shift {w} mask bits right by {i}"},
    {"kunpck##", OPERATION_MASK, .text = "make a {w}-bit mask of {b} (low half) and {a} (high half)"},
    {"kortest#", OPERATION_COMPARE, .text = "test whether {a} | {b} has none, or all, of {w} bits set"},
    {"ktest#", OPERATION_COMPARE, .text = "test the bits that two {w}-bit masks share"},

    {"pcmpeq#", OPERATION_MASK, "compare {N}: {a} == {b}", .when = WHEN_TO_MASK},
    {"pcmpgt#", OPERATION_MASK, "compare {N}: {a} > {b}", .when = WHEN_TO_MASK, .type = "s"},
    {"cmp$", OPERATION_MASK, "compare {N} of {a} with {b}: {c}", .when = WHEN_TO_MASK},
    {"pcmpeq#", OPERATION_CONSTANT, "set every bit of {d}", .when = WHEN_SAME,
     .detail =
         "Every lane equals itself, so the result is all ones whatever {b} holds: -1 in each integer, or "
         "a mask with every lane on."},
    {"pcmpgt#", OPERATION_ZERO, "set {d} to zero", .when = WHEN_SAME},
    {"pcmpeq#", OPERATION_MASK, "compare {N}: {a} == {b}", .detail = lane_masks},
    {"pcmpgt#", OPERATION_MASK, "compare {N}: {a} > {b}", .type = "s", .detail = lane_masks},
    {"cmp$", OPERATION_MASK, "compare {N} of {a} with {b}: {c}", .detail = lane_masks},
    {"pcmp#", OPERATION_MASK, "compare {N} of {a} with {b}: {c}", .type = "s"},
    {"pcmpu#", OPERATION_MASK, "compare {N} of {a} with {b}: {c}", .type = "u"},
    {"ptestm#", OPERATION_MASK, .text = "mark those of {N} where {a} & {b} is not zero"},
    {"ptestnm#", OPERATION_MASK, .text = "mark those of {N} where {a} & {b} is zero"},
    {"pmov#2m movmsk$ pmovmsk#", OPERATION_MASK, .text = "collect the top bits of {N} in {d}"},
    {"pmovm2#", OPERATION_MASK, .text = "set each of {N} to -1 where {b} is set, else to 0"},
    {"comi$ ucomi$", OPERATION_COMPARE, .text = "compare {E} with another"},
    {"ptest", OPERATION_COMPARE, .text = "test the bits that {a} and {b} share"},
    {"test$", OPERATION_COMPARE, .text = "test the sign bits that two vectors of {N} share"},
    {0},
};
