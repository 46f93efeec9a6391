/* Launches a few groups before any role is known. Every size is the same number and every buffer holds one
 * value, so the parameters' order is of no account, and a cell that is written tells how many terms it got.
 */
#ifndef INSPECT_SUBJECT_OPENCL_PROBE_H
#define INSPECT_SUBJECT_OPENCL_PROBE_H

#include "inspect/subject/opencl/clues.h"
#include "inspect/subject/subject.h"

typedef struct {
    subject *subject;
    clues clues;
    size_t side;       /* the usual value of the sizes */
    size_t size_count; /* of the parameters that may be sizes */
    size_t local_bytes;
    unsigned launches, hangs, crashes;
} prober;

typedef struct {
    bool returned;
    GArray *cells; /* of size_t, ascending: the indexes in the output that changed */
    size_t terms;  /* the whole number of products in every one of them, or 0 */
} footprint;

void footprint_clear(footprint *f);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(footprint, footprint_clear)

prober prober_new(subject *s, size_t local_bytes);
bool probe(prober *p, size_t side, const size_t local[MOST_DIMENSIONS], const size_t groups[MOST_DIMENSIONS],
           footprint *out, GError **error);

#endif
