/* Reads what the layers wrote in a spool. */
#include "inspect/capture/spool.h"
#include "inspect/capture/spool/format.h"

typedef struct {
    const char *folder;
    spool_contents *contents;
    GHashTable *programs, *launches; /* by id */
} reader;

static char *copy_unless_empty(const char *text) { return *text ? g_strdup(text) : NULL; }

static void site_clear(void *pointer)
{
    rewrite_site *site = pointer;
    g_free(site->file);
    g_free(site->function);
    g_free(site->format);
    g_strfreev(site->arguments);
}

static void program_free(void *pointer)
{
    spool_program *program = pointer;
    g_free(program->reason);
    g_free(program->kernel_names);
    g_array_unref(program->sites);
    g_ptr_array_unref(program->missed);
    g_ptr_array_unref(program->notes);
    g_ptr_array_unref(program->unshown);
    g_free(program);
}

static void launch_free(void *pointer)
{
    spool_launch *launch = pointer;
    g_free(launch->kernel);
    g_free(launch->device);
    g_free(launch->platform);
    g_free(launch->reason);
    g_free(launch->records);
    g_free(launch);
}

static GPtrArray *lines_at(GVariant *entry, size_t index)
{
    g_autofree const char **lines = NULL;
    g_variant_get_child(entry, index, "^a&ay", &lines);
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    for (const char **line = lines; *line; line++)
        g_ptr_array_add(all, copy_unless_empty(*line));
    return all;
}

static GArray *sites_from(GVariant *values)
{
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(rewrite_site));
    g_array_set_clear_func(sites, site_clear);
    for (size_t i = 0; i < g_variant_n_children(values); i++) {
        g_autoptr(GVariant) value = g_variant_get_child_value(values, i);
        rewrite_site site = {0};
        const char *file;
        gboolean per_group;
        g_variant_get(value, "(^&ayu^ay^ay^aayib)", &file, &site.line, &site.function, &site.format,
                      &site.arguments, &site.show, &per_group);
        site.file = copy_unless_empty(file);
        site.per_group = per_group;
        g_array_append_val(sites, site);
    }
    return sites;
}

static bool read_loaded(reader *state, GVariant *entry G_GNUC_UNUSED)
{
    state->contents->processes++;
    return true;
}

static bool read_problem(reader *state, GVariant *entry)
{
    const char *text = g_variant_get_bytestring(entry);
    if (!g_ptr_array_find_with_equal_func(state->contents->problems, text, g_str_equal, NULL))
        g_ptr_array_add(state->contents->problems, g_strdup(text));
    return true;
}

static bool read_program(reader *state, GVariant *entry)
{
    spool_program *program = g_new0(spool_program, 1);
    char *id;
    const char *reason;
    guint32 origin;
    g_autoptr(GVariant) sites = NULL;
    g_variant_get(entry, "(su^&ay^ay****)", &id, &origin, &reason, &program->kernel_names, &sites, NULL, NULL,
                  NULL);
    program->origin = origin;
    program->reason = copy_unless_empty(reason);
    program->sites = sites_from(sites);
    program->missed = lines_at(entry, 5);
    program->notes = lines_at(entry, 6);
    program->unshown = lines_at(entry, 7);
    g_ptr_array_add(state->contents->programs, program);
    g_hash_table_insert(state->programs, id, program);
    return true;
}

static void sizes_at(GVariant *entry, size_t index, size_t sizes[3])
{
    guint64 x, y, z;
    g_variant_get_child(entry, index, "(ttt)", &x, &y, &z);
    sizes[0] = x;
    sizes[1] = y;
    sizes[2] = z;
}

static bool read_start(reader *state, GVariant *entry)
{
    const char *program_id;
    g_variant_get_child(entry, 1, "&s", &program_id);
    const spool_program *program = g_hash_table_lookup(state->programs, program_id);
    if (!program)
        return false;
    spool_launch *launch = g_new0(spool_launch, 1);
    char *id;
    g_variant_get(entry, "(s&s^ay^ay^ayu***)", &id, NULL, &launch->kernel, &launch->device, &launch->platform,
                  &launch->dimensions, NULL, NULL, NULL);
    launch->program = program;
    sizes_at(entry, 6, launch->offset);
    sizes_at(entry, 7, launch->global);
    sizes_at(entry, 8, launch->local);
    g_ptr_array_add(state->contents->launches, launch);
    g_hash_table_insert(state->launches, id, launch);
    return true;
}

static bool read_end(reader *state, GVariant *entry)
{
    const char *id, *reason;
    guint32 outcome;
    gboolean rerun, has_records;
    guint64 dropped;
    g_variant_get(entry, "(&subt^&ayb)", &id, &outcome, &rerun, &dropped, &reason, &has_records);
    spool_launch *launch = g_hash_table_lookup(state->launches, id);
    if (!launch || launch->outcome != SPOOL_UNFINISHED)
        return false;
    if (outcome == SPOOL_WITHDRAWN)
        return g_ptr_array_remove(state->contents->launches, launch) &&
               g_hash_table_remove(state->launches, id);
    launch->outcome = outcome;
    launch->rerun = rerun;
    launch->dropped = dropped;
    launch->reason = copy_unless_empty(reason);
    if (has_records)
        launch->records = g_strconcat(state->folder, "/", id, SPOOL_RECORDS_SUFFIX, NULL);
    return true;
}

static bool read_line(reader *state, const char *line, const char *end)
{
    static const struct {
        const char *prefix, *type;
        bool (*read)(reader *state, GVariant *entry);
    } kinds[] = {{"loaded ", "i", read_loaded},
                 {"problem ", "ay", read_problem},
                 {"program ", SPOOL_PROGRAM_TYPE, read_program},
                 {"start ", SPOOL_START_TYPE, read_start},
                 {"end ", SPOOL_END_TYPE, read_end}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        size_t length = strlen(kinds[i].prefix);
        if (strncmp(line, kinds[i].prefix, length) != 0)
            continue;
        g_autoptr(GVariant) entry =
            g_variant_parse(G_VARIANT_TYPE(kinds[i].type), line + length, end, NULL, NULL);
        return entry && kinds[i].read(state, entry);
    }
    return false;
}

spool_contents *spool_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, SPOOL_JOURNAL_FILE, NULL);
    g_autofree char *journal = NULL;
    if (!g_file_get_contents(path, &journal, NULL, error))
        return NULL;
    spool_contents *contents = g_new0(spool_contents, 1);
    contents->programs = g_ptr_array_new_with_free_func(program_free);
    contents->launches = g_ptr_array_new_with_free_func(launch_free);
    contents->problems = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) launches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader state = {folder, contents, programs, launches};

    g_autofree char *intact = g_build_filename(folder, SPOOL_INTACT_FILE, NULL);
    bool whole = g_file_test(intact, G_FILE_TEST_EXISTS);
    for (const char *line = journal, *end; *line; line = *end ? end + 1 : end) {
        end = strchrnul(line, '\n');
        whole &= read_line(&state, line, end);
    }
    if (!whole)
        g_ptr_array_add(contents->problems,
                        g_strdup_printf("launches may be missing, since the list of them in %s is damaged: "
                                        "if that disk is full, set TMPDIR to another",
                                        folder));
    return contents;
}

void spool_contents_free(spool_contents *contents)
{
    if (!contents)
        return;
    g_ptr_array_unref(contents->programs);
    g_ptr_array_unref(contents->launches);
    g_ptr_array_unref(contents->problems);
    g_free(contents);
}
