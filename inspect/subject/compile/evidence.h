/* What the text of a source file says about where it runs. */
#ifndef INSPECT_SUBJECT_COMPILE_EVIDENCE_H
#define INSPECT_SUBJECT_COMPILE_EVIDENCE_H

#include "inspect/subject/compile/tokens.h"
#include "inspect/subject/request.h"

/* A bit for each target. */
typedef unsigned target_set;

typedef struct {
    target_set used;   /* by intrinsics, headers, attributes and inline assembly */
    target_set tested; /* by macros such as __AVX2__ */
    bool openmp;
} evidence;

/* Adds what a C or C++ file shows in all its #if branches, with the user's headers that it includes. */
void evidence_from_file(const char *path, char *const *include_folders, evidence *e);
void evidence_from_tokens(const GArray *tokens, evidence *e);
/* Adds what --cc and --cflags name. True if they choose the instruction set themselves. */
bool evidence_from_options(const request *r, evidence *e);
isa assembly_isa(const char *text);

target_set targets_of(isa which);
/* The most demanding of the set within that ISA, or else the ISA's least. */
target target_best(target_set set, isa which);

#endif
