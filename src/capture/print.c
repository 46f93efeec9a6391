/* Prints the records of a capture buffer as whole lines. */
#include <stdlib.h>

#include "capture/field.h"
#include "glassmm/capture.h"

enum { BATCH_BYTES = 1 << 16 };

/* Leaves room for one more byte. */
static bool append_record(gmm_text *batch, const glass_capture_record *record)
{
    for (;;) {
        size_t room = batch->size - batch->length;
        size_t length = glass_capture_format(record, batch->bytes + batch->length, room, NULL);
        if (length < room) {
            batch->length += length;
            return true;
        }
        char *grown = realloc(batch->bytes, batch->size + length + 1);
        if (!grown)
            return false;
        batch->bytes = grown;
        batch->size += length + 1;
    }
}

static bool flush(gmm_text *batch, FILE *stream)
{
    size_t length = batch->length;
    batch->length = 0;
    return fwrite(batch->bytes, 1, length, stream) == length;
}

static glass_capture_status write_batches(const glass_capture_reader *reader, gmm_text *batch, FILE *stream)
{
    glass_capture_record record;
    uint64_t rank = 0;
    bool mid_line = false;
    for (size_t i = 0; glass_capture_read(reader, i, &record); i++) {
        if (mid_line && record.rank != rank) {
            gmm_put_char(batch, '\n');
            mid_line = false;
        }
        rank = record.rank;
        size_t before = batch->length;
        if (!append_record(batch, &record))
            return GLASS_CAPTURE_NO_MEMORY;
        if (batch->length > before)
            mid_line = batch->bytes[batch->length - 1] != '\n';
        if (batch->length >= BATCH_BYTES && !flush(batch, stream))
            return GLASS_CAPTURE_WRITE_FAILED;
    }
    gmm_repeat(batch, '\n', mid_line);
    return flush(batch, stream) && fflush(stream) == 0 ? GLASS_CAPTURE_OK : GLASS_CAPTURE_WRITE_FAILED;
}

glass_capture_status glass_capture_write(const glass_capture_reader *reader, FILE *stream)
{
    gmm_text batch = {.size = 2 * (size_t)BATCH_BYTES};
    batch.bytes = malloc(batch.size);
    glass_capture_status status =
        batch.bytes ? write_batches(reader, &batch, stream) : GLASS_CAPTURE_NO_MEMORY;
    free(batch.bytes);
    return status;
}

glass_capture_status glass_capture_print(const void *buffer, size_t size, FILE *stream)
{
    glass_capture_reader *reader;
    glass_capture_status status = glass_capture_open(buffer, size, NULL, 0, &reader);
    if (status != GLASS_CAPTURE_OK)
        return status;
    status = glass_capture_write(reader, stream);
    glass_capture_close(reader);
    glass_capture_counts counts;
    glass_capture_count(buffer, &counts);
    return status == GLASS_CAPTURE_OK && counts.dropped ? GLASS_CAPTURE_DROPPED : status;
}
