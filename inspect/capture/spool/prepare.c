/* Makes a spool ready for a host program. */
#include "inspect/capture/spool.h"
#include "inspect/capture/spool/format.h"

static bool put(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

bool spool_prepare(const char *folder, const spool_settings *settings, GError **error)
{
    GVariantBuilder shows = G_VARIANT_BUILDER_INIT((const GVariantType *)"a(uayuu)");
    for (size_t i = 0; i < settings->show_count; i++) {
        const rewrite_show *show = &settings->shows[i];
        g_variant_builder_add(&shows, "(u^ayuu)", show->line, show->name, show->rows, show->columns);
    }
    GVariant *filter =
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, &settings->filter, sizeof settings->filter, 1);
    g_autoptr(GVariant) all =
        g_variant_ref_sink(g_variant_new("(^ay^ay@aya(uayuu)tt)", spool_text_or_empty(settings->device),
                                         spool_text_or_empty(settings->source_name), filter, &shows,
                                         (guint64)settings->first_bytes, (guint64)settings->most_bytes));
    g_autofree char *text = g_variant_print(all, FALSE);
    return put(folder, SPOOL_SETTINGS_FILE, text, error) && put(folder, SPOOL_JOURNAL_FILE, "", error) &&
           put(folder, SPOOL_INTACT_FILE, "", error);
}

char **spool_environment(const char *folder, const char *layer)
{
    /* The first layer of the list lies next to the driver, so the user's own see only the host's calls. */
    const char *others = spool_text_or_empty(g_getenv("OPENCL_LAYERS"));
    char **settings = g_new0(char *, 3);
    settings[0] = g_strconcat("OPENCL_LAYERS=", layer, *others ? ":" : "", others, NULL);
    settings[1] = g_strconcat(SPOOL_VARIABLE "=", folder, NULL);
    return settings;
}
