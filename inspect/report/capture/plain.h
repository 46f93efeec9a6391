/* Prints a launch's lines with nothing added, on several threads. */
#ifndef INSPECT_REPORT_CAPTURE_PLAIN_H
#define INSPECT_REPORT_CAPTURE_PLAIN_H

#include "glassmm/capture.h"

/* The same bytes as glass_capture_write. A failure is left in the stream and errno, for whoever closes it. */
void write_plain_lines(FILE *stream, const glass_capture_reader *reader);

#endif
