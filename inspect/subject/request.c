/* Frees what a request owns. */
#include "inspect/subject/request.h"

void request_clear(request *r)
{
    g_strfreev(r->files);
    g_free(r->builtin);
    g_free(r->function);
    g_free(r->args);
    g_free(r->shapes);
    g_free(r->scratch_bytes);
    g_free(r->cc);
    g_free(r->cflags);
    g_strfreev(r->includes);
    g_strfreev(r->defines);
    *r = (request){0};
}
