/* The text and the options that an OpenCL compiler gets for the user's files. */
#ifndef INSPECT_SUBJECT_OPENCL_SOURCE_H
#define INSPECT_SUBJECT_OPENCL_SOURCE_H

#include "inspect/subject/program.h"

enum { OPENCL_COMPILE_SECONDS = 120 };

bool source_is_opencl(const request *r);
/* Sets the source, options and tokens of p->opencl, and writes the files that source_path() names. */
bool source_prepare(program *p, const request *r, char *const *flags, GError **error);
char *source_path(const program *p, bool keeps_printf);
/* Writes the one without printf again, for a copy of a program that has a source and a folder of its own. */
bool source_write_silent(const program *p, GError **error);
/* Where a file starts in the joined source; null for one that is only included. */
const char *source_text_of_file(const char *source, const char *file);

#endif
