#include "opencl/operand.h"

#include "opencl/failure.h"

/* From the buffer's start to the matrix's end. False on overflow. */
static bool bytes_needed(const gmm_cl_operand *x, size_t element_bytes, size_t *out)
{
    const size_t lines = x->by_row ? x->rows : x->columns;
    return !__builtin_mul_overflow(lines - 1, x->stride, out) &&
           !__builtin_add_overflow(*out, gmm_cl_line_length(x), out) &&
           !__builtin_add_overflow(*out, x->offset, out) && !__builtin_mul_overflow(*out, element_bytes, out);
}

static bool ask(const gmm_cl_operand *x, cl_mem_info name, size_t size, void *value)
{
    return gmm_cl.GetMemObjectInfo(x->buffer, name, size, value, NULL) == CL_SUCCESS;
}

glass_status gmm_cl_check_buffer(const gmm_cl_operand *x, const gmm_cl_target *target)
{
    if (!x->is_read && !x->is_written)
        return GLASS_OK;
    if (!x->buffer)
        return gmm_cl_fail(GLASS_NULL_POINTER, "%c's buffer is null", x->name);

    cl_mem_object_type type;
    cl_context context;
    cl_mem_flags flags;
    size_t size, needed;
    if (!ask(x, CL_MEM_TYPE, sizeof type, &type) || type != CL_MEM_OBJECT_BUFFER ||
        !ask(x, CL_MEM_CONTEXT, sizeof(cl_context), &context) ||
        !ask(x, CL_MEM_FLAGS, sizeof flags, &flags) || !ask(x, CL_MEM_SIZE, sizeof size, &size))
        return gmm_cl_fail(GLASS_BAD_BUFFER, "%c is not an OpenCL buffer", x->name);
    if (context != target->context)
        return gmm_cl_fail(GLASS_BAD_BUFFER, "%c's buffer and the queue are of different contexts", x->name);
    if (x->is_read && (flags & CL_MEM_WRITE_ONLY))
        return gmm_cl_fail(GLASS_BAD_BUFFER, "%c is read, but its buffer is CL_MEM_WRITE_ONLY", x->name);
    if (x->is_written && (flags & CL_MEM_READ_ONLY))
        return gmm_cl_fail(GLASS_BAD_BUFFER, "%c is written, but its buffer is CL_MEM_READ_ONLY", x->name);
    if (!bytes_needed(x, gmm_cl_element_bytes(target->type), &needed))
        return gmm_cl_fail(GLASS_TOO_LARGE, "%c would not fit in the address space", x->name);
    if (needed > size)
        return gmm_cl_fail(GLASS_BUFFER_TOO_SMALL,
                           "%c needs %zu bytes with its offset of %zu elements, but its buffer has %zu",
                           x->name, needed, x->offset, size);
    return GLASS_OK;
}
