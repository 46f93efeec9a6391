/* Runs an OpenCL kernel in opencl-runner, with a new child whenever the last has died or hung. */
#include "inspect/subject/opencl/source.h"
#include "inspect/subject/run/backend.h"
#include "inspect/subject/run/child.h"
#include "runtime/opencl/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { REPORT_SECONDS = 2, MOST_LOG_BYTES = 16 << 20 };

typedef struct {
    const program *program;
    arena *memory;
    char *device, *source_path;
    GStrv settings;
    bool has_tight_buffers, is_simulator;
    bool is_ready;        /* the child has built the kernel */
    int log;              /* the child's stderr */
    GString *output;      /* what it held after the last call */
    harness_child *child; /* null until the next call needs one */
    symbols *symbols;     /* empty: the kernel's code is the driver's secret */
} opencl_runner;

static void read_log(opencl_runner *r)
{
    off_t bytes = CLAMP(lseek(r->log, 0, SEEK_END), 0, MOST_LOG_BYTES);
    g_string_set_size(r->output, (gsize)bytes);
    ssize_t got = pread(r->log, r->output->str, (size_t)bytes, 0);
    g_string_truncate(r->output, (gsize)MAX(got, 0));
    if (ftruncate(r->log, 0) == 0)
        lseek(r->log, 0, SEEK_SET);
}

static process *start_driver(const process_spec *spec, void *context, GError **error)
{
    const opencl_runner *r = context;
    const program *p = r->program;
    const int descriptors[] = {spec->descriptors[0], spec->descriptors[1], r->log};
    return process_start(
        &(process_spec){.argv = (const char *const[]){p->executable, "serve", r->device, r->source_path,
                                                      p->opencl->options, p->symbol, NULL},
                        .settings = (const char *const *)r->settings,
                        .descriptors = descriptors,
                        .descriptor_count = G_N_ELEMENTS(descriptors)},
        error);
}

static int await(const opencl_runner *r, double seconds, driver_reply *reply)
{
    int news = child_await(r->child, seconds);
    const ssize_t rest = sizeof *reply - 1;
    if (news > 0 && TEMP_FAILURE_RETRY(recv(r->child->socket, (char *)reply + 1, rest, MSG_WAITALL)) != rest)
        return CHILD_GONE;
    reply->message[sizeof reply->message - 1] = '\0';
    return news;
}

static process_result end_child(opencl_runner *r, int news)
{
    if (news == CHILD_GONE)
        process_wait(r->child->process, REPORT_SECONDS);
    process_result result = child_finish(g_steal_pointer(&r->child));
    read_log(r);
    return result;
}

/* For a child that ended, or gave up, before the kernel ran. */
static bool refuse(opencl_runner *r, int news, const driver_reply *reply, GError **error)
{
    g_auto(process_result) result = end_child(r, news);
    if (news == DRIVER_REFUSED)
        return fail(error, "%s: %s", r->program->name, reply->message);
    g_autofree char *words = child_last_words(r->output);
    return fail(error, "%s: the OpenCL driver %s while it compiled %s%s%s; try another --device",
                r->program->name, news == CHILD_SILENT ? "hung" : "died", r->program->function,
                words ? ": " : "", words ? words : "");
}

static bool start(opencl_runner *r, GError **error)
{
    r->is_ready = false;
    r->child = child_start_by(r->program, r->memory, start_driver, r, error);
    return r->child != NULL;
}

static bool make_ready(opencl_runner *r, GError **error)
{
    if (!r->child && !start(r, error))
        return false;
    if (r->is_ready)
        return true;
    driver_reply reply = {0};
    int news = await(r, OPENCL_COMPILE_SECONDS, &reply);
    if (news != DRIVER_READY)
        return refuse(r, news, &reply, error);
    r->is_ready = true;
    r->is_simulator = reply.is_simulator;
    read_log(r);
    return true;
}

static driver_argument encode(const parameter *p, const argument *a, const ndrange *range)
{
    if (p->is_local)
        return (driver_argument){.how = PASS_LOCAL, .bytes = range->local_bytes};
    if (a->kind == PARAMETER_POINTER)
        return (driver_argument){.how = PASS_BUFFER,
                                 .slot = a->pointer.slot,
                                 .offset = a->pointer.offset,
                                 .bytes = a->pointer.bytes};
    switch (p->kind) {
    case PARAMETER_F32: return (driver_argument){.bytes = sizeof(float), .value.f32 = (float)a->real};
    case PARAMETER_F64: return (driver_argument){.bytes = sizeof(double), .value.f64 = a->real};
    case PARAMETER_POINTER: return (driver_argument){.bytes = sizeof(void *)};
    default: return (driver_argument){.bytes = p->bytes, .value.integer = a->integer};
    }
}

static void send_request(const opencl_runner *r, const call *c)
{
    driver_request sent = {.count = c->count, .range = c->range, .has_tight_buffers = r->has_tight_buffers};
    for (size_t i = 0; i < c->count; i++)
        sent.arguments[i] = encode(&r->program->parameters[i], &c->arguments[i], &c->range);
    for (size_t slot = 0; slot < WINDOW_COUNT; slot++)
        sent.window_bytes[slot] = r->memory->windows[slot].bytes;
    /* If the child is gone, the wait for its reply finds that out. */
    TEMP_FAILURE_RETRY(send(r->child->socket, &sent, sizeof sent, MSG_NOSIGNAL));
}

static void retire(opencl_runner *r, int news, const driver_reply *reply, outcome *out)
{
    g_auto(process_result) result = end_child(r, news);
    if (news == CHILD_SILENT) {
        out->ending = CALL_HUNG;
    } else if (news == DRIVER_FAULTED) {
        *out = (outcome){.ending = CALL_FAULTED,
                         .signal = reply->signal,
                         .signal_code = reply->signal_code,
                         .address = reply->address};
    } else if (news == DRIVER_FAILED) {
        *out = (outcome){.ending = CALL_EXITED, .exit_status = 1, .last_words = g_strdup(reply->message)};
    } else {
        out->ending = result.signal ? CALL_FAULTED : CALL_EXITED;
        out->signal = result.signal;
        out->exit_status = result.signal ? 0 : result.exit_code;
        out->last_words = child_last_words(r->output);
    }
}

static bool opencl_call(void *state, const call *c, outcome *out, GError **error)
{
    opencl_runner *r = state;
    if (!make_ready(r, error))
        return false;
    send_request(r, c);
    driver_reply reply = {0};
    int news = await(r, OPENCL_COMPILE_SECONDS, &reply);
    if (news == CHILD_SILENT || news == CHILD_GONE)
        return refuse(r, news, &reply, error);
    while (news == DRIVER_STARTED)
        news = await(r, c->seconds, &reply);
    if (news == DRIVER_REFUSED)
        return refuse(r, news, &reply, error);
    if (news == DRIVER_RETURNED) {
        out->seconds = reply.seconds;
        read_log(r);
    } else {
        retire(r, news, &reply, out);
    }
    return true;
}

static symbols *opencl_symbols(void *state) { return ((opencl_runner *)state)->symbols; }

static const char *opencl_output(const void *state) { return ((const opencl_runner *)state)->output->str; }

static void opencl_close(void *state)
{
    opencl_runner *r = state;
    if (r->child) {
        process_result result = child_finish(r->child);
        process_result_clear(&result);
    }
    if (r->log >= 0)
        close(r->log);
    g_free(r->device);
    g_free(r->source_path);
    g_strfreev(r->settings);
    g_string_free(r->output, true);
    symbols_free(r->symbols);
    g_free(r);
}

static bool open_log(opencl_runner *r, GError **error)
{
    r->log = memfd_create("driver-log", MFD_CLOEXEC);
    return r->log >= 0 || fail(error, "cannot start the kernel: %s", g_strerror(errno));
}

static void *opencl_open(const program *p, const device_options *options, arena *memory,
                         runner_traits *traits, GError **error)
{
    opencl_runner *r = g_new0(opencl_runner, 1);
    *r = (opencl_runner){.program = p,
                         .memory = memory,
                         .device = g_strdup(options->device ? options->device : p->opencl->device),
                         .source_path = source_path(p, options->keeps_printf),
                         .settings = g_strdupv((char **)options->settings),
                         .has_tight_buffers = options->has_tight_buffers,
                         .is_simulator = p->opencl->is_simulated,
                         .output = g_string_new(NULL),
                         .symbols = symbols_new()};
    if (!open_log(r, error) || !(options->starts_unawaited ? start(r, error) : make_ready(r, error))) {
        opencl_close(r);
        return NULL;
    }
    *traits = (runner_traits){.length_count = 1, .is_emulated = r->is_simulator};
    return r;
}

const runner_backend opencl_backend = {opencl_open, opencl_call, opencl_symbols, opencl_close, opencl_output};
