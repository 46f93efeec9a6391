/* Short lists of whole numbers, each kept once. A loop repeats the same few, however long it runs. */
#ifndef INSPECT_REPORT_VIEWER_TUPLES_H
#define INSPECT_REPORT_VIEWER_TUPLES_H

#include <glib.h>
#include <stdint.h>

/* A list that is being made. Starts zeroed. */
typedef struct {
    int64_t *items;
    size_t count, room;
} numbers;

static inline void numbers_add(numbers *list, int64_t item)
{
    if (list->count == list->room) {
        list->room = MAX(2 * list->room, 64);
        list->items = g_renew(int64_t, list->items, list->room);
    }
    list->items[list->count++] = item;
}

void numbers_append_json(GString *to, const numbers *list);

typedef struct {
    GHashTable *indexes;
    GString *json; /* all of them, between commas */
} tuples;

tuples tuples_new(void);
void tuples_clear(tuples *t);
/* The index of the tuple with those items. */
int64_t tuples_index(tuples *t, const int64_t *items, size_t count);
/* The same for the end of a list, from `start` on, which it then drops. So one list serves nested tuples. */
int64_t tuples_take(tuples *t, numbers *stack, size_t start);

#endif
