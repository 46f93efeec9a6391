/* Holds one instruction's records until the next instruction shows that they are complete. */
#include "inspect/tarmac/group.h"

#include <string.h>

enum { GEM5_DATA_BYTES = 8 };

void group_start(tarmac_group *g, const tarmac_instruction *in, uint64_t line)
{
    g->instruction = *in;
    g->instruction.text = (tarmac_word){g->text, MIN(in->text.length, sizeof g->text)};
    memcpy(g->text, in->text.text, g->instruction.text.length);
    g->line = line;
    g->is_damaged = g->is_last = false;
    g->write_count = g->span_count = g->byte_count = 0;
}

static const uint8_t *keep(tarmac_group *g, const uint8_t *bytes, size_t count)
{
    g->byte_count += count;
    return memcpy(g->bytes + g->byte_count - count, bytes, count);
}

static void add_span(tarmac_group *g, memory_span span)
{
    span.bytes = span.bytes ? keep(g, span.bytes, span.count) : NULL;
    memory_span *last = g->span_count ? &g->spans[g->span_count - 1] : NULL;
    if (last && last->is_store == span.is_store && last->address + last->count == span.address &&
        last->bytes && last->bytes + last->count == span.bytes)
        last->count += span.count;
    else
        g->spans[g->span_count++] = span;
}

/* gem5 gives 64 bits of any access, and pads a wider one with zeros. The register has the rest. */
static bool may_be_padded(const tarmac_record *r)
{
    bool is_padded = !r->is_diagram && r->value.count > GEM5_DATA_BYTES;
    for (unsigned i = GEM5_DATA_BYTES; is_padded && i < r->value.count; i++)
        is_padded = !r->value.bytes[i];
    return is_padded;
}

static void add_access(tarmac_group *g, const tarmac_record *r)
{
    const tarmac_value *v = &r->value;
    if (!v->has_gaps) {
        add_span(g, (memory_span){r->address, v->count, r->is_store, may_be_padded(r) ? NULL : v->bytes});
        return;
    }
    for (unsigned start = 0, end = 0; start < v->count; start = end) {
        while (end < v->count && v->states[end] == v->states[start])
            end++;
        if (v->states[start] != BYTE_UNTOUCHED)
            add_span(g, (memory_span){r->address + start, end - start, r->is_store,
                                      v->states[start] == BYTE_GIVEN ? v->bytes + start : NULL});
    }
}

register_write group_write_of(const tarmac_record *r)
{
    return (register_write){r->target, r->value.count, r->value.bytes,
                            r->value.has_gaps ? r->value.states : NULL};
}

bool group_add(tarmac_group *g, const tarmac_record *r)
{
    if (g->write_count == GROUP_WRITES || g->span_count + r->value.count > GROUP_SPANS ||
        g->byte_count + (size_t)2 * r->value.count > GROUP_BYTES)
        return false;
    if (r->kind == RECORD_MEMORY) {
        add_access(g, r);
        return true;
    }
    register_write w = group_write_of(r);
    w.bytes = keep(g, w.bytes, w.count);
    w.states = w.states ? keep(g, w.states, w.count) : NULL;
    g->writes[g->write_count++] = w;
    return true;
}

const memory_span *group_find(const tarmac_group *g, bool is_store, uint64_t address)
{
    for (const memory_span *s = g->spans; s < g->spans + g->span_count; s++) {
        if (s->is_store == is_store && address - s->address < s->count)
            return s;
    }
    return NULL;
}

bool group_read(const tarmac_group *g, bool is_store, uint64_t address, uint8_t *to, size_t bytes)
{
    for (size_t done = 0, part; done < bytes; done += part) {
        const memory_span *s = group_find(g, is_store, address + done);
        if (!s || !s->bytes)
            return false;
        size_t offset = address + done - s->address;
        part = MIN(bytes - done, s->count - offset);
        memcpy(to + done, s->bytes + offset, part);
    }
    return true;
}
