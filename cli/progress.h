/* A line on the terminal that shows a long step is alive. Short steps, and pipes, see nothing. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <glib.h>

typedef struct progress progress;

/* Null when stderr is not a terminal. The other functions accept that. */
progress *progress_begin(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_update(progress *step, size_t done, size_t total);
/* Erases the line. */
void progress_end(progress *step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(progress, progress_end)

#endif
