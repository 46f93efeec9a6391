/* The rules that place a finding. Each traces for itself, and is false if it has nothing to say. */
#ifndef INSPECT_CHECK_BLAME_RULES_H
#define INSPECT_CHECK_BLAME_RULES_H

#include "inspect/check/blame/course.h"

/* Where a callee-saved register or a mode last left the state that it had on entry. */
bool blame_abi(inquest *q);
/* The first store that changes an input, or memory beside a matrix. */
bool blame_store(inquest *q);
/* The first conversion of data to a type narrower than the elements'. */
bool blame_narrowing(inquest *q);
/* The read of the element before anything was stored to it. */
bool blame_old_value(inquest *q);
/* The first use of scratch that was never written, or of an addend that comes from nowhere. */
bool blame_unset(inquest *q);
/* Where the element's first wrong term was lost or came in. */
bool blame_terms(inquest *q);

/* Work on term k of C[row][column] that a call left undone. */
typedef struct {
    enum { WORK_LOAD_A, WORK_LOAD_B, WORK_MULTIPLY, WORK_STORE } kind;
    size_t at[3]; /* row, column and k: by axis */
} work;

/* The branch by which a whole call passed that work by. `along_k` says that other terms of the element did
 * arrive. */
bool blame_loop(const course *failing, work undone, bool along_k);

/* The step of `failing` whose branch, going the other way, would have led to the last step of `other`. */
uint64_t parting_step(const course *failing, const course *other);
uint64_t next_choice(const course *c, uint64_t step);
/* The first branch after a step that has been met before, and now goes a way that it has never gone. */
uint64_t next_exit(const course *c, uint64_t step);

#endif
