/* What a kernel's source suggests of its launch. Only running can confirm it. */
#ifndef INSPECT_SUBJECT_OPENCL_CLUES_H
#define INSPECT_SUBJECT_OPENCL_CLUES_H

#include "inspect/subject/launch.h"
#include "inspect/subject/program.h"

enum { MOST_CONSTANTS = 64, LARGEST_CONSTANT = 4096 };

/* Of the kernel and the functions that it calls. */
typedef struct {
    unsigned dimensions; /* 0 for a single work-item */
    bool has_local_id[MOST_DIMENSIONS];
    bool has_groups;                   /* the local size matters to it */
    bool reads_local_size, reads_grid; /* the grid: get_global_size or get_num_groups */
    size_t tile_side, array_length;    /* the least extent of its 2-D __local arrays, and of its 1-D ones */
    size_t named_m, named_n;           /* constants called M and N */
    size_t constants[MOST_CONSTANTS], constant_count; /* distinct, from 2 to LARGEST_CONSTANT */
} clues;

clues clues_read(const program *p);
bool clues_have_constant(const clues *c, size_t value);

#endif
