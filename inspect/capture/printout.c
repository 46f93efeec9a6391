/* Maps a launch's buffer, and indexes it by work-item when that is first needed. */
#include "inspect/capture/printout.h"

#include <stdlib.h>

printout *printout_open(const spool_launch *launch, GError **error)
{
    g_autoptr(printout) p = g_new0(printout, 1);
    p->launch = launch;
    if (!launch->records)
        return g_steal_pointer(&p);
    p->file = g_mapped_file_new(launch->records, FALSE, error);
    if (!p->file)
        return NULL;
    const GArray *sites = launch->program->sites;
    p->formats = g_new0(const char *, sites->len);
    for (guint i = 0; i < sites->len; i++)
        p->formats[i] = g_array_index(sites, rewrite_site, i).format;
    const glass_capture_status status =
        glass_capture_open(g_mapped_file_get_contents(p->file), g_mapped_file_get_length(p->file), p->formats,
                           sites->len, &p->reader);
    if (status == GLASS_CAPTURE_OK)
        return g_steal_pointer(&p);
    (void)fail(error, "cannot read the records of %s: %s", launch->kernel, glass_capture_status_text(status));
    return NULL;
}

void printout_close(printout *p)
{
    g_clear_pointer(&p->reader, glass_capture_close);
    g_clear_pointer(&p->items, g_array_unref);
    g_clear_pointer(&p->file, g_mapped_file_unref);
    g_free((void *)p->formats);
    g_free(p);
}

size_t printout_length(const printout *p) { return p->reader ? glass_capture_length(p->reader) : 0; }

static uint64_t place_of(const spool_launch *launch, const glass_capture_record *record)
{
    if (launch_has_groups(launch))
        return record->rank;
    uint64_t place = 0;
    for (size_t d = launch->dimensions; d-- > 0;)
        place = place * launch->global[d] + record->global[d] - launch->offset[d];
    return place;
}

static int compare_places(const void *one, const void *other)
{
    const work_item *a = one, *b = other;
    return (a->place > b->place) - (a->place < b->place);
}

const GArray *printout_items(printout *p)
{
    if (p->items)
        return p->items;
    p->items = g_array_new(FALSE, FALSE, sizeof(work_item));
    glass_capture_record record;
    work_item *last = NULL;
    for (size_t i = 0; p->reader && glass_capture_read(p->reader, i, &record); i++) {
        const work_item item = {.place = place_of(p->launch, &record), .first = i};
        if (!last || last->place != item.place) {
            g_array_append_val(p->items, item);
            last = &g_array_index(p->items, work_item, p->items->len - 1);
        }
        last->count++;
    }
    if (!launch_has_groups(p->launch))
        g_array_sort(p->items, compare_places);
    return p->items;
}

const work_item *printout_find(printout *p, uint64_t place)
{
    const GArray *items = printout_items(p);
    const work_item key = {.place = place};
    return items->len ? bsearch(&key, items->data, items->len, sizeof key, compare_places) : NULL;
}
