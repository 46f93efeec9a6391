/* The language of `correct_when`: a few alternatives, each a few clauses such as K % 16 == 0. */
#ifndef INSPECT_CHECK_SWEEP_RULE_H
#define INSPECT_CHECK_SWEEP_RULE_H

#include "inspect/check/sweep/experiment.h"

typedef enum {
    QUANTITY_M,
    QUANTITY_N,
    QUANTITY_K,
    QUANTITY_LDA,
    QUANTITY_LDB,
    QUANTITY_LDC,
    QUANTITY_ALPHA,
    QUANTITY_BETA,
    QUANTITY_BITS, /* of a vector */
    QUANTITY_LANES,
    QUANTITY_ALIGN,
    QUANTITY_ONE,
    QUANTITY_COUNT
} quantity;

typedef struct {
    double of[QUANTITY_COUNT];
} quantities;

quantities quantities_of(const subject *s, const experiment *e);

typedef enum {
    IS_MULTIPLE,
    IS_EQUAL,
    IS_UNEQUAL,
    IS_AT_MOST,
    IS_AT_LEAST,
    LEAVES_LESS,  /* left % right < remainder */
    LEAVES_OTHER, /* left % right != remainder */
} relation;

/* Relates `left` to factor * unit. */
typedef struct {
    quantity left;
    relation relation;
    double factor;
    quantity unit;
    unsigned remainder;
} clause;

enum { MOST_CLAUSES = 4, MOST_ALTERNATIVES = 3 };

typedef struct {
    clause clauses[MOST_CLAUSES];
    size_t count;
} conjunction;

/* With no alternative it never holds. */
typedef struct {
    conjunction alternatives[MOST_ALTERNATIVES];
    size_t count;
} rule;

bool clause_holds(const clause *c, const quantities *q);
bool conjunction_holds(const conjunction *all, const quantities *q);

/* Null if it never holds. */
char *rule_text(const rule *r, const subject *s);
/* The option that confines the check to where the rule holds: "--multiple-of M=4,N=8". Null if there is none.
 */
char *rule_option(const rule *r, const subject *s);

#endif
