/* Removes files and ends children that would be left behind, however this process ends. Thread-safe. */
#ifndef INSPECT_BASE_CLEANUP_H
#define INSPECT_BASE_CLEANUP_H

#include <stdbool.h>

/* The descriptor used here is at least this, so a forked child may arrange the lower ones as it likes. */
enum { CLEANUP_LOWEST_DESCRIPTOR = 32 };

/* Stands for one thing to clean up. Take it before making that thing. */
typedef unsigned cleanup_ticket;
cleanup_ticket cleanup_new_ticket(void);

/* Has a file, or a folder with all that it holds, removed at the end. */
void cleanup_path(cleanup_ticket ticket, const char *path);

/* For a child between fork and exec: has its process group killed at the end. False if that is too late. */
bool cleanup_own_group(cleanup_ticket ticket);

void cleanup_cancel(cleanup_ticket ticket);

/* Removes a file or a whole folder now. Links are not followed. */
void cleanup_remove(const char *path);

#endif
