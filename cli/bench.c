/* glassmm bench: times every product for each type and thread count, and reports as it goes. */
#include "cli/bench/json.h"
#include "cli/bench/options.h"
#include "cli/bench/table.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "inspect/bench/operands.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    const bench_options *options;
    arena room;
    contest field;
    json_t *document; /* null when tables are printed */
    bool found_fault;
} benchmark;

static void note_failures(benchmark *self, const bench_series *series, const bench_row *row)
{
    g_autofree char *name = workload_name(&row->work);
    for (size_t i = 0; i < self->field.count; i++) {
        const char *failure = row->result.standings[i].failure;
        if (failure[0]) {
            console_note("%s, %s, threads %u: %s %s", name, element_name(series->type), series->threads,
                         self->field.libraries[i].name, failure);
            self->found_fault = true;
        }
    }
}

static void note_idle_peers(const benchmark *self)
{
    const GArray *types = self->options->types;
    for (size_t peer = 1; peer < self->field.count; peer++) {
        const library *entry = &self->field.libraries[peer];
        bool competes = false;
        for (guint i = 0; i < types->len; i++)
            competes |= entry->process.has_type[g_array_index(types, element_type, i)];
        if (!competes)
            console_note("%s is left out: it has no GEMM of the chosen --type", entry->name);
    }
}

static bench_row measure_row(benchmark *self, const bench_series *series, const workload *work)
{
    /* A table shows its own progress. */
    const bool shows_progress = isatty(STDERR_FILENO) && (self->document || !isatty(STDOUT_FILENO));
    if (shows_progress) {
        g_autofree char *name = workload_name(work);
        fprintf(stderr, "%s, threads %u: %s\r", element_name(series->type), series->threads, name);
    }
    bench_row row = {.work = *work};
    product call = operands_place(&self->room, work, series->type);
    contest_run(&self->field, &call, work->range, series->threads, self->options->rounds, &row.result);
    if (shows_progress)
        fputs("\033[K", stderr);
    return row;
}

static void run_series(benchmark *self, element_type type, unsigned threads)
{
    const GArray *workloads = self->options->workloads;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(bench_row));
    const bench_series series = {type, threads, rows};

    if (!self->document)
        table_print_heading(&self->field, &series);
    for (guint i = 0; i < workloads->len; i++) {
        bench_row row = measure_row(self, &series, &g_array_index(workloads, workload, i));
        g_array_append_val(rows, row);
        if (!self->document)
            table_print_row(&self->field, &series, &row);
        note_failures(self, &series, &row);
    }
    if (self->document)
        bench_json_add_series(self->document, &self->field, &series);
    else
        table_print_means(&self->field, &series);
}

static exit_status run_all_series(benchmark *self)
{
    const bench_options *options = self->options;
    note_idle_peers(self);
    if (options->json)
        self->document = bench_json_new(&self->field, options->rounds);
    else
        table_print_libraries(&self->field, options->rounds);

    for (guint i = 0; i < options->types->len; i++) {
        for (guint j = 0; j < options->thread_counts->len; j++)
            run_series(self, g_array_index(options->types, element_type, i),
                       g_array_index(options->thread_counts, unsigned, j));
    }
    if (self->document)
        console_print_json(g_steal_pointer(&self->document));
    return self->found_fault ? EXIT_FAULT_FOUND : EXIT_DONE;
}

static size_t widest_element(const GArray *types)
{
    size_t bytes = 0;
    for (guint i = 0; i < types->len; i++)
        bytes = MAX(bytes, element_size(g_array_index(types, element_type, i)));
    return bytes;
}

static bool choose_backend(const char *name, venue where, GError **error)
{
    if (where.is_opencl)
        return true;
    if (where.device)
        return fail(error, "--device names an OpenCL device: use it with --backend opencl");
    glass_status status = name ? glass_set_backend(name) : GLASS_OK;
    if (status != GLASS_OK)
        return fail(error, "cannot use back end '%s': %s ('glassmm info' lists them)", name,
                    glass_status_text(status));
    return true;
}

exit_status command_bench(int argc, char **argv, GError **error)
{
    g_auto(bench_options) options = {0};
    if (!bench_options_parse(argc, argv, &options, error))
        return EXIT_CANNOT;
    const venue where = {g_strcmp0(options.backend, "opencl") == 0, options.device};
    if (!choose_backend(options.backend, where, error))
        return EXIT_CANNOT;

    benchmark self = {.options = &options};
    exit_status status = EXIT_CANNOT;
    if (arena_open(&self.room, options.workloads, widest_element(options.types), error) &&
        contest_open(&self.field, where, options.peers, options.keep_overrides, error))
        status = run_all_series(&self);
    contest_close(&self.field);
    arena_close(&self.room);
    return status;
}
