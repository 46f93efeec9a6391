/* Merges hops into rows, and sets of numbers and places into a few words. */
#include "inspect/report/why_rows.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_RUNS = 4, MOST_NAMES = 4 };

const char *hop_name(hop_kind kind)
{
    static const char *const names[] = {
        [HOP_LOAD] = "load",         [HOP_MOVE] = "move", [HOP_COPY] = "copy",   [HOP_SCALE] = "scale",
        [HOP_MULTIPLY] = "multiply", [HOP_ADD] = "add",   [HOP_STORE] = "store",
    };
    return names[kind];
}

bool way_same_deed(moment a, moment b)
{
    if (!a.instruction || !b.instruction)
        return a.instruction == b.instruction;
    return a.place.file == b.place.file && a.place.line == b.place.line &&
           (a.place.line || a.place.function == b.place.function) &&
           g_str_equal(a.instruction->mnemonic, b.instruction->mnemonic);
}

static void way_row_clear(void *data)
{
    way_row *row = data;
    g_array_unref(row->ks);
    g_ptr_array_unref(row->holdings);
}

static void add_hop(GArray *rows, size_t leg, size_t copies, const hop *h, ptrdiff_t k)
{
    way_row *row = NULL;
    for (guint i = 0; i < rows->len && !row; i++) {
        way_row *each = &g_array_index(rows, way_row, i);
        if (each->leg == leg && each->copies == copies && each->first.kind == h->kind &&
            way_same_deed(each->first.at, h->at))
            row = each;
    }
    if (!row) {
        const way_row fresh = {
            leg, copies, *h, 0, g_array_new(FALSE, FALSE, sizeof(size_t)), g_ptr_array_new()};
        g_array_append_val(rows, fresh);
        row = &g_array_index(rows, way_row, rows->len - 1);
    }
    row->first = h->at.step < row->first.at.step ? *h : row->first;
    row->last_step = MAX(row->last_step, h->last_step);
    g_ptr_array_add(row->holdings, (void *)h->holding);
    const size_t number = (size_t)k;
    if (k >= 0 && (!row->ks->len || g_array_index(row->ks, size_t, row->ks->len - 1) != number))
        g_array_append_val(row->ks, number);
}

static int by_leg_and_step(const void *left, const void *right)
{
    const way_row *a = left, *b = right;
    if (a->leg != b->leg)
        return a->leg < b->leg ? -1 : 1;
    if (a->first.at.step != b->first.at.step)
        return a->first.at.step < b->first.at.step ? -1 : 1;
    return (int)a->first.kind - (int)b->first.kind;
}

static void add_leg(GArray *rows, const fate *t, size_t leg)
{
    size_t copies = 0;
    if (leg < LEG_TERM && t->found[leg])
        add_hop(rows, leg, copies++, &(hop){.kind = HOP_COPY, .holding = t->found[leg]}, t->k);
    for (guint i = 0; i < t->legs[leg]->len; i++) {
        const hop *h = &g_array_index(t->legs[leg], hop, i);
        add_hop(rows, leg, copies, h, t->k);
        copies += leg < LEG_TERM && h->kind == HOP_COPY;
    }
}

GArray *way_rows(const GPtrArray *fates)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(way_row));
    g_array_set_clear_func(rows, way_row_clear);
    for (guint i = 0; i < fates->len; i++) {
        for (size_t leg = 0; leg < LEG_COUNT; leg++)
            add_leg(rows, g_ptr_array_index(fates, i), leg);
    }
    g_array_sort(rows, by_leg_and_step);
    return rows;
}

typedef struct {
    size_t first, last;
} run;

/* How many of the runs, from the first, are equally long and evenly spaced. */
static size_t count_alike(const run *runs, size_t count)
{
    size_t n = 1;
    while (n < count && runs[n].last - runs[n].first == runs[0].last - runs[0].first &&
           runs[n].first - runs[n - 1].first == runs[1].first - runs[0].first)
        n++;
    return n;
}

static void append_run(GString *to, const char *separator, run r)
{
    g_string_append_printf(to, "%s%zu", to->len ? separator : "", r.first);
    if (r.last > r.first)
        g_string_append_printf(to, "..%zu", r.last);
}

char *way_fold_numbers(const GArray *rising)
{
    g_autofree run *runs = g_new(run, rising->len + 1);
    size_t count = 0;
    for (guint i = 0; i < rising->len; i++) {
        const size_t number = g_array_index(rising, size_t, i);
        if (count && number <= runs[count - 1].last + 1)
            runs[count - 1].last = number;
        else
            runs[count++] = (run){number, number};
    }
    GString *text = g_string_new(NULL);
    for (size_t i = 0, parts = 0; i < count; parts++) {
        const run *r = &runs[i];
        const size_t alike = count_alike(r, count - i);
        if (parts == MOST_RUNS && i + 1 < count) {
            append_run(text, ", others, ", runs[count - 1]);
            break;
        }
        append_run(text, ", ", *r);
        if (alike > 2 && r->first == r->last) {
            g_string_append_printf(text, "..%zu:%zu", r[alike - 1].first, r[1].first - r->first);
            i += alike;
        } else if (alike > 3) {
            append_run(text, ", ", r[1]);
            append_run(text, " ... ", r[alike - 1]);
            i += alike;
        } else {
            i++;
        }
    }
    return g_string_free(text, FALSE);
}

static int by_size(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static char *fold_unsorted(GArray *numbers)
{
    g_array_sort(numbers, by_size);
    return way_fold_numbers(numbers);
}

static char *fold_registers(const GPtrArray *holdings)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GArray) lanes = g_array_new(FALSE, FALSE, sizeof(size_t));
    bool is_general = true;
    for (guint i = 0; i < holdings->len; i++) {
        const holding *h = g_ptr_array_index(holdings, i);
        const size_t lane = h->lane;
        if (h->operand && !g_ptr_array_find_with_equal_func(names, h->operand, g_str_equal, NULL))
            g_ptr_array_add(names, (void *)h->operand);
        g_array_append_val(lanes, lane);
        is_general &= !lane && h->at < REGISTER_LOCATION(vector);
    }
    GString *text = g_string_new(names->len ? NULL : "a register");
    for (guint i = 0; i < MIN(names->len, MOST_NAMES); i++)
        g_string_append_printf(text, "%s%s", i ? "/" : "", (const char *)g_ptr_array_index(names, i));
    g_string_append(text, names->len > MOST_NAMES ? "/..." : "");
    g_autofree char *folded = fold_unsorted(lanes);
    if (!is_general && names->len)
        g_string_append_printf(text, " %s %s", strpbrk(folded, ".,") ? "lanes" : "lane", folded);
    return g_string_free(text, FALSE);
}

static bool index_in(const scene *where, matrix_id id, location at, size_t *index)
{
    *index = (at - where->matrices[id].address) / element_size(where->type);
    return *index < where->matrices[id].extent;
}

char *way_fold_places(const scene *where, const GPtrArray *holdings)
{
    const holding *first = g_ptr_array_index(holdings, 0);
    if (location_is_register(first->at))
        return fold_registers(holdings);
    g_autoptr(GArray) in_scratch = g_array_new(FALSE, FALSE, sizeof(size_t));
    location lowest = first->at, highest = first->at;
    size_t index, row, column;
    for (guint i = 0; i < holdings->len; i++) {
        const location at = ((const holding *)g_ptr_array_index(holdings, i))->at;
        lowest = MIN(lowest, at);
        highest = MAX(highest, at);
        if (index_in(where, MATRIX_SCRATCH, at, &index))
            g_array_append_val(in_scratch, index);
    }
    if (in_scratch->len == holdings->len) {
        g_autofree char *folded = fold_unsorted(in_scratch);
        return g_strdup_printf("scratch[%s]", folded);
    }
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        if (index_in(where, id, lowest, &index) &&
            staged_element(&where->matrices[id], (ptrdiff_t)index, &row, &column))
            return g_strdup_printf("%s[%zu][%zu]%s", matrix_name(id), row, column,
                                   highest > lowest ? " and on" : "");
    }
    return g_strdup_printf("memory %s 0x%" PRIx64, highest > lowest ? "from" : "at", lowest);
}
