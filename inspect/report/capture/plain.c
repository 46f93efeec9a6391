/* Each thread takes the next batch of records, formats it, and writes it when those before it are written. */
#include "inspect/report/capture/plain.h"

#include <errno.h>
#include <glib.h>
#include <stdatomic.h>

/* With more threads, they only wait for the one that writes. */
enum { BATCH_RECORDS = 8192, MOST_HELD_BYTES = 1 << 20, MOST_THREADS = 8 };

typedef struct {
    const glass_capture_reader *reader;
    atomic_size_t untaken; /* the first record of the next batch */
    atomic_int failure;    /* an errno */

    GMutex lock;
    GCond turn_passed;
    size_t turn; /* the first record of the batch that may write, and so use the rest */
    FILE *stream;
    bool is_mid_line;
} printer;

typedef struct {
    size_t first;
    GString *text;
    bool starts_line; /* a work-item ended before `text`, perhaps in the middle of another batch's line */
} batch;

static bool ends_mid_line(const GString *text) { return text->str[text->len - 1] != '\n'; }

static void write_held(printer *p, batch *b)
{
    g_mutex_lock(&p->lock);
    while (p->turn != b->first)
        g_cond_wait(&p->turn_passed, &p->lock);
    g_mutex_unlock(&p->lock);
    if (b->starts_line && p->is_mid_line)
        g_string_prepend_c(b->text, '\n');
    if (b->text->len)
        p->is_mid_line = ends_mid_line(b->text);
    if (!p->failure && fwrite(b->text->str, 1, b->text->len, p->stream) != b->text->len)
        p->failure = errno ? errno : EIO;
    g_string_truncate(b->text, 0);
    b->starts_line = false;
}

static void end_item(batch *b)
{
    if (b->text->len == 0)
        b->starts_line = true;
    else if (ends_mid_line(b->text))
        g_string_append_c(b->text, '\n');
}

static void append_record(GString *text, const glass_capture_record *record)
{
    const size_t start = text->len, room = text->allocated_len - start - 1;
    const size_t length = glass_capture_format(record, text->str + start, room, NULL);
    g_string_set_size(text, start + length);
    if (length > room)
        glass_capture_format(record, text->str + start, length, NULL);
}

static void print_batch(printer *p, batch *b)
{
    const size_t end = MIN(b->first + BATCH_RECORDS, glass_capture_length(p->reader));
    glass_capture_record record;
    bool has_record = glass_capture_read(p->reader, b->first, &record);
    for (size_t i = b->first; has_record && i < end; i++) {
        const uint64_t rank = record.rank;
        append_record(b->text, &record);
        has_record = glass_capture_read(p->reader, i + 1, &record);
        if (!has_record || record.rank != rank)
            end_item(b);
        if (b->text->len >= MOST_HELD_BYTES)
            write_held(p, b);
    }
    write_held(p, b);
    g_mutex_lock(&p->lock);
    p->turn = end;
    g_cond_broadcast(&p->turn_passed);
    g_mutex_unlock(&p->lock);
}

static void *print_batches(void *shared)
{
    printer *p = shared;
    g_autoptr(GString) text = g_string_new(NULL);
    while (!p->failure) {
        batch b = {.first = atomic_fetch_add(&p->untaken, BATCH_RECORDS), .text = text};
        if (b.first >= glass_capture_length(p->reader))
            break;
        print_batch(p, &b);
    }
    return NULL;
}

void write_plain_lines(FILE *stream, const glass_capture_reader *reader)
{
    printer p = {.reader = reader, .stream = stream};
    g_mutex_init(&p.lock);
    g_cond_init(&p.turn_passed);
    const size_t cores = g_get_num_processors(), batches = 1 + glass_capture_length(reader) / BATCH_RECORDS;
    GThread *others[MOST_THREADS] = {0};
    for (size_t i = 1; i < MOST_THREADS && i < cores && i < batches; i++)
        others[i] = g_thread_try_new("formatter", print_batches, &p, NULL);
    print_batches(&p);
    for (size_t i = 1; i < MOST_THREADS; i++) {
        if (others[i])
            g_thread_join(others[i]);
    }
    g_cond_clear(&p.turn_passed);
    g_mutex_clear(&p.lock);
    if (p.failure)
        errno = p.failure;
}
