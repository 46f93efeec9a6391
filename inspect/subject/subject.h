/* A kernel that is ready to be called: built, running in a child, and with its convention known. */
#ifndef INSPECT_SUBJECT_SUBJECT_H
#define INSPECT_SUBJECT_SUBJECT_H

#include "inspect/subject/convention.h"
#include "inspect/subject/runner.h"

typedef struct subject {
    const request *request;
    program *program;
    runner *runner;
    convention convention;
    launch_rule launch;   /* for OpenCL: settled first, and then a part of every convention */
    struct subject *twin; /* as of twin.h; null until it is needed */
} subject;

/* Until it is settled, there is only the program. */
subject *subject_build(const request *r, GError **error);
/* Fails, naming the option that settles it, where two conventions fit equally. */
bool subject_settle(subject *s, GError **error);
void subject_close(subject *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(subject, subject_close)

#endif
