/* The header of a capture buffer: the filter that goes to the device, and the counts that come back. */
#include "capture/words.h"
#include "glassmm/capture.h"

enum { HEADER_WORDS = GLASS_CAPTURE_AT_RECORDS };
static const uint64_t max_capacity = (GLASS_CAPTURE_MAX_BYTES - GLASS_CAPTURE_HEADER_BYTES) / 4;

_Static_assert(GLASS_CAPTURE_AT_LINES + 2 * GLASS_CAPTURE_MAX_LINE_RANGES == GLASS_CAPTURE_AT_GROUPS,
               "the header has room for every line range");

/* Returns whether the range leaves any number out. */
static bool store_range(uint32_t *words, glass_capture_range range)
{
    uint64_t last = (uint64_t)range.first + range.count - 1;
    words[0] = range.first;
    words[1] = range.count == 0 || last > UINT32_MAX ? UINT32_MAX : (uint32_t)last;
    return range.first != 0 || range.count != 0;
}

static void store_filter(uint32_t *words, const glass_capture_filter *filter)
{
    const glass_capture_range *ids[] = {filter->group, filter->local, filter->global};
    for (size_t i = 0; i < 9; i++)
        words[GLASS_CAPTURE_AT_FILTERED] |=
            store_range(&words[GLASS_CAPTURE_AT_IDS + 2 * i], ids[i / 3][i % 3]);
    words[GLASS_CAPTURE_AT_LINE_RANGES] = (uint32_t)filter->line_count;
    for (size_t i = 0; i < filter->line_count; i++)
        store_range(&words[GLASS_CAPTURE_AT_LINES + 2 * i], filter->lines[i]);
}

glass_capture_status glass_capture_prepare(void *header, size_t size, const glass_capture_filter *filter)
{
    if (!header || size < GLASS_CAPTURE_HEADER_BYTES)
        return GLASS_CAPTURE_TOO_SMALL;
    if (filter && filter->line_count > GLASS_CAPTURE_MAX_LINE_RANGES)
        return GLASS_CAPTURE_BAD_FILTER;
    uint64_t capacity = size / 4 - HEADER_WORDS;
    uint32_t words[HEADER_WORDS] = {
        [GLASS_CAPTURE_AT_MAGIC] = GLASS_CAPTURE_MAGIC,
        [GLASS_CAPTURE_AT_CAPACITY] = (uint32_t)(capacity < max_capacity ? capacity : max_capacity),
    };
    if (filter)
        store_filter(words, filter);
    memcpy(header, words, sizeof words);
    return GLASS_CAPTURE_OK;
}

glass_capture_status glass_capture_count(const void *header, glass_capture_counts *counts)
{
    *counts = (glass_capture_counts){0};
    if (!header || gmm_word(header, GLASS_CAPTURE_AT_MAGIC) != GLASS_CAPTURE_MAGIC)
        return GLASS_CAPTURE_NOT_PREPARED;
    uint64_t capacity = gmm_word(header, GLASS_CAPTURE_AT_CAPACITY);
    uint64_t dropped = gmm_word_pair(header, GLASS_CAPTURE_AT_DROPPED);
    uint64_t dropped_words = gmm_word_pair(header, GLASS_CAPTURE_AT_DROPPED_WORDS);
    bool overflowed = gmm_word(header, GLASS_CAPTURE_AT_USED) > capacity;
    uint64_t kept = gmm_word(header, overflowed ? GLASS_CAPTURE_AT_END : GLASS_CAPTURE_AT_USED);
    if (capacity > max_capacity || kept > capacity || overflowed != (dropped != 0) ||
        overflowed != (dropped_words != 0) || dropped_words > UINT64_MAX / 8)
        return GLASS_CAPTURE_CORRUPT;
    counts->dropped = dropped;
    counts->used_bytes = 4 * (HEADER_WORDS + kept);
    counts->needed_bytes = counts->used_bytes + 4 * dropped_words;
    return GLASS_CAPTURE_OK;
}

const char *glass_capture_status_text(glass_capture_status status)
{
    switch (status) {
    case GLASS_CAPTURE_OK: return "success";
    case GLASS_CAPTURE_DROPPED: return "some records did not fit in the capture buffer, and were dropped";
    case GLASS_CAPTURE_TOO_SMALL: return "the capture buffer is shorter than its header or its records";
    case GLASS_CAPTURE_BAD_FILTER: return "the filter has more than 16 ranges of lines";
    case GLASS_CAPTURE_NOT_PREPARED: return "the capture buffer was not prepared, or was overwritten";
    case GLASS_CAPTURE_CORRUPT:
        return "the capture buffer is corrupt: the kernel may have written out of bounds, or not finished";
    case GLASS_CAPTURE_UNKNOWN_SITE: return "a record has a site number that the table of formats lacks";
    case GLASS_CAPTURE_NO_MEMORY: return "there is not enough memory to decode the records";
    case GLASS_CAPTURE_WRITE_FAILED: return "the captured text could not be written";
    }
    return "unknown status";
}
