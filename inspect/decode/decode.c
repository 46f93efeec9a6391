/* Hands instructions to their instruction set's back end, and remembers them. */
#include "inspect/decode/backend.h"

#include <string.h>

struct decoder {
    isa isa;
    const decoder_backend *backend;
    void *state;
    GHashTable *by_address;
    GPtrArray *instructions; /* owns them, also those whose address now holds other code */
    GArray *operands;
};

static void free_instruction(gpointer data)
{
    instruction *in = data;
    g_free((gpointer)in->text);
    g_free((gpointer)in->operands);
    g_free(in);
}

decoder *decoder_new(isa which, GError **error)
{
    const decoder_backend *backend = which == ISA_X86 ? &x86_backend : &a64_backend;
    void *state = backend->open(error);
    if (!state)
        return NULL;

    decoder *d = g_new(decoder, 1);
    *d = (decoder){
        .isa = which,
        .backend = backend,
        .state = state,
        .by_address = g_hash_table_new(g_int64_hash, g_int64_equal),
        .instructions = g_ptr_array_new_with_free_func(free_instruction),
        .operands = g_array_new(FALSE, TRUE, sizeof(operand)),
    };
    return d;
}

void decoder_free(decoder *d)
{
    if (!d)
        return;
    g_hash_table_unref(d->by_address);
    g_ptr_array_unref(d->instructions);
    g_array_unref(d->operands);
    d->backend->close(d->state);
    g_free(d);
}

const instruction *decoder_read(decoder *d, uint64_t pc, const uint8_t *bytes, size_t available)
{
    const instruction *known = g_hash_table_lookup(d->by_address, &pc);
    if (known && known->length <= available && memcmp(known->bytes, bytes, known->length) == 0)
        return known;

    instruction fresh = {.isa = d->isa, .pc = pc};
    if (!d->backend->read(d->state, &fresh, bytes, available))
        return NULL;
    memcpy(fresh.bytes, bytes, fresh.length);

    instruction *in = g_memdup2(&fresh, sizeof fresh);
    g_ptr_array_add(d->instructions, in);
    g_hash_table_replace(d->by_address, &in->pc, in);
    return in;
}

effects decoder_effects(decoder *d, const instruction *in, const registers *before)
{
    g_array_set_size(d->operands, 0);
    bool complete = d->backend->effects(d->state, in, before, d->operands);
    return (effects){(const void *)d->operands->data, d->operands->len, complete};
}
