/* The sizes on the command line. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include <stdint.h>

typedef struct sizes {
    uint64_t M, K, N;
} sizes;

/* Exits with a message unless there are three sizes or none. */
sizes read_sizes(void);

#endif
