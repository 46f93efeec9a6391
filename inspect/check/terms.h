/* Finds which products reach an element of C, from calls alone: a matmul is bilinear. */
#ifndef INSPECT_CHECK_TERMS_H
#define INSPECT_CHECK_TERMS_H

#include "inspect/subject/stage.h"

/* A cell of a matrix's memory: an element, padding or margin. */
typedef struct {
    matrix_id matrix;
    ptrdiff_t index;
} factor;

typedef struct {
    factor factors[2];
    size_t factor_count; /* 1 for C's old value, or an input added bare */
    double coefficient;  /* alpha or beta included */
} term;

typedef struct {
    stage stage;   /* for the layout that the factors refer to */
    GArray *terms; /* of term, in the order of k */
    bool complete; /* the terms were tested on fresh values, and account for the whole result */
} element_terms;

element_terms *terms_probe(subject *s, const trial *t, size_t row, size_t column, GError **error);
void element_terms_free(element_terms *e);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(element_terms, element_terms_free)

/* "A[3][0]", "C0[1][2]", "pad(A)" */
char *factor_label(const stage *st, factor f);

#endif
