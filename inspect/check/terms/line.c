/* Walks a line of cells, finding what each is multiplied by. Loops make regular terms, so it guesses the rest
 * from those found, tests the guess in one call, and bisects only for the first cell that departs from it. */
#include "inspect/check/terms/search.h"

enum { MAX_PERIOD = 256, GALLOP = 8 };

typedef struct {
    search *search;
    const stage *stage;
    cell_line line;
    matrix_id partner;
    GArray *guess;
    size_t first_term; /* of this walk, among the known */
} walk;

/* Each term is the one `period` before it, with its factors moved on. */
typedef struct {
    size_t period;
    ptrdiff_t moves[2];
} rhythm;

static factor anchor_at(const walk *w, ptrdiff_t place)
{
    return (factor){w->line.start.matrix, w->line.start.index + place * w->line.step};
}

static ptrdiff_t place_of(const walk *w, const term *t)
{
    return (t->factors[0].index - w->line.start.index) / w->line.step;
}

static bool is_own_partner(const walk *w) { return w->partner == w->line.start.matrix; }

static bool guess_holds(walk *w, ptrdiff_t from, ptrdiff_t to)
{
    search *s = w->search;
    if (s->stopped)
        return true;
    cells_zero(w->stage);
    s->seed++;
    if (is_own_partner(w))
        from = 0;
    else
        cells_scatter(w->stage, w->partner, s->seed, s->limit);
    for (ptrdiff_t place = from; place < to; place++)
        cell_set(w->stage, anchor_at(w, place), exact_value(s->seed, anchor_at(w, place), s->limit));
    return search_residual(s, w->guess) == 0;
}

/* The line's count if the guess holds to the end. */
static ptrdiff_t first_surprise(walk *w, ptrdiff_t from)
{
    ptrdiff_t good = from, bad = w->line.count;
    if (guess_holds(w, from, bad))
        return bad;
    for (ptrdiff_t reach = 1; bad - good > 1;) {
        ptrdiff_t middle = good + MIN(reach, (bad - good) / 2);
        if (guess_holds(w, good, middle)) {
            good = middle;
            reach = MIN(reach * GALLOP, w->line.count);
        } else {
            bad = middle;
        }
    }
    return good;
}

/* f(x) = bare * x + square * x * x, so f(1) and f(-1) give both. */
static void find_powers(walk *w, factor anchor)
{
    double at[2];
    for (size_t i = 0; i < 2; i++) {
        cells_zero(w->stage);
        cell_set(w->stage, anchor, i ? -1 : 1);
        at[i] = search_residual(w->search, NULL);
    }
    term powers[] = {{{anchor}, 1, (at[0] - at[1]) / 2}, {{anchor, anchor}, 2, (at[0] + at[1]) / 2}};
    for (size_t i = 0; i < 2; i++)
        if (powers[i].coefficient != 0 && !w->search->stopped)
            g_array_append_val(w->search->found->terms, powers[i]);
}

static void resolve(walk *w, factor anchor)
{
    const GArray *known = w->search->found->terms;
    factor near = {w->partner, known->len > w->first_term
                                   ? g_array_index(known, term, known->len - 1).factors[1].index
                                   : 0};
    if (is_own_partner(w))
        find_powers(w, anchor);
    search_partners(w->search, &anchor, near,
                    is_own_partner(w) ? anchor.index : cells_end(w->stage, w->partner));
}

static term moved(term t, const rhythm *r)
{
    for (size_t i = 0; i < MIN(t.factor_count, G_N_ELEMENTS(t.factors)); i++)
        t.factors[i].index += r->moves[i];
    return t;
}

/* For how many of the latest terms the rhythm holds. */
static size_t run_length(const term *terms, size_t count, const rhythm *r)
{
    size_t run = 0;
    for (size_t i = count; i > r->period; i--, run++) {
        term next = moved(terms[i - 1 - r->period], r);
        if (term_order(&next, &terms[i - 1]) != 0 || next.coefficient != terms[i - 1].coefficient)
            break;
    }
    return run;
}

static ptrdiff_t step_along_k(const stage *st, matrix_id m)
{
    return (ptrdiff_t)(m == MATRIX_B ? st->matrices[m].step.row : st->matrices[m].step.column);
}

/* The rhythm that has held longest; failing that, the last anchor's `fresh` terms again at the next k. */
static rhythm find_rhythm(const walk *w, const term *terms, size_t count, size_t fresh)
{
    rhythm best = {fresh, {step_along_k(w->stage, w->line.start.matrix), step_along_k(w->stage, w->partner)}};
    size_t longest = 0;
    for (size_t period = fresh; period < count && period <= MAX_PERIOD; period++) {
        const factor *now = terms[count - 1].factors, *then = terms[count - 1 - period].factors;
        rhythm r = {period, {now[0].index - then[0].index, now[1].index - then[1].index}};
        size_t run = r.moves[0] > 0 ? run_length(terms, count, &r) : 0;
        /* After a lone jump, any period that spans it holds for one anchor longer than the true one. */
        if (run > (longest ? longest + fresh : 0)) {
            longest = run;
            best = r;
        }
    }
    return best;
}

static bool is_within(const walk *w, const term *t)
{
    ptrdiff_t partner = t->factors[1].index;
    ptrdiff_t end = is_own_partner(w) ? t->factors[0].index + 1 : cells_end(w->stage, w->partner);
    return place_of(w, t) < w->line.count &&
           (t->factor_count == 1 || (partner >= cells_first(w->stage, w->partner) && partner < end));
}

static void guess_on(walk *w, ptrdiff_t from, size_t fresh)
{
    const GArray *known = w->search->found->terms;
    const term *terms = &g_array_index(known, term, w->first_term);
    size_t count = known->len - w->first_term;
    rhythm r = find_rhythm(w, terms, count, fresh);
    g_autoptr(GArray) sequel = g_array_new(false, false, sizeof(term));
    g_array_append_vals(sequel, terms + count - r.period, (guint)r.period);
    for (size_t i = 0; i < w->stage->trial.size.k * r.period; i++) {
        term next = moved(g_array_index(sequel, term, i), &r);
        if (!is_within(w, &next))
            break;
        g_array_append_val(sequel, next);
        if (place_of(w, &next) >= from)
            g_array_append_val(w->guess, next);
    }
}

void search_line(search *s, cell_line line, matrix_id partner, const GArray *opening)
{
    GArray *known = s->found->terms;
    g_autoptr(GArray) guess = g_array_new(false, false, sizeof(term));
    walk w = {s, &s->found->stage, line, partner, guess, known->len};
    if (opening)
        g_array_append_vals(guess, opening->data, opening->len);
    for (ptrdiff_t from = 0; from < line.count;) {
        ptrdiff_t surprise = first_surprise(&w, from);
        if (s->stopped)
            return;
        for (size_t i = 0; i < guess->len; i++)
            if (place_of(&w, &g_array_index(guess, term, i)) < surprise)
                g_array_append_val(known, g_array_index(guess, term, i));
        if (surprise == line.count)
            return;
        size_t before = known->len;
        resolve(&w, anchor_at(&w, surprise));
        from = surprise + 1;
        g_array_set_size(guess, 0);
        if (known->len > before)
            guess_on(&w, from, known->len - before);
    }
}
