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
    /* For the layout that the factors refer to. An alpha or beta that would round is replaced in its trial.
     */
    stage stage;
    size_t row, column;
    size_t calls;
    GArray *terms; /* of term, in the order of k */
    bool complete; /* the terms were tested on fresh values, and account for the whole result */
    bool ran_out;  /* of time */
} element_terms;

/* Fails if the kernel does not return on this trial. */
element_terms *terms_probe(subject *s, const trial *t, size_t row, size_t column, GError **error);
/* The same, but what is not found by the deadline, on GLib's monotonic clock, is left unexplained. */
element_terms *terms_probe_until(subject *s, const trial *t, size_t row, size_t column, gint64 deadline,
                                 GError **error);
void element_terms_free(element_terms *e);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(element_terms, element_terms_free)

/* "A[3][0]", "C0[1][2]", "pad(A)" */
char *factor_label(const stage *st, factor f);
/* "A[3][0]*B[0][5]", without the coefficient. */
char *term_label(const stage *st, const term *t);

/* For a hash table of terms, which tells them by their factors alone. */
guint term_hash(const void *key);
gboolean term_equal(const void *a, const void *b);

typedef enum { TERM_ARRIVED, TERM_MISSING, TERM_REPEATED, TERM_SCALED, TERM_FOREIGN } term_status;

typedef struct {
    term term;       /* with the coefficient that it arrived with: 0 if it is missing */
    double expected; /* 0 if it is foreign */
    term_status status;
    ptrdiff_t k; /* -1 for C's old value and for foreign terms */
} judged_term;

/* An array of judged_term: the products that belong, by k; C's old value if it belongs; then the foreign
 * terms. Unless e->complete, a term that is called missing may only not have been found. */
GArray *terms_compare(const element_terms *e);
size_t terms_count(const GArray *judged, term_status status);
/* The k of the products with that status, as "0..3, 8"; null if there are none. */
char *terms_ranges(const GArray *judged, term_status status);

#endif
