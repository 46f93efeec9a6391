/* The layer's side of a spool. Any thread may call these. */
#ifndef INSPECT_CAPTURE_SPOOL_WRITER_H
#define INSPECT_CAPTURE_SPOOL_WRITER_H

#include "inspect/capture/spool.h"

/* Names a program or a launch among those of all processes. */
typedef struct {
    char text[64];
} spool_id;

/* Reads the settings, which are never freed, and tells that the layer has loaded. */
bool spool_join(const char *folder, spool_settings *settings);

void spool_write_problem(const char *folder, const char *text);
/* `result` and `reason` may be null. */
spool_id spool_write_program(const char *folder, spool_origin origin, const char *reason,
                             const char *kernel_names, const rewritten *result);
/* The start uses the launch's fields from `kernel` to `local`, and the end those from `outcome` to `reason`.
 */
spool_id spool_write_start(const char *folder, const spool_id *program, const spool_launch *launch);
void spool_write_end(const char *folder, const spool_id *id, const spool_launch *launch, const void *records,
                     size_t size);

/* For a start whose launch the driver refused. */
void spool_withdraw(const char *folder, const spool_id *id);

#endif
