/* Further runs of the program finish the call at full speed, and a few elements of C are held to each
 * reading. The program's own data show where the matrices are. Random data then decide, since a matrix of
 * ones fits every layout. */
#include "inspect/record/linked/witness.h"

#include <float.h>
#include <math.h>

enum { SAMPLES = 12, PATIENCE_SECONDS = 5, PAGE_BYTES = 4096 };

/* Thousands of readings look at the same few pages. */
typedef struct {
    tracee *tracee;
    GHashTable *pages; /* by number; null for one that is not mapped */
} snapshot;

typedef struct {
    snapshot before, after;
} witnessed_call;

bool witness_scene(const request *r, const entry_function *f, tracee *at_entry, scene *out, GError **error)
{
    const convention *c = &f->convention;
    request settled = *r;
    settled.layout = c->layout;
    settled.update = c->update;
    settled.transpose_a = c->transpose_a;
    settled.transpose_b = c->transpose_b;
    const entry_state state = launch_state(at_entry);
    entry_facts facts = entry_presume(&settled);
    return entry_read(f, &state, &facts, error) && entry_scene(c, &facts, out, error);
}

static const uint8_t *page_of(const snapshot *s, uint64_t address)
{
    gpointer number = GSIZE_TO_POINTER(address / PAGE_BYTES), page = NULL;
    if (!g_hash_table_lookup_extended(s->pages, number, NULL, &page)) {
        page = g_malloc(PAGE_BYTES);
        if (!s->tracee->read(s->tracee, address - address % PAGE_BYTES, page, PAGE_BYTES))
            g_clear_pointer(&page, g_free);
        g_hash_table_insert(s->pages, number, page);
    }
    return page;
}

/* NaN where nothing is mapped, or the matrix is misaligned. */
static double read_cell(const snapshot *s, const scene *where, matrix_id id, size_t row, size_t column)
{
    const staged_matrix *m = &where->matrices[id];
    const size_t each = element_size(where->type);
    const uint64_t address = m->address + (row * m->step.row + column * m->step.column) * each;
    const uint8_t *page = address % each ? NULL : page_of(s, address);
    return page ? element_get(where->type, page, address % PAGE_BYTES / each) : NAN;
}

static uint32_t wrapped(double whole) { return (uint32_t)(int64_t)whole; }

typedef enum { SAMPLE_WRONG, SAMPLE_RIGHT, SAMPLE_MUTE } sample_verdict;

/* A product of zero shows nothing: it would fit any memory that the call leaves alone. A and B are read
 * from the run that made C, since a program may seed its data from the clock. */
static sample_verdict judge(const witnessed_call *seen, const scene *where, size_t i, size_t j)
{
    const bool is_integer = where->type == ELEMENT_I32;
    const double alpha = where->alpha[0], beta = where->beta[0];
    const double got = read_cell(&seen->after, where, MATRIX_C, i, j);
    const double old = beta != 0 ? read_cell(&seen->before, where, MATRIX_C, i, j) : 0;
    double sum = 0, magnitude = 0;
    uint32_t whole_sum = 0;
    for (size_t k = 0; k < where->size.k && isfinite(sum + got + old); k++) {
        const double a = read_cell(&seen->after, where, MATRIX_A, i, k);
        const double b = read_cell(&seen->after, where, MATRIX_B, k, j);
        sum += alpha * a * b;
        magnitude += fabs(alpha * a * b);
        whole_sum += is_integer && isfinite(sum) ? wrapped(alpha) * wrapped(a) * wrapped(b) : 0;
    }
    if (!isfinite(sum + got + beta * old))
        return SAMPLE_WRONG;
    if (is_integer) {
        const bool is_right = whole_sum + wrapped(beta) * wrapped(old) == wrapped(got);
        return !is_right ? SAMPLE_WRONG : whole_sum ? SAMPLE_RIGHT : SAMPLE_MUTE;
    }
    const double epsilon = where->type == ELEMENT_F32 ? FLT_EPSILON : DBL_EPSILON;
    const double tolerance = 8 * sqrt((double)where->size.k) * epsilon * (magnitude + fabs(beta * old));
    if (fabs(got - sum - beta * old) > tolerance)
        return SAMPLE_WRONG;
    return fabs(sum) > tolerance ? SAMPLE_RIGHT : SAMPLE_MUTE;
}

static size_t spread(size_t sample, size_t side)
{
    return (sample * (side - 1) + SAMPLES / 2) / (SAMPLES - 1);
}

/* How many samples are not wrong, or 0 unless that is most. Two of them are C's first and last. */
static unsigned score(const witnessed_call *seen, const scene *where)
{
    unsigned counts[SAMPLE_MUTE + 1] = {0};
    for (size_t s = 0; s < SAMPLES && counts[SAMPLE_WRONG] < SAMPLES / 2; s++) {
        const size_t shuffled = s == SAMPLES - 1 ? s : s * 4 % (SAMPLES - 1);
        counts[judge(seen, where, spread(s, where->size.m), spread(shuffled, where->size.n))]++;
    }
    return counts[SAMPLE_RIGHT] && counts[SAMPLE_WRONG] < SAMPLES / 2 ? SAMPLES - counts[SAMPLE_WRONG] : 0;
}

typedef struct {
    unsigned score;
    size_t cells; /* a reading that names only a corner of C fits less than one that names it all */
} merit;

/* Lets `after` finish the call, and keeps the readings that fit best. */
static void keep_best(const request *r, tracee *before, tracee *after, GArray *readings)
{
    g_autoptr(GHashTable) old_pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) new_pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const witnessed_call seen = {{before, old_pages}, {after, new_pages}};
    const guint count = after && launch_finish_call(after) ? readings->len : 0;
    entry_function *all = (void *)readings->data;
    merit best = {0};
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        scene where;
        if (!witness_scene(r, &all[i], before, &where, NULL))
            continue;
        const merit own = {score(&seen, &where), where.size.m * where.size.n};
        if (own.score > best.score || (own.score == best.score && own.cells > best.cells)) {
            best = own;
            kept = 0;
        }
        if (own.score && own.score == best.score && own.cells == best.cells)
            all[kept++] = all[i];
    }
    g_array_set_size(readings, kept);
}

/* As much of each matrix as every reading takes it to hold. False if no reading gives a scene. */
static bool common_scene(const request *r, tracee *at_entry, const GArray *readings, scene *out)
{
    bool is_found = false;
    for (guint i = 0; i < readings->len; i++) {
        scene own;
        if (!witness_scene(r, &g_array_index(readings, entry_function, i), at_entry, &own, NULL))
            continue;
        *out = is_found ? *out : own;
        is_found = true;
        for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++)
            out->matrices[id].extent = MIN(out->matrices[id].extent, own.matrices[id].extent);
    }
    return is_found;
}

static bool decide_on_random_data(const launch *how, tracee *at_entry, GArray *readings)
{
    scene common = {0};
    if (!common_scene(how->request, at_entry, readings, &common))
        return false;
    /* A function that never returns can still be traced, and should not keep its user waiting. */
    launch brief = *how;
    brief.seconds = how->request->seconds > 0 ? how->seconds : PATIENCE_SECONDS;
    g_autoptr(tracee) after = launch_to_entry(&brief, NULL);
    g_autoptr(tracee) before = after ? launch_to_entry(how, NULL) : NULL;
    if (!before || !launch_overwrite(before, &common, 1, NULL) || !launch_overwrite(after, &common, 1, NULL))
        return false;
    keep_best(how->request, before, after, readings);
    return readings->len > 0;
}

/* Says only what a user would not presume. */
static void note_reading(const request *r, bool had_roles, const convention *c, GPtrArray *notes)
{
    g_autoptr(GString) options = g_string_new(NULL);
    g_autofree char *args = convention_args(c);
    if (!had_roles)
        g_string_append_printf(options, " --args %s --type %s", args, element_name(c->type));
    g_string_append(options, !r->layout && c->layout == LAYOUT_COLUMN ? " --layout col" : "");
    g_string_append(options, c->transpose_a && !r->transpose_a ? " --transpose-a" : "");
    g_string_append(options, c->transpose_b && !r->transpose_b ? " --transpose-b" : "");
    if (options->len)
        g_ptr_array_add(notes, g_strdup_printf("by its result, %s is taken as%s", r->function, options->str));
}

bool witness_settle(const launch *how, tracee *at_entry, bool has_roles, entry_function *f, GPtrArray *notes)
{
    const request *r = how->request;
    g_autoptr(GArray) readings = witness_readings(r, at_entry, f, has_roles);
    if (readings->len <= has_roles)
        return has_roles;
    if (!has_roles) {
        g_autoptr(tracee) after = launch_to_entry(how, NULL);
        keep_best(r, at_entry, after, readings);
    }
    if (!decide_on_random_data(how, at_entry, readings)) {
        if (!r->layout)
            g_ptr_array_add(notes, g_strdup_printf("no result of %s shows its layout, so it is taken to be "
                                                   "row-major: --layout says otherwise",
                                                   r->function));
        return false;
    }
    *f = g_array_index(readings, entry_function, 0);
    note_reading(r, has_roles, &f->convention, notes);
    return true;
}
