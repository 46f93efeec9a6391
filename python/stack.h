/* Multiplies stacks of matrices that lie in Python buffers. Nothing here needs the GIL. */
#ifndef GLASSMM_PYTHON_STACK_H
#define GLASSMM_PYTHON_STACK_H

/* The stable ABI of 3.11, the first that has buffers: one build serves every later Python. */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include <glassmm/glassmm.h>
#include <stdbool.h>

enum { A, B, C, OPERANDS };

/* Whether the library can take the matrices in the last two axes where they lie. */
bool stack_is_usable(const Py_buffer *view);

/* Whether all are usable and of one type, the sizes agree, and A's and B's stacks broadcast to C's. */
bool stacks_conform(const Py_buffer views[OPERANDS]);

/* The stacks must conform, and C must overlap neither of the others. */
glass_status stacks_multiply(const Py_buffer views[OPERANDS]);

#endif
