/* An instruction's record together with those that follow it, which say what it did. */
#ifndef INSPECT_TARMAC_GROUP_H
#define INSPECT_TARMAC_GROUP_H

#include "inspect/tarmac/record.h"

/* Room for all of ZA and every register twice over, and for four vectors of single bytes. */
enum { GROUP_WRITES = 1024, GROUP_SPANS = 2048, GROUP_BYTES = 1 << 18, GROUP_TEXT = 80 };

typedef struct {
    tarmac_target target;
    unsigned count;
    const uint8_t *bytes, *states; /* no states if every byte is given */
} register_write;

/* Adjoining accesses are joined. */
typedef struct {
    uint64_t address;
    unsigned count;
    bool is_store;
    const uint8_t *bytes; /* null if the trace does not give them, or not reliably */
} memory_span;

typedef struct {
    tarmac_instruction instruction; /* its text lies in `text` */
    char text[GROUP_TEXT];
    uint64_t line, next_pc;
    bool is_damaged; /* a record of its may have been lost */
    bool is_last;

    size_t write_count, span_count, byte_count;
    register_write writes[GROUP_WRITES];
    memory_span spans[GROUP_SPANS];
    uint8_t bytes[GROUP_BYTES];
} tarmac_group;

void group_start(tarmac_group *g, const tarmac_instruction *in, uint64_t line);
/* Takes a register or memory record. False if there is no room. */
bool group_add(tarmac_group *g, const tarmac_record *r);
/* The write that a register record stands for, whose bytes stay in the record. */
register_write group_write_of(const tarmac_record *r);

const memory_span *group_find(const tarmac_group *g, bool is_store, uint64_t address);
/* False unless the records give every byte. */
bool group_read(const tarmac_group *g, bool is_store, uint64_t address, uint8_t *to, size_t bytes);

#endif
