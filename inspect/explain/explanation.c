/* Makes and frees an explanation. The stages that fill it are in observe/ and groups/. */
#include "inspect/explain/explanation.h"

static void group_clear(void *element)
{
    instruction_group *group = element;
    g_free(group->name);
    g_free(group->reason);
    g_array_unref(group->entries);
}

static bool tests_predicate(const explanation *e, int entry)
{
    effects all = listing_effects(e->listing, entry);
    bool found = false;
    for (size_t i = 0; i < all.count; i++) {
        if (all.operands[i].bank != BANK_FLAGS)
            continue;
        for (const int *p = listing_producers(e->listing, entry, i); *p != NONE; p++) {
            if (e->descriptions[*p].operation != OPERATION_MASK &&
                !g_str_equal(e->listing->entries[*p].decoded->mnemonic, "ptest"))
                return false;
            found = true;
        }
    }
    return found;
}

/* The one description that depends on other instructions. */
static void reword_predicate_branches(explanation *e)
{
    for (size_t i = 0; e->listing->isa == ISA_A64 && i < e->listing->count; i++) {
        description *d = &e->descriptions[i];
        if (d->operation != OPERATION_BRANCH || !tests_predicate(e, (int)i))
            continue;
        char *text = describe_a64_predicate_branch(e->listing->entries[i].decoded);
        if (text) {
            g_free(d->text);
            d->text = text;
        }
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
    reword_predicate_branches(e);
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
