/* A private temporary folder. It goes when it is freed, or else when glassmm ends, by a signal too. */
#ifndef INSPECT_SUBJECT_WORKDIR_H
#define INSPECT_SUBJECT_WORKDIR_H

#include "inspect/base/cleanup.h"
#include "inspect/base/error.h"

typedef struct {
    char *path; /* absolute */
    cleanup_ticket ticket;
} workdir;

workdir *workdir_new(GError **error);
/* The path of a file in it, which the caller frees. */
char *workdir_file(const workdir *folder, const char *name);
void workdir_free(workdir *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(workdir, workdir_free)

#endif
