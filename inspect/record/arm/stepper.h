/* A program under QEMU, held by the plugin of runtime/stepper. It knows no instructions. */
#ifndef INSPECT_RECORD_ARM_STEPPER_H
#define INSPECT_RECORD_ARM_STEPPER_H

#include "inspect/record/tracee.h"
#include "runtime/stepper/protocol.h"

typedef struct {
    stepper_block *block; /* to be read while the program is held */
    process *process;     /* the caller's to kill */
    uint64_t bias;
} stepper;

typedef enum { STEPPER_HELD, STEPPER_GONE, STEPPER_SILENT } stepper_reply;

/* Holds it before its first instruction. Clear the stepper even if this fails. */
bool stepper_start(stepper *s, const tracee_spec *spec, GError **error);
void stepper_clear(stepper *s);

stepper_reply stepper_obey(stepper *s, stepper_order order, double seconds);
/* Lets it run on for good. */
void stepper_release(stepper *s);

/* False unless all of it is mapped, and the program may do likewise. */
bool stepper_read(const stepper *s, uint64_t address, void *to, size_t bytes);
bool stepper_write(const stepper *s, uint64_t address, const void *from, size_t bytes);

#endif
