/* The instruction at which a call stopped, and the memory that it was after. */
#ifndef INSPECT_CHECK_STRAY_SITE_H
#define INSPECT_CHECK_STRAY_SITE_H

#include "inspect/check/finding.h"
#include "inspect/decode/decode.h"

typedef enum { ACCESS_UNKNOWN, ACCESS_READ, ACCESS_WRITE } access_direction;

/* Adjacent bytes that one instruction touches. */
typedef struct {
    access_direction direction;
    uint64_t address, bytes;
} memory_access;

typedef struct {
    const stage *stage;
    const outcome *outcome;
    decoder *decoder;
    const instruction *instruction; /* null if it is not known */
    effects effects;
} fault_site;

fault_site site_open(const stage *st, const outcome *o);
void site_clear(fault_site *site);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fault_site, site_clear)

/* The access that reaches the page of the faulting address. If none is known, one byte there. */
memory_access site_refused_access(const fault_site *site);
/* An access that is less aligned than its instruction demands. */
bool site_misaligned_access(const fault_site *site, memory_access *out);
/* An access outside the 48 bits of an x86 address. */
bool site_noncanonical_access(const fault_site *site, memory_access *out);

/* Each sets the advice, a message that starts with its verb, and the kind if that is no mere crash. */
void describe_bad_access(const fault_site *site, finding *f);
void describe_illegal_instruction(const fault_site *site, finding *f);

#endif
