/* A program's own CBLAS error handler, which logs to stdout. */
#include <stdio.h>

void cblas_xerbla(int position, const char *routine, const char *format, ...);

void cblas_xerbla(int position, const char *routine, const char *format, ...)
{
    (void)format;
    printf("%s %d\n", routine, position);
}
