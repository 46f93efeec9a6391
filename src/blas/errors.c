/* Finds the program's BLAS error handlers. This library defines none: preloaded, it would replace the
 * handlers of every other BLAS and LAPACK routine in the process. */
#include "blas/errors.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

extern void xerbla_(const char *routine, const int *position, size_t routine_length) __attribute__((weak));
extern void cblas_xerbla(int position, const char *routine, const char *format, ...) __attribute__((weak));
/* The reference CBLAS sets this to tell a handler that positions are those of the swapped Fortran call. */
extern int RowMajorStrg __attribute__((weak));

static bool defines(void *library, const Dl_info *library_info, const char *name)
{
    Dl_info info;
    void *symbol = dlsym(library, name);
    return symbol && dladdr(symbol, &info) && info.dli_fbase == library_info->dli_fbase;
}

/* A handler that sits in a BLAS or LAPACK library is only that library's default, which may exit. */
static bool is_programs_own(const void *handler)
{
    Dl_info info;
    if (!handler)
        return false;
    void *library = dladdr(handler, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return true;
    bool is_default = defines(library, &info, "saxpy_") || defines(library, &info, "cblas_saxpy") ||
                      defines(library, &info, "sgetrf_");
    dlclose(library);
    return !is_default;
}

static void announce_swapped_positions(bool swapped)
{
    if (&RowMajorStrg)
        RowMajorStrg = swapped;
}

void gmm_blas_report_fortran(const char *routine, int position)
{
    if (is_programs_own((const void *)xerbla_))
        xerbla_(routine, &position, strlen(routine));
    else
        fprintf(stderr, " ** On entry to %.*s parameter number %2d had an illegal value\n",
                (int)strcspn(routine, " "), routine, position);
}

static void report_cblas(const char *routine, int position, const char *detail)
{
    if (is_programs_own((const void *)cblas_xerbla)) {
        announce_swapped_positions(false);
        cblas_xerbla(position, routine, "%s", detail);
    } else {
        fprintf(stderr, "Parameter %d to routine %s was incorrect\n%s", position, routine, detail);
    }
}

void gmm_blas_report_option(const char *routine, int position, const char *option, int value)
{
    char detail[64];
    snprintf(detail, sizeof detail, "Illegal %s setting, %d\n", option, value);
    report_cblas(routine, position, detail);
}

/* The reference CBLAS leaves sizes to the Fortran routine, so a program's xerbla hears of them first. */
void gmm_blas_report_size(gmm_blas_name name, bool row_major, int fortran_position, int cblas_position)
{
    if (is_programs_own((const void *)xerbla_)) {
        announce_swapped_positions(row_major);
        xerbla_(name.fortran, &fortran_position, strlen(name.fortran));
        announce_swapped_positions(false);
    } else {
        report_cblas(name.cblas, cblas_position, "");
    }
}

void gmm_blas_report_status(const char *routine, glass_status status)
{
    if (status != GLASS_OK)
        fprintf(stderr, "libglassmm_blas: %s did nothing: %s\n", routine, glass_status_text(status));
}
