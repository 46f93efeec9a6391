/* Walks two runs side by side. */
#include "inspect/capture/compare.h"

#include <math.h>
#include <string.h>

static bool launches_agree(const comparison *c)
{
    const GPtrArray *ours = c->runs[0]->launches, *theirs = c->runs[1]->launches;
    if (c->launch_index >= MIN(ours->len, theirs->len))
        return false;
    const spool_launch *a = ours->pdata[c->launch_index], *b = theirs->pdata[c->launch_index];
    return g_str_equal(a->kernel, b->kernel) && memcmp(a->offset, b->offset, sizeof a->offset) == 0 &&
           memcmp(a->global, b->global, sizeof a->global) == 0 &&
           memcmp(a->local, b->local, sizeof a->local) == 0;
}

static bool dumps_agree(const glass_capture_value *a, const glass_capture_value *b, size_t *element)
{
    for (*element = 0; *element < a->count; ++*element) {
        if (glass_capture_bits(a, *element) != glass_capture_bits(b, *element) &&
            !(isnan(glass_capture_real(a, *element)) && isnan(glass_capture_real(b, *element))))
            return false;
    }
    return true;
}

static GString *text_without_addresses(const printed *p)
{
    GString *text = g_string_new_len(p->text->str, (gssize)p->text->len);
    for (size_t v = p->record.value_count; v-- > 0;) {
        if (p->record.values[v].type == GLASS_CAPTURE_POINTER)
            g_string_erase(text, (gssize)p->spans[v].start, (gssize)(p->spans[v].end - p->spans[v].start));
    }
    return text;
}

static bool records_agree(const printed *a, const printed *b, size_t *element)
{
    if (a->record.line != b->record.line || g_strcmp0(a->file, b->file) != 0 || a->show != b->show)
        return false;
    if (a->show)
        return dumps_agree(a->record.values, b->record.values, element);
    if (g_string_equal(a->text, b->text))
        return true;
    g_autoptr(GString) ours = text_without_addresses(a), theirs = text_without_addresses(b);
    return g_string_equal(ours, theirs);
}

static bool walks_agree(comparison *c)
{
    for (;; c->agreeing++) {
        const printed *a = walk_next(c->walks[0]), *b = walk_next(c->walks[1]);
        if (!a && !b)
            return true;
        const bool is_paired = a && b && a->place == b->place;
        if (is_paired && records_agree(a, b, &c->element))
            continue;
        /* The side that has gone on to a later work-item lacks the other's record. */
        c->records[0] = is_paired || !b || (a && a->place < b->place) ? a : NULL;
        c->records[1] = is_paired || !c->records[0] ? b : NULL;
        return false;
    }
}

void comparison_clear(comparison *c)
{
    for (size_t side = 0; side < SIDES; side++)
        g_clear_pointer(&c->walks[side], walk_close);
}

bool capture_compare(const capture_run *one, const capture_run *other, comparison *out, GError **error)
{
    *out = (comparison){.runs = {one, other}, .differs = true};
    for (; out->launch_index < MAX(one->launches->len, other->launches->len); out->launch_index++) {
        if (!launches_agree(out))
            return true;
        for (size_t side = 0; side < SIDES; side++) {
            out->walks[side] = walk_open(out->runs[side], out->launch_index, error);
            if (!out->walks[side])
                return false;
        }
        if (!walks_agree(out))
            return true;
        comparison_clear(out);
    }
    out->differs = false;
    return true;
}
