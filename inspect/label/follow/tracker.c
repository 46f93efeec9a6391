/* Makes holdings, and joins the parts of a value that travelled apart. */
#include "inspect/label/follow/tracker.h"

held *tracker_hold(tracker *t, const port *p, unsigned position, const content *whole, unsigned offset,
                   unsigned bytes, lineage from)
{
    held *h = shadow_make(t->shadow, from.sources, from.count);
    bool is_new = from.made != MADE_ON_ENTRY;
    h->whole = *whole;
    h->offset = (uint8_t)offset;
    h->bytes = (uint8_t)bytes;
    h->public.meaning = bytes == whole->bytes ? whole->meaning : meaning_piece(t->pool, whole->meaning);
    h->public.made = from.made;
    h->public.step = is_new ? t->event->step : 0;
    h->public.instruction = is_new ? t->event->instruction : NULL;
    h->public.operand = p->operand->name;
    h->public.lane = position / bytes;
    h->public.at = port_location(p, position);
    return h;
}

unsigned tracker_write(tracker *t, const port *result, unsigned position, const meaning *m, unsigned bytes,
                       lineage from)
{
    content whole = {m, tracker_value(t, result->values->after, position, bytes), .bytes = (uint8_t)bytes};
    if (m)
        g_ptr_array_add(t->written, tracker_hold(t, result, position, &whole, 0, bytes, from));
    return bytes;
}

static void mend(tracker *t, const held *last)
{
    content whole = {last->whole.meaning, .bytes = last->whole.bytes};
    location start = last->public.at - last->offset;
    for (unsigned offset = 0; offset < whole.bytes;) {
        part p = shadow_part(t->shadow, start + offset, whole.bytes - offset);
        if (!p.held || p.offset != offset || p.held->whole.meaning != whole.meaning ||
            p.held->whole.bytes != whole.bytes)
            return;
        for (unsigned r = 0; r < 2; r++)
            whole.value.run[r] |= part_value(p).run[r] << 8 * offset;
        offset += p.bytes;
    }
    held *h = shadow_make(t->shadow, last->public.sources, last->public.source_count);
    const holding *const *sources = h->public.sources;
    h->public = last->public;
    h->public.sources = sources;
    h->public.meaning = whole.meaning;
    h->public.lane = last->public.lane * last->bytes / (whole.bytes == WIDE ? WIDE : NARROW);
    h->public.at = start;
    h->whole = whole;
    h->offset = 0;
    h->bytes = whole.bytes;
    shadow_put(t->shadow, h);
}

void tracker_put(tracker *t, held *h)
{
    shadow_put(t->shadow, h);
    if (h->bytes != h->whole.bytes)
        mend(t, h);
}
