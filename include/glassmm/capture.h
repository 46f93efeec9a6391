/* The host's end of glassmm/capture.cl.h: prepares the buffer that a kernel's printf calls fill, and turns it
 * into text or typed values. Needs no OpenCL: the caller moves the bytes.
 *
 *     glass_capture_prepare(buffer, size, NULL);    then copy it to the device, run, and copy it back
 *     glass_capture_print(buffer, size, stdout);
 *
 * Buffers need no alignment. Nothing depends on the locale or on the rounding mode. */
#ifndef GLASSMM_CAPTURE_H
#define GLASSMM_CAPTURE_H

#include <stdbool.h>
#include <stdio.h>

#include "capture.cl.h"
#include "glassmm.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GLASS_CAPTURE_HEADER_BYTES = 4 * GLASS_CAPTURE_AT_RECORDS,
    GLASS_CAPTURE_MAX_LINE_RANGES = 16,
    GLASS_CAPTURE_MAX_VALUES = 32
};
/* Room beyond this is not used. */
#define GLASS_CAPTURE_MAX_BYTES (UINT64_C(1) << 33)

typedef enum glass_capture_status {
    GLASS_CAPTURE_OK = 0,
    GLASS_CAPTURE_DROPPED =
        1, /* from glass_capture_print() alone, which printed the records that were kept */
    GLASS_CAPTURE_TOO_SMALL = 2,
    GLASS_CAPTURE_BAD_FILTER = 3,
    GLASS_CAPTURE_NOT_PREPARED = 4,
    GLASS_CAPTURE_CORRUPT = 5,
    GLASS_CAPTURE_UNKNOWN_SITE = 6,
    GLASS_CAPTURE_NO_MEMORY = 7,
    GLASS_CAPTURE_WRITE_FAILED = 8
} glass_capture_status;

/* A sentence that names the cause. Never null. */
GLASS_API const char *glass_capture_status_text(glass_capture_status status);

/* `count` numbers from `first` on. With a count of 0, every number from `first` on. */
typedef struct glass_capture_range {
    uint32_t first, count;
} glass_capture_range;

/* A call is recorded if all nine ids are in range and its line is in any of the line ranges, or there are
 * none. So a zeroed filter passes everything. */
typedef struct glass_capture_filter {
    glass_capture_range group[3], local[3], global[3];
    glass_capture_range lines[GLASS_CAPTURE_MAX_LINE_RANGES];
    size_t line_count;
} glass_capture_filter;

/* Before each launch: writes the GLASS_CAPTURE_HEADER_BYTES that start a device buffer of `size` bytes. The
 * rest needs no initial value. `filter` may be null. */
GLASS_API glass_capture_status glass_capture_prepare(void *header, size_t size,
                                                     const glass_capture_filter *filter);

typedef struct glass_capture_counts {
    uint64_t dropped;      /* records that passed the filter and did not fit */
    uint64_t used_bytes;   /* how much of the buffer to copy back, the header included */
    uint64_t needed_bytes; /* the smallest buffer that would have dropped nothing */
} glass_capture_counts;

/* After a launch. Reads only the first GLASS_CAPTURE_HEADER_BYTES. */
GLASS_API glass_capture_status glass_capture_count(const void *header, glass_capture_counts *counts);

/* Prints every record, ordered by group, work-item and sequence; x varies fastest. A work-item's text that
 * does not end in a newline gets one. `size` is at least used_bytes. */
GLASS_API glass_capture_status glass_capture_print(const void *buffer, size_t size, FILE *stream);

/* ---- Record by record ---- */

/* An argument, with the type that it had in the kernel. */
typedef struct glass_capture_value {
    glass_capture_type type;
    uint32_t count;   /* the lanes of a vector, or of all an array's elements; a string's length; else 1 */
    const void *data; /* unaligned; 4 bytes a lane, 8 from GLASS_CAPTURE_LONG on; a string has no NUL */
} glass_capture_value;

/* A lane of an integer or pointer, extended as its type says; of a float or double, its bits. */
GLASS_API uint64_t glass_capture_bits(const glass_capture_value *value, size_t lane);
/* A lane of any number. */
GLASS_API double glass_capture_real(const glass_capture_value *value, size_t lane);

#define GLASS_CAPTURE_NO_SITE UINT32_MAX

typedef struct glass_capture_record {
    uint64_t rank; /* the work-item's place in the order; equal for all its records */
    uint64_t global[3];
    uint32_t group[3], local[3];
    uint32_t dimensions;
    uint32_t line;
    uint32_t site;      /* or GLASS_CAPTURE_NO_SITE, if the record carried its format */
    bool is_array;      /* from GLASS_CAPTURE_ARRAY: one value, and an empty format */
    const char *format; /* with no NUL */
    size_t format_length;
    size_t value_count;
    glass_capture_value values[GLASS_CAPTURE_MAX_VALUES];
} glass_capture_record;

typedef struct glass_capture_reader glass_capture_reader;

/* Checks every record and puts them in order. formats[site] is the format of a site; an array's site needs
 * none. The buffer and the formats must stay as they are until the reader is closed. Threads may share a
 * reader. On failure *reader is null. */
GLASS_API glass_capture_status glass_capture_open(const void *buffer, size_t size, const char *const *formats,
                                                  size_t format_count, glass_capture_reader **reader);
GLASS_API void glass_capture_close(glass_capture_reader *reader);

GLASS_API size_t glass_capture_length(const glass_capture_reader *reader);
/* False past the last record. */
GLASS_API bool glass_capture_read(const glass_capture_reader *reader, size_t index,
                                  glass_capture_record *record);
/* Prints as glass_capture_print() does, but says nothing of drops. Arrays print nothing. */
GLASS_API glass_capture_status glass_capture_write(const glass_capture_reader *reader, FILE *stream);

typedef struct glass_capture_span {
    size_t start, end;
} glass_capture_span;

/* Formats a record as OpenCL's printf would. Stores at most `size` bytes and no NUL, and returns the length
 * of the whole text. spans, unless null, gets each value's place in the text: {0, 0} if it is not printed.
 *
 * Every NaN prints as nan, since devices differ in its sign. An argument that does not suit its conversion
 * prints as %!d(float=1.5), and one that is absent as %!d(missing). */
GLASS_API size_t glass_capture_format(const glass_capture_record *record, char *text, size_t size,
                                      glass_capture_span *spans);

#ifdef __cplusplus
}
#endif
#endif
