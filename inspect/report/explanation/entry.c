/* Instructions in depth: what each does, what it was given, and what feeds it and uses it. */
#include "inspect/report/explanation/sheet.h"

#include <inttypes.h>

enum { WORDS_AT = 14, MOST_NEIGHBOURS = 8 };

static void item(sheet *p, const char *title, ink colour, const char *words)
{
    if (!words)
        return;
    sheet_put(p, INK_FAINT, "  %s", title);
    sheet_move(p, p->hang = WORDS_AT);
    sheet_flow(p, colour, "%s", words);
    sheet_end(p);
}

static void print_place(sheet *p, const explanation *e, int index)
{
    const listing *l = e->listing;
    const listing_entry *entry = &l->entries[index];
    if (has_source(l, index)) {
        const char *text = source_text(entry->source);
        g_autofree char *source =
            g_strdup_printf("%s:%d  %.300s", entry->source.file, entry->source.line, text ? text : "");
        item(p, "source", INK_PLAIN, source);
    }
    for (int loop = entry->loop; loop != NONE; loop = l->loops[loop].parent) {
        g_autofree char *words = loop_words(e, loop);
        item(p, loop == entry->loop ? "in" : "", INK_PLAIN, words);
    }
    if (e->group_of[index] == NONE)
        return;
    const instruction_group *group = group_at(e, e->group_of[index]);
    g_autofree char *lines = lines_words(l, &g_array_index(group->entries, int, 0), group->entries->len);
    g_autofree char *name = g_strdup_printf("%s (%s)", group->name, lines);
    item(p, "part of", INK_WARNING, name);
    item(p, "", INK_PLAIN, group->reason);
}

static void print_seen(sheet *p, const explanation *e, const sighting *s)
{
    if (!s->executions) {
        item(p, "run", INK_PLAIN, unrun_words(e));
        return;
    }
    g_autoptr(GString) run = g_string_new(NULL);
    g_string_printf(run, "%" PRIu64 " time%s", s->executions, plural(s->executions, "s"));
    if (s->is_idle)
        g_string_append(run, "; idle: it never changed a result");
    if (s->ever_partial)
        g_string_append(run, "; at times with lanes switched off");
    if (s->lanes > 1 && s->useful_lanes)
        g_string_append_printf(run, "; at most %u of its %u lanes reached C", s->useful_lanes, s->lanes);
    item(p, "gives", sighting_ink(s), s->result);
    item(p, s->result ? "" : "seen", INK_PLAIN, s->note);
    item(p, "run", INK_PLAIN, run->str);
    const bool has_operands = s->operands && *s->operands;
    item(p, "first pass", INK_PLAIN, has_operands ? *s->operands : s->first);
    for (size_t i = 1; has_operands && s->operands[i]; i++)
        item(p, "", INK_PLAIN, s->operands[i]);
}

static void print_neighbours(sheet *p, const explanation *e, const char *title, const int *entries)
{
    for (size_t i = 0; entries && entries[i] != NONE; i++) {
        if (i == MOST_NEIGHBOURS) {
            item(p, "", INK_FAINT, "and more");
            break;
        }
        const listing_entry *entry = &e->listing->entries[entries[i]];
        const sighting *s = e->sightings ? &e->sightings[entries[i]] : NULL;
        sheet_put(p, INK_FAINT, "  %s", i ? "" : title);
        sheet_move(p, WORDS_AT);
        p->hang = WORDS_AT + 4;
        sheet_flow(p, INK_PLAIN, "line %d  %s", entry->line, entry->text);
        if (s && s->result)
            sheet_flow(p, sighting_ink(s), "  => %s", s->result);
        sheet_end(p);
    }
}

static void print_flow(sheet *p, const explanation *e, int index)
{
    const effects all = listing_effects(e->listing, index);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < all.count; i++) {
        const operand *o = &all.operands[i];
        /* A tile is many operands, which have the same writers. */
        const char *name = o->bank == BANK_ZA ? "ZA" : o->name;
        if (!(o->use & (USE_READ | USE_ADDRESS | USE_GOVERNING)) || !g_hash_table_add(shown, (void *)name))
            continue;
        g_autofree char *title = g_strdup_printf("%s from", name);
        print_neighbours(p, e, title, listing_producers(e->listing, index, i));
    }
    print_neighbours(p, e, "used by", listing_consumers(e->listing, index));
}

static void print_in_depth(sheet *p, const explanation *e, int index)
{
    const listing_entry *entry = &e->listing->entries[index];
    const description *d = &e->descriptions[index];
    sheet_put(p, INK_STRONG, "line %d  %s", entry->line, entry->text);
    sheet_end(p);
    item(p, "does", d->text ? INK_PLAIN : INK_BAD, d->text ? d->text : "(no description)");
    item(p, "", INK_PLAIN, d->detail);
    if (d->diagram) {
        sheet_block(p, INK_PLAIN, WORDS_AT, d->diagram);
        sheet_end(p);
    }
    if (e->sightings)
        print_seen(p, e, &e->sightings[index]);
    print_place(p, e, index);
    print_neighbours(p, e, "goes to", (const int[]){entry->destination, NONE});
    print_flow(p, e, index);
}

void explanation_print_entries(FILE *stream, const explained *x, const GArray *chosen)
{
    sheet p = sheet_open(stream);
    print_heading(&p, x);
    for (guint i = 0; i < chosen->len; i++) {
        if (i)
            sheet_end(&p);
        print_in_depth(&p, x->explanation, g_array_index(chosen, int, i));
    }
}
