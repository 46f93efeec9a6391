/* Joins the files of page/, which the build embeds, and the data into one document. */
#ifndef INSPECT_REPORT_VIEWER_HTML_H
#define INSPECT_REPORT_VIEWER_HTML_H

#include <stdio.h>

typedef struct {
    const char *name, *text;
} page_file;

/* Ends with a null name. Embed.cmake writes it. */
extern const page_file page_files[];

void html_write(FILE *stream, const char *json);

#endif
