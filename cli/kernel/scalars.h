/* --padding, --alpha and --beta: what the user says of a call, beyond its shape. */
#ifndef CLI_KERNEL_SCALARS_H
#define CLI_KERNEL_SCALARS_H

#include "inspect/subject/stage.h"

typedef struct {
    bool has_padding, has_alpha, has_beta;
    size_t padding[3];
    double alpha, beta;
} call_scalars;

/* Exactly `count` whole numbers, between commas. */
bool parse_count_list(const char *text, size_t count, guint64 largest, size_t *out);

/* A text is null if its option was not given. */
bool scalars_parse(const char *padding, const char *alpha, const char *beta, call_scalars *out,
                   GError **error);
/* Refuses those that the kernel has no parameter for. */
bool scalars_suit(const call_scalars *given, const subject *s, GError **error);
void scalars_apply(const call_scalars *given, trial *t);

#endif
