/* What each A64 mnemonic does with its operands. */
#ifndef INSPECT_DECODE_A64_MNEMONICS_H
#define INSPECT_DECODE_A64_MNEMONICS_H

typedef enum {
    /* Of the first operand. The others are read. */
    A64_WRITES = 1 << 0,
    A64_READS = 1 << 1,

    /* Of the registers before the address. With both, the first half is stored and the second loaded. */
    A64_LOADS = 1 << 2,
    A64_STORES = 1 << 3,
    A64_COMPARES = 1 << 4, /* the first half is compared and loaded, the second stored */
    A64_STATUS = 1 << 5,   /* the first register is told whether the store took place */
    A64_ATOMIC = 1 << 6,   /* memory is both read and written */

    A64_READS_FLAGS = 1 << 7,
    A64_WRITES_FLAGS = 1 << 8,
    A64_READS_LINK = 1 << 9,
    A64_WRITES_LINK = 1 << 10,
    A64_READS_FFR = 1 << 11,
    A64_WRITES_FFR = 1 << 12,

    A64_UPPER_HALF = 1 << 13,   /* NEON: the narrow operand is the upper half of its register */
    A64_REDUCES = 1 << 14,      /* a bare predicate picks the source's lanes */
    A64_CROSSES = 1 << 15,      /* a lane's sources may lie in lanes that are off */
    A64_INDEXES_PAIR = 1 << 16, /* an index picks a complex number */
    A64_UNSURE = 1 << 17        /* it may do more, or less, than its operands say */
} a64_trait;

/* The mnemonic's traits, or-ed; 0 if it is not known. */
unsigned a64_traits(const char *mnemonic);

#endif
