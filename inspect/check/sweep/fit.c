/* Branch and bound over conjunctions: take a failure that is still admitted, and try each clause that shuts
 * it out. A conjunction is worth the passes that it admits, less a share for each clause. Further
 * alternatives are fitted to the passes that are left. */
#include "inspect/check/sweep/fit.h"

#include "inspect/check/sweep/vocabulary.h"

enum { MOST_STEPS = 400000, FEWEST_PASSES = 2, FEWEST_FOR_ANOTHER = 4, SHARE_FOR_ANOTHER = 16 };

/* A set of samples is `words` words: the passes fill the first `pass_words`, the failures the rest. */
typedef struct {
    const GArray *vocabulary;
    size_t words, pass_words;
    uint64_t *admits; /* a set for each clause */
    uint64_t *stack;  /* a set for each depth: what the clauses so far admit */
    guint path[MOST_CLAUSES], best_path[MOST_CLAUSES];
    size_t best_count, steps;
    double best_worth, least_plainness;
} fitter;

static void insert(uint64_t *set, size_t index) { set[index / 64] |= UINT64_C(1) << index % 64; }

static size_t shared_passes(const fitter *f, const uint64_t *a, const uint64_t *b)
{
    size_t count = 0;
    for (size_t w = 0; w < f->pass_words; w++)
        count += (size_t)__builtin_popcountll(a[w] & b[w]);
    return count;
}

static void extend(fitter *f, size_t depth, size_t most_clauses, double plainness)
{
    const uint64_t *admitted = f->stack + depth * f->words;
    size_t word = f->pass_words;
    while (word < f->words && admitted[word] == 0)
        word++;
    if (word == f->words) {
        f->best_worth = plainness * (double)shared_passes(f, admitted, admitted);
        f->best_count = depth;
        memcpy(f->best_path, f->path, sizeof f->path);
        return;
    }
    uint64_t failure = admitted[word] & -admitted[word], *next = f->stack + (depth + 1) * f->words;
    for (guint i = 0; depth < most_clauses && i < f->vocabulary->len && f->steps < MOST_STEPS; i++) {
        const uint64_t *admits = f->admits + i * f->words;
        double own = clause_plainness(&g_array_index(f->vocabulary, clause, i));
        if ((admits[word] & failure) || own < f->least_plainness)
            continue;
        f->steps++;
        if (plainness * own * (double)shared_passes(f, admitted, admits) <= f->best_worth * (1 + 1e-9))
            continue;
        for (size_t w = 0; w < f->words; w++)
            next[w] = admitted[w] & admits[w];
        f->path[depth] = i;
        extend(f, depth + 1, most_clauses, plainness * own);
    }
}

static int by_position(const void *a, const void *b)
{
    return (int)*(const guint *)a - (int)*(const guint *)b;
}

/* Takes the passes that it admits out of the bottom of the stack. */
static bool fit_conjunction(fitter *f, double fewest_passes, size_t most_clauses, conjunction *out)
{
    f->best_worth = 0.8 * fewest_passes;
    f->best_count = 0;
    for (size_t clauses = 1; clauses <= most_clauses; clauses++) {
        f->steps = 0;
        extend(f, 0, clauses, 1);
    }
    qsort(f->best_path, f->best_count, sizeof f->best_path[0], by_position);
    for (out->count = 0; out->count < f->best_count; out->count++)
        out->clauses[out->count] = g_array_index(f->vocabulary, clause, f->best_path[out->count]);
    for (size_t w = 0; w < f->pass_words; w++) {
        uint64_t admitted = UINT64_MAX;
        for (size_t i = 0; i < f->best_count; i++)
            admitted &= f->admits[f->best_path[i] * f->words + w];
        f->stack[w] &= ~admitted;
    }
    return out->count > 0;
}

static void enter_samples(const fitter *f, const GArray *samples, size_t first_word)
{
    for (guint sample = 0; sample < samples->len; sample++) {
        insert(f->stack + first_word, sample);
        for (guint i = 0; i < f->vocabulary->len; i++) {
            if (clause_holds(&g_array_index(f->vocabulary, clause, i),
                             &g_array_index(samples, quantities, sample)))
                insert(f->admits + i * f->words + first_word, sample);
        }
    }
}

rule rule_fit(const GArray *vocabulary, const GArray *passing, const GArray *failing)
{
    size_t pass_words = passing->len / 64 + 1, words = pass_words + failing->len / 64 + 1;
    g_autofree uint64_t *sets = g_new0(uint64_t, (MOST_CLAUSES + 1 + vocabulary->len) * words);
    fitter f = {.vocabulary = vocabulary,
                .words = words,
                .pass_words = pass_words,
                .stack = sets,
                .admits = sets + (MOST_CLAUSES + 1) * words};
    enter_samples(&f, passing, 0);
    enter_samples(&f, failing, pass_words);

    rule r = {0};
    if (!fit_conjunction(&f, FEWEST_PASSES, MOST_CLAUSES, &r.alternatives[0]))
        return r;
    /* With enough small alternatives anything can be fitted, so each must be plain and earn its place. */
    f.least_plainness = 0.9;
    double fewest = MAX(FEWEST_FOR_ANOTHER, (double)passing->len / SHARE_FOR_ANOTHER);
    r.count = 1;
    while (r.count < MOST_ALTERNATIVES &&
           fit_conjunction(&f, fewest, MOST_CLAUSES - r.count, &r.alternatives[r.count]))
        r.count++;
    return r;
}
