/* glassmm info: the CPU, the back ends that it can run or emulate, and the threads. */
#include "cli/arm_backends.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "inspect/subject/opencl/build.h"

#include <glassmm/glassmm.h>
#include <stdio.h>
#include <sys/utsname.h>

static const command_help help = {
    .summary = "Show the CPU, the back ends that it can run or emulate, the OpenCL devices, and the threads "
               "of a product.",
    .examples = "Examples:\n"
                "  glassmm info\n"
                "  GLASSMM_BACKEND=avx2 GLASSMM_NUM_THREADS=1 glassmm info --json\n",
};

/* Those that matter to a matmul kernel, as Linux spells them. */
static const char *const notable_features[] = {
    "avx",         "avx2",     "fma",   "avx512f", "avx512dq", "avx512bw", "avx512vl", "avx512_vnni",
    "avx512_bf16", "amx_tile", "asimd", "sve",     "sve2",     "sme",      "sme2",     "smef64f64",
};

/* Null if no line has one of the keys, which are separated by |. */
static char *cpuinfo_field(const char *cpuinfo, const char *keys)
{
    g_autofree char *pattern = g_strdup_printf("^(?:%s)\\h*:\\h*(.+)$", keys);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, cpuinfo, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static json_t *describe_cpu(void)
{
    g_autofree char *cpuinfo = NULL;
    if (!g_file_get_contents("/proc/cpuinfo", &cpuinfo, NULL, NULL))
        cpuinfo = g_strdup("");
    g_autofree char *model = cpuinfo_field(cpuinfo, "model name");
    g_autofree char *flags = cpuinfo_field(cpuinfo, "flags|Features");
    g_auto(GStrv) present = g_strsplit(flags ? flags : "", " ", -1);

    json_t *features = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(notable_features); i++) {
        if (g_strv_contains((const char *const *)present, notable_features[i]))
            json_array_append_new(features, json_string(notable_features[i]));
    }
    struct utsname system;
    const char *architecture = uname(&system) == 0 ? system.machine : "unknown";
    return json_pack("{s:s?, s:s, s:o}", "model", model, "architecture", architecture, "features", features);
}

static json_t *describe_backends(void)
{
    json_t *backends = json_array();
    for (size_t i = 0; glass_backend_name(i); i++) {
        const char *name = glass_backend_name(i);
        bool available = glass_backend_status(name) == GLASS_OK;
        json_array_append_new(backends, json_pack("{s:s, s:b}", "name", name, "available", available));
    }
    return backends;
}

/* The remedy is for the first thing in the way of an Arm back end that this CPU cannot run. */
static json_t *describe_emulation(void)
{
    g_autoptr(GError) obstacle = NULL;
    g_autofree char *runner = arm_backends_runner(&obstacle);
    json_t *backends = json_array();
    for (size_t i = 0; runner && i < G_N_ELEMENTS(arm_backends); i++) {
        g_auto(launcher) launch = {0};
        if (launcher_init(&launch, arm_backends[i], 0, obstacle ? NULL : &obstacle) && launch.qemu)
            json_array_append_new(backends, json_string(arm_target_name(arm_backends[i])));
    }
    g_autofree char *remedy = obstacle ? g_utf8_make_valid(obstacle->message, -1) : NULL;
    return json_pack("{s:o, s:o, s:s?}", "emulator", arm_backends_emulator_json(emulator_find(NULL)),
                     "backends", backends, "remedy", remedy);
}

static json_t *describe_opencl(void)
{
    g_autoptr(GError) obstacle = NULL;
    json_t *found = opencl_list_devices(&obstacle);
    if (found) {
        json_object_set_new(found, "remedy", json_null());
        return found;
    }
    g_autofree char *remedy = g_utf8_make_valid(obstacle->message, -1);
    return json_pack("{s:[], s:s}", "devices", "remedy", remedy);
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void print_words(const char *label, const json_t *words, const char *if_none)
{
    printf("%-10s", label);
    if (json_array_size(words) == 0)
        printf(" %s", if_none);
    for (size_t i = 0; i < json_array_size(words); i++)
        printf(" %s", json_string_value(json_array_get(words, i)));
    putchar('\n');
}

static void print_cpu(const json_t *cpu)
{
    const char *model = text_of(cpu, "model");
    printf("cpu        %s (%s)\n", model ? model : "unnamed", text_of(cpu, "architecture"));
    print_words("features", json_object_get(cpu, "features"), "none that a kernel uses");
}

static void print_backends(const json_t *backends, const char *in_use)
{
    for (size_t i = 0; i < json_array_size(backends); i++) {
        const json_t *backend = json_array_get(backends, i);
        const char *name = text_of(backend, "name");
        const char *state =
            json_is_true(json_object_get(backend, "available")) ? "available" : "not on this CPU";
        printf("%-10s %-9s %s\n", i == 0 ? "back ends" : "", name,
               g_str_equal(name, in_use) ? "in use" : state);
    }
}

static void print_emulation(const json_t *emulation)
{
    const json_t *qemu = json_object_get(emulation, "emulator");
    if (json_is_null(qemu))
        puts("emulator   none");
    else
        printf("emulator   QEMU %s (%s)\n", text_of(qemu, "version"), text_of(qemu, "path"));
    print_words("emulated", json_object_get(emulation, "backends"), "none");
    if (text_of(emulation, "remedy"))
        printf("%-10s %s\n", "", text_of(emulation, "remedy"));
}

static void print_opencl(const json_t *opencl)
{
    const json_t *devices = json_object_get(opencl, "devices");
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        printf("%-10s %s (%s, %s)\n", i == 0 ? "opencl" : "", text_of(device, "name"),
               text_of(device, "platform"), text_of(device, "kind"));
    }
    if (text_of(opencl, "remedy"))
        printf("opencl     none\n%-10s %s\n", "", text_of(opencl, "remedy"));
}

static void print_text(const json_t *info)
{
    printf("glassmm    %s\n", text_of(info, "version"));
    print_cpu(json_object_get(info, "cpu"));
    print_backends(json_object_get(info, "backends"), text_of(info, "backend"));
    print_emulation(json_object_get(info, "emulation"));
    print_opencl(json_object_get(info, "opencl"));
    printf("threads    %" JSON_INTEGER_FORMAT "\n", json_integer_value(json_object_get(info, "threads")));
}

exit_status command_info(int argc, char **argv, GError **error)
{
    gboolean as_json = FALSE;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!console_parse_options(argc, argv, &help, options, error))
        return EXIT_CANNOT;

    const char *wanted = g_getenv("GLASSMM_BACKEND");
    if (wanted && *wanted && glass_backend_status(wanted) != GLASS_OK)
        console_note("GLASSMM_BACKEND=%s has no effect: %s", wanted,
                     glass_status_text(glass_backend_status(wanted)));

    json_t *info = json_pack("{s:s, s:o, s:o, s:s, s:o, s:o, s:I}", "version", glass_version(), "cpu",
                             describe_cpu(), "backends", describe_backends(), "backend", glass_get_backend(),
                             "emulation", describe_emulation(), "opencl", describe_opencl(), "threads",
                             (json_int_t)glass_get_num_threads());
    if (as_json) {
        console_print_json(info);
    } else {
        print_text(info);
        json_decref(info);
    }
    return EXIT_DONE;
}
