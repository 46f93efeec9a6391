/* A program's own Fortran error handler, which logs to stdout. */
#include <stdio.h>

void xerbla_(const char *routine, const int *position, size_t routine_length);

void xerbla_(const char *routine, const int *position, size_t routine_length)
{
    printf("'%.*s' %d\n", (int)routine_length, routine, *position);
}
