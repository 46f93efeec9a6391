/* The words for x86 instructions that rearrange lanes, and the map of each one that its immediate settles. */
#include "inspect/explain/describe/x86_lane_maps.h"

static const char by_block[] =
    "Two bits of the immediate, from its low end, pick each lane. Nothing crosses from "
    "one 128-bit block to another, and all blocks are shuffled alike.";
static const char whole_blocks[] = "It moves whole 128-bit blocks, whatever element the name says. Each is "
                                   "picked by a field of the immediate, "
                                   "from its low end: two bits in a zmm register, one in a ymm. The low half "
                                   "of the result comes from {a}, and "
                                   "the high half from {b}.";
static const char interleaves[] =
    "Nothing crosses from one 128-bit block to another, so a transpose of wider "
    "vectors ends with a shuffle of whole blocks.";
static const char by_bytes[] = "The count is in bytes, not bits, and each 128-bit block shifts on its own.";
static const char by_indexes[] =
    "The pattern is data, not part of the instruction, so it has no fixed diagram.";

const x86_rule x86_shuffle_rules[] = {
    {"pshufd", OPERATION_SHUFFLE, "shuffle {N}: picks lanes {p}{B}", .type = "i32", .detail = by_block,
     .map = x86_map_fours},
    {"permilps", OPERATION_SHUFFLE, "shuffle {N}: picks lanes {p}{B}", .when = WHEN_IMMEDIATE, .type = "f32",
     .detail = by_block, .map = x86_map_fours},
    {"permq", OPERATION_SHUFFLE, "shuffle {N}: picks lanes {p} of each four", .when = WHEN_IMMEDIATE,
     .type = "i64", .map = x86_map_fours},
    {"permpd", OPERATION_SHUFFLE, "shuffle {N}: picks lanes {p} of each four", .when = WHEN_IMMEDIATE,
     .type = "f64", .map = x86_map_fours},
    {"pshufl#", OPERATION_SHUFFLE, "shuffle {N}: picks lanes {p}{B}", .map = x86_map_low_words},
    {"pshufh#", OPERATION_SHUFFLE, "shuffle {N}: picks lanes {p}{B}", .map = x86_map_high_words},
    {"permilpd", OPERATION_SHUFFLE, "shuffle {N}: picks lanes {p}", .when = WHEN_IMMEDIATE, .type = "f64",
     .map = x86_map_twos},
    {"shufps", OPERATION_SHUFFLE, "shuffle {N}: picks lanes {p}{B}", .type = "f32", .detail = by_block,
     .map = x86_map_two_and_two},
    {"shufpd", OPERATION_SHUFFLE, "shuffle {N}: picks lanes {p}, from {a} and {b} in turn", .type = "f64",
     .map = x86_map_in_turn},
    {"shuff%x2 shuff%x4", OPERATION_SHUFFLE, "shuffle {N}: picks 128-bit blocks {p}", .type = "f",
     .detail = whole_blocks, .map = x86_map_blocks},
    {"shufi%x2 shufi%x4", OPERATION_SHUFFLE, "shuffle {N}: picks 128-bit blocks {p}", .detail = whole_blocks,
     .map = x86_map_blocks},
    {"perm2f128 perm2i128", OPERATION_SHUFFLE, "join two 128-bit blocks: {p}", .map = x86_map_halves},
    {"blend$ pblend#", OPERATION_SHUFFLE, "blend {N}: {p} from {b}, the rest from {a}", .map = x86_map_blend},
    {"unpckl$", OPERATION_SHUFFLE, "interleave {e} from the low halves of {a} and {b}{B}",
     .detail = interleaves, .map = x86_map_unpack_low},
    {"unpckh$", OPERATION_SHUFFLE, "interleave {e} from the high halves of {a} and {b}{B}",
     .detail = interleaves, .map = x86_map_unpack_high},
    {"punpckl#w punpckl#d punpckl#q punpckl#dq", OPERATION_SHUFFLE,
     "interleave {e} from the low halves of {a} and {b}{B}", .detail = interleaves,
     .map = x86_map_unpack_low},
    {"punpckh#w punpckh#d punpckh#q punpckh#dq", OPERATION_SHUFFLE,
     "interleave {e} from the high halves of {a} and {b}{B}", .detail = interleaves,
     .map = x86_map_unpack_high},
    {"movsldup", OPERATION_SHUFFLE, "duplicate the even lanes of {N}", .type = "f32", .map = x86_map_even},
    {"movshdup", OPERATION_SHUFFLE, "duplicate the odd lanes of {N}", .type = "f32", .map = x86_map_odd},
    {"movddup", OPERATION_BROADCAST, "broadcast {E} from {b} to both lanes", .when = WHEN_128_BITS,
     .type = "f64", .map = x86_map_even},
    {"movddup", OPERATION_SHUFFLE, "duplicate the even lanes of {N}", .type = "f64", .map = x86_map_even},
    {"align#", OPERATION_SHUFFLE, "take {N} from {b} followed by {a}, starting at lane {p}",
     .map = x86_map_align},
    {"palignr", OPERATION_SHUFFLE, "take 16 bytes from {b} followed by {a}, starting at byte {i}{B}",
     .type = "i8", .map = x86_map_align_bytes},
    {"psrldq", OPERATION_SHUFFLE, "move down by {i} bytes{B}, filling with zeros", .type = "i8",
     .detail = by_bytes, .map = x86_map_bytes_down},
    {"pslldq", OPERATION_SHUFFLE, "move up by {i} bytes{B}, filling with zeros", .type = "i8",
     .detail = by_bytes, .map = x86_map_bytes_up},

    {"movhlps", OPERATION_SHUFFLE, "join the high 2 floats of {b} and the high 2 of {a}", .type = "f32",
     .map = x86_map_high_halves},
    {"movlhps", OPERATION_SHUFFLE, "join the low 2 floats of {a} and the low 2 of {b}", .type = "f32",
     .map = x86_map_low_halves},
    {"movl$", OPERATION_STORE, "store the low 64 bits of {b}", .when = WHEN_STORES},
    {"movh$", OPERATION_STORE, "store bits 64 to 127 of {b}", .when = WHEN_STORES},
    {"movl$", OPERATION_LOAD, "load 64 bits into the low half; the high half is {a}'s",
     .map = x86_map_new_low_half},
    {"movh$", OPERATION_LOAD, "load 64 bits into the high half; the low half is {a}'s",
     .map = x86_map_low_halves},
    {"mov$", OPERATION_MOVE, "copy {E} from {b} to lane 0; the other lanes are {a}'s", .when = WHEN_REGISTERS,
     .map = x86_map_insert},

    {"insertps", OPERATION_INSERT, "insert one float: {p}", .type = "f32", .map = x86_map_insert_float},
    {"pinsr#", OPERATION_INSERT, "insert {E} from {b} as lane {p} of {n}", .map = x86_map_insert},
    {"insertf128 insertf%x2 insertf%x4 insertf%x8", OPERATION_INSERT, "insert {b} as {p} of {a}", .type = "f",
     .map = x86_map_insert_block},
    {"inserti128 inserti%x2 inserti%x4 inserti%x8", OPERATION_INSERT, "insert {b} as {p} of {a}",
     .map = x86_map_insert_block},
    {"extractps", OPERATION_EXTRACT, "extract lane {p} of {N} to {d}", .type = "f32", .map = x86_map_extract},
    {"pextr#", OPERATION_EXTRACT, "extract lane {p} of {N} to {d}", .map = x86_map_extract},
    {"extractf128 extractf%x2 extractf%x4 extractf%x8", OPERATION_EXTRACT, "extract {p} of {b} to {d}",
     .type = "f", .map = x86_map_extract_block},
    {"extracti128 extracti%x2 extracti%x4 extracti%x8", OPERATION_EXTRACT, "extract {p} of {b} to {d}",
     .map = x86_map_extract_block},

    {"perm$ perm#", OPERATION_SHUFFLE, "pick {N} from anywhere in {b}, by the indexes in {a}",
     .detail = by_indexes},
    {"permil$", OPERATION_SHUFFLE, "pick {N} from {a}{B}, by the indexes in {b}", .detail = by_indexes},
    {"pshufb", OPERATION_SHUFFLE, "pick {n} bytes from {a}{B}, by the indexes in {b}", .type = "i8",
     .detail = "An index with its top bit set gives zero. No byte leaves its 128-bit block."},
    {"permt2$ permt2#", OPERATION_SHUFFLE, "pick {N} from {d} and {b}, by the indexes in {a}",
     .detail =
         "Indexes below {n} pick from {d}, and the next {n} from {b}. The result replaces the first table."},
    {"permi2$ permi2#", OPERATION_SHUFFLE, "pick {N} from {a} and {b}, by the indexes in {d}",
     .detail =
         "Indexes below {n} pick from {a}, and the next {n} from {b}. The result replaces the indexes."},
    {"blendm$ pblendm#", OPERATION_SHUFFLE, .text = "blend {N} of {a} and {b}: {k} selects those of {b}"},
    {"blendv$ pblendv#", OPERATION_SHUFFLE,
     "blend {N}: from {b} where xmm0 has its top bit set, else from {a}", .when = WHEN_SSE},
    {"blendv$ pblendv#", OPERATION_SHUFFLE,
     .text = "blend {N}: from {2} where {b} has its top bit set, else from {1}"},
    {0},
};
