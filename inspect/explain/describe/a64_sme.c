/* Describes the A64 instructions that compute in ZA or switch streaming mode. */
#include "inspect/explain/describe/a64.h"

#define STREAMING                                                                                            \
    "A change of streaming mode zeroes every Z and P register, and so every NEON register: a function must " \
    "save d8-d15 for its caller first. In streaming mode vectors have the streaming length, and most NEON "  \
    "instructions and gathers are illegal unless the CPU has FEAT_SME_FA64."
#define STORAGE "Turning ZA on, when it was off, zeroes it and zt0; turning it off loses what they held."
#define LAZY                                                                                                 \
    "ZA is saved lazily: a caller with live data there points TPIDR2_EL0 at a buffer, and whoever needs ZA " \
    "next saves it and clears the pointer."
#define GATES "%p governs %n1 and so the tile's rows; %q governs %n2 and so its columns. "

const a64_row a64_sme_rows[] = {
    {"smstart ", OPERATION_MODE, "enter streaming mode and turn ZA on", STREAMING " " STORAGE},
    {"smstop ", OPERATION_MODE, "leave streaming mode and turn ZA off", STREAMING " " STORAGE},
    {"<smstart|smstop>:sm w", OPERATION_MODE, "{enter|leave} streaming mode, with ZA as it was", STREAMING},
    {"<smstart|smstop>:za w", OPERATION_MODE, "turn ZA {on|off}, with streaming mode as it was", STORAGE},
    {"msr:svcr w[r0]", OPERATION_MODE, "set streaming mode and ZA from bits 0 and 1 of %n1", STREAMING},
    {"msr:<svcrsm|svcrza|svcrsmza> w[i0]", OPERATION_MODE,
     "set {streaming mode|whether ZA is on|streaming mode and whether ZA is on} to %n1", STREAMING},
    {"mrs:svcr rw", OPERATION_UPKEEP, "read whether streaming mode (bit 0) and ZA (bit 1) are on", NULL},
    {"msr:tpidr2_el0 w0", OPERATION_UPKEEP, "clear the pointer that asks for a caller's ZA to be saved",
     LAZY},
    {"<mrs|msr>:tpidr2_el0 [rw][rw0]", OPERATION_UPKEEP,
     "{read|set} the pointer that asks for a caller's ZA to be saved", LAZY},

    {"zero T", OPERATION_ZERO, "zero the lookup table zt0", NULL},
    {"zero:za a", OPERATION_ZERO, "zero all of ZA", NULL},
    {"zero a", OPERATION_ZERO, "zero %z0", "%Z0"},
    {"zero t", OPERATION_ZERO, "zero all of %n0",
     "The instruction holds a bit for each 64-bit tile. za0.s is za0.d and za4.d together, za1.s is za1.d "
     "and "
     "za5.d, and so on."},

    {"b?fmop<a|s>:same tzz", OPERATION_OUTER_PRODUCT,
     "{add|subtract} the outer product of two vectors of %A1 {to|from} %z0",
     "Element [r][c] {gains|loses} %n1[r] * %n2[c], rounded once. " GATES
     "An element whose row or column is off keeps its value. %Z0"},
    {"(b?f|[su]|su|us)mop<a|s> tzz", OPERATION_OUTER_PRODUCT,
     "{add|subtract} %g1 outer products of %S1 {to|from} %z0 of %A0",
     "Element [r][c] {gains|loses} the dot product of group r of %n1 and group c of %n2, so each source must "
     "hold %g1 consecutive values of k side by side. " GATES "A source lane that is off counts as zero. %Z0"},
    {"bmop<a|s> tzz", OPERATION_OUTER_PRODUCT,
     "{add|subtract} the count of equal bits in each pair of %L1 {to|from} %z0", GATES "%Z0"},
    {"add<h|v>a tz", OPERATION_ADD, "add %i1 to every {row|column} of %z0", "%Z0"},

    {"mova? [ha][zZ]", OPERATION_TO_ZA, "copy %l1 into %z0", "%Z0"},
    {"mova? [zZ][ha]", OPERATION_FROM_ZA, "copy %z1 into %l0", "%Z1"},
    {"movaz [zZ][ha]", OPERATION_FROM_ZA, "move %z1 into %l0, leaving zeros behind", "%Z1"},
    {"movt <rT|Tr|T0>", OPERATION_MOVE, "copy 64 bits {from|into|into} the lookup table zt0", NULL},

    {"(b?f)?ml<a|s> aZ[zZx]", OPERATION_MULTIPLY_ADD, "multiply %a1%e and {add to|subtract from} %z0", "%Z0"},
    {"(b?f|[su]|su|us)ml<a|s>ll? a[zZ][zZx]", OPERATION_MULTIPLY_ADD,
     "multiply %s1%e, widen to %b0 bits and {add to|subtract from} %z0",
     "Neighbouring lanes of a source go to consecutive vectors of ZA, so the results are de-interleaved. "
     "%Z0"},
    {"(b?f|[su]|su|us)dot aZ[zZx]", OPERATION_MULTIPLY_ADD,
     "multiply %s1%e and add each %g1 products to one of the %A0 in %z0", "%Z0"},
    {"(b?f|[su]|su|us)vdot aZx", OPERATION_MULTIPLY_ADD,
     "multiply %s1%e and add the products, summed across the vectors, to the %A0 in %z0", "%Z0"},
    {"(b?f)?<add|sub> aZ", OPERATION_ADD, "{add|subtract} %a1 {to|from} %z0", "%Z0"},
    {"<add|sub> aZ[zZ]", OPERATION_ADD, "{add|subtract} %a1 and put the results in %z0",
     "What those vectors of ZA held is replaced, not added to. %Z0"},
    {"luti<2|4> [zZ]Tx", OPERATION_CONVERT, "look up %l0 in zt0, by the {2|4}-bit indexes in part %j2 of %n2",
     "zt0 has sixteen 32-bit entries, and a narrower result takes the low bits of its entry. This expands "
     "quantised weights."},
    {"luti<2|4> [vzZ][vVzZT][exZ]", OPERATION_CONVERT, "look up %l0 in %n1, by {2|4}-bit indexes from %n2",
     NULL},
    {0},
};
