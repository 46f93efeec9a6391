/* Splits C, C++ or assembly into words, strings and marks, without its comments. */
#ifndef INSPECT_SUBJECT_COMPILE_TOKENS_H
#define INSPECT_SUBJECT_COMPILE_TOKENS_H

#include "inspect/base/error.h"

typedef struct {
    const char *text; /* interned; a string keeps its quotes */
    size_t offset;
    bool in_directive;
} token;

/* Of a preprocessor's output, what came from system headers is left out. Ends in an uncounted null token. */
GArray *tokens_read(const char *text);

static inline bool token_is(const token *t, const char *text)
{
    return t->text && g_str_equal(t->text, text);
}
static inline bool token_is_word(const token *t)
{
    return t->text && (g_ascii_isalpha(*t->text) || *t->text == '_');
}
bool token_among(const token *t, const char *const *texts);
/* From an opening (, [, { or < to the mark that closes it, or else to the last token. */
const token *token_closing(const token *opening);

#endif
