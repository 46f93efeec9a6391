/* The words and numbers of a line. Private to the parser. */
#ifndef INSPECT_TARMAC_SCAN_H
#define INSPECT_TARMAC_SCAN_H

#include "inspect/tarmac/record.h"

#include <string.h>

typedef struct {
    const char *at, *end;
    tarmac_record *record;
} scanner;

static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
static inline bool is_decimal(char c) { return c >= '0' && c <= '9'; }

static inline void skip_blanks(scanner *s)
{
    const char *at = s->at;
    while (at < s->end && is_blank(*at))
        at++;
    s->at = at;
}

/* Empty at the end of the line. */
static inline tarmac_word scan_word(scanner *s)
{
    skip_blanks(s);
    const char *start = s->at, *at = start;
    while (at < s->end && !is_blank(*at))
        at++;
    s->at = at;
    return (tarmac_word){start, (size_t)(at - start)};
}

static inline bool word_starts(tarmac_word w, const char *text)
{
    return w.length >= strlen(text) && memcmp(w.text, text, strlen(text)) == 0;
}

static inline bool word_is(tarmac_word w, const char *text)
{
    return w.length == strlen(text) && word_starts(w, text);
}

static inline record_kind scan_fault(const scanner *s, const char *at, const char *fault)
{
    s->record->fault = fault;
    s->record->fault_at = at;
    return RECORD_BAD;
}

/* Takes the hexadecimal digits that start the word, and returns how many: 0 if there are more than 16. */
size_t word_hex(tarmac_word w, uint64_t *number);

enum { MAX_DIGITS = 2 * MAX_VECTOR_BYTES };

/* Fills the record's value, going on over blanks until it has `wanted` digits. Returns how many it found, or
 * 0 with the record's fault set. */
unsigned scan_value(scanner *s, unsigned wanted);

/* What follows the word R. */
record_kind scan_register(scanner *s);

#endif
