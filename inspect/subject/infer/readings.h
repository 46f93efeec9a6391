/* The conventions that a signature allows, the most usual first. */
#ifndef INSPECT_SUBJECT_INFER_READINGS_H
#define INSPECT_SUBJECT_INFER_READINGS_H

#include "inspect/subject/infer/names.h"

/* The parameters as declared, or as supposed where there is no debug information. */
typedef struct {
    parameter parameters[MAX_PARAMETERS];
    hint hints[MAX_PARAMETERS];
    size_t count;
} signature;

typedef struct {
    convention convention;
    double doubt;   /* what names and options hold against it */
    double oddness; /* how unusual its order is */

    double fit;        /* from 0 to 1: how nearly the kernel behaves so */
    bool is_exact;     /* it gave the whole product, and nothing else, on some shape */
    bool has_response; /* C was seen to depend on A or B */
} reading;

/* Each appends to `out`, an array of reading, the variants of `base`. Pointers beyond three
 * are scratch. With `may_fix`, the readings are instead those that leave some size without a parameter. */
void readings_of_pointers(const signature *sig, const convention *base, GArray *out);
void readings_of_scalars(const signature *sig, const convention *base, const request *r, bool may_fix,
                         GArray *out);

/* Doubles the readings into both layouts, weighs them and sorts them. */
void readings_finish(const signature *sig, const request *r, GArray *readings);

#endif
