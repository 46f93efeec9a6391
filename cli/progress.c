/* Draws the progress line from its own thread, so that it moves even during one long library call. */
#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#define QUIET_AT_FIRST (700 * G_TIME_SPAN_MILLISECOND)
#define REDRAW_EVERY (200 * G_TIME_SPAN_MILLISECOND)
#define ERASE_LINE "\r\033[K"

struct progress {
    char *label;
    int percent;
    GAsyncQueue *stop;
    GThread *painter;
};

static gpointer paint(gpointer data)
{
    progress *step = data;
    gint64 start = g_get_monotonic_time();
    if (g_async_queue_timeout_pop(step->stop, QUIET_AT_FIRST))
        return NULL;
    do {
        int percent = g_atomic_int_get(&step->percent);
        gint64 seconds = (g_get_monotonic_time() - start) / G_TIME_SPAN_SECOND;
        fprintf(stderr, ERASE_LINE "%s: %" G_GINT64_FORMAT " s", step->label, seconds);
        if (percent > 0)
            fprintf(stderr, ", %d%%", percent);
    } while (!g_async_queue_timeout_pop(step->stop, REDRAW_EVERY));
    fputs(ERASE_LINE, stderr);
    return NULL;
}

progress *progress_begin(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return NULL;
    progress *step = g_new0(progress, 1);
    va_list arguments;
    va_start(arguments, format);
    step->label = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    step->stop = g_async_queue_new();
    step->painter = g_thread_try_new("progress", paint, step, NULL);
    return step;
}

void progress_update(progress *step, size_t done, size_t total)
{
    if (step && total > 0)
        g_atomic_int_set(&step->percent, (int)(100 * (double)done / (double)total));
}

void progress_end(progress *step)
{
    if (!step)
        return;
    g_async_queue_push(step->stop, step);
    if (step->painter)
        g_thread_join(step->painter);
    g_async_queue_unref(step->stop);
    g_free(step->label);
    g_free(step);
}
