/* Hands an instruction to the tables of its instruction set. */
#include "inspect/explain/describe.h"

void description_clear(description *d)
{
    g_free(d->text);
    g_free(d->detail);
    g_free(d->diagram);
    *d = (description){0};
}

description describe(const instruction *in, unsigned vector_bytes)
{
    if (!in)
        return (description){0};
    return in->isa == ISA_A64 ? describe_a64(in, vector_bytes) : describe_x86(in);
}
