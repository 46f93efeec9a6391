/* Reports a bad BLAS argument: to the program's own handler if it has one, else on stderr. All return. */
#ifndef GLASSMM_BLAS_ERRORS_H
#define GLASSMM_BLAS_ERRORS_H

#include <glassmm/glassmm.h>
#include <stdbool.h>

typedef struct gmm_blas_name {
    const char *fortran; /* "SGEMM ", padded to six characters */
    const char *cblas;   /* "cblas_sgemm" */
} gmm_blas_name;

void gmm_blas_report_fortran(const char *routine, int position);

/* A CBLAS enum argument, called `option` in the message, has no meaning. */
void gmm_blas_report_option(const char *routine, int position, const char *option, int value);

/* A CBLAS size is bad. Its two positions differ by more than the layout argument where row-major swaps. */
void gmm_blas_report_size(gmm_blas_name name, bool row_major, int fortran_position, int cblas_position);

/* A refusal that BLAS has no number for, such as a null matrix. Silent for GLASS_OK. */
void gmm_blas_report_status(const char *routine, glass_status status);

#endif
