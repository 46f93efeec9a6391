/* Writes an element's terms: folded, a line for each fate, or one by one as JSON. */
#include "inspect/report/element.h"

#include "inspect/report/fold.h"
#include "inspect/report/kernel.h"

#include <math.h>

enum { MOST_LINES_PER_STATUS = 16, MOST_LISTED_REPEATS = 1024 };

static const char *const status_names[] = {
    [TERM_ARRIVED] = "arrived", [TERM_MISSING] = "missing", [TERM_REPEATED] = "repeated",
    [TERM_SCALED] = "scaled",   [TERM_FOREIGN] = "foreign",
};

/* Without the whole result accounted for, a term that was not found may still be there. */
static const char *status_name(const element_terms *e, term_status status)
{
    return status == TERM_MISSING && !e->complete ? "not found" : status_names[status];
}

static void print_line(FILE *stream, const element_terms *e, const judged_term *j, const char *label,
                       size_t count)
{
    const double coefficient = j->status == TERM_MISSING ? j->expected : j->term.coefficient;
    text_print(stream, j->status == TERM_ARRIVED ? INK_GOOD : INK_BAD, "  %-9s", status_name(e, j->status));
    fprintf(stream, " %4zu   ", count);
    if (coefficient != 1)
        fprintf(stream, "%g*", coefficient);
    fputs(label, stream);
    if (j->status == TERM_REPEATED || j->status == TERM_SCALED)
        fprintf(stream, "   (the factor should be %g)", j->expected);
    fputc('\n', stream);
}

static void print_omitted(FILE *stream, size_t count)
{
    if (count)
        text_print(stream, INK_FAINT, "  %-9s %4zu   more; --json lists them all\n", "", count);
}

static bool are_alike(const judged_term *a, const judged_term *b)
{
    return a->k >= 0 && b->k >= 0 && a->status == b->status && a->term.coefficient == b->term.coefficient;
}

/* Prints as one line the term `first` and the products like it, and strikes them from `pending` by calling
 * them foreign. */
static void print_own_group(FILE *stream, const element_terms *e, GArray *pending, guint first)
{
    const judged_term model = g_array_index(pending, judged_term, first);
    g_autoptr(GArray) group = g_array_copy(pending);
    for (guint i = 0; i < pending->len; i++) {
        GArray *left =
            i == first || are_alike(&model, &g_array_index(group, judged_term, i)) ? pending : group;
        g_array_index(left, judged_term, i).status = TERM_FOREIGN;
    }
    g_autofree char *ranges = terms_ranges(group, model.status);
    g_autofree char *label =
        ranges ? g_strdup_printf("A[%zu][k]*B[k][%zu] for k = %s", e->row, e->column, ranges)
               : term_label(&e->stage, &model.term);
    print_line(stream, e, &model, label, terms_count(group, model.status));
}

static void print_own(FILE *stream, const element_terms *e, GArray *judged, term_status status)
{
    g_autoptr(GArray) pending = g_array_copy(judged);
    for (guint i = 0, lines = 0; i < pending->len && lines < MOST_LINES_PER_STATUS; i++) {
        if (g_array_index(pending, judged_term, i).status == status) {
            print_own_group(stream, e, pending, i);
            lines++;
        }
    }
    print_omitted(stream, terms_count(pending, status));
}

static void print_foreign(FILE *stream, const element_terms *e, const GArray *judged)
{
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(term));
    for (guint i = 0; i < judged->len; i++) {
        if (g_array_index(judged, judged_term, i).status == TERM_FOREIGN)
            g_array_append_val(terms, g_array_index(judged, judged_term, i).term);
    }
    fold_sort(&e->stage, terms);
    size_t done = 0;
    for (size_t lines = 0; done < terms->len && lines < MOST_LINES_PER_STATUS; lines++) {
        const term *run = &g_array_index(terms, term, done);
        const size_t length = fold_length(&e->stage, run, terms->len - done);
        g_autofree char *label = fold_label(&e->stage, run, length);
        print_line(stream, e, &(judged_term){.term = *run, .status = TERM_FOREIGN}, label, length);
        done += length;
    }
    print_omitted(stream, terms->len - done);
}

static bool all_arrived(const GArray *judged) { return terms_count(judged, TERM_ARRIVED) == judged->len; }

void element_print(FILE *stream, const element_terms *e)
{
    const subject *s = e->stage.subject;
    g_autoptr(GArray) judged = terms_compare(e);
    const shape size = e->stage.trial.size;
    g_autofree char *where =
        s ? trial_describe(s, &e->stage.trial) : g_strdup_printf("%zux%zux%zu", size.m, size.n, size.k);
    if (s) {
        kernel_print(stream, s);
        fputs("\n\n", stream);
    }
    text_print(stream, INK_PLAIN, "C[%zu][%zu] at %s: ", e->row, e->column, where);
    if (!e->complete)
        text_print(stream, INK_WARNING, "not fully explained");
    else if (all_arrived(judged))
        text_print(stream, INK_GOOD, "the right terms");
    else
        text_print(stream, INK_BAD, "WRONG terms");
    fputc('\n', stream);

    for (term_status status = TERM_ARRIVED; status < TERM_FOREIGN; status++)
        print_own(stream, e, judged, status);
    print_foreign(stream, e, judged);
    if (!e->complete && e->ran_out)
        fputs("  Probing ran out of time before it had found them all.\n", stream);
    else if (!e->complete && s)
        fputs("  These terms do not add up to the kernel's result: it holds something that is no such "
              "product.\n",
              stream);
}

static json_t *factors_json(const stage *st, const term *t)
{
    json_t *labels = json_array();
    for (size_t f = 0; f < t->factor_count; f++) {
        g_autofree char *label = factor_label(st, t->factors[f]);
        json_array_append_new(labels, json_string(label));
    }
    return labels;
}

/* A product that was added twice is listed twice. */
static json_t *products_json(const element_terms *e)
{
    json_t *products = json_array();
    for (guint i = 0; i < e->terms->len; i++) {
        const term *t = &g_array_index(e->terms, term, i);
        const double times = t->coefficient / e->stage.trial.alpha;
        const size_t copies =
            times > 1 && times <= MOST_LISTED_REPEATS && times == floor(times) ? (size_t)times : 1;
        for (size_t copy = 0; t->factor_count == 2 && copy < copies; copy++)
            json_array_append_new(products, factors_json(&e->stage, t));
    }
    return products;
}

static json_t *judged_json(const element_terms *e, const judged_term *j)
{
    return json_pack("{so so ss so? sf}", "factors", factors_json(&e->stage, &j->term), "k",
                     j->k >= 0 ? json_integer(j->k) : json_null(), "status", status_name(e, j->status),
                     "coefficient", json_real(j->term.coefficient), "expected", j->expected);
}

static json_t *observed_call_json(const trial *t)
{
    return json_pack("{so sn sn so? so?}", "shape",
                     json_sprintf("%zux%zux%zu", t->size.m, t->size.n, t->size.k), "vl", "padding", "alpha",
                     json_real(t->alpha), "beta", json_real(t->beta));
}

json_t *element_json(const element_terms *e)
{
    const subject *s = e->stage.subject;
    g_autoptr(GArray) judged = terms_compare(e);
    json_t *comparison = json_array();
    for (guint i = 0; i < judged->len; i++)
        json_array_append_new(comparison, judged_json(e, &g_array_index(judged, judged_term, i)));

    const char *judgement = all_arrived(judged) ? "correct" : "wrong";
    json_t *report =
        json_pack("{ss? so s[II]}", "verdict", e->complete ? judgement : NULL, "kernel",
                  s ? kernel_json(s) : json_null(), "element", (json_int_t)e->row, (json_int_t)e->column);
    json_object_update_new(report, s ? trial_json(s, &e->stage.trial) : observed_call_json(&e->stage.trial));
    json_object_set_new(report, "calls", json_integer((json_int_t)e->calls));
    json_object_update_new(
        report, json_pack("{so so so}", "terms", products_json(e), "comparison", comparison, "notes",
                          s ? text_json_extend(json_array(), s->program->notes) : json_array()));
    return report;
}
