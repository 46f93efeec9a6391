/* The functions that preprocessed C or C++ defines: what the debug information does not say of them. */
#ifndef INSPECT_SUBJECT_COMPILE_OUTLINE_H
#define INSPECT_SUBJECT_COMPILE_OUTLINE_H

#include "inspect/subject/compile/tokens.h"

typedef struct {
    const token *start, *name, *body, *end; /* `body` and `end` are its braces */
    size_t parameter_count;
    bool is_template, is_inline;
    bool expects_streaming, shares_za;
} definition;

typedef struct {
    GArray *tokens; /* without the directives */
    GArray *definitions;
} outline;

outline *outline_new(const GArray *tokens);
void outline_free(outline *o);

/* The best match among overloads, or null. */
const definition *outline_find(const outline *o, const char *name, size_t parameter_count);

#endif
