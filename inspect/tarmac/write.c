/* An instruction is one IT or IS record, then a record for each lane of memory and each register written:
 *
 *   30000 ps IT (3) 00210b08 a540a1a0 O EL0t_n : LD1W {z0.s}, p0/z, [x13]
 *   30000 ps MR4 81000868:000081000868 40000000
 *   30000 ps R Z0 00000000_00000000_00000000_40000000
 *
 * Before the first come the registers as they were on entry. Times only count instructions. */
#include "inspect/tarmac/write.h"

#include <inttypes.h>
#include <string.h>

enum { PICOSECONDS_A_STEP = 10000, NEON_BYTES = 16, WIDEST_ACCESS = 8, FFR = 16 };

typedef struct {
    GString *text;
    char time[32];
    bool streaming, za_on;
} writer;

/* The most significant byte first, with an underscore between groups. Ends the line. */
static void append_value(GString *text, const uint8_t *bytes, size_t count, size_t group)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = count; i-- > 0;) {
        g_string_append_c(text, digits[bytes[i] >> 4]);
        g_string_append_c(text, digits[bytes[i] & 15]);
        if (i % group == 0)
            g_string_append_c(text, i ? '_' : '\n');
    }
}

static void write_general(writer *w, const registers *state, size_t number)
{
    if (number == A64_SP)
        g_string_append_printf(w->text, "%s R SP_EL0 %016" PRIX64 "\n", w->time, state->general[number]);
    else
        g_string_append_printf(w->text, "%s R X%zu %016" PRIX64 "\n", w->time, number,
                               state->general[number]);
}

static void write_vector(writer *w, const registers *state, size_t number, bool is_scalable)
{
    g_string_append_printf(w->text, "%s R %c%zu ", w->time, is_scalable ? 'Z' : 'q', number);
    append_value(w->text, state->vector[number], is_scalable ? state->vector_bytes : NEON_BYTES,
                 is_scalable ? 4 : 8);
}

static void write_predicate(writer *w, const registers *state, size_t number)
{
    if (number == FFR)
        g_string_append_printf(w->text, "%s R FFR ", w->time);
    else
        g_string_append_printf(w->text, "%s R P%zu ", w->time, number);
    append_value(w->text, state->mask[number], state->vector_bytes / 8, 4);
}

static void write_flags(writer *w, const registers *state)
{
    g_string_append_printf(w->text, "%s R cpsr %08" PRIx32 "\n", w->time, (uint32_t)state->flags);
}

static void write_mode(writer *w, const registers *state)
{
    if (state->streaming != w->streaming || state->za_on != w->za_on)
        g_string_append_printf(w->text, "%s R SVCR %016X\n", w->time, state->streaming + 2U * state->za_on);
    w->streaming = state->streaming;
    w->za_on = state->za_on;
}

/* Only horizontal slices have a known spelling, so a column is written as the rows that it crosses. */
static void write_za(writer *w, const event *e)
{
    uint8_t tiles_of_row[MAX_VECTOR_BYTES] = {0};
    for (size_t i = 0; i < e->effects.count; i++) {
        const operand *o = &e->effects.operands[i];
        for (unsigned lane = 0; o->bank == BANK_ZA && o->use & USE_WRITTEN && lane < o->lanes; lane++)
            tiles_of_row[(operand_location(o, lane) - REGISTER_LOCATION(za)) / MAX_VECTOR_BYTES] =
                o->lane_bytes == 8 ? 8 : 4;
    }
    for (unsigned row = 0; row < e->state->streaming_bytes; row++) {
        const unsigned tiles = tiles_of_row[row];
        if (!tiles)
            continue;
        g_string_append_printf(w->text, "%s R ZA%uH_%c_%u ", w->time, row % tiles, tiles == 8 ? 'D' : 'S',
                               row / tiles);
        append_value(w->text, e->state->za[row], e->state->streaming_bytes, 4);
    }
}

static void write_register(writer *w, const operand *o, const registers *state)
{
    switch (o->bank) {
    case BANK_GENERAL: {
        size_t number = (o->start - REGISTER_LOCATION(general)) / sizeof(uint64_t);
        if (number <= A64_SP)
            write_general(w, state, number);
        break;
    }
    case BANK_VECTOR:
        write_vector(w, state, (o->start - REGISTER_LOCATION(vector)) / MAX_VECTOR_BYTES, o->name[0] == 'z');
        break;
    case BANK_MASK:
        write_predicate(w, state, (o->start - REGISTER_LOCATION(mask)) / sizeof state->mask[0]);
        break;
    case BANK_FLAGS: write_flags(w, state); break;
    case BANK_ZT0:
        g_string_append_printf(w->text, "%s R ZT0 ", w->time);
        append_value(w->text, state->zt0, sizeof state->zt0, 4);
        break;
    default: break;
    }
}

static void write_memory(writer *w, const operand *o, char direction, const uint8_t *bytes)
{
    const size_t size = MIN(o->lane_bytes, WIDEST_ACCESS);
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        for (size_t part = 0; operand_active(o, lane) && part < o->lane_bytes; part += size) {
            const uint64_t address = operand_location(o, lane) + part;
            g_string_append_printf(w->text, "%s M%c%zu %08" PRIx64 ":%012" PRIx64 " ", w->time, direction,
                                   size, address, address);
            append_value(w->text, bytes + (size_t)lane * o->lane_bytes + part, size, 8);
        }
    }
}

/* An event has the state after its instruction, so the first one's writes are undone. */
static void write_entry(writer *w, const event *first)
{
    g_autofree registers *state = g_memdup2(first->state, sizeof *state);
    for (size_t i = 0; i < first->effects.count; i++) {
        const operand *o = &first->effects.operands[i];
        const uint8_t *before = first->values[i].before[0];
        for (unsigned lane = 0; o->bank != BANK_MEMORY && before && lane < o->lanes; lane++)
            memcpy((uint8_t *)state + location_offset(operand_location(o, lane)),
                   before + (size_t)lane * o->lane_bytes, o->lane_bytes);
    }
    g_strlcpy(w->time, "0 ps", sizeof w->time);
    write_flags(w, state);
    write_mode(w, state);
    for (size_t number = 0; number <= A64_SP; number++)
        write_general(w, state, number);
    bool is_scalable = state->streaming || state->vector_bytes > NEON_BYTES;
    for (size_t number = 0; number < G_N_ELEMENTS(state->vector); number++)
        write_vector(w, state, number, is_scalable);
    for (size_t number = 0; is_scalable && number < FFR; number++)
        write_predicate(w, state, number);
}

static void write_instruction(writer *w, const event *e)
{
    const instruction *in = e->instruction;
    g_snprintf(w->time, sizeof w->time, "%" PRIu64 " ps", e->step * PICOSECONDS_A_STEP);
    uint32_t encoding;
    memcpy(&encoding, in->bytes, sizeof encoding);
    bool is_skipped = in->flow == FLOW_BRANCH && e->state->pc == in->pc + in->length;
    g_string_append_printf(w->text, "%s I%c (%" PRIu64 ") %08" PRIx64 " %08" PRIx32 " O EL0t_n : ", w->time,
                           is_skipped ? 'S' : 'T', e->step, in->pc, encoding);
    const char *rest = in->text;
    for (; *rest && *rest != ' '; rest++)
        g_string_append_c(w->text, g_ascii_toupper(*rest));
    g_string_append_printf(w->text, "%s\n", rest);

    bool writes_za = false;
    for (size_t i = 0; i < e->effects.count; i++) {
        const operand *o = &e->effects.operands[i];
        if (o->bank == BANK_MEMORY && o->use & USE_READ)
            write_memory(w, o, 'R', e->values[i].before[0]);
        if (o->bank == BANK_MEMORY && o->use & USE_WRITTEN)
            write_memory(w, o, 'W', e->values[i].after[0]);
        writes_za |= o->bank == BANK_ZA && o->use & USE_WRITTEN;
    }
    write_mode(w, e->state);
    for (size_t i = 0; i < e->effects.count; i++) {
        if (e->effects.operands[i].use & USE_WRITTEN)
            write_register(w, &e->effects.operands[i], e->state);
    }
    if (writes_za)
        write_za(w, e);
}

stream_state tarmac_write(FILE *stream, event_source *source, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    writer w = {.text = text};
    stream_state state = STREAM_GOING;
    event e;
    while (!ferror(stream) && (state = source->next(source, &e, error)) == STREAM_GOING) {
        if (!*w.time)
            write_entry(&w, &e);
        write_instruction(&w, &e);
        fwrite(text->str, 1, text->len, stream);
        g_string_truncate(text, 0);
    }
    return state;
}

/* With a single row and unit steps, the two layouts are the same thing. */
static bool is_by_columns(const staged_matrix *m)
{
    return m->step.row == m->step.column ? m->columns > 1 : m->step.column > m->step.row;
}

char *tarmac_scene_options(const scene *where)
{
    const staged_matrix *all = where->matrices;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "--shape %zux%zux%zu --type %s", where->size.m, where->size.n, where->size.k,
                    element_name(where->type));
    if (where->update)
        g_string_append_printf(text, " --update %s", update_name(where->update));
    if (is_by_columns(&all[MATRIX_C]))
        g_string_append(text, " --layout col");
    for (matrix_id id = MATRIX_A; id < MATRIX_C; id++) {
        if (is_by_columns(&all[id]) != is_by_columns(&all[MATRIX_C]))
            g_string_append_printf(text, " --transpose-%c", "ab"[id]);
    }
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        const staged_matrix *m = &all[id];
        g_string_append_printf(text, "%s%s=0x%" PRIx64, id == MATRIX_A ? " --at " : ",", matrix_name(id),
                               m->address);
        size_t stride = MAX(m->step.row, m->step.column);
        if (stride != (is_by_columns(m) ? m->rows : m->columns))
            g_string_append_printf(text, ",ld%c=%zu", "abc"[id], stride);
    }
    if (all[MATRIX_SCRATCH].extent)
        g_string_append_printf(text, ",scratch=0x%" PRIx64 ",scratch-elements=%zu",
                               all[MATRIX_SCRATCH].address, all[MATRIX_SCRATCH].extent);
    if (where->update == UPDATE_BLAS || where->alpha[0] != 1)
        g_string_append_printf(text, ",alpha=%.17g,beta=%.17g", where->alpha[0], where->beta[0]);
    return g_string_free(text, FALSE);
}
