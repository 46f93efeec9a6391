/* A step takes up to a vector's worth of bytes. */
#include "inspect/record/x86/repeat.h"

#include "inspect/record/x86/debuggee.h"

#include <string.h>

enum { STEP_BYTES = 64, WORD_BYTES = 4, DIRECTION_FLAG = 1 << 10 };

bool repeat_is(const instruction *in) { return g_str_has_prefix(in->text, "rep"); }

/* 0 if it touches no memory. */
static unsigned iteration_bytes(const effects *e)
{
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        if (o->bank == BANK_MEMORY && operand_active(o, 0))
            return o->lanes * o->lane_bytes;
    }
    return 0;
}

unsigned repeat_widen(const instruction *in, const registers *before, effects *e,
                      operand room[MOST_REPEAT_OPERANDS])
{
    bool copies = g_str_has_prefix(in->mnemonic, "movs");
    if (!repeat_is(in) || !(copies || g_str_has_prefix(in->mnemonic, "stos")) ||
        before->flags & DIRECTION_FLAG || e->count > MOST_REPEAT_OPERANDS)
        return 1;
    unsigned each = iteration_bytes(e);
    /* An iteration must not read what an earlier one of the same step wrote. */
    uint64_t ahead = before->general[X86_RDI] - before->general[X86_RSI];
    uint64_t most = copies && ahead ? MIN(ahead, STEP_BYTES) : STEP_BYTES;
    unsigned iterations = each ? (unsigned)MIN(before->general[X86_RCX], most / each) : 0;
    if (iterations < 2)
        return 1;

    unsigned bytes = iterations * each;
    memcpy(room, e->operands, e->count * sizeof *room);
    for (operand *o = room; o < room + e->count; o++) {
        if (o->bank != BANK_MEMORY)
            continue;
        o->lane_bytes = each < WORD_BYTES && bytes % WORD_BYTES == 0 ? WORD_BYTES : each;
        o->stride = o->lane_bytes;
        o->lanes = bytes / o->lane_bytes;
        o->active[0] = UINT64_MAX >> (STEP_BYTES - o->lanes);
    }
    e->operands = room;
    return iterations;
}
