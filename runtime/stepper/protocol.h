/* What the command and its QEMU plugin share: one block of memory, in which two semaphores pass the turn.
 * The plugin passes it first, before the program's first instruction. */
#ifndef RUNTIME_STEPPER_PROTOCOL_H
#define RUNTIME_STEPPER_PROTOCOL_H

#include "inspect/event/registers.h"

#include <semaphore.h>
#include <stdatomic.h>

/* The plugin's one argument: this, then the descriptor of the block's file. */
#define STEPPER_ARGUMENT "block="

/* The registers that cost time to read. The others are read at every stop. */
typedef struct {
    uint32_t vectors, masks; /* a bit for each */
    bool za, zt0;
} register_choice;

#define EVERY_REGISTER ((register_choice){UINT32_MAX, (1U << 17) - 1, true, true})

/* Unless it steps, the program runs until it reaches the address, or the watch ends. A watch looks at its
 * memory after whatever may be a store, and ends at a change, at its last look, or at a signal handler. */
typedef struct {
    bool steps;     /* one instruction */
    uint64_t until; /* an address that a branch leads to */
    uint64_t watched;
    unsigned watched_bytes; /* up to 8; 0 for no watch */
    uint64_t last_look;     /* counted from 1; 0 for no limit */
    register_choice wanted; /* at the next stop */
} stepper_order;

typedef struct {
    sem_t ordered, stopped;
    stepper_order order;

    atomic_uint threads;  /* and processes that have ever started */
    uint64_t host_offset; /* from the program's address of a byte to QEMU's */
    uint64_t code_start;  /* of the program's lowest executable segment, as loaded */
    uint64_t looks;       /* that the last watch took */
    uint8_t code[4];      /* the instruction at the pc */
    registers state;      /* before it */
} stepper_block;

#endif
