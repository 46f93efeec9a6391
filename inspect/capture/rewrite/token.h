/* Preprocessing tokens of OpenCL C, and the store that owns them. */
#ifndef INSPECT_CAPTURE_REWRITE_TOKEN_H
#define INSPECT_CAPTURE_REWRITE_TOKEN_H

#include "inspect/base/error.h"

#include <string.h>

typedef enum {
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_SYMBOL,
    TOKEN_DIRECTIVE, /* a whole line that is left to the device, such as a #pragma */
} token_kind;

/* The macros that a token came out of, and that may not expand it again. */
typedef struct ancestry {
    const char *macro;
    const struct ancestry *next;
} ancestry;

typedef struct token {
    token_kind kind;
    const char *text, *file; /* equal strings have equal addresses */
    unsigned line, column;   /* out of a macro's body: where the macro's name stood */
    unsigned last_line;      /* and where its arguments ended, which is clang's __LINE__ */
    bool starts_line, spaced;
    bool scanned; /* a name that the device would have expanded by now, were it a macro of its own */
    const ancestry *from;
    struct token *next;
} token;

typedef struct {
    token *first, *last;
} token_list;

typedef struct {
    GPtrArray *blocks;
    GStringChunk *strings;
} token_store;

token_store token_store_new(void);
void token_store_clear(token_store *store);
void *token_store_allocate(token_store *store, size_t size);
const char *token_store_keep(token_store *store, const char *text);

/* Never fails: what is no token, such as an apostrophe in a skipped block, becomes a symbol. */
token *tokens_split(token_store *store, const char *text, const char *file);
/* Appends a copy, and returns it. */
token *tokens_append(token_store *store, token_list *list, const token *original);
/* Up to `end`, with one space wherever the source had any. */
char *tokens_spell(const token *first, const token *end);
/* Appends the bytes that a string or character literal stands for. */
void token_unquote(const token *literal, GString *bytes);
char *token_quote(const char *bytes);

static inline bool token_is(const token *t, const char *text) { return t && strcmp(t->text, text) == 0; }
/* `words` are separated by spaces. */
bool token_one_of(const token *t, const char *words);

#endif
