/* The annotated listing. A row has the line, a bar for each loop, the group's tag, a mark, and the words:
 *
 *   133 |||  c  vpgatherqd ymm0 {k2}, [zmm14]    gather 8 32-bit integers  => B[k+8..k+15][j]
 */
#include "inspect/report/explanation/sheet.h"

enum { MOST_BARS = 8, TAG_WIDTH = 3, LEAST_TEXT_WIDTH = 24, MOST_MNEMONIC_WIDTH = 10 };

typedef struct {
    sheet *sheet;
    const explanation *e;
    int line_width, source_width, mnemonic_width;
    size_t bars_at, tag_at, text_at, words_at; /* columns */
    char margin[64];

    unsigned *tags; /* for each group, from 1; 0 until it is named */
    unsigned tag_count;
    GHashTable *said;    /* reasons and diagrams, which are given once */
    GHashTable *sources; /* the source lines shown since the last loop began or ended */
} layout;

/* With the operands in a column. */
static char *aligned(const layout *y, const char *text)
{
    const size_t length = strcspn(text, " \t");
    const char *operands = text + length + strspn(text + length, " \t");
    return g_strchomp(g_strdup_printf("%-*.*s %s", y->mnemonic_width, (int)length, text, operands));
}

static int digits(int number) { return snprintf(NULL, 0, "%d", number); }

static void measure(layout *y)
{
    const listing *l = y->e->listing;
    size_t depth = 0, text_width = LEAST_TEXT_WIDTH;
    for (size_t i = 0; i < l->loop_count; i++)
        depth = MAX(depth, l->loops[i].depth);
    for (size_t i = 0; i < l->count; i++)
        y->mnemonic_width =
            MAX(y->mnemonic_width, (int)MIN(strcspn(l->entries[i].text, " \t"), MOST_MNEMONIC_WIDTH));
    for (size_t i = 0; i < l->count; i++) {
        g_autofree char *text = aligned(y, l->entries[i].text);
        text_width = MAX(text_width, strlen(text));
        y->line_width = MAX(y->line_width, digits(l->entries[i].line));
        if (has_source(l, (int)i))
            y->source_width = MAX(y->source_width, digits(l->entries[i].source.line));
    }
    y->bars_at = (size_t)y->line_width + 1 + (y->source_width ? (size_t)y->source_width + 2 : 0);
    y->tag_at = y->bars_at + MIN(depth, MOST_BARS) + 1;
    y->text_at = y->tag_at + TAG_WIDTH + 2;
    y->words_at = y->text_at + MIN(text_width, y->sheet->width * 3 / 8 - 3) + 2;
}

static unsigned depth_of(const listing *l, int loop) { return loop == NONE ? 0 : l->loops[loop].depth; }

/* Draws the bars after whatever the row has so far, and keeps them for the lines that it wraps to. */
static void draw_bars(layout *y, unsigned depth)
{
    g_snprintf(y->margin, sizeof y->margin, "%*s%.*s", (int)y->bars_at, "", (int)depth, "||||||||");
    sheet_put(y->sheet, INK_FAINT, "%s", y->margin + y->sheet->column);
    y->sheet->margin = y->margin;
}

static void print_loop_starts(layout *y, int loop, int entry)
{
    const listing *l = y->e->listing;
    if (loop == NONE || (entry > 0 && listing_loop_holds(l, loop, entry - 1)))
        return;
    print_loop_starts(y, l->loops[loop].parent, entry);
    g_autofree char *words = loop_words(y->e, loop);
    draw_bars(y, MIN(l->loops[loop].depth, MOST_BARS) - 1);
    sheet_put(y->sheet, INK_FAINT, "+- ");
    if (entry == l->loops[loop].first)
        sheet_put(y->sheet, INK_STRONG, "%s", words);
    else
        sheet_put(y->sheet, INK_FAINT, "more of loop %d", loop + 1);
    sheet_end(y->sheet);
}

/* A gap, through which pass the bars of the loops that go on. */
static void print_loop_end(layout *y, int next)
{
    const listing *l = y->e->listing;
    int loop = l->entries[next - 1].loop;
    while (loop != NONE && !listing_loop_holds(l, loop, next))
        loop = l->loops[loop].parent;
    if (loop == l->entries[next - 1].loop)
        return;
    draw_bars(y, MIN(depth_of(l, loop), MOST_BARS));
    sheet_end(y->sheet);
}

static void print_source(layout *y, int entry, unsigned depth)
{
    const source_place place = y->e->listing->entries[entry].source;
    if (!has_source(y->e->listing, entry) ||
        !g_hash_table_add(y->sources, g_strdup_printf("%s:%d", place.file, place.line)))
        return;
    g_autofree char *file = g_path_get_basename(place.file);
    const char *text = source_text(place);
    draw_bars(y, depth);
    sheet_move(y->sheet, y->text_at);
    y->sheet->hang = y->text_at + 4;
    sheet_flow(y->sheet, INK_FAINT, "// %s:%d  %.300s", file, place.line, text ? text : "");
    sheet_end(y->sheet);
}

/* a ... z, aa, ab ... */
static void print_tag(layout *y, unsigned tag)
{
    char letters[8] = "", *start = letters + sizeof letters - 1;
    for (; tag; tag = (tag - 1) / 26)
        *--start = (char)('a' + (tag - 1) % 26);
    sheet_move(y->sheet, y->tag_at);
    sheet_put(y->sheet, INK_WARNING, "%s", start);
}

static int loop_of_group(const explanation *e, int group)
{
    return e->listing->entries[g_array_index(group_at(e, group)->entries, int, 0)].loop;
}

static int compare_ints(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

/* The copies of a group in an unrolled loop share its tag and its heading. */
static void name_group(layout *y, int index, unsigned depth)
{
    const explanation *e = y->e;
    const instruction_group *group = group_at(e, index);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int));
    unsigned copies = 0;
    y->tag_count++;
    for (int i = 0; i < (int)e->groups->len; i++) {
        const instruction_group *other = group_at(e, i);
        if (y->tags[i] || loop_of_group(e, i) != loop_of_group(e, index) ||
            !g_str_equal(other->name, group->name))
            continue;
        y->tags[i] = y->tag_count;
        g_array_append_vals(members, other->entries->data, other->entries->len);
        copies++;
    }
    g_array_sort(members, compare_ints);
    g_autofree char *lines = lines_words(e->listing, &g_array_index(members, int, 0), members->len);
    draw_bars(y, depth);
    print_tag(y, y->tag_count);
    y->sheet->hang = y->tag_at + 3;
    sheet_flow(y->sheet, INK_WARNING, ": %s", group->name);
    if (copies > 1)
        sheet_flow(y->sheet, INK_PLAIN, " (%u times: %s)", copies, lines);
    else
        sheet_flow(y->sheet, INK_PLAIN, " (%s)", lines);
    if (group->reason && g_hash_table_add(y->said, group->reason)) {
        sheet_move(y->sheet, y->sheet->hang);
        sheet_flow(y->sheet, INK_PLAIN, "%s", group->reason);
    }
    sheet_end(y->sheet);
}

/* Beside what went before if all of it fits there, and otherwise below. */
static void add_words(layout *y, ink colour, const char *before, const char *words)
{
    sheet *p = y->sheet;
    if (p->column + 2 + strlen(before) + strlen(words) > p->width)
        sheet_move(p, y->words_at);
    else
        sheet_put(p, INK_PLAIN, "  ");
    sheet_flow(p, colour, "%s%s", before, words);
}

/* Of a matrix's elements, the first pass only repeats the formula with zeros, so it is left to --line. */
static bool first_adds_something(const sighting *s)
{
    const bool is_numbers = s->content == CONTENT_INDEX || s->content == CONTENT_OFFSET;
    if (!s->first || g_strcmp0(s->first, s->result) == 0)
        return false;
    return s->result ? is_numbers && s->lanes > 1 : s->content != CONTENT_OTHER || s->lanes > 1;
}

static void print_sighting(layout *y, const sighting *s)
{
    if (s->result)
        add_words(y, sighting_ink(s), "=> ", s->result);
    if (first_adds_something(s))
        add_words(y, s->result ? INK_FAINT : sighting_ink(s), s->executions > 1 ? "at first " : "=> ",
                  s->first);
    if (s->note)
        add_words(y, INK_PLAIN, "-- ", s->note);
}

static void print_row(layout *y, int index, unsigned depth)
{
    sheet *p = y->sheet;
    const explanation *e = y->e;
    const listing_entry *entry = &e->listing->entries[index];
    const description *d = &e->descriptions[index];
    const sighting *s = e->sightings ? &e->sightings[index] : NULL;
    const bool is_unrun = s && !s->executions;
    const ink colour = is_unrun ? INK_FAINT : INK_PLAIN;

    sheet_put(p, colour, "%*d", y->line_width, entry->line);
    if (has_source(e->listing, index))
        sheet_put(p, INK_FAINT, " :%d", entry->source.line);
    draw_bars(y, depth);
    if (e->group_of[index] != NONE)
        print_tag(y, y->tags[e->group_of[index]]);
    sheet_move(p, y->text_at - 2);
    sheet_put(p, INK_STRONG, "%c ", !d->text ? '?' : is_unrun ? '-' : s && s->is_idle ? '~' : ' ');
    g_autofree char *text = aligned(y, entry->text);
    p->hang = y->text_at + (size_t)y->mnemonic_width + 1;
    sheet_flow(p, colour, "%s", text);
    sheet_put(p, INK_PLAIN, " ");
    sheet_move(p, y->words_at);
    p->hang = y->words_at + 3;
    sheet_flow(p, d->text ? colour : INK_BAD, "%s", d->text ? d->text : "(no description)");
    if (entry->destination != NONE)
        sheet_flow(p, colour, " (line %d)", e->listing->entries[entry->destination].line);
    if (s)
        print_sighting(y, s);
    if (d->diagram && d->text && !is_unrun && g_hash_table_add(y->said, d->text))
        sheet_block(p, INK_FAINT, y->text_at + 2, d->diagram);
    sheet_end(p);
}

static void print_entry(layout *y, int index)
{
    const listing *l = y->e->listing;
    const listing_entry *entry = &l->entries[index];
    const unsigned depth = MIN(depth_of(l, entry->loop), MOST_BARS);
    if (index && entry->loop != entry[-1].loop) {
        g_hash_table_remove_all(y->sources);
        print_loop_end(y, index);
    }
    print_loop_starts(y, entry->loop, index);
    if (entry->label) {
        draw_bars(y, depth);
        sheet_move(y->sheet, y->tag_at + TAG_WIDTH);
        sheet_put(y->sheet, INK_PLAIN, "%s:", entry->label);
        sheet_end(y->sheet);
    }
    print_source(y, index, depth);
    const int group = y->e->group_of[index];
    if (group != NONE && !y->tags[group])
        name_group(y, group, depth);
    print_row(y, index, depth);
}

void print_listing(sheet *p, const explanation *e)
{
    g_autofree unsigned *tags = g_new0(unsigned, e->groups->len + 1);
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    layout y = {.sheet = p, .e = e, .tags = tags, .said = said, .sources = sources};
    measure(&y);
    for (size_t i = 0; i < e->listing->count; i++)
        print_entry(&y, (int)i);
}
