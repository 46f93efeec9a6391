/* Names the choices of a request, and frees what it owns. */
#include "inspect/subject/request.h"

const char *layout_name(matrix_layout layout)
{
    static const char *const names[] = {[LAYOUT_ROW] = "row", [LAYOUT_COLUMN] = "col"};
    return names[layout];
}

const char *update_name(update_rule update)
{
    static const char *const names[] = {[UPDATE_SET] = "set", [UPDATE_ADD] = "add", [UPDATE_BLAS] = "blas"};
    return names[update];
}

void request_clear(request *r)
{
    g_strfreev(r->files);
    g_free(r->builtin);
    g_free(r->function);
    g_free(r->args);
    g_free(r->shapes);
    g_free(r->scratch_bytes);
    g_free(r->device);
    g_free(r->global);
    g_free(r->local);
    g_free(r->local_bytes);
    g_free(r->cc);
    g_free(r->cflags);
    g_strfreev(r->includes);
    g_strfreev(r->defines);
    *r = (request){0};
}
