/* opencl-runner: builds a program on a device, then describes or serves it. See protocol.h. */
#include "runtime/opencl/driver.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Turns "input.cl:12" into the file and line that the source's #line directives give. */
static gboolean append_true_place(const GMatchInfo *match, GString *log, void *source_lines)
{
    g_autoptr(GRegex) directive = g_regex_new("^#line (\\d+) \"(.*)\"", G_REGEX_RAW, 0, NULL);
    g_autofree char *digits = g_match_info_fetch(match, 1);
    char *const *lines = source_lines;
    const guint64 line = g_ascii_strtoull(digits, NULL, 10);
    for (guint64 at = MIN(line - 1, g_strv_length(source_lines)); at > 0; at--) {
        g_autoptr(GMatchInfo) found = NULL;
        if (!g_regex_match(directive, lines[at - 1], 0, &found))
            continue;
        g_autofree char *first = g_match_info_fetch(found, 1), *escaped = g_match_info_fetch(found, 2);
        g_autofree char *file = g_strcompress(escaped);
        g_string_append_printf(log, "%s:%" G_GUINT64_FORMAT, file,
                               g_ascii_strtoull(first, NULL, 10) + line - at - 1);
        return false;
    }
    g_string_append_printf(log, "input.cl:%s", digits);
    return false;
}

/* Oclgrind's log ignores #line. */
static char *with_true_places(const char *log, const char *source)
{
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_autoptr(GRegex) place = g_regex_new("(?<!\\S)input\\.cl:(\\d+)(?=:)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(place, log, -1, 0, 0, append_true_place, (void *)lines, NULL);
}

static bool refuse_build(const session *s, const char *source, GError **error)
{
    size_t bytes = 0;
    clGetProgramBuildInfo(s->program, s->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    g_autofree char *log = g_malloc0(bytes + 1);
    clGetProgramBuildInfo(s->program, s->device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    g_autofree char *told = s->device->is_simulator ? with_true_places(log, source) : g_strdup(log);
    return fail(error, "does not compile for %s:\n%s", s->device->name, g_strstrip(told));
}

static bool build(session *s, const char *device, const char *path, const char *options, GError **error)
{
    g_autofree char *source = NULL;
    s->device = opencl_choose(s->devices, *device ? device : NULL, error);
    if (!s->device || !g_file_get_contents(path, &source, NULL, error))
        return false;
    cl_int code;
    s->context = clCreateContext(NULL, 1, &s->device->id, NULL, NULL, &code);
    if (!opencl_succeeded(code, "open the device", error))
        return false;
    s->program = clCreateProgramWithSource(s->context, 1, (const char *[]){source}, NULL, &code);
    if (code == CL_SUCCESS)
        code = clBuildProgram(s->program, 1, &s->device->id, options, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        return refuse_build(s, source, error);
    g_autofree char *doing = g_strdup_printf("build with '%s'", options);
    return opencl_succeeded(code, doing, error);
}

/* A kernel's printf goes nowhere, and the driver's complaints to a file that the command can empty. */
static void redirect_output(void)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0)
        dup2(nowhere, STDOUT_FILENO);
    dup2(DRIVER_LOG, STDERR_FILENO);
}

static void set_defaults(void)
{
    /* Otherwise PoCL compiles the kernel again for each local size. */
    g_setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", false);
    /* What fits the real device must fit the simulator. */
    g_setenv("OCLGRIND_LOCAL_MEM_SIZE", "4194304", false);
    g_setenv("OCLGRIND_CONSTANT_MEM_SIZE", "134217728", false);
    g_setenv("OCLGRIND_MAX_WGSIZE", "4096", false);
}

int main(int argc, char **argv)
{
    bool lists = argc == 2, serves = argc == 6;
    if (!lists && !serves && argc != 5) {
        fputs(DRIVER_PROGRAM " is for glassmm to run\n", stderr);
        return 2;
    }
    set_defaults();
    if (serves)
        redirect_output();
    g_autoptr(GError) error = NULL;
    session s = {.devices = opencl_devices(&error)};
    bool is_built = s.devices && !lists && build(&s, argv[2], argv[3], argv[4], &error);
    if (serves) {
        driver_reply refusal = {.news = DRIVER_REFUSED};
        if (is_built && serve(&s, argv[5], &error))
            _exit(0);
        g_strlcpy(refusal.message, error->message, sizeof refusal.message);
        serve_send(&refusal);
        _exit(1);
    }
    json_t *answer = error ? NULL : lists ? describe_devices(s.devices) : describe_program(&s, &error);
    if (!answer)
        answer = json_pack("{s:s}", "error",
                           g_utf8_make_valid(error ? error->message : "a name is not UTF-8", -1));
    /* On a line of its own, after whatever the driver has printed. */
    printf("\n%s", json_dumps(answer, JSON_COMPACT));
    fflush(stdout);
    _exit(0);
}
