/* Puts a call that did not return, or broke the ABI, into the terms of the matrices. */
#ifndef INSPECT_CHECK_STRAY_H
#define INSPECT_CHECK_STRAY_H

#include "inspect/check/finding.h"

/* FAULT_NONE if the kernel returned and kept the ABI. Cheap enough for every call. */
fault_kind outcome_fault(const stage *st, const outcome *o);

/* For an outcome with a fault. */
finding *outcome_finding(const stage *st, const outcome *o);

#endif
