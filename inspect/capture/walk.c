/* Steps through the shown launch and its probes together. */
#include "inspect/capture/walk.h"

#include <string.h>

struct walk {
    const capture_run *run;
    printout *calls[PROBES + 1];
    const work_item *items[PROBES + 1]; /* the current one, in each call */
    size_t next_item;
    bool is_in_step; /* whether it made the same printf calls in all of them */
    size_t *passes;  /* for each of the shows */
    printed now;
};

walk *walk_open(const capture_run *run, size_t launch_index, GError **error)
{
    g_autoptr(walk) w = g_new0(walk, 1);
    w->run = run;
    w->passes = g_new0(size_t, run->settings.show_count + 1);
    w->now = (printed){.launch = g_ptr_array_index(run->launches, launch_index),
                       .launch_number = launch_index + 1,
                       .ends_item = true,
                       .text = g_string_new(NULL),
                       .labels = g_array_new(FALSE, TRUE, sizeof(element_label))};
    for (size_t i = run->elements ? 0 : SHOWN_CALL; i <= SHOWN_CALL; i++) {
        w->calls[i] = printout_open(i == SHOWN_CALL ? w->now.launch : run->probes[i], error);
        if (!w->calls[i])
            return NULL;
    }
    return g_steal_pointer(&w);
}

void walk_close(walk *w)
{
    for (size_t i = 0; i <= SHOWN_CALL; i++)
        g_clear_pointer(&w->calls[i], printout_close);
    g_string_free(w->now.text, TRUE);
    g_array_unref(w->now.labels);
    g_free(w->passes);
    g_free(w);
}

static void read_record(const walk *w, size_t nth_call, size_t sequence, glass_capture_record *record)
{
    glass_capture_read(w->calls[nth_call]->reader, w->items[nth_call]->first + sequence, record);
}

static bool are_alike(const glass_capture_record *a, const glass_capture_record *b)
{
    bool alike = a->site == b->site && a->line == b->line && a->value_count == b->value_count;
    for (size_t i = 0; alike && i < a->value_count; i++)
        alike = value_lanes(&a->values[i]) == value_lanes(&b->values[i]);
    return alike;
}

/* Where the data decides what is printed, a probe's record need not be the same call. */
static bool follow_in_probe(walk *w, size_t probe)
{
    const work_item *shown = w->items[SHOWN_CALL];
    w->items[probe] = printout_find(w->calls[probe], shown->place);
    if (!w->items[probe] || w->items[probe]->count != shown->count)
        return false;
    for (size_t i = 0; i < shown->count; i++) {
        glass_capture_record ours, theirs;
        read_record(w, SHOWN_CALL, i, &ours);
        read_record(w, probe, i, &theirs);
        if (!are_alike(&ours, &theirs))
            return false;
    }
    return true;
}

static bool enter_next_item(walk *w)
{
    const GArray *items = printout_items(w->calls[SHOWN_CALL]);
    if (w->next_item == items->len)
        return false;
    w->items[SHOWN_CALL] = &g_array_index(items, work_item, w->next_item++);
    w->is_in_step = w->run->elements && follow_in_probe(w, 0) && follow_in_probe(w, 1);
    memset(w->passes, 0, w->run->settings.show_count * sizeof *w->passes);
    w->now.place = w->items[SHOWN_CALL]->place;
    w->now.sequence = 0;
    return true;
}

static void find_labels(walk *w)
{
    const glass_capture_record *shown = &w->now.record;
    glass_capture_record probes[PROBES];
    for (size_t i = 0; w->is_in_step && i < PROBES; i++)
        read_record(w, i, w->now.sequence, &probes[i]);
    size_t lanes = 0;
    for (size_t v = 0; v < shown->value_count; v++)
        lanes += value_lanes(&shown->values[v]);
    g_array_set_size(g_array_set_size(w->now.labels, 0), (guint)lanes);

    element_label *labels = (void *)w->now.labels->data;
    for (size_t v = 0; w->is_in_step && v < shown->value_count; labels += value_lanes(&shown->values[v++])) {
        for (size_t lane = 0; shown->values[v].type < GLASS_CAPTURE_POINTER && lane < shown->values[v].count;
             lane++) {
            const double values[] = {glass_capture_real(&probes[0].values[v], lane),
                                     glass_capture_real(&probes[1].values[v], lane),
                                     glass_capture_real(&shown->values[v], lane)};
            labels[lane] = element_table_find(w->run->elements, values);
        }
    }
}

static void find_site(walk *w)
{
    printed *now = &w->now;
    const GArray *sites = now->launch->program->sites;
    const rewrite_site *site =
        now->record.site < sites->len ? &g_array_index(sites, rewrite_site, now->record.site) : NULL;
    now->file = site ? site->file : NULL;
    now->show = NULL;
    if (!site || site->show < 0 || now->record.value_count != 1)
        return;
    const rewrite_show *show = &w->run->settings.shows[site->show];
    if (now->record.values[0].count == (size_t)show->rows * show->columns) {
        now->show = show;
        now->per_group = site->per_group;
        now->pass = w->passes[site->show]++;
    }
}

static void format_text(printed *now)
{
    const size_t room = now->text->allocated_len - 1;
    const size_t length = glass_capture_format(&now->record, now->text->str, room, now->spans);
    g_string_set_size(now->text, length);
    if (length > room)
        glass_capture_format(&now->record, now->text->str, length, now->spans);
}

const printed *walk_next(walk *w)
{
    if (!w->now.ends_item)
        w->now.sequence++;
    else if (!enter_next_item(w))
        return NULL;
    w->now.ends_item = w->now.sequence + 1 == w->items[SHOWN_CALL]->count;
    read_record(w, SHOWN_CALL, w->now.sequence, &w->now.record);
    find_site(w);
    format_text(&w->now);
    find_labels(w);
    return &w->now;
}
