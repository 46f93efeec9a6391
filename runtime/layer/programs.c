/* Follows each program from its source, through a build or a compile and link, to its shadows. */
#include "runtime/layer/programs.h"

#include "runtime/layer/registry.h"

typedef void CL_CALLBACK build_callback(cl_program program, void *data);

typedef struct {
    spool_origin origin; /* SPOOL_REWRITTEN if all of it came as source */
    char *source;        /* null if it was linked */
    GPtrArray *units;    /* what it gives to a link */
    GHashTable *shadows; /* by device */
} program_note;

/* Guards every table of shadows, since one device may run a program while another builds it. */
static GMutex lock;

static void note_free(void *pointer)
{
    program_note *note = pointer;
    g_free(note->source);
    g_ptr_array_unref(note->units);
    g_hash_table_unref(note->shadows);
    g_free(note);
}

static program_note *note_add(cl_program program, spool_origin origin)
{
    if (!program)
        return NULL;
    program_note *note = g_new(program_note, 1);
    *note = (program_note){origin, NULL, g_ptr_array_new_with_free_func(unit_release),
                           g_hash_table_new_full(NULL, NULL, NULL, shadow_release)};
    registry_add(program, note, note_free);
    return note;
}

/* The extension that loads IL goes round the loader, and so round the layer. */
static spool_origin origin_of(const program_note *note) { return note ? note->origin : SPOOL_IL; }

bool program_has_shadow(cl_program program)
{
    program_note *note = registry_find(program);
    g_mutex_lock(&lock);
    bool has = note && g_hash_table_size(note->shadows) > 0;
    g_mutex_unlock(&lock);
    return has;
}

shadow *program_shadow(cl_program program, cl_device_id device)
{
    program_note *note = registry_find(program);
    shadow *found = NULL;
    /* A sub-device runs what was built for its parent. */
    for (; note && device && !found;
         device = QUERY(cl_device_id, driver.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE)) {
        g_mutex_lock(&lock);
        found = g_hash_table_lookup(note->shadows, device);
        if (found)
            found = g_atomic_rc_box_acquire(found);
        g_mutex_unlock(&lock);
    }
    return found;
}

static void set_shadow(program_note *note, cl_device_id device, shadow *made)
{
    void *old = NULL;
    g_mutex_lock(&lock);
    g_hash_table_steal_extended(note->shadows, device, NULL, &old);
    if (made)
        g_hash_table_insert(note->shadows, device, made);
    g_mutex_unlock(&lock);
    shadow_release(old);
}

static void after_build(cl_program program, cl_uint count, const cl_device_id *devices,
                        const GPtrArray *units)
{
    program_note *note = registry_find(program);
    if (origin_of(note) != SPOOL_REWRITTEN || units->len == 0) {
        g_autofree char *names = QUERY_TEXT(driver.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
        spool_write_program(layer_spool, origin_of(note) == SPOOL_IL ? SPOOL_IL : SPOOL_BINARY, NULL, names,
                            NULL);
        return;
    }
    g_autofree cl_device_id *all = NULL;
    if (!devices) {
        count = QUERY(cl_uint, driver.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
        devices = all = g_new0(cl_device_id, count);
        driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof(cl_device_id), all, NULL);
    }
    for (cl_uint i = 0; i < count; i++)
        set_shadow(note, devices[i], shadow_build(program, devices[i], units));
}

static cl_program create_with_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *status)
{
    cl_program program = driver.clCreateProgramWithSource(context, count, strings, lengths, status);
    program_note *note = note_add(program, SPOOL_REWRITTEN);
    if (note)
        note->source = QUERY_TEXT(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    return program;
}

static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *status)
{
    cl_program program =
        driver.clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, status);
    note_add(program, SPOOL_BINARY);
    return program;
}

/* The build is waited for, as a driver too may do, so that the shadow is there when the host hears of it. */
static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, build_callback *notify, void *data)
{
    cl_int status = driver.clBuildProgram(program, count, devices, options, NULL, notify ? NULL : data);
    if (status == CL_SUCCESS) {
        const program_note *note = registry_find(program);
        g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(unit_release);
        if (note && note->source)
            g_ptr_array_add(units, unit_new(note->source, options));
        after_build(program, count, devices, units);
    }
    if (notify && (status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE))
        notify(program, data);
    return status;
}

static cl_int compile_program(cl_program program, cl_uint count, const cl_device_id *devices,
                              const char *options, cl_uint header_count, const cl_program *headers,
                              const char **names, build_callback *notify, void *data)
{
    cl_int status = driver.clCompileProgram(program, count, devices, options, header_count, headers, names,
                                            NULL, notify ? NULL : data);
    program_note *note = registry_find(program);
    if (status == CL_SUCCESS && note && note->source) {
        unit *compiled = unit_new(note->source, options);
        /* Backwards, since the first header of a name is the one that counts. */
        for (cl_uint i = header_count; i-- > 0;)
            g_hash_table_insert(compiled->headers, g_strdup(names[i]),
                                QUERY_TEXT(driver.clGetProgramInfo, headers[i], CL_PROGRAM_SOURCE));
        g_ptr_array_set_size(note->units, 0);
        g_ptr_array_add(note->units, compiled);
    }
    if (notify && (status == CL_SUCCESS || status == CL_COMPILE_PROGRAM_FAILURE))
        notify(program, data);
    return status;
}

static cl_program link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                               const char *options, cl_uint input_count, const cl_program *inputs,
                               build_callback *notify, void *data, cl_int *status_out)
{
    cl_int status;
    cl_program program = driver.clLinkProgram(context, count, devices, options, input_count, inputs, NULL,
                                              notify ? NULL : data, &status);
    program_note *note = status == CL_SUCCESS ? note_add(program, SPOOL_REWRITTEN) : NULL;
    for (cl_uint i = 0; note && i < input_count; i++) {
        const program_note *input = registry_find(inputs[i]);
        if (origin_of(input) != SPOOL_REWRITTEN)
            note->origin = origin_of(input);
        for (guint j = 0; input && j < input->units->len; j++)
            g_ptr_array_add(note->units, g_atomic_rc_box_acquire(input->units->pdata[j]));
    }
    if (note && !(options && strstr(options, "-create-library")))
        after_build(program, count, devices, note->units);
    if (notify && (program || status == CL_LINK_PROGRAM_FAILURE))
        notify(program, data);
    if (status_out)
        *status_out = status;
    return program;
}

static cl_int retain_program(cl_program program)
{
    registry_retain(program);
    return driver.clRetainProgram(program);
}

static cl_int release_program(cl_program program)
{
    registry_release(program);
    return driver.clReleaseProgram(program);
}

void programs_intercept(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_with_source;
    table->clCreateProgramWithBinary = create_with_binary;
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
    table->clRetainProgram = retain_program;
    table->clReleaseProgram = release_program;
}
