/* One traced call within the budget of a check, and the path that it has taken. */
#ifndef INSPECT_CHECK_BLAME_COURSE_H
#define INSPECT_CHECK_BLAME_COURSE_H

#include "inspect/check/finding.h"
#include "inspect/label/labeller.h"

/* The budgets of steps are multiplied by this: a twin steps the work-items that fill whole tiles. */
static inline uint64_t blame_allowance(const subject *s) { return s->program->opencl ? 4 : 1; }

typedef struct {
    subject *subject;
    finding *finding;
    uint64_t steps_left;
    gint64 deadline;
    char *obstacle;     /* why a call could not be recorded to its end; else null */
    bool cannot_record; /* the obstacle kept a recording from starting at all */
} inquest;

typedef struct {
    const instruction *instruction;
    source_place place; /* inside a library, that of the user's call */
    /* Stands for the instruction and the first element that it touches, whatever the shape; else 0. */
    uint64_t landmark;
} pace;

typedef enum { COURSE_BARE, COURSE_LABELLED, COURSE_WITH_HISTORY } course_detail;

typedef struct {
    inquest *inquest;
    event_source *source;
    const scene *scene;
    labeller *labeller; /* null in a bare course */
    event event;
    labelled_step step; /* the latest; a bare course has only its event */
    GArray *paces;      /* step n is at n - 1 */
    GArray *calls;      /* the places of those that have not returned */
    bool is_whole;      /* the kernel has returned */
} course;

/* Null if the call cannot be traced, or plainly not within the budget. */
course *course_start(inquest *q, const trial *t, course_detail detail);
/* The same, about another element than the finding's. */
course *course_start_for(inquest *q, const trial *t, course_detail detail, size_t row, size_t column);
void course_free(course *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(course, course_free)

bool course_next(course *c);

static inline const pace *course_pace(const course *c, size_t index)
{
    return &g_array_index(c->paces, pace, index);
}

/* Puts that step's place into the finding. False for step 0, which stands for none. */
bool course_blame(const course *c, uint64_t step, const char *deed);

uint64_t course_address(const course *c, matrix_id id, size_t row, size_t column);
/* The cell at an address in a matrix's mapped memory, margins included. */
bool course_cell(const course *c, uint64_t address, factor *cell);
/* Whether the latest step reads, or writes, the byte at an address. */
bool course_touches(const course *c, operand_use use, uint64_t address);
bool course_is_named(const course *c, const char *const *mnemonic_parts);

#endif
