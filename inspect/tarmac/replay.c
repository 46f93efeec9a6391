/* The decoder says what an instruction reads and writes, and the trace says with which values. */
#include "inspect/tarmac/replay.h"

#include "inspect/decode/a64/meaning.h"
#include "inspect/tarmac/infer.h"
#include "inspect/tarmac/packed.h"

#include <string.h>

enum { A64_BYTES = 4, PRESUMED_BYTES = 64, SVCR_SM = 1, SVCR_ZA = 2 };

struct replay {
    tarmac_feed *feed;
    GPtrArray *notes;
    unsigned given_bytes;
    GHashTable *undecoded; /* instructions, by address */
    inference inference;
    packed_values values;
};

static void free_undecoded(gpointer data)
{
    g_free((gpointer)((instruction *)data)->text);
    g_free(data);
}

replay *replay_new(tarmac_feed *feed, unsigned vector_bytes, GPtrArray *notes, GError **error)
{
    decoder *d = decoder_new(ISA_A64, error);
    if (!d)
        return NULL;
    replay *r = g_new0(replay, 1);
    r->feed = feed;
    r->notes = notes;
    r->given_bytes = vector_bytes;
    r->undecoded = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_undecoded);
    r->inference =
        (inference){d, feed->machine, &feed->group, .operands = g_array_new(FALSE, FALSE, sizeof(operand))};
    return r;
}

void replay_free(replay *r)
{
    if (!r)
        return;
    decoder_free(r->inference.decoder);
    g_array_unref(r->inference.operands);
    g_hash_table_unref(r->undecoded);
    packed_clear(&r->values);
    g_free(r);
}

/* Keeps the trace's own text, as far as that is printable. */
static const instruction *undecoded(replay *r)
{
    const tarmac_instruction *t = &r->feed->group.instruction;
    problems_count(&r->feed->problems, PROBLEM_UNDECODED, r->feed->group.line);
    instruction *in = g_hash_table_lookup(r->undecoded, &t->pc);
    if (in)
        return in;
    char *text = t->text.length ? g_strndup(t->text.text, t->text.length) : g_strdup("(unknown)");
    for (char *c = text; *c; c++)
        *c = g_ascii_isprint(*c) ? *c : ' ';
    in = g_new(instruction, 1);
    *in = (instruction){ISA_A64, t->pc, .length = A64_BYTES, .text = text, .mnemonic = g_intern_string("")};
    memcpy(in->bytes, &t->encoding, A64_BYTES);
    g_hash_table_insert(r->undecoded, &in->pc, in);
    return in;
}

static unsigned presumed_length(replay *r)
{
    if (!r->given_bytes) {
        r->given_bytes = PRESUMED_BYTES;
        g_ptr_array_add(r->notes,
                        g_strdup_printf("%s:%" G_GUINT64_FORMAT ": no record shows the vector length, "
                                        "so it is taken as 512 bits: give --vl if it is not",
                                        r->feed->problems.name, r->feed->group.line));
    }
    return r->given_bytes;
}

/* The length comes from the instruction's own records, or earlier ones, or else the next that show it. */
static void settle_lengths(replay *r, const a64_meaning *meaning)
{
    machine *m = r->feed->machine;
    const tarmac_group *g = &r->feed->group;
    bool is_switch = meaning->special >= A64_STARTS_MODE, uses_vectors = false;
    bool uses_za = is_switch && meaning->special != A64_STOPS_MODE;
    for (size_t i = 0; !is_switch && i < g->write_count; i++)
        machine_measure(m, &g->writes[i].target);
    for (unsigned i = 0; i < meaning->statement.count; i++) {
        a64_register_kind kind = a64_kind_at(&meaning->statement, i);
        uses_vectors |= kind == A64_Z || kind == A64_PREDICATE || kind == A64_COUNTER;
        uses_za |= kind >= A64_TILE;
    }

    if (uses_za && !m->lengths[true]) {
        unsigned bytes = 0;
        for (size_t i = 0; is_switch && i < g->write_count; i++)
            bytes = MAX(bytes, g->writes[i].target.vector_bytes);
        bytes = bytes ? bytes : feed_coming_length(r->feed, true);
        bytes = bytes ? bytes : !is_switch && !m->is_mode_known ? m->lengths[false] : 0;
        bytes = bytes ? bytes : feed_coming_length(r->feed, false);
        if (is_switch)
            machine_set_mode(m, m->state.streaming * SVCR_SM | m->state.za_on * SVCR_ZA);
        machine_measure(m, &(tarmac_target){FAMILY_ZA, .vector_bytes = bytes ? bytes : presumed_length(r)});
    }
    if (uses_vectors && !m->lengths[m->state.streaming]) {
        unsigned bytes = feed_coming_length(r->feed, false);
        machine_measure(m,
                        &(tarmac_target){FAMILY_VECTOR, .vector_bytes = bytes ? bytes : presumed_length(r)});
    }
}

/* For producers that do not record SVCR. */
static void switch_mode(machine *m, const a64_meaning *meaning)
{
    unsigned old = m->state.streaming * SVCR_SM | m->state.za_on * SVCR_ZA;
    const char *which = a64_word_at(&meaning->statement, 0);
    unsigned named = *which == 's' ? SVCR_SM : *which == 'z' ? SVCR_ZA : SVCR_SM | SVCR_ZA;
    const a64_register *source = meaning->statement.operands[1].members;
    if (meaning->special == A64_SETS_MODE)
        machine_set_mode(m, source->kind == A64_GENERAL ? (unsigned)m->state.general[source->number] : 0);
    else
        machine_set_mode(m, meaning->special == A64_STARTS_MODE ? old | named : old & ~named);
}

static register_family family_of(const operand *o)
{
    static const register_family families[] = {
        [BANK_GENERAL] = FAMILY_GENERAL, [BANK_VECTOR] = FAMILY_VECTOR, [BANK_MASK] = FAMILY_MASK,
        [BANK_ZA] = FAMILY_ZA,           [BANK_ZT0] = FAMILY_ZT0,       [BANK_FLAGS] = FAMILY_FLAGS,
    };
    return o->start == REGISTER_LOCATION(general[A64_SP]) ? FAMILY_STACK : families[o->bank];
}

/* What the records do not overwrite. Some producers leave out a value that has not changed, so it is kept,
 * unless its record may be lost or the producer has never recorded such a register. */
static void apply_unrecorded(replay *r, const effects *e, bool zeroes)
{
    machine *m = r->feed->machine;
    const tarmac_group *g = &r->feed->group;
    for (const operand *o = e->operands; o < e->operands + e->count; o++) {
        if (o->bank == BANK_MEMORY || !(o->use & USE_WRITTEN))
            continue;
        size_t offset = location_offset(o->start), bytes = (size_t)o->lanes * o->lane_bytes;
        if (zeroes && o->stride == o->lane_bytes)
            machine_zero(m, offset, bytes);
        else if (g->is_damaged || g->is_last || !m->is_recorded[family_of(o)])
            machine_forget(m, o);
        if (o->cleared_bytes)
            machine_zero(m, offset + bytes, o->cleared_bytes);
    }
}

/* What a system call or an undecoded instruction wrote is known from its records alone. */
static void add_recorded_writes(replay *r, effects *e)
{
    GArray *all = r->inference.operands;
    if (e->operands != (const void *)all->data)
        g_array_append_vals(g_array_set_size(all, 0), e->operands, (guint)e->count);
    g_array_set_size(all, (guint)e->count);
    const tarmac_group *g = &r->feed->group;
    for (const register_write *w = g->writes; w < g->writes + g->write_count; w++) {
        bool is_vector = w->target.family == FAMILY_VECTOR;
        bool is_new = w->target.family == FAMILY_GENERAL || (is_vector && w->count % 4 == 0);
        location start = REGISTER_SPACE | w->target.offset;
        for (guint i = 0; is_new && i < all->len; i++)
            is_new = g_array_index(all, operand, i).start != start ||
                     !(g_array_index(all, operand, i).use & USE_WRITTEN);
        if (!is_new)
            continue;
        char name[8];
        unsigned bytes = is_vector ? 4 : 8, lanes = w->count / bytes;
        size_t number = is_vector ? (start - REGISTER_LOCATION(vector)) / MAX_VECTOR_BYTES
                                  : (start - REGISTER_LOCATION(general)) / bytes;
        g_snprintf(name, sizeof name, "%c%zu", !is_vector ? 'x' : w->target.vector_bytes ? 'z' : 'v', number);
        const operand o = {g_intern_string(name),
                           is_vector ? BANK_VECTOR : BANK_GENERAL,
                           USE_WRITTEN,
                           .position = A64_MAX_OPERANDS,
                           .lanes = lanes,
                           .lane_bytes = bytes,
                           .start = start,
                           .stride = bytes,
                           .active = {UINT64_MAX >> (64 - lanes)}};
        g_array_append_val(all, o);
    }
    *e = (effects){(const void *)all->data, all->len, false};
}

void replay_group(replay *r, event *out)
{
    const tarmac_group *g = &r->feed->group;
    machine *m = r->feed->machine;
    const tarmac_instruction *t = &g->instruction;
    machine_use_stack(m, t->stack);
    m->state.pc = t->pc;

    const instruction *in =
        t->is_fetched ? decoder_read(r->inference.decoder, t->pc, (const uint8_t *)&t->encoding, A64_BYTES)
                      : NULL;
    const a64_meaning *meaning = in ? in->operands : NULL;
    effects e = {0};
    if (in) {
        settle_lengths(r, meaning);
        r->inference.instruction = in;
        infer_effects(&r->inference);
        e = r->inference.effects;
        if (r->inference.is_unplaced)
            problems_count(&r->feed->problems, PROBLEM_UNPLACED, g->line);
    }
    if (!e.complete)
        add_recorded_writes(r, &e);

    packed_before(&r->values, &e, m);
    bool is_switch = in && meaning->special >= A64_STARTS_MODE;
    apply_unrecorded(r, &e, is_switch || (in && g_str_equal(in->mnemonic, "zero")));
    if (is_switch)
        switch_mode(m, meaning);
    for (size_t i = 0; i < g->write_count; i++)
        machine_write(m, &g->writes[i]);
    m->state.pc = g->next_pc;
    if (!packed_after(&r->values, &e, m, g))
        problems_count(&r->feed->problems, PROBLEM_UNRECORDED, g->line);
    *out = (event){.instruction = in ? in : undecoded(r),
                   .effects = e,
                   .values = r->values.operands,
                   .state = &m->state};
}
