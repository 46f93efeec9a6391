/* One line of Tarmac, taken apart: `[time [unit]] [cpu] TYPE ...`. */
#ifndef INSPECT_TARMAC_RECORD_H
#define INSPECT_TARMAC_RECORD_H

#include "inspect/base/error.h"
#include "inspect/event/registers.h"

typedef enum {
    RECORD_BLANK, /* also a comment */
    RECORD_ASIDE, /* Tarmac that says nothing of data: a branch, an exception, a system register */
    RECORD_INSTRUCTION,
    RECORD_REGISTER,
    RECORD_MEMORY,
    RECORD_UNKNOWN,
    RECORD_BAD
} record_kind;

typedef struct {
    const char *text;
    size_t length;
} tarmac_word;

typedef enum { BYTE_GIVEN, BYTE_UNTOUCHED, BYTE_UNKNOWN } byte_state;

/* The least significant byte first. */
typedef struct {
    unsigned count;
    bool has_gaps; /* otherwise every byte is given, and `states` is not filled */
    uint8_t bytes[MAX_VECTOR_BYTES], states[MAX_VECTOR_BYTES];
} tarmac_value;

typedef enum {
    FAMILY_GENERAL,
    FAMILY_STACK,
    FAMILY_FLAGS,
    FAMILY_VECTOR,
    FAMILY_MASK,
    FAMILY_ZA,
    FAMILY_ZT0,
    FAMILY_MODE, /* SVCR */
    FAMILY_COUNT
} register_family;

enum { ANY_STACK = -1, STACK_COUNT = 4 };

/* Where a value goes in the register file. */
typedef struct {
    register_family family;
    size_t offset;
    unsigned cell_bytes;   /* of a column of ZA, whose cells lie that many rows apart; else 0 */
    unsigned vector_bytes; /* the vector length that its width shows; else 0 */
    int stack;             /* the n of SP_ELn */
} tarmac_target;

typedef struct {
    uint64_t pc;
    uint32_t encoding;
    bool is_aarch32, is_fetched;
    int stack; /* which SP_ELn its mode uses */
    tarmac_word text;
} tarmac_instruction;

/* Starts as zeros, and is kept from one line to the next, which may continue it. */
typedef struct {
    record_kind kind;
    bool has_time;
    bool starts_instruction; /* also if the rest of the line is bad */
    tarmac_word cpu;

    tarmac_instruction instruction;
    tarmac_target target;
    uint64_t address;
    bool is_store, is_diagram; /* a diagram is the ES style's picture of 16 bytes */
    tarmac_value value;
    bool was_extended; /* it had fewer digits than its register */

    const char *fault, *fault_at; /* of an unknown or bad line: what is wrong, and where */
} tarmac_record;

void tarmac_parse(const char *text, const char *end, tarmac_record *r);

#endif
