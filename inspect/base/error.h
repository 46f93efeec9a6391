/* Failures travel as GError: one line that names the cause and, where there is one, the remedy. */
#ifndef INSPECT_BASE_ERROR_H
#define INSPECT_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define GLASSMM_ERROR g_quark_from_static_string("glassmm")

/* Sets *error and is false, for `return fail(error, ...)`. A macro, so that analysers see the value. */
#define fail(error, ...) (g_set_error(error, GLASSMM_ERROR, 0, __VA_ARGS__), false)

#endif
