/* Finds where a holding was written, and tells which values follow from their sources. An outer product
 * writes hundreds of sums, whose values would otherwise be most of the page. */
#include "inspect/report/viewer/ledger.h"

/* The page works a value out from at most this many earlier ones in its cell. */
enum { LONGEST_CHAIN = 32 };

typedef struct {
    const char *name;
    location start;
    int64_t stride; /* 0 for a scatter */
    size_t values;  /* their place in the ledger's, if they are floats */
    uint16_t lanes, lane_bytes;
    uint8_t chain; /* 0 if the page is given its values */
    bool has_floats;
} past_write;

ledger ledger_new(void)
{
    return (ledger){g_array_new(FALSE, FALSE, sizeof(past_write)), g_array_new(FALSE, FALSE, sizeof(size_t)),
                    g_string_new(NULL)};
}

void ledger_clear(ledger *l)
{
    g_array_unref(l->writes);
    g_array_unref(l->firsts);
    g_string_free(l->values, TRUE);
}

void ledger_begin_step(ledger *l)
{
    const size_t first = l->writes->len;
    g_array_append_val(l->firsts, first);
}

static bool find_lane(const past_write *w, const holding *h, unsigned *lane)
{
    const int64_t offset = (int64_t)(h->at - w->start);
    const int64_t index = w->stride ? offset / w->stride : h->lane;
    *lane = (unsigned)index;
    return index >= 0 && index < w->lanes &&
           (!w->stride || (uint64_t)(offset - index * w->stride) < w->lane_bytes);
}

static const past_write *find_write(const ledger *l, const holding *h, lane_place *out)
{
    if (!h->step || h->step > l->firsts->len)
        return NULL;
    const size_t first = g_array_index(l->firsts, size_t, h->step - 1);
    const size_t end = h->step < l->firsts->len ? g_array_index(l->firsts, size_t, h->step) : l->writes->len;
    for (size_t i = first; i < end; i++) {
        const past_write *w = &g_array_index(l->writes, past_write, i);
        *out = (lane_place){.step = h->step, .write = (unsigned)(i - first)};
        if (w->name == h->operand && find_lane(w, h, &out->lane))
            return w;
    }
    return NULL;
}

bool ledger_find(const ledger *l, const holding *h, lane_place *out) { return find_write(l, h, out) != NULL; }

/* Raises `chain` to that of the value, if it is the longer. */
static bool recall(const ledger *l, const holding *h, double *value, unsigned *chain)
{
    lane_place place;
    const past_write *w = find_write(l, h, &place);
    if (!w || !w->has_floats || h->step == l->firsts->len)
        return false;
    *value = number_float((const uint8_t *)l->values->str + w->values + (size_t)place.lane * w->lane_bytes,
                          w->lane_bytes);
    *chain = MAX(*chain, w->chain);
    return true;
}

/* As derivedValue() of packed-steps.js does it: in doubles, and not fused. */
static bool derive(const ledger *l, const holding *h, double *value, unsigned *chain)
{
    *value = 0;
    if (!h)
        return true;
    if (h->step != l->firsts->len)
        return recall(l, h, value, chain);
    double a, b, sum = 0;
    unsigned factors_chain = 0;
    if ((h->made != MADE_BY_PRODUCT && h->made != MADE_BY_MULTIPLY_ADD) || h->source_count < 2 ||
        h->source_count > 3 || !recall(l, h->sources[0], &a, &factors_chain) ||
        !recall(l, h->sources[1], &b, &factors_chain) || factors_chain ||
        (h->source_count == 3 && !recall(l, h->sources[2], &sum, chain)))
        return false;
    const volatile double rounded_product = a * b;
    *value = rounded_product + sum;
    return true;
}

static unsigned chain_of(const ledger *l, const labelled_operand *o)
{
    unsigned chain = 0;
    for (unsigned lane = 0; lane < o->lanes; lane++) {
        double value;
        if (!derive(l, o->after[lane], &value, &chain) ||
            (o->lane_bytes == sizeof(float) ? (float)value : value) !=
                number_float(o->values->after[0] + (size_t)lane * o->lane_bytes, o->lane_bytes))
            return 0;
    }
    return chain < LONGEST_CHAIN ? chain + 1 : 0;
}

bool ledger_add(ledger *l, const labelled_operand *o, bool is_float)
{
    const operand *of = o->operand;
    const bool is_dense = of->lanes == 1 || of->stride == of->lane_bytes;
    past_write w = {.name = of->name,
                    .start = lane_location(o, 0),
                    .stride = of->addresses                     ? 0
                              : is_dense                        ? o->lane_bytes
                              : o->lane_bytes == of->lane_bytes ? of->stride
                                                                : 0,
                    .values = l->values->len,
                    .lanes = (uint16_t)o->lanes,
                    .lane_bytes = (uint16_t)o->lane_bytes,
                    .has_floats = is_float && o->values->after[0]};
    if (w.has_floats) {
        w.chain = (uint8_t)(of->bank == BANK_ZA ? chain_of(l, o) : 0);
        g_string_append_len(l->values, (const char *)o->values->after[0], (gssize)o->lanes * o->lane_bytes);
    }
    g_array_append_val(l->writes, w);
    return w.chain > 0;
}
