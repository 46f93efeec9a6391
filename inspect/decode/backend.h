/* What the decoder's front asks of each instruction set. Private to this folder. */
#ifndef INSPECT_DECODE_BACKEND_H
#define INSPECT_DECODE_BACKEND_H

#include "inspect/decode/decode.h"

typedef struct {
    void *(*open)(GError **error);
    void (*close)(void *state);

    /* Given `isa` and `pc`, sets all else but `bytes`. The mnemonic is static or interned; `text` and
     * `operands` are each one block that the front will g_free. False, with nothing allocated, if the bytes
     * are no instruction. */
    bool (*read)(void *state, instruction *in, const uint8_t *bytes, size_t available);

    /* Appends to an empty array of `operand`, and returns whether that is all that the instruction does. A
     * gather's `addresses` are the back end's to keep until the next call. */
    bool (*effects)(void *state, const instruction *in, const registers *before, GArray *operands);
} decoder_backend;

extern const decoder_backend x86_backend, a64_backend;

#endif
