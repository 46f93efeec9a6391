/* Describes the A64 instructions that steer: branches, comparisons, predicates, lengths and upkeep. */
#include "inspect/explain/describe/a64.h"

#define CONDITION "(eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le|al|nv)"
#define SVE_CONDITION "(none|any|first|nfrst|n?last|pmore|plast|tcont|tstop)"
#define WHILE                                                                                               \
    "This lets one loop do its own tail. The flags are set too: b.first (b.mi) branches if the first lane " \
    "is on, and b.any (b.ne) if any is."

const a64_row a64_control_rows[] = {
    {"b [iw0]", OPERATION_BRANCH, "jump", NULL},
    {"br r", OPERATION_BRANCH, "jump to the address in %n0", NULL},
    {"(bc?\\.?" CONDITION "|b\\." SVE_CONDITION ") [iw0]", OPERATION_BRANCH, "branch if %C", NULL},
    {"cb<z|nz> [r0][iw0]", OPERATION_BRANCH, "branch if %n0 is {zero|not zero}", NULL},
    {"tb<z|nz> [r0][i0][iw0]", OPERATION_BRANCH, "branch if bit %n1 of %n0 is {clear|set}",
     "The top bit, 31 or 63, is the sign; bit 0 says that the number is odd."},
    {"bl [iw0]", OPERATION_CALL, "call a function", "The return address goes into x30, not on to the stack."},
    {"blr r", OPERATION_CALL, "call the function whose address is in %n0", NULL},
    {"ret(a[ab])? r?", OPERATION_CALL, "return", NULL},

    {"fcmpe? s[s0]", OPERATION_COMPARE, "compare %t0%w", NULL},
    {"cmp [r0][ri0]", OPERATION_COMPARE, "compare %n0 with %N in %b0 bits", NULL},
    {"cmn [r0][ri0]", OPERATION_COMPARE, "compare %n0 with minus %N in %b0 bits", NULL},
    {"tst [r0][ri0]", OPERATION_COMPARE, "test the bits that %n0 shares with %N", NULL},
    {"f?ccm<p|pe|n> [rs0][rsi0][i0]w", OPERATION_COMPARE,
     "if %c, compare %n0 with {||minus }%n1; else set the flags to %j2",
     "This joins two conditions without a branch. The flags N, Z, C and V are worth 8, 4, 2 and 1."},
    {"f?csel [rs][rs0][rs0]w", OPERATION_ARITHMETIC, "choose %a0: %n1 if %c, else %n2", NULL},
    {"cs<inc|inv|neg> r[r0][r0]w", OPERATION_ARITHMETIC,
     "choose %a0: %n1 if %c, else {%n2 + 1|the complement of %n2|minus %n2}", NULL},
    {"cset<|m> rw", OPERATION_ARITHMETIC, "set %a0 to {1|all ones} if %c, else to 0", NULL},
    {"c<inc|inv|neg> r[r0]w", OPERATION_ARITHMETIC, "copy %a0, {plus 1|complemented|negated} if %c", NULL},
    {"f?cm(eq|ge|gt|hi|hs|le|lt) [sv][sv][sv0]", OPERATION_MASK, "compare %t1%w, giving all ones for %C",
     NULL},
    {"cmtst [sv]{3}", OPERATION_MASK, "give all ones where %t1 share a bit", NULL},
    {"(cmp|fcm)(" CONDITION "|uo) pz[zi0]", OPERATION_MASK, "compare %a1%w, turning lanes on for %C", NULL},
    {"fac(ge|gt|le|lt) [psv][zsv]{2}", OPERATION_MASK, "compare the magnitudes of %t1 for %C", NULL},

    {"ptrue n", OPERATION_MASK, "set a counter to cover all %b0-bit lanes", NULL},
    {"ptrues? p[wi0]?", OPERATION_MASK, "turn on %k0",
     "A predicate has a bit for each byte, and a wider lane looks only at its lowest. So one made for bytes "
     "serves any size, but not the other way round."},
    {"pfalse [pn]", OPERATION_MASK, "turn every lane off", NULL},
    {"while<lt|lo|le|ls> [pP][r0][r0]", OPERATION_MASK,
     "turn on the %b0-bit lanes of %n0 while %n1 + lane {<|<|<=|<=} %n2{| (unsigned)|| (unsigned)}", WHILE},
    {"while<lt|lo|le|ls> n[r0][r0]w", OPERATION_MASK,
     "count the %b0-bit lanes of %V vectors for which %n1 + lane {<|<|<=|<=} %n2{| (unsigned)|| (unsigned)}",
     WHILE},
    {"while<gt|hi|ge|hs> [pPn][r0][r0]w?", OPERATION_MASK,
     "turn on %b0-bit lanes from the top down while %n1 - distance {>|>|>=|>=} %n2{| (unsigned)|| "
     "(unsigned)}",
     NULL},
    {"while<rw|wr> p[r0][r0]", OPERATION_MASK,
     "turn on the %b0-bit lanes that are free of a {read-after-write|write-after-read} overlap of %n1 and "
     "%n2",
     NULL},
    {"ptest pp", OPERATION_COMPARE, "set the flags from the lanes of %n1 that are on in %n0", NULL},
    {"pext [pP]n", OPERATION_MASK, "expand part %j1 of the counter %n1 into %n0, for %b0-bit lanes", NULL},
    {"psel [pn][pn]p", OPERATION_MASK, "copy %n1 if %y2 is on, else turn every lane off",
     "This switches a whole row off, so that a loop over a tile's rows needs no branch at the matrix's "
     "edge."},
    {"movs? [pn][pn]", OPERATION_MASK, "copy the predicate %n1", NULL},
    {"nots? pp", OPERATION_MASK, "invert the predicate %n1", NULL},
    {"<and|orr|eor|bic|orn|nand|nor>s? ppp", OPERATION_MASK,
     "combine two predicates by {and|or|exclusive or|and-not|or-not|not-and|not-or}", NULL},
    {"sel ppp", OPERATION_MASK, "take the predicate %n1 where %p is on, and %n2 elsewhere", NULL},
    {"punpk<lo|hi> pp", OPERATION_MASK, "spread the {low|high} half of a predicate over lanes twice as wide",
     NULL},
    {"<zip1|zip2|uzp1|uzp2|trn1|trn2> ppp", OPERATION_MASK,
     "{interleave the low halves|interleave the high halves|join the even lanes|join the odd "
     "lanes|interleave "
     "the even lanes|interleave the odd lanes} of two predicates",
     NULL},
    {"rev pp", OPERATION_MASK, "reverse the %b0-bit lanes of a predicate", NULL},
    {"brk<a|b>s? pp", OPERATION_MASK, "turn on the lanes {up to|before} the first that is on in %n1", NULL},
    {"pfirst pp", OPERATION_MASK, "turn on the first of the lanes that are on in %p", NULL},
    {"pnext pp", OPERATION_MASK, "step to the next lane that is on in %p", NULL},
    {"setffr ", OPERATION_MASK, "turn on all of FFR, the record of how far a load got", NULL},
    {"rdffrs? p", OPERATION_MASK, "read FFR, the record of how far a load got", NULL},

    {"cnt[bhwd] r[wi0]?w?", OPERATION_CONSTANT, "get %K", NULL},
    {"([su]q)?<inc|dec>[bhwd] [rz][wi0]?w?", OPERATION_ADD, "{add|subtract} %K {to|from} %n0", NULL},
    {"[su]q<inc|dec>[bhwd] rr[wi0]?w?", OPERATION_ADD, "{raise|lower} %n1 by a count of lanes, saturating",
     NULL},
    {"cntp r[pn]w?", OPERATION_ARITHMETIC, "count the %b1-bit lanes that are on in %n1", NULL},
    {"([su]q)?<inc|dec>p [rz]pr?", OPERATION_ADD,
     "{add|subtract} the number of lanes on in %n1 {to|from} %n0", NULL},
    {"rds?vl r[i0]", OPERATION_CONSTANT, "get %v", NULL},
    {"adds?[vp]l rr[i0]", OPERATION_ADD, "add %v to %n1", NULL},

    {"nop ", OPERATION_UPKEEP, "do nothing", "Compilers pad with these to align the start of a loop."},
    {"bti w?", OPERATION_UPKEEP, "mark a place where an indirect branch may land", NULL},
    {"<pac|aut>i[ab](sp|z) ", OPERATION_UPKEEP, "{sign|check the signature of} the return address", NULL},
    {"xpaclri ", OPERATION_UPKEEP, "strip the signature from the return address", NULL},
    {"hint [i0]", OPERATION_UPKEEP, "give hint %n, which a CPU that does not know it ignores", NULL},
    {"<yield|wfe|wfi|sev|sevl|clrex> ", OPERATION_UPKEEP,
     "{hint that this thread is only waiting|wait for an event|wait for an interrupt|signal an event to "
     "every "
     "core|signal an event to this core|give up an exclusive access}",
     NULL},
    {"<dmb|dsb|isb> [wi0]?", OPERATION_UPKEEP,
     "{keep memory accesses in order|wait for memory accesses to finish|fetch the next instructions afresh}",
     NULL},
    {"mrs [r0]w", OPERATION_UPKEEP, "read the system register %n1", NULL},
    {"msr w[ri0]", OPERATION_UPKEEP, "write %n1 to the system register %n0", NULL},
    {"dc:zva wr", OPERATION_STORE, "zero the block of memory that holds the address in %n1", NULL},
    {"<dc|ic|tlbi> wr?", OPERATION_UPKEEP, "maintain the {data cache|instruction cache|TLB} (%n0)", NULL},
    {"<svc|hvc|smc|hlt> [i0]", OPERATION_CALL,
     "call the {operating system|hypervisor|secure monitor|debugger, or the host by semihosting}", NULL},
    {"eret ", OPERATION_CALL, "return from an exception", NULL},
    {"<brk|udf> [i0]", OPERATION_UPKEEP, "trap, as {a breakpoint|an undefined instruction}", NULL},
    {0},
};
