/* The columns that disassemblers put before an instruction: its address, then its bytes. */
#ifndef INSPECT_EXPLAIN_LISTING_COLUMNS_H
#define INSPECT_EXPLAIN_LISTING_COLUMNS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool has_address;
    bool is_surely_address; /* `10:` could be a label */
    bool is_word;           /* the bytes came as one A64 word */
    uint64_t address;
    uint8_t bytes[16];
    unsigned length;
    char *rest;
} columns;

columns columns_read(char *line);

#endif
