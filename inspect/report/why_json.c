/* Writes the way as JSON, term by term. */
#include "inspect/report/why.h"
#include "inspect/report/why_rows.h"

#include <inttypes.h>

static const char *const fate_names[FATE_UNKNOWN + 1] = {
    [FATE_ARRIVED] = "arrived",
    [FATE_REPEATED] = "repeated",
    [FATE_FOREIGN] = "foreign",
    [FATE_NEVER_LOADED] = "never-loaded",
    [FATE_NEVER_MULTIPLIED] = "never-multiplied",
    [FATE_MISMATCHED] = "mismatched",
    [FATE_MASKED] = "masked",
    [FATE_ERASED] = "erased",
    [FATE_LEFT_OUT] = "left-out",
    [FATE_MISPLACED] = "misplaced",
    [FATE_NEVER_STORED] = "never-stored",
};

static json_t *hex_json(uint64_t number) { return json_sprintf("0x%" PRIx64, number); }

static json_t *moment_json(moment at)
{
    if (!at.instruction)
        return json_null();
    return json_pack("{sI so so so so}", "step", (json_int_t)at.step, "pc", hex_json(at.instruction->pc),
                     "asm", text_json(at.instruction->text), "file", text_json(at.place.file), "line",
                     at.place.line ? json_integer(at.place.line) : json_null());
}

static json_t *place_json(const holding *h)
{
    if (!h)
        return json_null();
    if (!location_is_register(h->at))
        return json_pack("{ss so}", "to", "memory", "address", hex_json(h->at));
    return json_pack("{so si}", "to", text_json(h->operand), "lane", (int)h->lane);
}

static json_t *leg_json(const GArray *leg, const holding *found)
{
    json_t *hops = json_array();
    if (found) {
        json_t *earlier = json_pack("{ss sn}", "kind", hop_name(HOP_COPY), "step");
        json_object_update_new(earlier, place_json(found));
        json_array_append_new(hops, earlier);
    }
    for (guint i = 0; i < leg->len; i++) {
        const hop *h = &g_array_index(leg, hop, i);
        json_t *each = json_pack("{ss}", "kind", hop_name(h->kind));
        json_object_update_new(each, moment_json(h->at));
        json_object_update_new(each, place_json(h->holding));
        json_object_update_new(
            each, json_pack("{sI sI}", "times", (json_int_t)h->times, "last_step", (json_int_t)h->last_step));
        json_array_append_new(hops, each);
    }
    return hops;
}

static json_t *label_json(const stage *st, factor f)
{
    g_autofree char *label = factor_label(st, f);
    return json_string(label);
}

static json_t *fate_json(const stage *st, const fate *t)
{
    json_t *factors = json_array(), *legs = json_array();
    for (size_t i = 0; i < t->term.factor_count; i++) {
        json_array_append_new(factors, label_json(st, t->term.factors[i]));
        json_array_append_new(legs, leg_json(t->legs[i], t->found[i]));
    }
    const bool has_culprit = t->kind == FATE_NEVER_LOADED || t->kind == FATE_MISMATCHED;
    return json_pack("{so so ss? so so ss? so so so so}", "factors", factors, "k",
                     t->k >= 0 ? json_integer(t->k) : json_null(), "fate", fate_names[t->kind], "at",
                     moment_json(t->at), "culprit", has_culprit ? label_json(st, t->culprit) : json_null(),
                     "mask", t->mask, "mask_set", moment_json(t->mask_set), "last", place_json(t->last),
                     "factor_hops", legs, "hops", leg_json(t->legs[LEG_TERM], NULL));
}

json_t *way_json(const element_terms *e, const way *w)
{
    const record_options *r = &w->recording;
    json_t *terms = w->fates ? json_array() : json_null();
    for (guint i = 0; w->fates && i < w->fates->len; i++)
        json_array_append_new(terms, fate_json(&e->stage, &g_array_index(w->fates, fate, i)));
    json_t *start =
        r->skips ? json_pack("[II]", (json_int_t)r->skip_row, (json_int_t)r->skip_column) : json_null();
    return json_pack("{sI so so so so}", "steps", (json_int_t)w->steps, "skipped_to", start, "store",
                     w->follower ? moment_json(follower_store(w->follower)) : json_null(), "note",
                     text_json(w->note), "terms", terms);
}
