/* Numbers as text, both ways. */
#ifndef CLI_MATRIX_NUMBER_H
#define CLI_MATRIX_NUMBER_H

#include "inspect/base/element.h"

typedef struct {
    char text[32];
} number_text;

/* Reading the text back as the same type gives the same value. */
number_text number_format(element_type type, double value);

/* `decimal` is '.' or ','. If `grouped`, the other of the two may separate thousands. False for anything but
 * one whole number that f64 has room for. */
bool number_parse(const char *text, char decimal, bool grouped, double *value);

/* Whether the text could be a whole number with `mark` between its thousands, such as 12,345. */
bool number_looks_grouped(const char *text, char mark);

bool number_is_whole(double value);

/* The text in quotes, cut short and made printable, for a message. The caller frees it. */
char *number_quote(const char *text);

#endif
