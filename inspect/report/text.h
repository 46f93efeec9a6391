/* Text on its way out. Names and source lines come from users' files, and may hold any bytes. */
#ifndef INSPECT_REPORT_TEXT_H
#define INSPECT_REPORT_TEXT_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { INK_PLAIN, INK_STRONG, INK_FAINT, INK_GOOD, INK_BAD, INK_WARNING, INK_A, INK_B, INK_C } ink;

/* Prints in colour on a terminal, unless NO_COLOR is set. What could steer a terminal, and bytes that are
 * not UTF-8, appear as \x1b and the like; newlines and tabs pass. */
void text_print(FILE *stream, ink colour, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same in two parts, for output that is gathered before it is written. */
bool text_shows_colour(FILE *stream);
void text_append(GString *to, ink colour, const char *text);

/* Appends a space, unless the command is empty, and the word as a shell must be given it. */
void text_append_word(GString *command, const char *word);

/* A JSON string, with bytes that are not UTF-8 replaced; JSON's null for a null or empty one. */
json_t *text_json(const char *bytes);
/* Appends each of the strings to a JSON array, and returns that. */
json_t *text_json_extend(json_t *array, const GPtrArray *strings);

#endif
