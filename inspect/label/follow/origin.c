/* Labels what no traced instruction made: cells by their address, and addresses and scalars by their value.
 */
#include "inspect/label/follow/tracker.h"

/* An element or its padding first, since one matrix's margin may be another matrix. */
static bool locate(const scene *where, uint64_t address, bool in_margins, factor *cell, unsigned *offset)
{
    uint64_t bytes = number_bytes(where->type);
    for (unsigned pass = 0; where->known && pass <= in_margins; pass++) {
        for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
            const staged_matrix *m = &where->matrices[id];
            uint64_t before = pass ? m->before : 0, cells = before + m->extent + (pass ? m->after : 0);
            uint64_t distance = address - (m->address - before * bytes);
            if (m->address && m->extent && distance < cells * bytes) {
                *cell = (factor){id, (ptrdiff_t)(distance / bytes - before)};
                *offset = (unsigned)(distance % bytes);
                return true;
            }
        }
    }
    return false;
}

/* Where no margins are known, a load that begins or ends in a matrix still reads that matrix's padding. */
static bool overhangs(const scene *where, const port *p, uint64_t address, factor *cell)
{
    const operand *o = p->operand;
    int64_t bytes = number_bytes(where->type);
    for (unsigned end = 0; end < 2 && !o->addresses; end++) {
        uint64_t edge = port_location(p, end ? p->size - 1 : 0);
        unsigned offset;
        if (!locate(where, edge, false, cell, &offset))
            continue;
        int64_t distance = (int64_t)(address - (edge - offset));
        cell->index += distance / bytes;
        return distance % bytes == 0;
    }
    return false;
}

static fingerprint scalar_bits(const tracker *t, element_type type, const double values[MAX_RUNS])
{
    return (fingerprint){{number_bits(type, values[t->runs[0]]), number_bits(type, values[t->runs[1]])}};
}

/* Unless it varies, a scalar could as well be a 0, a 1, a counter or the other scalar. */
static const meaning *scalar_valued(const tracker *t, element_type type, fingerprint value)
{
    bool is_alpha = same_bits(value, scalar_bits(t, type, t->where->alpha));
    bool is_beta = same_bits(value, scalar_bits(t, type, t->where->beta));
    if (is_alpha == is_beta)
        return NULL;
    if (!varies(value) &&
        (type == ELEMENT_I32 || number_is_zero(type, value) || same_bits(value, number_constant(type, 1))))
        return NULL;
    return is_alpha ? meaning_alpha(t->pool) : meaning_beta(t->pool);
}

bool origin_constant(const tracker *t, const uint8_t *const runs[MAX_RUNS], unsigned position, unsigned room,
                     bool expects, content *out)
{
    for (unsigned bytes = WIDE; bytes >= NARROW && t->where->known; bytes /= 2) {
        if (room < bytes || position % bytes)
            continue;
        fingerprint value = tracker_value(t, runs, position, bytes);
        if (!value.run[0] && !value.run[1])
            return false;
        const meaning *m = NULL;
        factor cell;
        unsigned offset;
        if (bytes == WIDE && !varies(value) && locate(t->where, value.run[0], false, &cell, &offset))
            m = offset ? NULL : meaning_of_address(t->pool, cell);
        else if (!expects && !varies(value))
            continue;
        else if (t->where->type != ELEMENT_I32)
            m = scalar_valued(t, bytes == WIDE ? ELEMENT_F64 : ELEMENT_F32, value);
        else if (bytes == NARROW)
            m = scalar_valued(t, ELEMENT_I32, value);
        if (m) {
            *out = (content){m, value, (uint8_t)bytes, .is_constant = true};
            return true;
        }
    }
    return false;
}

static bool is_as_on_entry(const tracker *t, factor cell, fingerprint value)
{
    const scene *where = t->where;
    unsigned bytes = number_bytes(where->type);
    for (unsigned r = 0; r < 2; r++) {
        const uint8_t *data = where->data[cell.matrix][t->runs[r]];
        if (data && (size_t)cell.index < where->matrices[cell.matrix].extent &&
            bits_load(data + cell.index * bytes, bytes) != value.run[r])
            return false;
    }
    return true;
}

static const meaning *input_valued(tracker *t, fingerprint value)
{
    if (!t->catalogue)
        t->catalogue = catalogue_new(t->where, t->runs);
    factor cell;
    return catalogue_find(t->catalogue, value, &cell) ? meaning_of_cell(t->pool, cell) : NULL;
}

/* A traced program may fill its matrices itself, so in a single run a store need not end a cell's life. But
 * the zeros that a kernel puts in C or in a buffer are just zeros. */
static const meaning *cell_meaning(tracker *t, factor cell, location at, fingerprint value, bool is_whole)
{
    bool is_fresh = !shadow_is_touched(t->shadow, at);
    if (!t->fingerprints)
        return is_fresh || cell.matrix <= MATRIX_B || value.run[0] ? meaning_of_cell(t->pool, cell) : NULL;
    if (!is_fresh || (is_whole && !varies(value)))
        return NULL;
    if (!is_whole || is_as_on_entry(t, cell, value))
        return meaning_of_cell(t->pool, cell);
    const meaning *copied = input_valued(t, value);
    return copied ? copied : meaning_unknown(t->pool);
}

static bool loads_numbers(const tracker *t)
{
    for (size_t i = 0; i < t->event->effects.count; i++) {
        bank in = t->event->effects.operands[i].bank;
        if (in == BANK_VECTOR || in == BANK_ZA)
            return true;
    }
    return false;
}

/* What the `room` empty bytes from there on turn out to hold, if anything. */
static held *discover(tracker *t, const port *p, unsigned position, unsigned room)
{
    const uint8_t *const *values = p->values->before;
    location at = port_location(p, position);
    bool in_memory = p->operand->bank == BANK_MEMORY;
    unsigned size = number_bytes(t->where->type), offset = 0;
    factor cell;
    bool in_matrix =
        in_memory && (locate(t->where, at, true, &cell, &offset) || overhangs(t->where, p, at, &cell));
    unsigned bytes = MIN(room, size - offset);
    content whole = {NULL, tracker_value(t, values, position, bytes), .bytes = (uint8_t)size};
    bool is_aligned = bytes == size && position % size == 0;

    if (in_matrix) {
        whole.meaning = cell_meaning(t, cell, at, whole.value, bytes == size);
        for (unsigned r = 0; r < 2; r++)
            whole.value.run[r] <<= 8 * offset;
    } else if (origin_constant(t, values, position, room, !in_memory && !shadow_is_touched(t->shadow, at),
                               &whole)) {
        bytes = whole.bytes;
    } else if (is_aligned && t->fingerprints && varies(whole.value)) {
        whole.meaning = input_valued(t, whole.value);
    } else if (is_aligned && in_memory && !t->where->known && loads_numbers(t) &&
               (whole.value.run[0] || !shadow_is_touched(t->shadow, at))) {
        whole.meaning = meaning_of_loaded(t->pool, at);
    }
    return whole.meaning
               ? tracker_hold(t, p, position, &whole, offset, bytes, (lineage){.made = MADE_ON_ENTRY})
               : NULL;
}

bool origin_settle(tracker *t, const port *source)
{
    bool has_data = false, has_values = source->values->before[0] != NULL;
    for (unsigned position = 0; position < source->size;) {
        unsigned room = port_readable(source, position);
        if (!room) {
            position += source->operand->lane_bytes;
            continue;
        }
        location at = port_location(source, position);
        part p = shadow_part(t->shadow, at, room);
        if (p.held && has_values &&
            !same_bits(part_value(p), tracker_value(t, source->values->before, position, p.bytes))) {
            shadow_erase(t->shadow, at, p.bytes);
            continue;
        }
        held *found = !p.held && has_values ? discover(t, source, position, p.bytes) : NULL;
        if (found) {
            tracker_put(t, found);
            p = (part){found, found->offset, found->bytes};
        }
        has_data |= part_is_data(p);
        t->reads_scalar |= p.held && meaning_kind_of(p.held->whole.meaning) == MEANING_SCALAR;
        position += p.held ? p.bytes : MIN(p.bytes, to_boundary(position));
    }
    return has_data;
}
