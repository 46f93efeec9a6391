/* What a product should give, worked out with none of libglassmm's code. */
#ifndef INSPECT_CHECK_REFERENCE_H
#define INSPECT_CHECK_REFERENCE_H

#include "inspect/base/product.h"

typedef struct {
    double value;
    double bound;      /* the most that rounding, in any order of summation, can move it; 0 for i32 */
    bool may_overflow; /* some order of summation leaves the type's range */
} expectation;

typedef enum {
    VERIFIED_IN_FULL,     /* every element was recomputed */
    VERIFIED_BY_CHECKSUMS /* every element entered a checksum; those under a doubtful one were recomputed */
} verification_method;

typedef struct {
    bool correct;
    verification_method method;
    size_t overflowed; /* elements excused because finite terms overflowed the type */

    /* The first wrong element, if there is one. */
    size_t row, column;
    double actual;
    expectation expected;
} verification;

/* `c_before` is C as it was before the call, stored like p->c. It may be null when beta is 0. */
expectation reference_element(const product *p, const void *c_before, size_t row, size_t column);

/* Holds p->c to the reference. A NaN or an infinity passes only where the inputs call for it. */
verification reference_verify(const product *p, const void *c_before);

/* "full" or "checksums" */
const char *verification_method_name(verification_method method);

/* One line, such as "C[3][5] is 7, but should be 9". The caller frees it. */
char *verification_describe(const product *p, const verification *result);

#endif
