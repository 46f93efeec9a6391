/* Drops the x86 intrinsics that preprocessed source does not use. Parsing their thousands of definitions is
 * most of what gcc spends on a small kernel. */
#ifndef INSPECT_SUBJECT_COMPILE_PRUNE_H
#define INSPECT_SUBJECT_COMPILE_PRUNE_H

/* Overwrites them with spaces, so no line moves. */
void prune_intrinsics(char *text);

#endif
