/* Makes and frees an explanation. The stages that fill it are in observe/ and groups/. */
#include "inspect/explain/explanation.h"

static void group_clear(void *element)
{
    instruction_group *group = element;
    g_free(group->name);
    g_free(group->reason);
    g_array_unref(group->entries);
}

static flags_origin origin_in(const explanation *e, int setter)
{
    const description *d = &e->descriptions[setter];
    if (d->operation == OPERATION_MASK || g_str_equal(e->listing->entries[setter].decoded->mnemonic, "ptest"))
        return FLAGS_OF_PREDICATE;
    return d->is_float ? FLAGS_OF_FLOATS : FLAGS_OF_INTEGERS;
}

/* Integers, unless all that can have set the flags that the entry reads are of one other kind. */
static flags_origin origin_of_flags(const explanation *e, int entry)
{
    effects all = listing_effects(e->listing, entry);
    for (size_t i = 0; i < all.count; i++) {
        if (all.operands[i].bank != BANK_FLAGS || !(all.operands[i].use & USE_READ))
            continue;
        const int *setters = listing_producers(e->listing, entry, i);
        for (const int *p = setters; *p != NONE; p++)
            if (origin_in(e, *p) != origin_in(e, *setters))
                return FLAGS_OF_INTEGERS;
        if (*setters != NONE)
            return origin_in(e, *setters);
    }
    return FLAGS_OF_INTEGERS;
}

/* Only these descriptions depend on other instructions. */
static void reword_conditions(explanation *e)
{
    for (size_t i = 0; e->listing->isa == ISA_A64 && i < e->listing->count; i++) {
        flags_origin flags = e->descriptions[i].text ? origin_of_flags(e, (int)i) : FLAGS_OF_INTEGERS;
        if (flags == FLAGS_OF_INTEGERS)
            continue;
        description_clear(&e->descriptions[i]);
        e->descriptions[i] = describe_a64_after(e->listing->entries[i].decoded, e->vector_bytes, flags);
    }
}

explanation *explanation_new(const listing *l, unsigned vector_bytes)
{
    explanation *e = g_new0(explanation, 1);
    e->listing = l;
    e->vector_bytes = vector_bytes;
    e->descriptions = g_new0(description, l->count);
    e->group_of = g_new(int, l->count);
    e->groups = g_array_new(FALSE, TRUE, sizeof(instruction_group));
    g_array_set_clear_func(e->groups, group_clear);
    for (size_t i = 0; i < l->count; i++) {
        if (l->entries[i].decoded)
            e->descriptions[i] = describe(l->entries[i].decoded, vector_bytes);
        e->undescribed += !e->descriptions[i].text;
        e->group_of[i] = NONE;
    }
    reword_conditions(e);
    return e;
}

static void sighting_clear(sighting *s)
{
    g_free(s->result);
    g_free(s->first);
    g_free(s->note);
    g_strfreev(s->operands);
}

void explanation_free(explanation *e)
{
    for (size_t i = 0; i < e->listing->count; i++) {
        description_clear(&e->descriptions[i]);
        if (e->sightings)
            sighting_clear(&e->sightings[i]);
    }
    g_free(e->descriptions);
    g_free(e->sightings);
    g_free(e->loops);
    g_array_unref(e->groups);
    g_free(e->group_of);
    g_free(e);
}
