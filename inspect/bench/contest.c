#include "inspect/bench/contest.h"

#include "inspect/bench/operands.h"
#include "inspect/bench/peak.h"
#include "inspect/check/reference.h"

#include <string.h>

static bool name_is_taken(const contest *self, const char *name)
{
    for (size_t i = 0; i < self->count; i++) {
        if (g_str_equal(self->libraries[i].name, name))
            return true;
    }
    return false;
}

/* "/usr/lib/libblis.so.4" gives "blis", or "blis#2" for a second of that name. */
static char *unique_name(const contest *self, const char *path)
{
    g_autofree char *file = g_filename_display_basename(path);
    char *suffix = g_strrstr(file, ".so");
    if (suffix && suffix != file)
        *suffix = '\0';
    const char *stem = g_str_has_prefix(file, "lib") && file[3] ? file + 3 : file;

    char *name = g_strdup(stem);
    for (unsigned copy = 2; name_is_taken(self, name); copy++) {
        g_free(name);
        name = g_strdup_printf("%s#%u", stem, copy);
    }
    return name;
}

static bool enter(contest *self, const char *path, bool keep_overrides, GError **error)
{
    if (self->count == MAX_LIBRARIES)
        return fail(error, "too many peers: the limit is %d", MAX_LIBRARIES - 1);
    library *entry = &self->libraries[self->count];
    entry->name = path ? unique_name(self, path) : g_strdup("glassmm");
    entry->setup =
        (worker_setup){.path = path, .where = self->where, .threads = 1, .keep_overrides = keep_overrides};
    self->count++;

    if (worker_start(&entry->process, &entry->setup, error))
        return true;
    /* What keeps glassmm from a device is a sentence already. */
    if (path || !self->where.is_opencl)
        g_prefix_error(error, "%s ", path ? path : entry->name);
    return false;
}

bool contest_open(contest *self, venue where, char *const *peer_paths, bool keep_overrides, GError **error)
{
    *self = (contest){.where = where};
    bool opened = enter(self, NULL, keep_overrides, error);
    for (size_t i = 0; opened && peer_paths && peer_paths[i]; i++)
        opened = enter(self, peer_paths[i], keep_overrides, error);
    return opened;
}

void contest_close(contest *self)
{
    for (size_t i = 0; i < self->count; i++) {
        worker_end(&self->libraries[i].process);
        g_free(self->libraries[i].name);
    }
    self->count = 0;
}

/* Libraries read their thread count once, on loading, so another count needs another process. */
static bool make_ready(library *entry, unsigned threads, GError **error)
{
    if (entry->process.pid && entry->setup.threads == threads)
        return true;
    worker_end(&entry->process);
    entry->setup.threads = threads;
    return worker_start(&entry->process, &entry->setup, error);
}

static bool check_result(const product *call, GError **error)
{
    verification verdict = reference_verify(call, NULL);
    if (verdict.correct)
        return true;
    g_autofree char *description = verification_describe(call, &verdict);
    return fail(error, "is wrong: %s", description);
}

static bool take_turn(library *entry, const product *call, unsigned threads, standing *best, GError **error)
{
    const bool first_turn = best->gops == 0;
    if (first_turn)
        operands_spoil_c(call);

    turn_result turn;
    if (!make_ready(entry, threads, error) ||
        !worker_take_turn(&entry->process, call, first_turn, &turn, error) ||
        (first_turn && !check_result(call, error)))
        return false;

    double gops = 1e-9 * workload_operations(call->size) / turn.seconds;
    if (gops > best->gops)
        *best = (standing){.gops = gops, .busy_cpus = turn.busy_cpus};
    return true;
}

void contest_confirm_peak(contest_result *result, element_type type, unsigned threads)
{
    enum { MOST_TRIES = 4 };
    if (type == ELEMENT_I32 || result->peak_gops == 0)
        return;
    const double reached = result->standings[0].gops;
    for (unsigned tries = 0; tries < MOST_TRIES && result->peak_gops < reached; tries++)
        result->peak_gops = 1e-9 * peak_measure(glass_get_backend(), type, threads);
    if (result->peak_gops < reached)
        result->peak_gops = 0;
}

void contest_run(contest *self, const product *call, unsigned range, unsigned threads, unsigned rounds,
                 contest_result *out)
{
    *out = (contest_result){0};
    for (unsigned round = 0; round < rounds; round++) {
        double peak_gops =
            self->where.is_opencl ? 0 : 1e-9 * peak_measure(glass_get_backend(), call->type, threads);
        out->peak_gops = MAX(out->peak_gops, peak_gops);

        for (size_t turn = 0; turn < self->count; turn++) {
            /* The order rotates, so that no library always comes first. */
            size_t index = (turn + round) % self->count;
            library *entry = &self->libraries[index];
            standing *best = &out->standings[index];
            g_autoptr(GError) error = NULL;
            if (!entry->process.has_type[call->type] || best->failure[0] ||
                take_turn(entry, call, threads, best, &error))
                continue;

            *best = (standing){0};
            g_strlcpy(best->failure, error->message, sizeof best->failure);
            worker_end(&entry->process);
            operands_fill(call, range);
        }
    }
    contest_confirm_peak(out, call->type, threads);
}
