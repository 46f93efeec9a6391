/* Rewrites a program's sources and builds the result. */
#include "runtime/layer/shadow.h"

typedef struct {
    cl_context context;
    cl_device_id device;
    char *options;
} compiler;

unit *unit_new(const char *source, const char *options)
{
    unit *made = g_atomic_rc_box_new(unit);
    *made = (unit){g_strdup(source), g_strstrip(g_strdup(options ? options : "")),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return made;
}

static void unit_clear(void *pointer)
{
    unit *gone = pointer;
    g_free(gone->source);
    g_free(gone->options);
    g_hash_table_unref(gone->headers);
}

void unit_release(void *shared) { g_atomic_rc_box_release_full(shared, unit_clear); }

/* So that a unit's own macros do not reach the next. Those of its headers stay, and with them the guards. */
static void append_undefs(GString *text, const char *source)
{
    g_autoptr(GRegex) define =
        g_regex_new("^[ \\t]*#[ \\t]*define[ \\t]+(\\w+)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(define, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(text, "#undef %s\n", name);
    }
}

/* A function that prints gains a parameter, which its callers in other units must pass: so the units become
 * one. Null if their options or headers disagree. */
static unit *join(const GPtrArray *units)
{
    const unit *first = units->pdata[0];
    g_autoptr(GString) text = g_string_new(first->source);
    for (guint i = 1; i < units->len; i++) {
        const unit *before = units->pdata[i - 1], *next = units->pdata[i];
        g_string_append(text, "\n\n");
        append_undefs(text, before->source);
        g_string_append_printf(text, "#line 1 \"unit %u\"\n%s", i + 1, next->source);
    }
    unit *whole = unit_new(text->str, first->options);
    bool agree = true;
    for (guint i = 0; i < units->len; i++) {
        const unit *part = units->pdata[i];
        agree &= g_str_equal(part->options, first->options);
        GHashTableIter headers;
        void *name, *header;
        for (g_hash_table_iter_init(&headers, part->headers);
             g_hash_table_iter_next(&headers, &name, &header);) {
            const char *known = g_hash_table_lookup(whole->headers, name);
            agree &= !known || g_str_equal(known, header);
            g_hash_table_insert(whole->headers, g_strdup(name), g_strdup(header));
        }
    }
    if (!agree)
        g_clear_pointer(&whole, unit_release);
    return whole;
}

static char *first_error(const char *log)
{
    const char *start = strstr(log, "error");
    while (start && start > log && start[-1] != '\n')
        start--;
    if (!start)
        start = log;
    return g_strndup(start, strcspn(start, "\n"));
}

static cl_program build(const compiler *with, const char *source, GError **error)
{
    cl_int status;
    cl_program program = driver.clCreateProgramWithSource(with->context, 1, &source, NULL, &status);
    if (!opencl_succeeded(status, "load the rewritten source", error))
        return NULL;
    /* The host has had its warnings. The parameters' kinds tell a rerun which arguments are buffers. */
    g_autofree char *options = g_strconcat(with->options, " -w -cl-kernel-arg-info", NULL);
    status = driver.clBuildProgram(program, 1, &with->device, options, NULL, NULL);
    if (status == CL_SUCCESS)
        return program;
    g_autofree char *log =
        QUERY_TEXT(driver.clGetProgramBuildInfo, program, with->device, CL_PROGRAM_BUILD_LOG);
    g_autofree char *line = first_error(log);
    if (*line)
        g_set_error(error, GLASSMM_ERROR, 0, "the rewritten source does not build: %s", line);
    else
        opencl_succeeded(status, "build the rewritten source", error);
    driver.clReleaseProgram(program);
    return NULL;
}

static char *probe(const char *source, void *data)
{
    cl_program program = build(data, source, NULL);
    if (!program)
        return NULL;
    char *names = QUERY_TEXT(driver.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    driver.clReleaseProgram(program);
    return names;
}

static rewritten *rewrite_unit(const unit *source, compiler *with, GError **error)
{
    with->options = source->options;
    rewrite_request request = {.source = source->source,
                               .options = source->options,
                               .name = layer_settings.source_name,
                               .headers = source->headers,
                               .shows = layer_settings.shows,
                               .show_count = layer_settings.show_count,
                               .probe = probe,
                               .probe_data = with};
    return rewrite_source(&request, error);
}

/* Units that cannot be joined are no loss if none of them prints. */
static rewritten *rewrite_apart(const GPtrArray *units, compiler *with, GError **error)
{
    rewritten *result = NULL;
    for (guint i = 0; i < units->len; i++) {
        g_clear_pointer(&result, rewritten_free);
        result = rewrite_unit(units->pdata[i], with, error);
        if (!result)
            return NULL;
        if (result->source || result->missed->len) {
            rewritten_free(result);
            g_set_error(error, GLASSMM_ERROR, 0,
                        "it is linked from sources with different options or headers");
            return NULL;
        }
    }
    return result;
}

static bool has_variables(cl_program program, const compiler *with)
{
    /* OpenCL C 1.2 has none, and a driver may count its constants. */
    bool possible = strstr(with->options, "-cl-std=") && !strstr(with->options, "-cl-std=CL1.");
    return possible && QUERY(size_t, driver.clGetProgramBuildInfo, program, with->device,
                             CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) > 0;
}

shadow *shadow_build(cl_program original, cl_device_id device, const GPtrArray *units)
{
    compiler with = {QUERY(cl_context, driver.clGetProgramInfo, original, CL_PROGRAM_CONTEXT), device, NULL};
    g_autoptr(GError) error = NULL;
    unit *whole = join(units);
    g_autoptr(rewritten) result =
        whole ? rewrite_unit(whole, &with, &error) : rewrite_apart(units, &with, &error);
    cl_program program = result && result->source ? build(&with, result->source, &error) : NULL;

    g_autofree char *names = QUERY_TEXT(driver.clGetProgramInfo, original, CL_PROGRAM_KERNEL_NAMES);
    spool_origin origin = program ? SPOOL_REWRITTEN : error ? SPOOL_UNREWRITABLE : SPOOL_SILENT;
    spool_id id =
        spool_write_program(layer_spool, origin, error ? error->message : NULL, names, error ? NULL : result);
    shadow *made = NULL;
    if (program) {
        made = g_atomic_rc_box_new0(shadow);
        made->id = id;
        made->program = program;
        made->kernels = g_ptr_array_ref(result->kernels);
        made->has_variables = has_variables(program, &with);
    }
    g_clear_pointer(&whole, unit_release);
    return made;
}

static void shadow_clear(void *pointer)
{
    shadow *gone = pointer;
    driver.clReleaseProgram(gone->program);
    g_ptr_array_unref(gone->kernels);
}

void shadow_release(void *shared)
{
    if (shared)
        g_atomic_rc_box_release_full(shared, shadow_clear);
}
