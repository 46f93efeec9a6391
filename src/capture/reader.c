/* Checks the records of a capture buffer, orders them, and gives out their values. A kernel under study may
 * have written anywhere, so no word is trusted. */
#include <stdlib.h>

#include "capture/words.h"
#include "glassmm/capture.h"

/* Where a record starts, in words. Small, since touching fresh memory is much of the cost of a sort. */
typedef uint32_t entry;
_Static_assert(GLASS_CAPTURE_MAX_BYTES / 4 <= UINT32_MAX, "an entry reaches every word of a buffer");

struct glass_capture_reader {
    const char *const *formats;
    size_t format_count;
    uint32_t groups[3], local_size[3], offset[3], dimensions;
    const char *buffer;
    entry *entries;
    size_t length;
    uint64_t rank_bits; /* those that are set in any record's rank */
};

static const char *record_at(const glass_capture_reader *reader, size_t index)
{
    return reader->buffer + 4 * (size_t)reader->entries[index];
}

static size_t record_size(const char *words) { return gmm_word(words, 0) >> 8; }

/* Takes the value at word *at of a record of `size` words. */
static inline bool parse_value(const char *words, size_t size, size_t *at, unsigned tag, bool is_array,
                               glass_capture_value *value)
{
    enum { VALID_LANES = 1 << 1 | 1 << 2 | 1 << 3 | 1 << 4 | 1 << 8 | 1 << GLASS_CAPTURE_LANES(16) };
    unsigned type = tag & 15, lanes = tag >> 4;
    bool is_string = type == GLASS_CAPTURE_STRING;
    if (type > GLASS_CAPTURE_STRING || !(VALID_LANES >> lanes & 1) || (is_string && (is_array || lanes != 1)))
        return false;
    uint64_t count = lanes == GLASS_CAPTURE_LANES(16) ? 16 : lanes;
    if (is_string || is_array) {
        if (*at >= size)
            return false;
        count *= gmm_word(words, (*at)++);
    }
    uint64_t taken = is_string ? (count + 3) / 4 : count << (type >= GLASS_CAPTURE_LONG);
    if (*at + taken > size)
        return false;
    *value = (glass_capture_value){type, (uint32_t)count, words + 4 * *at};
    *at += taken;
    return true;
}

static glass_capture_status find_format(const glass_capture_reader *reader, const glass_capture_value *first,
                                        glass_capture_record *record)
{
    if (first->type == GLASS_CAPTURE_STRING && !record->is_array) {
        record->site = GLASS_CAPTURE_NO_SITE;
        record->format = first->data;
        record->format_length = first->count;
        return GLASS_CAPTURE_OK;
    }
    if (first->type == GLASS_CAPTURE_STRING || first->type == GLASS_CAPTURE_FLOAT ||
        first->type > GLASS_CAPTURE_ULONG || first->count != 1)
        return GLASS_CAPTURE_CORRUPT;
    record->site = gmm_word(first->data, 0);
    if (!record->is_array && (record->site >= reader->format_count || !reader->formats[record->site]))
        return GLASS_CAPTURE_UNKNOWN_SITE;
    record->format = record->is_array ? "" : reader->formats[record->site];
    record->format_length = strlen(record->format);
    return GLASS_CAPTURE_OK;
}

/* Everything but the ids. The record's size is known to lie within the buffer. */
static glass_capture_status parse_record(const glass_capture_reader *reader, const char *words,
                                         glass_capture_record *record)
{
    size_t size = record_size(words), count = gmm_word(words, 0) & (GLASS_CAPTURE_IS_ARRAY - 1);
    size_t at = GLASS_CAPTURE_RECORD_HEAD + (count + 3) / 4;
    record->is_array = gmm_word(words, 0) & GLASS_CAPTURE_IS_ARRAY;
    if (count == 0 || count > GLASS_CAPTURE_MAX_VALUES + 1 || at > size || (record->is_array && count != 2))
        return GLASS_CAPTURE_CORRUPT;
    record->line = gmm_word(words, 1);
    record->rank = gmm_word_pair(words, 2);
    record->value_count = count - 1;
    const unsigned char *tags = (const unsigned char *)words + sizeof(uint32_t) * GLASS_CAPTURE_RECORD_HEAD;
    glass_capture_value first;
    bool sound = parse_value(words, size, &at, tags[0], false, &first);
    for (size_t i = 1; sound && i < count; i++)
        sound = parse_value(words, size, &at, tags[i], record->is_array, &record->values[i - 1]);
    return sound && at == size ? find_format(reader, &first, record) : GLASS_CAPTURE_CORRUPT;
}

/* Returns how many work-items the launch had: 0 if the header makes no sense. */
static uint64_t read_launch(glass_capture_reader *reader, const void *header)
{
    uint64_t items = 1;
    for (size_t d = 0; d < 3; d++) {
        reader->groups[d] = gmm_word(header, GLASS_CAPTURE_AT_GROUPS + d);
        reader->local_size[d] = gmm_word(header, GLASS_CAPTURE_AT_LOCAL_SIZE + d);
        reader->offset[d] = gmm_word(header, GLASS_CAPTURE_AT_OFFSET + d);
        if (__builtin_mul_overflow(items, (uint64_t)reader->groups[d] * reader->local_size[d], &items))
            return 0;
    }
    reader->dimensions = gmm_word(header, GLASS_CAPTURE_AT_DIMENSIONS);
    return reader->dimensions >= 1 && reader->dimensions <= 3 ? items : 0;
}

static glass_capture_status list_records(glass_capture_reader *reader, size_t used_bytes)
{
    const char *buffer = reader->buffer;
    uint64_t items = read_launch(reader, buffer);
    size_t room = 0;
    for (size_t at = GLASS_CAPTURE_HEADER_BYTES; at < used_bytes; at += 4 * record_size(buffer + at)) {
        if (record_size(buffer + at) > (used_bytes - at) / 4)
            return GLASS_CAPTURE_CORRUPT;
        glass_capture_record record;
        glass_capture_status status = parse_record(reader, buffer + at, &record);
        if (status != GLASS_CAPTURE_OK)
            return status;
        if (record.rank >= items)
            return GLASS_CAPTURE_CORRUPT;
        if (reader->length == room) {
            room = 2 * room + 1024;
            entry *grown = realloc(reader->entries, room * sizeof *grown);
            if (!grown)
                return GLASS_CAPTURE_NO_MEMORY;
            reader->entries = grown;
        }
        reader->entries[reader->length++] = (entry)(at / 4);
        reader->rank_bits |= record.rank;
    }
    return GLASS_CAPTURE_OK;
}

/* Up to 65,536 work-items take one pass. */
typedef uint16_t digit;

static digit digit_at(const glass_capture_reader *reader, size_t index, unsigned shift)
{
    return (digit)(gmm_word_pair(record_at(reader, index), 2) >> shift);
}

static bool sort_by_digit(glass_capture_reader *reader, unsigned shift)
{
    const size_t largest = (digit)(reader->rank_bits >> shift), length = reader->length;
    if (largest == 0 || length < 2)
        return true;
    uint32_t *starts = calloc(largest + 2, sizeof *starts);
    entry *sorted = starts ? calloc(length, sizeof *sorted) : NULL;
    if (sorted) {
        for (size_t i = 0; i < length; i++)
            starts[digit_at(reader, i, shift) + 1]++;
        for (size_t value = 1; value <= largest; value++)
            starts[value] += starts[value - 1];
        for (size_t i = 0; i < length; i++)
            sorted[starts[digit_at(reader, i, shift)]++] = reader->entries[i];
        free(reader->entries);
        reader->entries = sorted;
    }
    free(starts);
    return sorted != NULL;
}

/* A radix sort. It is stable, which keeps each work-item's sequence. */
static glass_capture_status order_records(glass_capture_reader *reader)
{
    for (unsigned shift = 0; shift < 64; shift += 8 * sizeof(digit)) {
        if (!sort_by_digit(reader, shift))
            return GLASS_CAPTURE_NO_MEMORY;
    }
    return GLASS_CAPTURE_OK;
}

glass_capture_status glass_capture_open(const void *buffer, size_t size, const char *const *formats,
                                        size_t format_count, glass_capture_reader **reader)
{
    *reader = NULL;
    if (size < GLASS_CAPTURE_HEADER_BYTES)
        return GLASS_CAPTURE_TOO_SMALL;
    glass_capture_counts counts;
    glass_capture_status status = glass_capture_count(buffer, &counts);
    if (status != GLASS_CAPTURE_OK)
        return status;
    if (size < counts.used_bytes)
        return GLASS_CAPTURE_TOO_SMALL;
    glass_capture_reader *opened = malloc(sizeof *opened);
    if (!opened)
        return GLASS_CAPTURE_NO_MEMORY;
    *opened = (glass_capture_reader){
        .formats = formats, .format_count = formats ? format_count : 0, .buffer = buffer};
    status = list_records(opened, counts.used_bytes);
    if (status == GLASS_CAPTURE_OK)
        status = order_records(opened);
    if (status == GLASS_CAPTURE_OK)
        *reader = opened;
    else
        glass_capture_close(opened);
    return status;
}

void glass_capture_close(glass_capture_reader *reader)
{
    if (reader)
        free(reader->entries);
    free(reader);
}

size_t glass_capture_length(const glass_capture_reader *reader) { return reader->length; }

/* Takes x, y and z off a linear index, and returns what is left. */
static uint64_t split_index(uint64_t index, const uint32_t sizes[3], uint32_t ids[3])
{
    for (size_t d = 0; d < 3; d++) {
        ids[d] = 0;
        if (sizes[d] > 1) {
            ids[d] = (uint32_t)(index % sizes[d]);
            index /= sizes[d];
        }
    }
    return index;
}

bool glass_capture_read(const glass_capture_reader *reader, size_t index, glass_capture_record *record)
{
    if (index >= reader->length || parse_record(reader, record_at(reader, index), record) != GLASS_CAPTURE_OK)
        return false;
    /* Sorted records lie all over the buffer. */
    enum { AHEAD = 8 };
    if (index + AHEAD < reader->length)
        __builtin_prefetch(record_at(reader, index + AHEAD));
    split_index(split_index(record->rank, reader->local_size, record->local), reader->groups, record->group);
    for (size_t d = 0; d < 3; d++)
        record->global[d] =
            (uint64_t)record->group[d] * reader->local_size[d] + record->local[d] + reader->offset[d];
    record->dimensions = reader->dimensions;
    return true;
}
