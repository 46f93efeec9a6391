/* Cuts an operand into the lanes that suit what it holds. */
#include "inspect/label/follow/tracker.h"

static bool has_holdings(const port *p) { return p->operand->bank != BANK_FLAGS; }

/* Numbers decide before addresses do. */
static const held *first_held(tracker *t, const port *p)
{
    const held *constant = NULL;
    for (unsigned position = 0; has_holdings(p) && position < p->size; position += NARROW) {
        if (!port_readable(p, position))
            continue;
        part found = shadow_part(t->shadow, port_location(p, position), 1);
        if (part_is_data(found))
            return found.held;
        constant = constant ? constant : found.held;
    }
    return constant;
}

static bool can_cut(const port *p, unsigned bytes)
{
    const operand *o = p->operand;
    bool is_dense = !o->addresses && o->stride == o->lane_bytes;
    return p->size && p->size % bytes == 0 && (is_dense || o->lane_bytes % bytes == 0);
}

static bool is_all_zero(const uint8_t *bytes, unsigned size)
{
    for (unsigned i = 0; bytes && i < size; i++)
        if (bytes[i])
            return false;
    return bytes != NULL;
}

/* Without a label to go by, a vector is numbers if it is cleared or goes through real arithmetic. */
static bool looks_like_elements(const tracker *t, const port *p)
{
    const operand *o = p->operand;
    if (o->bank == BANK_ZA)
        return true;
    if (o->bank != BANK_VECTOR || o->use & (USE_ADDRESS | USE_GOVERNING))
        return false;
    return (t->form.is_float && t->where->type != ELEMENT_I32 &&
            o->lane_bytes == number_bytes(t->where->type)) ||
           is_all_zero(o->use & USE_WRITTEN ? p->values->after[0] : p->values->before[0], p->size);
}

/* A lane that is not one whole value, such as half of a double, gets a holding that says so. */
static const holding *lane_holding(tracker *t, const port *p, unsigned position, unsigned bytes)
{
    if (!has_holdings(p) || bytes > WIDE)
        return NULL;
    location at = port_location(p, position);
    part found = shadow_part(t->shadow, at, bytes);
    if (!found.held && found.bytes < bytes)
        found = shadow_part(t->shadow, at + found.bytes, bytes - found.bytes);
    if (!found.held)
        return NULL;
    const holding *original = &found.held->public;
    if (found.bytes == bytes && found.held->bytes == bytes)
        return original;
    if (!part_is_data(found))
        return NULL;
    held *piece = shadow_make(t->shadow, NULL, 0);
    piece->public = *original;
    piece->public.meaning = meaning_piece(t->pool, original->meaning);
    piece->public.lane = position / bytes;
    piece->public.at = at;
    return &piece->public;
}

labelled_operand view_before(tracker *t, const port *p, const held *written, const holding **before)
{
    const operand *o = p->operand;
    bool is_replaced = o->use & USE_WRITTEN && p->size && port_room(p, 0, true) && !(o->use & USE_READ);
    const held *guide = written || is_replaced ? written : first_held(t, p);
    unsigned element_bytes = number_bytes(t->where->type), bytes = guide ? guide->whole.bytes : element_bytes;
    bool has_numbers =
        guide ? meaning_kind_of(guide->whole.meaning) != MEANING_ADDRESS : looks_like_elements(t, p);
    if (!(guide || has_numbers) || !can_cut(p, bytes)) {
        bytes = o->lane_bytes > WIDE && can_cut(p, WIDE) ? WIDE : o->lane_bytes;
        has_numbers = false;
    }
    labelled_operand view = {.operand = o,
                             .values = p->values,
                             .lanes = bytes ? p->size / bytes : 0,
                             .lane_bytes = bytes,
                             .holds_elements = has_numbers && bytes == element_bytes,
                             .holds_converted = has_numbers && bytes != element_bytes,
                             .before = before};
    for (unsigned lane = 0; lane < view.lanes; lane++)
        before[lane] = port_readable(p, lane * bytes) || o->use & USE_WRITTEN
                           ? lane_holding(t, p, lane * bytes, bytes)
                           : NULL;
    return view;
}

static bool is_written(const port *p, unsigned position, unsigned bytes)
{
    unsigned each = p->operand->lane_bytes;
    for (unsigned lane = position / each; lane * each < position + bytes; lane++)
        if (operand_active(p->operand, lane))
            return true;
    return false;
}

void view_after(tracker *t, const port *p, labelled_operand *view, const holding **after)
{
    unsigned bytes = view->lane_bytes;
    for (unsigned lane = 0; lane < view->lanes; lane++)
        after[lane] =
            is_written(p, lane * bytes, bytes) ? lane_holding(t, p, lane * bytes, bytes) : view->before[lane];
    view->after = after;
}
