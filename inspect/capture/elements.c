/* Keeps every element's value in each call, and finds an element by its values in the probes. */
#include "inspect/capture/elements.h"

#include <math.h>
#include <string.h>

typedef struct {
    double values[PROBES + 1];
    element_label label;
} known_element;

struct element_table {
    known_element *elements;
    size_t starts[HOLDS_RESULT + 2]; /* of each source's elements, and their end */
    GHashTable *by_probes;
};

static guint hash_probes(gconstpointer key)
{
    uint64_t bits[PROBES];
    memcpy(bits, ((const known_element *)key)->values, sizeof bits);
    /* A float's low bits are zeros in a double, so only the top of each product is well mixed. */
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15), mixed = (bits[0] * odd >> 32 ^ bits[1]) * odd;
    return (guint)(mixed >> 32);
}

static gboolean probes_agree(gconstpointer one, gconstpointer other)
{
    const known_element *a = one, *b = other;
    return a->values[0] == b->values[0] && a->values[1] == b->values[1];
}

element_table *element_table_new(shape size)
{
    const size_t counts[] = {0, size.m * size.k, size.k * size.n, size.m * size.n, size.m * size.n};
    element_table *table = g_new0(element_table, 1);
    for (size_t source = HOLDS_A; source <= HOLDS_RESULT; source++)
        table->starts[source + 1] = table->starts[source] + counts[source];
    table->elements = g_new0(known_element, table->starts[HOLDS_RESULT + 1]);
    table->by_probes = g_hash_table_new(hash_probes, probes_agree);
    return table;
}

void element_table_free(element_table *table)
{
    g_hash_table_unref(table->by_probes);
    g_free(table->elements);
    g_free(table);
}

void element_table_note(element_table *table, size_t nth_call, element_source source, const stage *st)
{
    const staged_matrix *m = &st->matrices[MIN(source - HOLDS_A, MATRIX_C)];
    known_element *e = table->elements + table->starts[source];
    for (uint32_t row = 0; row < m->rows; row++) {
        for (uint32_t column = 0; column < m->columns; column++, e++) {
            const size_t index = row * m->step.row + column * m->step.column;
            e->values[nth_call] = element_get(st->subject->convention.type, m->data, index);
            e->label = (element_label){source, row, column};
        }
    }
}

void element_table_index(element_table *table)
{
    for (size_t i = 0; i < table->starts[HOLDS_RESULT + 1]; i++) {
        known_element *e = &table->elements[i];
        /* What is the same in both probes does not depend on the data, and NaN equals nothing. */
        if (!islessgreater(e->values[0], e->values[1]))
            continue;
        known_element *twin = g_hash_table_lookup(table->by_probes, e);
        if (!twin)
            g_hash_table_add(table->by_probes, e);
        /* A result that is a copy of an input, or was never written, is that input. */
        else if (e->label.source != HOLDS_RESULT || twin->label.source == HOLDS_RESULT)
            twin->label.source = HOLDS_UNKNOWN;
    }
}

element_label element_table_find(const element_table *table, const double values[PROBES + 1])
{
    const known_element key = {.values = {values[0], values[1]}};
    const known_element *e = g_hash_table_lookup(table->by_probes, &key);
    if (!e)
        return (element_label){0};
    const double expected = e->values[SHOWN_CALL], seen = values[SHOWN_CALL];
    return expected == seen || (isnan(expected) && isnan(seen)) ? e->label : (element_label){0};
}

const char *element_source_name(element_source source)
{
    static const char *const names[] = {NULL, "A", "B", "C0", "C"};
    return names[source];
}
