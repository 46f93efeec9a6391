/* One pass of the preprocessor: what its parts share. */
#ifndef INSPECT_CAPTURE_REWRITE_PASS_H
#define INSPECT_CAPTURE_REWRITE_PASS_H

#include "inspect/capture/rewrite/preprocess.h"

typedef struct {
    const char *expression; /* as the device can evaluate it */
    bool holds;
} condition;

typedef struct {
    const rewrite_request *request;
    token_store *store;
    GHashTable *macros;  /* by name; a null value once undefined, which hides the device's too */
    GHashTable *answers; /* expression -> whether it holds on the device */
    GArray *assumed;     /* of condition: those that this pass relied on, answered or guessed */
    GPtrArray *folders;  /* of -I */
    GHashTable *once;    /* files with #pragma once */
    GArray *files, *branches;
    GPtrArray *missed;
    unsigned counter, depth;
    bool may_print; /* in some branch, taken or not */
    GError *error;  /* the first; after it, the input seems to end */
} pass;

void pass_fail(pass *p, const token *where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* directive.c */
void pass_open(pass *p, const char *text, const char *file);
/* The next token of the files that is not skipped, after obeying the directives before it. */
token *pass_read(pass *p);

/* macro.c */
void macro_define(pass *p, const token *name);
/* Expands the rest of the files. */
token *macro_expand_files(pass *p);
/* Expands a copy of the list, by itself. In a condition, the operand of `defined` stays. */
token *macro_expand_list(pass *p, const token *list, bool in_condition);

/* condition.c */
bool condition_holds(pass *p, const token *directive, const token *expression);
/* The device's answer, or else `guess` for the time being. */
bool condition_ask(pass *p, const char *expression, bool guess);

#endif
