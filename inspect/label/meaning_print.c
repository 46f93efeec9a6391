/* Writes the label of one meaning. A trace has millions, so printf is kept out of it. */
#include "inspect/base/digits.h"
#include "inspect/label/meaning_node.h"

/* What a brief label keeps of a long sum, and of a long list of k. */
enum { BRIEF_PARTS = 3, BRIEF_RUNS = 4 };

static void append_index(GString *to, uint64_t index)
{
    g_string_append_c(to, '[');
    digits_append(to, index);
    g_string_append_c(to, ']');
}

static void append_element(GString *to, const char *matrix, uint32_t row, uint32_t column)
{
    g_string_append(to, matrix);
    append_index(to, row);
    append_index(to, column);
}

static void append_loaded(GString *to, uint64_t address)
{
    digits_append_hex(g_string_append_c(to, '['), address);
    g_string_append_c(to, ']');
}

static void append_leaf(GString *to, const meaning *m)
{
    if (m->kind == MEANING_LOADED && location_is_register(m->address)) {
        g_string_append(to, "earlier");
        return;
    }
    if (m->kind == MEANING_LOADED) {
        append_loaded(to, m->address);
        return;
    }
    const char *name = matrix_name(m->cell.matrix);
    if (m->kind == MEANING_ADDRESS)
        g_string_append_c(to, '&');
    if (!m->is_element) {
        g_string_append_printf(to, "pad(%s)", name);
    } else if (m->cell.matrix == MATRIX_SCRATCH) {
        g_string_append(to, name);
        append_index(to, (uint64_t)m->cell.index);
    } else {
        append_element(to, m->is_own ? "C0" : name, m->row, m->column);
    }
}

/* Each factor is followed by its star. */
static void append_multiplier(GString *to, multiplier times, bool first)
{
    if (!first)
        g_string_append(to, times.count < 0 ? " - " : " + ");
    else if (times.count < 0)
        g_string_append_c(to, '-');
    if (ABS(times.count) != 1)
        g_string_append_printf(to, "%d*", ABS(times.count));
    for (unsigned i = 0; i < times.alphas; i++)
        g_string_append(to, "alpha*");
    for (unsigned i = 0; i < times.betas; i++)
        g_string_append(to, "beta*");
}

static void append_range(GString *to, uint32_t first, uint32_t last, uint32_t step)
{
    digits_append(to, first);
    if (last == first)
        return;
    g_string_append(to, "..");
    digits_append(to, last);
    if (step > 1) {
        g_string_append_c(to, ':');
        digits_append(to, step);
    }
}

/* "0,2,5..7", or "0,2,5..7,9,...,40" */
static void append_list(GString *to, const strand *strands, size_t count, bool brief)
{
    uint32_t first = strands[0].first, last = first;
    size_t runs = 0;
    for (const strand *s = strands; s < strands + count; s++) {
        for (uint32_t k = s->first; k <= s->last; k = last + s->step) {
            if (k > last + 1) {
                if (!brief || runs < BRIEF_RUNS) {
                    append_range(to, first, last, 1);
                    g_string_append_c(to, ',');
                } else if (runs == BRIEF_RUNS) {
                    g_string_append(to, "...,");
                }
                runs++;
                first = k;
            }
            last = s->step == 1 ? s->last : k;
        }
    }
    append_range(to, first, last, 1);
}

static void append_part(GString *to, const strand *s, size_t count, bool brief)
{
    if (s->factors[0]) {
        append_leaf(to, s->factors[0]);
        if (s->factors[1])
            append_leaf(g_string_append_c(to, '*'), s->factors[1]);
    } else if (count == 1 && s->first == s->last) {
        append_element(to, "A", s->row, s->first);
        append_element(to, "*B", s->first, s->column);
    } else {
        append_element(to, "C", s->row, s->column);
        g_string_append(to, "{k=");
        if (count == 1 && s->last - s->first > s->step)
            append_range(to, s->first, s->last, s->step);
        else
            append_list(to, s, count, brief);
        g_string_append_c(to, '}');
    }
}

static void append_sum(GString *to, const meaning *m, bool brief)
{
    g_autoptr(GArray) room = m->strands ? NULL : g_array_new(FALSE, FALSE, sizeof(strand));
    size_t count;
    const strand *strands = meaning_strands(m, room, &count);
    if (count == 0)
        g_string_append_c(to, '0');
    for (size_t i = 0, parts = 0; i < count; parts++) {
        if (brief && parts >= BRIEF_PARTS && count - i > 1) {
            g_string_append_printf(to, " + %zu more", count - i);
            return;
        }
        size_t together = 1;
        while (i + together < count && strands_go_together(&strands[i], &strands[i + together]))
            together++;
        append_multiplier(to, strands[i].times, i == 0);
        append_part(to, &strands[i], together, brief);
        i += together;
    }
}

/* "[0x1000+4k]" */
static void append_stepping(GString *to, uint64_t start, int64_t step)
{
    digits_append_hex(g_string_append_c(to, '['), start);
    if (step) {
        g_string_append_c(to, step < 0 ? '-' : '+');
        digits_append(to, (uint64_t)ABS(step));
        g_string_append_c(to, 'k');
    }
    g_string_append_c(to, ']');
}

static void append_products(GString *to, const meaning *series, multiplier times, bool first)
{
    for (uint32_t k = 0; k < series->terms; k++) {
        append_multiplier(to, times, first && k == 0);
        append_loaded(to, series_address(series, 0, k));
        append_loaded(g_string_append_c(to, '*'), series_address(series, 1, k));
    }
}

/* "[0x1000+4k]*[0x2000+64k]{k=0..15}". Any two products step evenly, so they are written out. */
static void append_series(GString *to, const meaning *m, multiplier times, bool first)
{
    if (m->terms == 2) {
        append_products(to, m, times, first);
        return;
    }
    append_multiplier(to, times, first);
    append_stepping(to, m->starts[0], m->steps[0]);
    append_stepping(g_string_append_c(to, '*'), m->starts[1], m->steps[1]);
    digits_append(g_string_append(to, "{k=0.."), m->terms - 1);
    g_string_append_c(to, '}');
}

/* A long sum of loaded values. Its parts are few, and so are the levels of recursion. */
// NOLINTNEXTLINE(misc-no-recursion)
static void append_as_built(GString *to, const meaning *m, multiplier times, bool first)
{
    if (m->form == NODE_SCALE) {
        append_as_built(to, m->left, multiplier_product(times, m->times), first);
    } else if (m->form == NODE_ADD) {
        append_as_built(to, m->left, times, first);
        append_as_built(to, m->right, times, false);
    } else if (m->form == NODE_SERIES) {
        append_series(to, m, multiplier_product(times, m->times), first);
    } else if (m->form == NODE_PRODUCT) {
        for (unsigned side = 0; side < 2; side++) {
            const meaning *of = side ? m->right : m->left;
            times = of->form == NODE_SCALE ? multiplier_product(times, of->times) : times;
        }
        append_multiplier(to, times, first);
        for (unsigned side = 0; side < 2; side++) {
            const meaning *of = meaning_unscaled(side ? m->right : m->left);
            g_string_append(to, side ? "*" : "");
            g_string_append(to, of->form == NODE_ADD ? "(" : "");
            append_as_built(to, of, (multiplier){1, 0, 0}, true);
            g_string_append(to, of->form == NODE_ADD ? ")" : "");
        }
    } else if (m->form == NODE_OMITTED) {
        append_multiplier(to, times, first);
        digits_append(g_string_append_c(to, '('), m->terms);
        g_string_append(to, " earlier terms)");
    } else {
        append_multiplier(to, times, first);
        append_leaf(to, m);
    }
}

/* In brief, only the latest part is named. */
static void append_long_sum(GString *to, const meaning *m, bool brief)
{
    const multiplier times = m->form == NODE_SCALE ? m->times : (multiplier){1, 0, 0};
    const meaning *sum = meaning_unscaled(m);
    uint32_t skipped = 0;
    for (; brief && sum->parts > BRIEF_PARTS && sum->form == NODE_ADD; sum = sum->right)
        skipped += sum->left->terms;
    append_as_built(to, sum, times, true);
    if (skipped)
        g_string_append_printf(to, " + %u more", skipped);
}

static void append_label(GString *to, const meaning *m, bool brief)
{
    const bool is_piece = m && m->kind == MEANING_PIECE;
    if (is_piece) {
        g_string_append(to, "part(");
        m = m->left;
    }
    if (!m) {
        g_string_append(to, "null");
    } else if (m->kind == MEANING_UNKNOWN) {
        g_string_append_c(to, '?');
    } else if (m->kind == MEANING_SCALAR) {
        append_multiplier(to, m->times, true);
        g_string_truncate(to, to->len - 1);
    } else if (m->kind == MEANING_SUM && meaning_is_long(m)) {
        append_long_sum(to, m, brief);
    } else if (m->form == NODE_SERIES && m->steps[0] > 0 && m->times.count == 1) {
        append_products(to, m, m->times, true); /* sorted as it is */
    } else if (m->kind == MEANING_SUM) {
        append_sum(to, m, brief);
    } else {
        append_leaf(to, m);
    }
    if (is_piece)
        g_string_append_c(to, ')');
}

void meaning_print(GString *to, G_GNUC_UNUSED const scene *where, const meaning *m)
{
    append_label(to, m, false);
}
void meaning_print_brief(GString *to, const meaning *m) { append_label(to, m, true); }
