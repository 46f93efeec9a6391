/* Explains a result as a copy of a source's bytes: loads, stores, moves, shuffles and conversions. */
#include "inspect/label/follow/tracker.h"

enum { NOWHERE = 1 << 16 };

/* Source bytes that equal the result's. In a single run there may be several that mean different things. */
typedef struct {
    part part;
    bool is_ambiguous;
} match;

static const meaning *data_meaning(part p) { return part_is_data(p) ? p.held->whole.meaning : NULL; }

static void match_add(const tracker *t, match *m, part p)
{
    if (!m->part.bytes || (t->fingerprints && part_is_data(p) && !part_is_data(m->part)))
        m->part = p;
    else if (!t->fingerprints)
        m->is_ambiguous |=
            data_meaning(p) != data_meaning(m->part) || (part_is_data(p) && p.offset != m->part.offset);
}

static unsigned write_match(tracker *t, const port *result, unsigned position, match m)
{
    part p = m.part;
    if (m.is_ambiguous)
        return tracker_write(t, result, position, meaning_unknown(t->pool), p.bytes,
                             (lineage){.made = MADE_OTHERWISE});
    if (part_is_data(p)) {
        const holding *source = &p.held->public;
        g_ptr_array_add(t->written, tracker_hold(t, result, position, &p.held->whole, p.offset, p.bytes,
                                                 (lineage){MADE_BY_COPY, &source, 1}));
    }
    return p.bytes;
}

static void try_place(tracker *t, const port *result, unsigned position, const port *source, unsigned from,
                      match *m)
{
    unsigned room = MIN(port_room(result, position, true), port_room(source, from, true));
    if (!room)
        return;
    part p = shadow_part(t->shadow, port_location(source, from), room);
    if (!p.held)
        p.bytes = (uint8_t)MIN(p.bytes, to_boundary(position));
    if (!p.held && !source->values->before[0])
        return;
    fingerprint value = p.held ? part_value(p) : tracker_value(t, source->values->before, from, p.bytes);
    if (same_bits(value, tracker_value(t, result->values->after, position, p.bytes)))
        match_add(t, m, p);
}

static bool changes_width(const port *result, const port *source)
{
    return source->operand->lanes == result->operand->lanes &&
           source->operand->lane_bytes != result->operand->lane_bytes;
}

static unsigned moved_from(const tracker *t, const port *result, unsigned position, const port *source)
{
    const operand *o = source->operand;
    unsigned lane_bytes = result->operand->lane_bytes, inner = position % lane_bytes;
    if (changes_width(result, source))
        return inner < o->lane_bytes ? position / lane_bytes * o->lane_bytes + inner : NOWHERE;
    if (!t->form.broadcasts || !source->size)
        return position;
    bool takes_first_lane = t->event->instruction->isa == ISA_X86 && o->bank == BANK_VECTOR;
    return position % (takes_first_lane ? o->lane_bytes : source->size);
}

static void try_moves(tracker *t, const port *result, unsigned position, match *m)
{
    /* A scalar operation passes on the other lanes of all but its last source. */
    unsigned end = t->source_count - (t->form.kind != FORM_MOVE), others = 0;
    for (unsigned i = 0; i < end; i++)
        others += !(t->sources[i].operand->use & USE_WRITTEN);
    bool is_paired = t->result_count > 1 && (others == t->result_count || t->source_count == t->result_count);
    for (unsigned i = 0, member = 0; i < end; i++) {
        const port *source = &t->sources[i];
        if (others && source->operand->use & USE_WRITTEN)
            continue;
        if (!is_paired || member++ == result->member)
            try_place(t, result, position, source, moved_from(t, result, position, source), m);
    }
}

/* The sources are taken as one long row, and so are the results of SME2's forms that have several. */
static void try_permutation(tracker *t, const port *result, unsigned position, match *m)
{
    unsigned bytes = result->operand->lane_bytes, lanes = result->operand->lanes, count = t->source_count;
    unsigned lane = position / bytes, part_number = t->form.variant + result->member, from;
    unsigned turned = t->form.variant ? t->form.variant / bytes : lanes;
    if (t->form.kind == FORM_REVERSE)
        from = turned ? lane - lane % turned + turned - 1 - lane % turned : lane;
    else if (t->form.kind == FORM_ZIP)
        from = lane % count * lanes + part_number * (lanes / count) + lane / count;
    else if (t->form.kind == FORM_UNZIP)
        from = lane * count + part_number;
    else if (t->form.kind == FORM_TRANSPOSE)
        from = lane % 2 * lanes + lane - lane % 2 + part_number;
    else
        from = lane + t->form.variant / bytes;
    if (from / lanes < count)
        try_place(t, result, position, &t->sources[from / lanes], from % lanes * bytes + position % bytes, m);
}

/* NEON's indexes count bytes, so an element arrives whole only if its bytes' indexes follow one another. */
static void try_table(tracker *t, const port *result, unsigned position, match *m)
{
    const port *indexes = &t->sources[t->source_count - 1];
    const uint8_t *values = indexes->values->before[0];
    unsigned bytes = result->operand->lane_bytes, inner = position % bytes,
             lanes = t->sources[0].size / bytes;
    if (!values || bytes > WIDE || indexes->size != result->size || !lanes)
        return;
    uint64_t index = bits_load(values + position - inner, bytes);
    if (index / lanes + 1 >= t->source_count) {
        m->part.bytes = (uint8_t)(bytes - inner);
        return;
    }
    try_place(t, result, position, &t->sources[index / lanes], (unsigned)(index % lanes) * bytes + inner, m);
    for (unsigned i = 1; i * bytes < m->part.bytes; i++)
        if (bits_load(values + position - inner + (size_t)i * bytes, bytes) != index + i)
            m->part.bytes = (uint8_t)(i * bytes - inner);
}

/* The top half of an int32 that was widened with its sign. */
static unsigned write_sign(tracker *t, const port *result, unsigned position)
{
    const held *low = t->written->len ? g_ptr_array_index(t->written, t->written->len - 1) : NULL;
    if (t->where->type != ELEMENT_I32 || result->operand->lane_bytes != WIDE || position % WIDE != NARROW ||
        !low || low->public.at != port_location(result, position - NARROW))
        return 0;
    fingerprint top = tracker_value(t, result->values->after, position, NARROW);
    for (unsigned r = 0; r < 2; r++)
        if (top.run[r] != (low->whole.value.run[r] >> 31 ? UINT32_MAX : 0))
            return 0;
    const holding *source = &low->public;
    bool is_shown_negative = result->values->after[0][position];
    return tracker_write(t, result, position,
                         is_shown_negative ? meaning_piece(t->pool, source->meaning) : NULL, NARROW,
                         (lineage){MADE_OTHERWISE, &source, 1});
}

unsigned copy_by_place(tracker *t, const port *result, unsigned position)
{
    form_kind kind = t->form.kind;
    match m = {0};
    if (kind == FORM_MOVE || (t->form.is_scalar && position >= result->operand->lane_bytes))
        try_moves(t, result, position, &m);
    else if (kind == FORM_TABLE)
        try_table(t, result, position, &m);
    else if (kind >= FORM_REVERSE && kind <= FORM_EXTRACT)
        try_permutation(t, result, position, &m);
    if (m.part.bytes || kind != FORM_MOVE)
        return write_match(t, result, position, m);
    return write_sign(t, result, position);
}

static void search(tracker *t, const port *source, fingerprint value, unsigned bytes, match *m)
{
    if (!source->values->before[0])
        return;
    for (unsigned from = 0; from + bytes <= source->size; from += NARROW) {
        if (!same_bits(value, tracker_value(t, source->values->before, from, bytes)) ||
            port_readable(source, from) < bytes)
            continue;
        part p = shadow_part(t->shadow, port_location(source, from), bytes);
        if (p.bytes == bytes && (bytes == NARROW || p.held))
            match_add(t, m, p);
    }
}

unsigned copy_by_value(tracker *t, const port *result, unsigned position)
{
    for (unsigned bytes = WIDE; bytes >= NARROW; bytes /= 2) {
        if (port_room(result, position, true) < bytes)
            continue;
        fingerprint value = tracker_value(t, result->values->after, position, bytes);
        match m = {0};
        /* Last first, as the first may be only the result's old value. */
        for (unsigned i = t->source_count; i-- > 0;)
            search(t, &t->sources[i], value, bytes, &m);
        /* An element that is zero may have been moved, but so many instructions make zeros of their own. */
        m.is_ambiguous |=
            !t->fingerprints && part_is_data(m.part) && t->form.kind != FORM_SHUFFLE && !value.run[0];
        if (m.part.bytes)
            return write_match(t, result, position, m);
    }
    return 0;
}

unsigned copy_converted(tracker *t, const port *result, unsigned position)
{
    const port *source = &t->sources[t->source_count - 1];
    unsigned lane_bytes = result->operand->lane_bytes, width = source->operand->lane_bytes;
    unsigned from = position / lane_bytes * width, bytes = NARROW + WIDE - width;
    if (t->form.kind != FORM_CONVERT || t->where->type == ELEMENT_I32 || position % lane_bytes ||
        (width != NARROW && width != WIDE) || bytes > lane_bytes || port_room(source, from, true) < width)
        return 0;
    part p = shadow_part(t->shadow, port_location(source, from), width);
    if (!part_is_data(p) || !part_is_whole(p) || p.bytes != width)
        return 0;
    element_type type = real_type(bytes);
    fingerprint value = p.held->whole.value;
    for (unsigned r = 0; r < 2; r++)
        value.run[r] = number_bits(type, number_value(real_type(width), value.run[r]));
    if (!same_number(type, value, tracker_value(t, result->values->after, position, bytes)))
        return 0;
    const holding *original = &p.held->public;
    return tracker_write(t, result, position, original->meaning, bytes,
                         (lineage){MADE_BY_COPY, &original, 1});
}

/* The decoder names the lanes that may change, which is sometimes more than do. */
unsigned copy_unchanged(tracker *t, const port *result, unsigned position)
{
    part p = shadow_part(t->shadow, port_location(result, position), port_room(result, position, true));
    if (!part_is_data(p) ||
        !same_bits(part_value(p), tracker_value(t, result->values->after, position, p.bytes)))
        return 0;
    return write_match(t, result, position, (match){.part = p});
}
