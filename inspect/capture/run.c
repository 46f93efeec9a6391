/* Sets up the spool of a run, and releases it. */
#include "inspect/capture/run.h"

#include "inspect/subject/resources.h"

capture_run *capture_run_new(const spool_settings *settings, GError **error)
{
    g_autoptr(capture_run) run = g_new0(capture_run, 1);
    run->settings = *settings;
    run->launches = g_ptr_array_new();
    g_autofree char *layer = resources_find(SPOOL_LAYER_FILE, error);
    run->folder = layer ? workdir_new(error) : NULL;
    if (!run->folder || !spool_prepare(run->folder->path, settings, error))
        return NULL;
    run->environment = spool_environment(run->folder->path, layer);
    return g_steal_pointer(&run);
}

void capture_run_free(capture_run *run)
{
    g_clear_pointer(&run->layered, runner_close);
    g_clear_pointer(&run->elements, element_table_free);
    g_clear_pointer(&run->contents, spool_contents_free);
    g_clear_pointer(&run->folder, workdir_free);
    g_ptr_array_unref(run->launches);
    g_strfreev(run->environment);
    g_free(run->failure);
    g_free(run);
}
