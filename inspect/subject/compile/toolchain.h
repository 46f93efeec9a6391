/* Which compiler builds for a target, with which flags, and how its failures are told. */
#ifndef INSPECT_SUBJECT_COMPILE_TOOLCHAIN_H
#define INSPECT_SUBJECT_COMPILE_TOOLCHAIN_H

#include "inspect/subject/request.h"
#include "inspect/subject/workdir.h"

static inline isa host_isa(void)
{
#ifdef __aarch64__
    return ISA_A64;
#else
    return ISA_X86;
#endif
}

typedef struct {
    const request *request;
    const workdir *folder;
    GStrv user_flags; /* --cflags, split */
    target target;
    bool openmp;
    bool to_run; /* or only to be read */
} toolchain;

typedef struct {
    GPtrArray *words;
    const char *package;
} command;

void command_add(command *c, ...) G_GNUC_NULL_TERMINATED;
/* Fails with `what`, then the tool's own message. */
bool command_run(command *c, const char *what, GError **error);
void command_clear(command *c);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(command, command_clear)

/* With `every_extension`, all that the target's CPU may have is allowed, not just what its name implies. */
command toolchain_compiler(const toolchain *tools, bool is_cxx, bool every_extension);
/* The user's flags are left to the caller, as libraries must come last. */
command toolchain_linker(const toolchain *tools, bool is_cxx);
command toolchain_objcopy(const toolchain *tools);
/* Whether OpenMP's pragmas start threads. */
bool toolchain_has_threads(const toolchain *tools);

/* The most demanding target of that ISA that can run here, natively or emulated. */
target target_limit(isa which);
/* A path that no tool takes for an option. */
char *path_argument(const char *path);

#endif
