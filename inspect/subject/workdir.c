/* Makes and removes temporary folders under TMPDIR. */
#include "inspect/subject/workdir.h"

#include <errno.h>

workdir *workdir_new(GError **error)
{
    cleanup_ticket ticket = cleanup_new_ticket();
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *path = g_build_filename(parent, "glassmm-XXXXXX", NULL);
    if (!g_mkdtemp(path)) {
        g_set_error(error, GLASSMM_ERROR, 0,
                    "cannot make a temporary folder in %s: %s; set TMPDIR to a writable folder", parent,
                    g_strerror(errno));
        return NULL;
    }
    cleanup_path(ticket, path);
    workdir *folder = g_new(workdir, 1);
    *folder = (workdir){g_steal_pointer(&path), ticket};
    return folder;
}

char *workdir_file(const workdir *folder, const char *name)
{
    return g_build_filename(folder->path, name, NULL);
}

void workdir_free(workdir *folder)
{
    cleanup_remove(folder->path);
    cleanup_cancel(folder->ticket);
    g_free(folder->path);
    g_free(folder);
}
