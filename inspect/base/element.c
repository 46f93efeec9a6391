/* Names the element types, and moves values between their arrays and double. */
#include "inspect/base/element.h"

#include <stdint.h>

static const char *const names[] = {[ELEMENT_F32] = "f32", [ELEMENT_F64] = "f64", [ELEMENT_I32] = "i32"};

const char *element_name(element_type type) { return names[type]; }

size_t element_size(element_type type) { return type == ELEMENT_F64 ? 8 : 4; }

bool element_parse(const char *name, element_type *type, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(name, names[i])) {
            *type = (element_type)i;
            return true;
        }
    }
    return fail(error, "unknown type '%s': use f32, f64 or i32", name);
}

double element_get(element_type type, const void *array, size_t index)
{
    switch (type) {
    case ELEMENT_F32: return ((const float *)array)[index];
    case ELEMENT_F64: return ((const double *)array)[index];
    default: return ((const int32_t *)array)[index];
    }
}

void element_set(element_type type, void *array, size_t index, double value)
{
    switch (type) {
    case ELEMENT_F32: ((float *)array)[index] = (float)value; break;
    case ELEMENT_F64: ((double *)array)[index] = value; break;
    default: ((uint32_t *)array)[index] = (uint32_t)(int64_t)value;
    }
}
