/* Theories in which the sum is right, but alpha, beta or C's old value is misapplied. */
#include "inspect/check/diagnose/theory.h"

#include <math.h>

enum { MAX_BLOCK = 1024 };

typedef enum {
    BY_ZERO,
    BY_ONE,
    BY_ALPHA,
    BY_BETA,
    BY_ALPHA_TWICE,
    BY_BETA_TWICE,
    BY_BOTH,
    BY_BETA_AND_ONE
} scale;

typedef struct {
    scale sum, old;
    fault_kind kind;
    const char *plain, *blas; /* for a kernel without beta and with it; null where it cannot apply */
} scaling;

static const scaling scalings[] = {
    {BY_ALPHA, BY_ONE, FAULT_READS_OUTPUT, "the kernel adds to C where it should overwrite it",
     "beta is ignored: C's old value is added whole"},
    {BY_ALPHA, BY_ZERO, FAULT_MISSING_TERMS, "the kernel overwrites C where it should add to it",
     "beta is ignored: C's old value is lost"},
    {BY_ONE, BY_BETA, FAULT_FOREIGN_TERMS, "alpha is ignored", "alpha is ignored"},
    {BY_ALPHA_TWICE, BY_BETA, FAULT_FOREIGN_TERMS, "alpha is applied twice", "alpha is applied twice"},
    {BY_ALPHA, BY_BOTH, FAULT_FOREIGN_TERMS, "alpha also scales C's old value",
     "alpha also scales C's old value"},
    {BY_ALPHA, BY_BETA_AND_ONE, FAULT_READS_OUTPUT, "C's old value is added twice",
     "C's old value is added as well as beta times it"},
    {BY_ALPHA, BY_BETA_TWICE, FAULT_FOREIGN_TERMS, NULL, "beta is applied twice"},
    {BY_BOTH, BY_BETA, FAULT_FOREIGN_TERMS, NULL, "beta also scales the products"},
    {BY_BETA, BY_ALPHA, FAULT_FOREIGN_TERMS, NULL, "alpha and beta are swapped"},
    {BY_ONE, BY_ZERO, FAULT_MISSING_TERMS, NULL, "alpha and beta are ignored: C is set to A*B"},
    {BY_ONE, BY_ONE, FAULT_READS_OUTPUT, NULL, "alpha and beta are ignored: A*B is added to C"},
};

static double predict_scaling(const void *theory, const observation *o, size_t i, size_t j)
{
    const scaling *t = theory;
    double alpha = o->stage.trial.alpha, beta = o->stage.trial.beta;
    const double by[] = {0, 1, alpha, beta, alpha * alpha, beta * beta, alpha * beta, beta + 1};
    return by[t->sum] * observed_sum(o, i, j, 0, o->size.k) +
           by[t->old] * observed_cell(o, cell_at(&o->stage, MATRIX_C, i, j));
}

/* Powers of beta outgrow 24 bits, so this rounds, or wraps, about as the kernel does. */
static double predict_beta_per_block(const void *theory, const observation *o, size_t i, size_t j)
{
    size_t block = *(const size_t *)theory;
    element_type type = o->stage.subject->convention.type;
    double c = observed_cell(o, cell_at(&o->stage, MATRIX_C, i, j)), magnitude = fabs(c);
    for (size_t k = 0; k < o->size.k; k += block) {
        double sum = o->stage.trial.alpha * observed_sum(o, i, j, k, MIN(k + block, o->size.k));
        c = exact_difference(type, o->stage.trial.beta * c + sum, 0);
        magnitude = fabs(o->stage.trial.beta) * magnitude + fabs(sum);
    }
    double got = o->got[i * o->size.n + j];
    bool overflows = isinf(got) && magnitude > 0x1p127;
    return type != ELEMENT_I32 && (overflows || fabs(got - c) <= magnitude * 0x1p-20) ? got : c;
}

static bool explain_beta_per_block(const evidence *ev, explanation *out)
{
    bool beta_shows = false;
    for (size_t i = 0; i < ev->seen->len; i++)
        beta_shows |= evidence_at(ev, i)->stage.trial.beta != 0;
    for (size_t block = 1; beta_shows && block <= MAX_BLOCK; block++) {
        if (!evidence_fits(ev, predict_beta_per_block, &block))
            continue;
        out->kind = FAULT_MISSING_TERMS;
        out->pattern =
            block == 1
                ? g_strdup("beta is applied once per k, so it also scales the earlier terms")
                : g_strdup_printf(
                      "beta is applied once per block of %zu k, so it also scales the earlier blocks", block);
        out->advice = g_strdup("Apply beta only once, before the first term.");
        out->least.k = block + 1;
        return true;
    }
    return false;
}

bool explain_scalars(const evidence *ev, explanation *out)
{
    bool has_beta = convention_has(&ev->subject->convention, ROLE_BETA);
    for (size_t i = 0; i < G_N_ELEMENTS(scalings); i++) {
        const char *words = has_beta ? scalings[i].blas : scalings[i].plain;
        if (!words || !evidence_fits(ev, predict_scaling, &scalings[i]))
            continue;
        out->kind = scalings[i].kind;
        g_autofree char *where = has_beta || i > 1 ? NULL : region_phrase(ev, &out->least);
        if (where) {
            out->pattern = g_strdup_printf(scalings[i].old == BY_ONE
                                               ? "the kernel adds to C in %s, while it overwrites the rest"
                                               : "the kernel overwrites C in %s, while it adds to the rest",
                                           where);
        } else {
            out->pattern = g_strdup(words);
            explanation_locate(ev, out);
        }
        return true;
    }
    return has_beta && explain_beta_per_block(ev, out);
}
