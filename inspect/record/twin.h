/* Records a call of an OpenCL kernel on its twin (subject/twin.h). */
#ifndef INSPECT_RECORD_TWIN_H
#define INSPECT_RECORD_TWIN_H

#include "inspect/record/record.h"

/* The twin, set to step what bears on the options' element, or else everything. Fails unless it computes what
 * the device does on this trial. */
subject *twin_prepare(subject *s, const trial *t, const record_options *options, GError **error);

#endif
