/* Starts the harness, and passes the turn to it and back. */
#include "inspect/subject/run/child.h"

#include "inspect/subject/run/abi.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { GLANCE_MILLISECONDS = 20, MOST_STRETCH = 10, LONGEST_LAST_WORDS = 300 };

harness_child *child_start_by(const program *p, arena *memory, child_starter *start, void *context,
                              GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        g_set_error(error, GLASSMM_ERROR, 0, "cannot start the kernel: %s", g_strerror(errno));
        return NULL;
    }
    memory->block->gave_up = false;
    const int descriptors[] = {memory->descriptor, ends[1]};
    process_spec spec = {.argv = (const char *const[]){p->executable, NULL},
                         .descriptors = descriptors,
                         .descriptor_count = G_N_ELEMENTS(descriptors),
                         .fixed_addresses = true};
    process *started = start(&spec, context, error);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return NULL;
    }
    return g_memdup2(&(harness_child){p, memory, started, ends[0]}, sizeof(harness_child));
}

static process *start_after_prefix(const process_spec *spec, void *prefix, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (prefix)
        g_strv_builder_addv(builder, prefix);
    g_strv_builder_add(builder, spec->argv[0]);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    process_spec whole = *spec;
    whole.argv = (const char *const *)argv;
    return process_start(&whole, error);
}

harness_child *child_start(const program *p, arena *memory, const char *const *prefix, GError **error)
{
    return child_start_by(p, memory, start_after_prefix, (void *)prefix, error);
}

void child_send(harness_child *child, const call *c)
{
    harness_block *block = child->memory->block;
    abi_prepare(child->program, c, block);
    for (size_t slot = 0; slot < WINDOW_COUNT; slot++)
        block->window_bytes[slot] = child->memory->windows[slot].bytes;
    block->vector_bytes = c->vl / 8;
    block->caller_count = 0;
    memset(&block->stop, 0, offsetof(harness_stop, context));
    /* If the child is gone, the wait for its reply finds that out. */
    TEMP_FAILURE_RETRY(send(child->socket, "", 1, MSG_NOSIGNAL));
}

static int receive(const harness_child *child, int milliseconds)
{
    struct pollfd reply = {child->socket, POLLIN, 0};
    if (poll(&reply, 1, milliseconds) <= 0)
        return CHILD_SILENT;
    uint8_t byte;
    return TEMP_FAILURE_RETRY(read(child->socket, &byte, 1)) == 1 ? byte : CHILD_GONE;
}

/* How long its first thread has been ready to run but has had no CPU; 0 if Linux does not say. */
static double seconds_queued(const harness_child *child)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/schedstat", process_id(child->process));
    g_autofree char *text = NULL;
    const char *second = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return second ? g_ascii_strtod(second, NULL) * 1e-9 : 0;
}

int child_await(harness_child *child, double seconds)
{
    /* Most calls end within a glance, and so never pay for the clocks. */
    int reply = receive(child, GLANCE_MILLISECONDS);
    if (reply != CHILD_SILENT)
        return reply;
    double queued_before = seconds_queued(child), left = seconds;
    g_autoptr(GTimer) timer = g_timer_new();
    while (reply == CHILD_SILENT && left > 0) {
        reply = receive(child, (int)MIN(ceil(1000 * left), G_MAXINT));
        double excused = MIN(seconds_queued(child) - queued_before, MOST_STRETCH * seconds);
        left = seconds + MAX(excused, 0) - g_timer_elapsed(timer, NULL);
    }
    return reply == CHILD_SILENT ? receive(child, 0) : reply;
}

char *child_last_words(const GString *text)
{
    size_t end = text->len;
    while (end && g_ascii_isspace(text->str[end - 1]))
        end--;
    const char *newline = memrchr(text->str, '\n', end), *start = newline ? newline + 1 : text->str;
    return end ? g_utf8_make_valid(start, MIN(text->str + end - start, LONGEST_LAST_WORDS)) : NULL;
}

process_result child_finish(harness_child *child)
{
    process_result result = process_finish(child->process);
    child_free(child);
    return result;
}

void child_free(harness_child *child)
{
    close(child->socket);
    g_free(child);
}
