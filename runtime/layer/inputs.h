/* Copies of a launch's buffers as they were before it. A rerun works on these, so it cannot disturb the host,
 * however late it comes. Arguments that share memory share a copy. */
#ifndef RUNTIME_LAYER_INPUTS_H
#define RUNTIME_LAYER_INPUTS_H

#include "runtime/layer/kernels.h"

typedef struct inputs inputs;

/* Allocates the copies. `kernel` describes the parameters. Fails with why there can be no rerun. */
inputs *inputs_new(const kernel_note *note, cl_kernel kernel, cl_context context, cl_device_id device,
                   GError **error);
/* Fills them once the events in `waits` are over, and adds its own events there, which the caller releases.
 */
bool inputs_save(const inputs *saved, cl_command_queue queue, GArray *waits, GError **error);
/* Gives the kernel the copies in place of the host's buffers. */
bool inputs_substitute(inputs *saved, cl_kernel kernel, GError **error);
void inputs_free(inputs *saved);

/* Whether the host or another kernel can talk to this one while it runs, so that it may wait for them. */
bool inputs_are_live(const kernel_note *note, cl_kernel kernel);

#endif
