/* Shows test_a64.py what the decoder makes of instructions, as a line of JSON each.
 *
 *     a64_effects            reads pairs of an instruction word and a `registers`
 *     a64_effects --words    reads words alone, and leaves the operands out
 */
#include "inspect/decode/decode.h"

#include <inttypes.h>
#include <stdio.h>

static void print_operand(const operand *o)
{
    printf(
        "{\"name\":\"%s\",\"bank\":%d,\"use\":%u,\"position\":%u,\"bytes\":%u,\"cleared\":%u,\"end\":%" PRIu64
        ",\"lanes\":[",
        o->name, o->bank, o->use, o->position, o->lane_bytes, o->cleared_bytes,
        location_offset(o->start) + (uint64_t)(o->lanes * o->stride));
    for (unsigned lane = 0; lane < o->lanes; lane++)
        printf("%s[%zu,%d]", lane ? "," : "", location_offset(operand_location(o, lane)),
               operand_active(o, lane));
    printf("]}");
}

int main(int argc, char **argv)
{
    (void)argv;
    static registers state = {ISA_A64, .vector_bytes = 16, .streaming_bytes = 16};
    bool has_states = argc == 1;
    g_autoptr(GError) error = NULL;
    g_autoptr(decoder) d = decoder_new(ISA_A64, &error);
    if (!d) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    uint8_t word[4];
    while (fread(word, sizeof word, 1, stdin) && (!has_states || fread(&state, sizeof state, 1, stdin))) {
        const instruction *in = decoder_read(d, state.pc, word, sizeof word);
        if (!in) {
            puts("null");
            continue;
        }
        effects e = decoder_effects(d, in, &state);
        printf("{\"text\":\"%s\",\"complete\":%d,\"flow\":%d,\"destination\":%" PRIu64 ",\"operands\":[",
               in->text, e.complete, in->flow, in->destination);
        for (size_t i = 0; has_states && i < e.count; i++) {
            fputs(i ? "," : "", stdout);
            print_operand(&e.operands[i]);
        }
        puts("]}");
    }
    return 0;
}
