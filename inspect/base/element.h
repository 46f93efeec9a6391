/* The three element types. A double holds any value of any of them exactly. */
#ifndef INSPECT_BASE_ELEMENT_H
#define INSPECT_BASE_ELEMENT_H

#include "inspect/base/error.h"

typedef enum { ELEMENT_F32, ELEMENT_F64, ELEMENT_I32 } element_type;

const char *element_name(element_type type);
size_t element_size(element_type type);
bool element_parse(const char *name, element_type *type, GError **error);

double element_get(element_type type, const void *array, size_t index);
/* For i32 the value must be a whole number within int64's range; it wraps. */
void element_set(element_type type, void *array, size_t index, double value);

#endif
