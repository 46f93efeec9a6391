/* Lists the ways in which a linked function's arguments could describe a product. */
#include "inspect/record/linked/witness.h"

#include "inspect/subject/infer/given.h"

enum { MOST_ARGUMENTS = 8, LARGEST_SIZE = 1 << 20 };

typedef struct {
    const request *request;
    const signature *declared; /* has no parameters without debug information */
    GArray *out;
    /* Where the pointers and the sizes stand among the arguments. */
    size_t pointers[MOST_ARGUMENTS], pointer_count, sizes[MOST_ARGUMENTS], size_count;
} listing;

static void add_storages(const listing *l, entry_function f)
{
    const request *r = l->request;
    convention *c = &f.convention;
    const update_rule given = c->update;
    const unsigned transpositions = r->transpose_a || r->transpose_b ? 1 : 4;
    for (unsigned t = 0; t < transpositions; t++) {
        c->transpose_a = r->transpose_a || t & 2;
        c->transpose_b = r->transpose_b || t & 1;
        for (c->layout = LAYOUT_ROW; c->layout <= LAYOUT_COLUMN; c->layout++) {
            for (update_rule update = UPDATE_SET; update <= UPDATE_BLAS; update++) {
                c->update = update;
                if ((!r->layout || c->layout == r->layout) &&
                    (given ? update == given : update != UPDATE_BLAS))
                    g_array_append_val(l->out, f);
            }
        }
    }
}

static void add_types(const listing *l, const char **roles)
{
    g_autofree char *args = g_strjoinv(",", (char **)roles);
    request r = *l->request;
    r.args = args;
    r.has_type = true;
    for (r.type = ELEMENT_F32; r.type <= ELEMENT_I32; r.type++) {
        entry_function f;
        if ((l->request->has_type && r.type != l->request->type) || !entry_describe(&r, NULL, &f, NULL))
            continue;
        for (size_t i = 0; i < MIN(l->declared->count, f.convention.count); i++)
            f.convention.uses[i].is_row_table = l->declared->parameters[i].is_row_table;
        given_array_types(l->declared, &f.convention);
        add_storages(l, f);
    }
}

static void add_size_orders(const listing *l, const char **roles)
{
    static const char *const orders[][3] = {{"M", "N", "K"}, {"M", "K", "N"}, {"N", "M", "K"},
                                            {"N", "K", "M"}, {"K", "M", "N"}, {"K", "N", "M"}};
    for (size_t order = 0; order < (l->size_count == 3 ? G_N_ELEMENTS(orders) : 1); order++) {
        for (size_t i = 0; i < l->size_count; i++)
            roles[l->sizes[i]] = l->size_count == 3 ? orders[order][i] : "n";
        add_types(l, roles);
    }
}

/* A is the first input. With three pointers, the place of the scratch is past the last. */
static void add_pointer_orders(const listing *l)
{
    const char *roles[MOST_ARGUMENTS + 1] = {0};
    for (size_t c = l->pointer_count; c-- > 0;) {
        for (size_t scratch = l->pointer_count == 3 ? 3 : 0; scratch < 4; scratch++) {
            size_t inputs = 0;
            for (size_t i = 0; i < l->pointer_count; i++)
                roles[l->pointers[i]] = i == c ? "C" : i == scratch ? "scratch" : inputs++ ? "B" : "A";
            if (scratch != c)
                add_size_orders(l, roles);
        }
    }
}

/* How many arguments there are does not show, so each number is tried. */
static void add_roles(listing *l, tracee *t)
{
    const convention integers = {.count = MOST_ARGUMENTS};
    location places[MAX_PARAMETERS];
    entry_locate(&integers, t->state, places);
    for (size_t i = 0; i < MOST_ARGUMENTS; i++) {
        uint64_t value = 0;
        if (location_is_register(places[i]))
            memcpy(&value, (const uint8_t *)t->state + location_offset(places[i]), sizeof value);
        else
            t->read(t, places[i], &value, sizeof value);
        if (value > LARGEST_SIZE && t->read(t, value, &(uint8_t){0}, 1))
            l->pointers[l->pointer_count++] = i;
        else if ((uint32_t)value <= LARGEST_SIZE)
            l->sizes[l->size_count++] = i;
        else
            return;
        const bool has_sizes =
            l->size_count == 1 || l->size_count == 3 || (!l->size_count && l->request->shape_count);
        if (has_sizes && (l->pointer_count == 3 || l->pointer_count == 4))
            add_pointer_orders(l);
    }
}

GArray *witness_readings(const request *r, tracee *at_entry, const entry_function *f, bool has_roles)
{
    listing l = {
        .request = r, .declared = &f->signature, .out = g_array_new(FALSE, FALSE, sizeof(entry_function))};
    if (has_roles)
        add_storages(&l, *f);
    else
        add_roles(&l, at_entry);
    return l.out;
}
