/* How a kernel is called, and what it promises to compute. */
#ifndef INSPECT_SUBJECT_CONVENTION_H
#define INSPECT_SUBJECT_CONVENTION_H

#include "inspect/subject/launch.h"
#include "inspect/subject/program.h"

typedef enum {
    ROLE_M,
    ROLE_N,
    ROLE_K,
    ROLE_SIZE, /* n: one size for all three, or for those that no other parameter gives */
    ROLE_A,
    ROLE_B,
    ROLE_C,
    ROLE_LDA,
    ROLE_LDB,
    ROLE_LDC,
    ROLE_LD, /* one stride for all three */
    ROLE_ALPHA,
    ROLE_BETA,
    ROLE_SCRATCH,
    ROLE_LOCAL,
    ROLE_LITERAL
} role;

typedef struct {
    role role;
    parameter_kind kind;
    bool is_row_table;
    double literal;
} parameter_use;

typedef struct {
    parameter_use uses[MAX_PARAMETERS];
    size_t count;
    element_type type;
    matrix_layout layout;
    update_rule update;
    bool transpose_a, transpose_b;

    shape fixed;             /* sizes that no parameter gives; 0 for the others */
    size_t fixed_strides[3]; /* of A, B and C, where an array type sets them; else 0 */
    shape multiple_of;       /* at least 1 */
    size_t align;            /* at least the element's */
    const char *scratch_bytes;
    launch_rule launch; /* for OpenCL */
} convention;

/* A shared stride counts as lda, ldb and ldc. */
bool convention_has(const convention *c, role r);
/* Whether the kernel has only one shape. */
static inline bool convention_is_fixed(const convention *c) { return c->fixed.m && c->fixed.n && c->fixed.k; }
/* Whether the kernel can be called with, and claims to handle, this shape. */
bool convention_allows(const convention *c, shape size);
/* "M,N,K,A,B,C", as --args takes it. */
char *convention_args(const convention *c);
/* Sets the roles and literals from such a list, and nothing else. */
bool convention_parse_args(convention *c, const char *args, GError **error);

/* "lda"; null for a literal. */
const char *role_name(role r);
bool role_is_pointer(role r);
static inline bool role_is_stride(role r) { return r >= ROLE_LDA && r <= ROLE_LD; }

#endif
