/* Preprocessed source that is being edited: its tokens by index, its functions, and text to put in. */
#ifndef INSPECT_CAPTURE_REWRITE_DRAFT_H
#define INSPECT_CAPTURE_REWRITE_DRAFT_H

#include "inspect/capture/rewrite/preprocess.h"

/* Indices are ints, so that one step past either end is harmless. */
enum { NOWHERE = -1 };

typedef struct {
    const token *token;
    int partner;                          /* of a bracket; NOWHERE for other tokens */
    const char *before, *instead, *after; /* null for no edit */
} slot;

/* A definition or a prototype. */
typedef struct {
    int name, parameters, body; /* the last two are opening brackets; a prototype's body is NOWHERE */
    bool is_kernel;
} function;

typedef struct {
    preprocessed *unit;
    slot *slots;
    int length;
    GArray *functions;
} draft;

/* Fails if the brackets do not match. Clear `d` even then. */
bool draft_open(draft *d, preprocessed *unit, GError **error);
void draft_clear(draft *d);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(draft, draft_clear)

static inline const token *draft_at(const draft *d, int i)
{
    return i >= 0 && i < d->length ? d->slots[i].token : NULL;
}
static inline bool draft_has(const draft *d, int i, const char *words)
{
    return token_one_of(draft_at(d, i), words);
}
/* The index after token i, or after the whole bracket that it opens. */
static inline int draft_after(const draft *d, int i)
{
    return (i < d->length ? MAX(i, d->slots[i].partner) : i) + 1;
}
/* Steps over any attributes and pragmas at i. */
int draft_skip_attributes(const draft *d, int i);

/* Appends to one of a slot's edits. */
void draft_add(draft *d, const char **edit, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Every token keeps its file and line, and its column where there is room. */
void draft_write(const draft *d, GString *out);

#endif
