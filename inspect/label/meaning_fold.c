/* Writes labels that differ only in evenly stepping numbers as one: B[8][0], B[9][0] is B[8..9][0]. */
#include "inspect/label/meaning.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NUMBERS = 32, HOLE = '#' };

/* A brief label with the numbers in its brackets and braces taken out: "C[#][#]{k=#..#}". */
typedef struct {
    GString *text;
    int64_t numbers[MOST_NUMBERS];
    size_t count;
} pattern;

static pattern pattern_new(void) { return (pattern){.text = g_string_sized_new(63)}; }
static void pattern_clear(pattern *p) { g_string_free(p->text, TRUE); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pattern, pattern_clear)

static void pattern_read(pattern *p, const meaning *m)
{
    meaning_print_brief(g_string_truncate(p->text, 0), m);
    p->count = 0;
    char *out = p->text->str, previous = '\0';
    for (char *in = out; *in; previous = *out++) {
        if (g_ascii_isdigit(*in) && previous && strchr("[=.,", previous) && p->count < MOST_NUMBERS) {
            p->numbers[p->count++] = (int64_t)strtoull(in, &in, 0);
            *out = HOLE;
        } else {
            *out = *in++;
        }
    }
    g_string_truncate(p->text, (gsize)(out - p->text->str));
}

/* How the numbers change along one direction of a block. */
typedef struct {
    int64_t step[MOST_NUMBERS];
    size_t length;
} axis;

static bool axis_between(const pattern *first, const pattern *second, axis *out)
{
    if (!g_string_equal(first->text, second->text))
        return false;
    for (size_t i = 0; i < first->count; i++)
        out->step[i] = (int64_t)((uint64_t)second->numbers[i] - (uint64_t)first->numbers[i]);
    return true;
}

static int64_t advance(int64_t number, int64_t step, size_t times)
{
    return (int64_t)((uint64_t)number + (uint64_t)step * times);
}

static bool lies_at(const pattern *first, const axis axes[2], size_t across, size_t down, const pattern *p)
{
    if (!g_string_equal(first->text, p->text))
        return false;
    for (size_t i = 0; i < first->count; i++) {
        if (p->numbers[i] !=
            advance(advance(first->numbers[i], axes[0].step[i], across), axes[1].step[i], down))
            return false;
    }
    return true;
}

static bool moves(const pattern *p, const axis *a)
{
    for (size_t i = 0; i < p->count; i++) {
        if (a->step[i])
            return true;
    }
    return false;
}

/* Only an address stands in brackets with no name before it. `hole` is preceded by at least one character. */
static bool is_address(const pattern *p, const char *hole)
{
    return hole[-1] == '[' && (hole - 1 == p->text->str || strchr(" *(-", hole[-2]));
}

static void append_index(GString *to, int64_t first, int64_t step, size_t length, int64_t address_unit)
{
    const int64_t ends[] = {first, advance(first, step, length - 1)};
    for (size_t i = 0; i < (step ? 2 : 1); i++)
        g_string_append_printf(to, address_unit ? "%s0x%" PRIx64 : "%s%" PRId64, i ? ".." : "", ends[i]);
    if (step && step != MAX(address_unit, 1) && step != -MAX(address_unit, 1))
        g_string_append_printf(to, ":%" PRId64, step);
}

/* A range within a range of k could not be read, so there the first and the last lane's are both given:
 * C[0][0]{k=0..48:16}..{k=15..63:16}. */
static void append_folded(GString *to, const scene *where, const pattern *p, const axis axes[2])
{
    g_autoptr(GString) last_braces = g_string_new(NULL);
    bool k_moves = false;
    size_t n = 0;
    for (const char *c = p->text->str; *c; c++) {
        const axis *a = *c == HOLE && axes[1].step[n] ? &axes[1] : &axes[0];
        if (*c != HOLE) {
            g_string_append_c(to, *c);
            if (*c == '{' || last_braces->len)
                g_string_append_c(last_braces, *c);
        } else if (last_braces->len) {
            g_string_append_printf(to, "%" PRId64, p->numbers[n]);
            g_string_append_printf(last_braces, "%" PRId64,
                                   advance(p->numbers[n], a->step[n], a->length - 1));
            k_moves |= a->step[n++] != 0;
        } else {
            const size_t unit = is_address(p, c) ? element_size(where->type) : 0;
            append_index(to, p->numbers[n], a->step[n], a->length, (int64_t)unit);
            n++;
        }
        if (*c == '}') {
            if (k_moves)
                g_string_append_printf(to, "..%s", last_braces->str);
            g_string_truncate(last_braces, 0);
            k_moves = false;
        }
    }
}

/* Any two labels step evenly, and B[0..1][0..1] would read as four: so an element may move along one of its
 * indexes alone, and two make a run only if they are neighbours. */
static bool reads_as_run(const scene *where, const pattern *p, const axis *a)
{
    size_t n = 0;
    for (const char *c = strchr(p->text->str, HOLE); c; c = strchr(c + 1, HOLE), n++) {
        const int64_t unit = is_address(p, c) ? (int64_t)element_size(where->type) : 1;
        if (a->length == 2 && a->step[n] != 0 && a->step[n] != unit && a->step[n] != -unit)
            return false;
        if (g_str_has_prefix(c, "#][#") && a->step[n] && a->step[n + 1])
            return false;
    }
    return true;
}

void meaning_print_lanes(GString *to, const scene *where, const meaning *const *lanes, size_t count)
{
    g_auto(pattern) first = pattern_new(), next = pattern_new();
    for (size_t i = 0; i < count;) {
        axis axes[2] = {{.length = 1}, {.length = 1}}, *run = &axes[0];
        pattern_read(&first, lanes[i]);
        for (; i + run->length < count; run->length++) {
            pattern_read(&next, lanes[i + run->length]);
            if (run->length == 1 ? !axis_between(&first, &next, run)
                                 : !lies_at(&first, axes, run->length, 0, &next))
                break;
        }
        if (!reads_as_run(where, &first, run))
            *run = (axis){.length = 1};
        if (i > 0)
            g_string_append(to, ", ");
        append_folded(to, where, &first, axes);
        if (run->length > 1 && !moves(&first, run))
            g_string_append_printf(to, " x%zu", run->length);
        i += run->length;
    }
}

bool meaning_print_block(GString *to, const scene *where, const meaning *const *cells, size_t rows,
                         size_t columns)
{
    g_auto(pattern) first = pattern_new(), next = pattern_new();
    axis axes[2] = {{.length = columns}, {.length = rows}};
    pattern_read(&first, cells[0]);
    for (size_t i = 1; i < rows * columns; i++) {
        pattern_read(&next, cells[i]);
        axis *begun = i == columns ? &axes[1] : i == 1 ? &axes[0] : NULL;
        if (begun ? !axis_between(&first, &next, begun)
                  : !lies_at(&first, axes, i % columns, i / columns, &next))
            return false;
    }
    for (size_t i = 0; i < first.count; i++) {
        if (axes[0].step[i] && axes[1].step[i])
            return false;
    }
    size_t copies = 1;
    for (const axis *a = axes; a < axes + 2; a++) {
        if (!reads_as_run(where, &first, a))
            return false;
        copies *= moves(&first, a) ? 1 : a->length;
    }
    append_folded(to, where, &first, axes);
    if (copies > 1)
        g_string_append_printf(to, " x%zu", copies);
    return true;
}
