/* Appends to a spool. No descriptor stays open, since the host may close them all, or fork. */
#include "inspect/capture/spool/writer.h"

#include "inspect/capture/spool/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static bool append(const char *folder, const char *name, const void *bytes, size_t size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    size_t done = 0;
    while (done < size) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            break;
        done += (size_t)MAX(written, 0);
    }
    return close(file) == 0 && done == size;
}

static void write_entry(const char *folder, const char *kind, GVariant *floating)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(floating);
    g_autofree char *text = g_variant_print(value, FALSE);
    g_autofree char *line = g_strdup_printf("%s %s\n", kind, text);
    if (append(folder, SPOOL_JOURNAL_FILE, line, strlen(line)))
        return;
    g_autofree char *intact = g_build_filename(folder, SPOOL_INTACT_FILE, NULL);
    unlink(intact);
}

/* The time tells apart processes that have had the same id. */
static spool_id new_id(void)
{
    static atomic_uint count;
    spool_id id;
    snprintf(id.text, sizeof id.text, "%d-%" G_GINT64_FORMAT "-%u", getpid(), g_get_monotonic_time(),
             count++);
    return id;
}

static GVariant *text_value(const char *text) { return g_variant_new_bytestring(spool_text_or_empty(text)); }

static GVariant *lines_value(const GPtrArray *lines)
{
    GVariantBuilder all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_BYTESTRING_ARRAY);
    for (guint i = 0; lines && i < lines->len; i++)
        g_variant_builder_add_value(&all, text_value(lines->pdata[i]));
    return g_variant_builder_end(&all);
}

static GVariant *sites_value(const GArray *sites)
{
    GVariantBuilder all = G_VARIANT_BUILDER_INIT((const GVariantType *)"a" SPOOL_SITE_TYPE);
    for (guint i = 0; sites && i < sites->len; i++) {
        const rewrite_site *site = &g_array_index(sites, rewrite_site, i);
        GVariant *arguments =
            g_variant_new_bytestring_array((const char *const *)site->arguments, site->arguments ? -1 : 0);
        g_variant_builder_add(&all, "(@ayu@ay@ay@aayib)", text_value(site->file), site->line,
                              text_value(site->function), text_value(site->format), arguments, site->show,
                              site->per_group);
    }
    return g_variant_builder_end(&all);
}

static GVariant *sizes_value(const size_t sizes[3])
{
    return g_variant_new("(ttt)", (guint64)sizes[0], (guint64)sizes[1], (guint64)sizes[2]);
}

static void take_shows(GVariant *shows, spool_settings *settings)
{
    settings->show_count = g_variant_n_children(shows);
    settings->shows = g_new0(rewrite_show, settings->show_count);
    for (size_t i = 0; i < settings->show_count; i++) {
        rewrite_show *show = &settings->shows[i];
        g_variant_get_child(shows, i, "(u^ayuu)", &show->line, &show->name, &show->rows, &show->columns);
    }
}

bool spool_join(const char *folder, spool_settings *settings)
{
    g_autofree char *path = g_build_filename(folder, SPOOL_SETTINGS_FILE, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return false;
    g_autoptr(GVariant) all = g_variant_parse(G_VARIANT_TYPE(SPOOL_SETTINGS_TYPE), text, NULL, NULL, NULL);
    if (!all)
        return false;
    const char *device, *name;
    g_autoptr(GVariant) filter = NULL;
    g_autoptr(GVariant) shows = NULL;
    guint64 first, most;
    g_variant_get(all, "(^&ay^&ay@ay@a(uayuu)tt)", &device, &name, &filter, &shows, &first, &most);
    if (g_variant_get_size(filter) != sizeof settings->filter)
        return false;
    *settings = (spool_settings){.device = *device ? g_strdup(device) : NULL,
                                 .source_name = *name ? g_strdup(name) : NULL,
                                 .first_bytes = first,
                                 .most_bytes = most};
    memcpy(&settings->filter, g_variant_get_data(filter), sizeof settings->filter);
    take_shows(shows, settings);
    write_entry(folder, "loaded", g_variant_new_int32(getpid()));
    return true;
}

void spool_write_problem(const char *folder, const char *text)
{
    write_entry(folder, "problem", text_value(text));
}

spool_id spool_write_program(const char *folder, spool_origin origin, const char *reason,
                             const char *kernel_names, const rewritten *result)
{
    static const rewritten nothing;
    if (!result)
        result = &nothing;
    spool_id id = new_id();
    write_entry(folder, "program",
                g_variant_new("(su@ay@ay*@aay@aay@aay)", id.text, origin, text_value(reason),
                              text_value(kernel_names), sites_value(result->sites),
                              lines_value(result->missed), lines_value(result->notes),
                              lines_value(result->unshown)));
    return id;
}

spool_id spool_write_start(const char *folder, const spool_id *program, const spool_launch *launch)
{
    spool_id id = new_id();
    write_entry(folder, "start",
                g_variant_new("(ss@ay@ay@ayu***)", id.text, program->text, text_value(launch->kernel),
                              text_value(launch->device), text_value(launch->platform), launch->dimensions,
                              sizes_value(launch->offset), sizes_value(launch->global),
                              sizes_value(launch->local)));
    return id;
}

void spool_write_end(const char *folder, const spool_id *id, const spool_launch *launch, const void *records,
                     size_t size)
{
    g_autofree char *name = g_strconcat(id->text, SPOOL_RECORDS_SUFFIX, NULL);
    g_autofree char *failure = NULL;
    if (records && !append(folder, name, records, size))
        failure = g_strdup_printf("cannot write its records in %s: %s", folder, g_strerror(errno));
    write_entry(folder, "end",
                g_variant_new("(subt@ayb)", id->text, failure ? SPOOL_FAILED : launch->outcome, launch->rerun,
                              launch->dropped, text_value(failure ? failure : launch->reason),
                              records && !failure));
}

void spool_withdraw(const char *folder, const spool_id *id)
{
    write_entry(folder, "end",
                g_variant_new("(subt^ayb)", id->text, SPOOL_WITHDRAWN, FALSE, (guint64)0, "", FALSE));
}
