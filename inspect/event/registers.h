/* The register file of either ISA. Bytes are little-endian, so lane 0 comes first. */
#ifndef INSPECT_EVENT_REGISTERS_H
#define INSPECT_EVENT_REGISTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { ISA_X86, ISA_A64 } isa;

enum { MAX_VECTOR_BYTES = 256, A64_SP = 31 };

typedef struct {
    isa isa;
    unsigned vector_bytes;    /* the length in force: the streaming one in streaming mode */
    unsigned streaming_bytes; /* ZA is this many rows of this many bytes; 0 without SME */
    bool streaming, za_on;
    unsigned zeroed_block_bytes; /* by `dc zva`; 0 for the usual 64 */

    uint64_t pc, flags, thread_pointer;
    uint64_t general[32];                   /* in encoding order: rax, rcx, rdx...; x0 to x30, sp */
    uint8_t vector[32][MAX_VECTOR_BYTES];   /* zmm; z, of which v is the start */
    uint8_t mask[17][MAX_VECTOR_BYTES / 8]; /* k; p, then ffr */
    uint8_t zt0[64];
    uint8_t za[MAX_VECTOR_BYTES][MAX_VECTOR_BYTES]; /* slice s of tile t, e-byte elements: row s * e + t */
} registers;

/* One address space for everything that holds data: a memory address, or a byte of the register file. */
typedef uint64_t location;

#define REGISTER_SPACE (UINT64_C(1) << 63)
#define REGISTER_LOCATION(member) (REGISTER_SPACE | offsetof(registers, member))

static inline bool location_is_register(location at) { return (at & REGISTER_SPACE) != 0; }
static inline size_t location_offset(location at) { return at & ~REGISTER_SPACE; }

#endif
