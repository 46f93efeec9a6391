/* What Oclgrind reports about a launch, read from its log. */
#ifndef INSPECT_CHECK_GRIND_HAZARD_H
#define INSPECT_CHECK_GRIND_HAZARD_H

#include "inspect/base/error.h"

#include <stdint.h>

/* One brings on those after it: a work-item that skips a barrier races, and a racing read finds no value. */
typedef enum {
    HAZARD_DIVERGENCE, /* the work-items of a group do not meet at one barrier or copy */
    HAZARD_UNAWAITED,  /* an asynchronous copy */
    HAZARD_INVALID_ACCESS,
    HAZARD_MISALIGNED,
    HAZARD_RACE,
    HAZARD_UNSET_CHOICE, /* a branch, an index or an address depends on an unset value */
    HAZARD_UNSET_RESULT, /* an unset value is stored to global memory */
} hazard_kind;

typedef enum { SPACE_UNKNOWN, SPACE_PRIVATE, SPACE_LOCAL, SPACE_GLOBAL, SPACE_CONSTANT } address_space;

/* Who did what, and where. A line of 0 is unknown. */
typedef struct {
    const char *file; /* interned, as the compiler names it */
    int line, column;
    bool writes;
    bool is_whole_group; /* an asynchronous copy, which has no work-item or line */
    unsigned local_id[3], group_id[3];
} actor;

typedef struct {
    hazard_kind kind;
    address_space space;
    size_t bytes;           /* of an invalid access */
    uint64_t offset;        /* of its first byte, from the start of the array */
    unsigned arrived, size; /* how many of a group's work-items reach a barrier; 0 if they reach another */
    actor first, second;    /* of a race, the writer is first */
} hazard;

typedef struct {
    GArray *hazards;   /* each once, however many work-items met it; causes before their consequences */
    size_t reports;    /* with the repeated and the harmless ones */
    bool is_cut_short; /* Oclgrind reached its limit of reports */
    char *fatal;       /* why Oclgrind itself gave up; else null */
} hazard_log;

hazard_log hazard_log_parse(const char *text);
void hazard_log_clear(hazard_log *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hazard_log, hazard_log_clear)

#endif
