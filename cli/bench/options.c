#include "cli/bench/options.h"

#include "cli/console.h"
#include "inspect/base/element.h"
#include "inspect/bench/workload.h"

#include <glassmm/glassmm.h>
#include <string.h>

enum { DEFAULT_ROUNDS = 5, MAX_ROUNDS = 1000, MAX_THREADS = 256, MAX_RANDOM_SHAPES = 10000 };
enum { QUICK_ROUNDS = 2, QUICK_LARGEST_CUBE = 1000 };

static const command_help help = {
    .summary = "Time glassmm beside other libraries, and check every library's result.\n"
               "With neither --shape nor --random it runs the standard suite.",
    .examples = "Examples:\n"
                "  glassmm bench --shape 1000x1000x1000\n"
                "  glassmm bench --peer libopenblas.so.0 --type f32 --type f64 --threads 1 --threads 2\n"
                "  glassmm bench --peer libopenblas.so.0 --random 30 --json\n"
                "  glassmm bench --backend opencl --peer libclblast.so.1 --shape 512x512x512\n\n"
                "Exit status: 0 done, 1 a result was wrong, 2 the job could not be done.\n",
};

/* The options that need checking, as they were typed. */
typedef struct {
    GStrv shapes, types, threads;
    char *rounds, *random, *seed, *range;
    gboolean transpose_a, transpose_b, quick;
} typed_options;

static void typed_options_clear(typed_options *typed)
{
    g_strfreev(typed->shapes);
    g_strfreev(typed->types);
    g_strfreev(typed->threads);
    g_free(typed->rounds);
    g_free(typed->random);
    g_free(typed->seed);
    g_free(typed->range);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(typed_options, typed_options_clear)

/* Leaves *out alone if the option was not given. */
static bool read_number(const char *option, const char *text, unsigned least, unsigned most, unsigned *out,
                        GError **error)
{
    guint64 value = *out;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL))
        return fail(error, "bad %s '%s': it must be a whole number from %u to %u", option, text, least, most);
    *out = (unsigned)value;
    return true;
}

static bool read_workloads(const typed_options *typed, GArray *list, GError **error)
{
    if (!typed->shapes && (typed->transpose_a || typed->transpose_b))
        return fail(error,
                    "--transpose-a and --transpose-b apply to --shape: the other products bring their own");
    if (typed->seed && !typed->random)
        return fail(error, "--seed applies to --random, which was not given");

    for (size_t i = 0; typed->shapes && typed->shapes[i]; i++) {
        shape size;
        if (!shape_parse(typed->shapes[i], &size, error))
            return false;
        workload work = workload_dense(size, typed->transpose_a, typed->transpose_b);
        g_array_append_val(list, work);
    }
    unsigned count = 0, seed = 1;
    if (!read_number("--random", typed->random, 1, MAX_RANDOM_SHAPES, &count, error) ||
        !read_number("--seed", typed->seed, 0, G_MAXUINT32, &seed, error))
        return false;
    workloads_add_random(list, count, seed);
    if (list->len == 0)
        workloads_add_suite(list, typed->quick ? QUICK_LARGEST_CUBE : SIZE_MAX);
    return true;
}

static bool read_types(char *const *names, GArray *list, GError **error)
{
    element_type type = ELEMENT_F32;
    if (!names)
        g_array_append_val(list, type);
    for (size_t i = 0; names && names[i]; i++) {
        if (!element_parse(names[i], &type, error))
            return false;
        g_array_append_val(list, type);
    }
    return true;
}

static bool read_range(const char *text, const GArray *types, GArray *workloads, GError **error)
{
    bool has_integers = false;
    for (guint i = 0; i < types->len; i++)
        has_integers |= g_array_index(types, element_type, i) == ELEMENT_I32;
    if (text && !has_integers)
        return fail(error, "--range applies to --type i32, which was not given");
    unsigned range = 0;
    if (!read_number("--range", text, 1, G_MAXINT32, &range, error))
        return false;
    for (guint i = 0; i < workloads->len; i++)
        g_array_index(workloads, workload, i).range = range;
    return true;
}

static bool read_thread_counts(char *const *texts, GArray *list, GError **error)
{
    unsigned count = (unsigned)glass_get_num_threads();
    if (!texts)
        g_array_append_val(list, count);
    for (size_t i = 0; texts && texts[i]; i++) {
        if (!read_number("--threads", texts[i], 1, MAX_THREADS, &count, error))
            return false;
        g_array_append_val(list, count);
    }
    return true;
}

static bool read_rounds(const typed_options *typed, unsigned *rounds, GError **error)
{
    *rounds = typed->quick ? QUICK_ROUNDS : DEFAULT_ROUNDS;
    return read_number("--rounds", typed->rounds, 1, MAX_ROUNDS, rounds, error);
}

/* The loader looks for a bare name on its own path only, not in the current folder. */
static bool locate_peers(GStrv peers, GError **error)
{
    for (size_t i = 0; peers && peers[i]; i++) {
        if (!peers[i][0])
            return fail(error, "--peer needs the name of a shared library");
        if (!strchr(peers[i], '/') && g_file_test(peers[i], G_FILE_TEST_IS_REGULAR)) {
            g_autofree char *bare = peers[i];
            peers[i] = g_strconcat("./", bare, NULL);
        }
    }
    return true;
}

bool bench_options_parse(int argc, char **argv, bench_options *out, GError **error)
{
    *out = (bench_options){.workloads = g_array_new(FALSE, FALSE, sizeof(workload)),
                           .types = g_array_new(FALSE, FALSE, sizeof(element_type)),
                           .thread_counts = g_array_new(FALSE, FALSE, sizeof(unsigned))};
    g_auto(typed_options) typed = {0};
    const GOptionEntry entries[] = {
        {"shape", 0, 0, G_OPTION_ARG_STRING_ARRAY, &typed.shapes, "A product to time (repeatable)", "MxNxK"},
        {"peer", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &out->peers, "A library to compare with (repeatable)",
         "LIB.so"},
        {"type", 0, 0, G_OPTION_ARG_STRING_ARRAY, &typed.types, "By default f32 (repeatable)", "f32|f64|i32"},
        {"range", 0, 0, G_OPTION_ARG_STRING, &typed.range, "For i32: values from -N to N (default: all)",
         "N"},
        {"threads", 0, 0, G_OPTION_ARG_STRING_ARRAY, &typed.threads, "For every library (repeatable)", "N"},
        {"transpose-a", 0, 0, G_OPTION_ARG_NONE, &typed.transpose_a, "Store A of each --shape as KxM", NULL},
        {"transpose-b", 0, 0, G_OPTION_ARG_NONE, &typed.transpose_b, "Store B of each --shape as NxK", NULL},
        {"backend", 0, 0, G_OPTION_ARG_STRING, &out->backend, "The back end of glassmm to time", "BACKEND"},
        {"device", 0, 0, G_OPTION_ARG_STRING, &out->device, "For opencl: part of the device's name", "NAME"},
        {"rounds", 0, 0, G_OPTION_ARG_STRING, &typed.rounds, "Keep the best of N rounds (default 5)", "N"},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &typed.quick, "2 rounds, and no cube over 1000 in the suite",
         NULL},
        {"random", 0, 0, G_OPTION_ARG_STRING, &typed.random, "Random shapes, transposes and strides",
         "COUNT"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &typed.seed, "The seed of --random (default 1)", "S"},
        {"keep-openblas-env", 0, 0, G_OPTION_ARG_NONE, &out->keep_overrides,
         "Pass OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE on", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &out->json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    return console_parse_options(argc, argv, &help, entries, error) &&
           read_workloads(&typed, out->workloads, error) && read_types(typed.types, out->types, error) &&
           read_range(typed.range, out->types, out->workloads, error) &&
           read_thread_counts(typed.threads, out->thread_counts, error) &&
           read_rounds(&typed, &out->rounds, error) && locate_peers(out->peers, error);
}

void bench_options_clear(bench_options *options)
{
    g_clear_pointer(&options->workloads, g_array_unref);
    g_clear_pointer(&options->types, g_array_unref);
    g_clear_pointer(&options->thread_counts, g_array_unref);
    g_clear_pointer(&options->peers, g_strfreev);
    g_clear_pointer(&options->backend, g_free);
    g_clear_pointer(&options->device, g_free);
}
