/* Chooses shapes around every likely edge, then strides and scalars for each, within a budget of terms. */
#include "inspect/check/sweep/plan.h"

#include "inspect/check/sweep/domain.h"

enum { PLAN_SEED = 4099, VARIANTS_OF_A_GIVEN_SHAPE = 24, CHEAP_EDGE = 64 };

/* In terms, M * N * K. QEMU takes some fifty times as long over one, and an OpenCL device pads every
 * size to whole work-groups. */
typedef struct {
    double thorough; /* the most that a case with all calls may have */
    double largest;  /* the most that any may have, unless nothing smaller is allowed */
    size_t longest, random_shapes;
    shape bulk; /* large along every axis */
} budget;

static const budget native = {0x1p19, 0x1p26, 4096, 60, {277, 301, 389}};
static const budget emulated = {0x1p15, 0x1p22, 1024, 24, {131, 139, 149}};

typedef struct {
    const subject *subject;
    const budget *budget;
    GArray *cases;
    GRand *random;
    unsigned vl;
} planner;

static void add_case(planner *p, shape size, bool is_plain)
{
    const subject *s = p->subject;
    double terms = shape_terms(size);
    planned_case c = {trial_plain(s, size), CASE_ALL_CALLS, is_plain};
    if (!is_plain && terms > p->budget->thorough)
        c.calls = terms > p->budget->largest / 4 ? CASE_ONE_CALL : CASE_TWO_CALLS;
    if (p->vl)
        c.trial.vl = p->vl;
    if (!is_plain) {
        domain_draw_padding(s, p->random, &c.trial);
        do /* alpha = 0 would hide what a costly or rare shape is there to show */
            domain_draw_scalars(s, p->random, &c.trial);
        while (c.trial.alpha == 0 && MAX(size.m, MAX(size.n, size.k)) > 16);
    }
    g_array_append_val(p->cases, c);
}

static shape nearest_shape(const planner *p, size_t m, size_t n, size_t k)
{
    const size_t wanted[] = {m, n, k};
    shape size = p->subject->convention.fixed;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        size_t multiple = domain_multiple(p->subject, axis), value = wanted[axis];
        /* Sizes below one tile would all round to the same. */
        domain_set_size(p->subject, &size, axis,
                        value < multiple ? multiple * (1 + (value - 1) / 2 % 3) : value);
    }
    return size;
}

static void add(planner *p, size_t m, size_t n, size_t k)
{
    shape size = nearest_shape(p, m, n, k);
    if (shape_terms(size) > p->budget->largest || !convention_allows(&p->subject->convention, size))
        return;
    for (guint i = 0; shape_terms(size) > p->budget->thorough / 8 && i < p->cases->len; i++) {
        const trial *t = &g_array_index(p->cases, planned_case, i).trial;
        if (t->size.m == size.m && t->size.n == size.n && t->size.k == size.k && (!p->vl || t->vl == p->vl))
            return;
    }
    add_case(p, size, false);
}

static size_t pick(planner *p, const size_t *values, size_t count)
{
    return values[random_below(p->random, count)];
}

/* The other sizes are at times past a whole tile, since an edge may be wrong only beside a main loop. */
static void add_along(planner *p, int axis, size_t value)
{
    static const size_t beside[] = {3, 5, 7, 2, 9, 11, 17, 19, 35, 37};
    size_t count =
        G_N_ELEMENTS(beside) - (p->budget == &emulated ? 2 : 0) - (value > CHEAP_EDGE && p->vl ? 2 : 0);
    size_t sizes[AXIS_COUNT];
    for (int other = 0; other < AXIS_COUNT; other++)
        sizes[other] = other == axis ? value : pick(p, beside, count);
    add(p, sizes[AXIS_M], sizes[AXIS_N], sizes[AXIS_K]);
}

static void add_on_each_axis(planner *p, size_t value)
{
    if (domain_has_one_size(p->subject)) {
        add(p, value, value, value);
        return;
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        add_along(p, axis, value);
}

static void add_edges(planner *p)
{
    for (size_t size = 1; size <= 18; size++)
        add_on_each_axis(p, size);
    for (const size_t *edge = likely_edges; *edge && *edge <= p->budget->longest; edge++) {
        if (*edge < 20 || (*edge > CHEAP_EDGE && domain_has_one_size(p->subject) && (*edge & (*edge - 1))))
            continue;
        if (*edge <= CHEAP_EDGE)
            add_on_each_axis(p, *edge - 1);
        if (*edge <= CHEAP_EDGE || (*edge & (*edge - 1)) == 0)
            add_on_each_axis(p, *edge);
        add_on_each_axis(p, *edge + (*edge > 256 ? 77 : 1));
    }
}

static void add_mixtures(planner *p)
{
    static const shape corners[] = {{1, 1, 1},    {1, 1, 37},   {1, 37, 1},   {37, 1, 1},     {1, 35, 19},
                                    {35, 1, 19},  {35, 19, 1},  {2, 2, 2},    {4, 4, 4},      {5, 5, 5},
                                    {8, 8, 8},    {16, 16, 16}, {17, 17, 17}, {32, 32, 32},   {24, 48, 12},
                                    {8, 16, 4},   {32, 16, 48}, {48, 48, 48}, {64, 64, 64},   {42, 32, 16},
                                    {31, 47, 23}, {67, 71, 69}, {96, 96, 96}, {128, 128, 128}};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
        add(p, corners[i].m, corners[i].n, corners[i].k);
    size_t most = p->budget == &native ? 80 : 36;
    for (size_t i = 0; i < p->budget->random_shapes; i++) {
        size_t m = 1 + random_below(p->random, most), n = 1 + random_below(p->random, most);
        add(p, m, n, 1 + random_below(p->random, most));
    }
}

static void add_large(planner *p)
{
    shape bulk = p->budget->bulk;
    size_t wide = 2 * bulk.m - 1, wider = wide + 6;
    if (domain_has_one_size(p->subject)) {
        /* No thin shape reaches past the larger cache blocks, so one cube goes over the budget. */
        shape size = nearest_shape(p, wide, wide, wide);
        if (p->budget == &native && size.m < 2 * wide && convention_allows(&p->subject->convention, size))
            add_case(p, size, false);
        return;
    }
    add(p, wide, wider, 3);
    add(p, wider, 5, wide);
    add(p, 3, wide, wider);
    if (p->budget == &native)
        add(p, 256, 256, 256);
    add(p, bulk.m, bulk.n, bulk.k);
}

/* For Oclgrind, which is a thousand times slower than a device. */
static void add_few(planner *p)
{
    static const shape few[] = {{1, 1, 1},  {2, 2, 2},  {3, 4, 5},    {4, 8, 16}, {2, 3, 17},
                                {17, 2, 3}, {3, 19, 2}, {16, 16, 16}, {2, 2, 35}, {33, 35, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(few); i++)
        add(p, few[i].m, few[i].n, few[i].k);
}

static void add_around_lanes(planner *p)
{
    size_t lanes = domain_lanes(p->subject, p->vl);
    const size_t sizes[] = {1,         lanes - 1,     lanes,         lanes + 1,
                            2 * lanes, 2 * lanes + 3, 4 * lanes - 1, 5 * lanes + 1};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        add_on_each_axis(p, sizes[i]);
    add(p, lanes, lanes, lanes);
    add(p, 2 * lanes, 4 * lanes, 4);
    add(p, 2 * lanes + 1, 2 * lanes + 5, 3);
    add(p, lanes + 1, lanes + 3, lanes + 2);
    add(p, 3, lanes + 5, 2 * lanes + 1);
    add(p, 19, 37, 21);
}

static bool has_variants(const subject *s)
{
    bool varies = convention_has(&s->convention, ROLE_ALPHA) || convention_has(&s->convention, ROLE_BETA);
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++)
        varies |= domain_has_stride(s, id);
    return varies;
}

static void add_given(planner *p, shape size)
{
    add_case(p, size, true);
    double affordable = p->budget->largest / shape_terms(size) / (p->vl ? 4 : 1);
    size_t variants = has_variants(p->subject) ? (size_t)CLAMP(affordable, 3, VARIANTS_OF_A_GIVEN_SHAPE) : 0;
    for (size_t i = 0; i < variants; i++)
        add_case(p, size, false);
}

static void add_for_length(planner *p, bool is_free)
{
    const request *r = p->subject->request;
    for (size_t i = 0; i < r->shape_count; i++)
        add_given(p, r->shapes[i]);
    if (r->shape_count == 0 && !is_free)
        add_given(p, p->subject->convention.fixed);
    if (!is_free)
        return;
    shape first = nearest_shape(p, 7, 5, 3);
    if (!convention_allows(&p->subject->convention, first))
        first = nearest_shape(p, 1, 1, 1);
    add_given(p, first);
    if (p->vl)
        add_around_lanes(p);
}

/* By orders of magnitude only, so that the cases of one vector length stay together. */
static int by_cost(gconstpointer a, gconstpointer b)
{
    const planned_case *x = a, *y = b;
    return (int)y->calls - (int)x->calls;
}

GArray *plan_cases(const subject *s)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(PLAN_SEED);
    planner p = {s, runner_is_emulated(s->runner) || s->program->opencl ? &emulated : &native,
                 g_array_new(FALSE, FALSE, sizeof(planned_case)), random, 0};
    bool is_free =
        domain_axis_is_free(s, AXIS_M) || domain_axis_is_free(s, AXIS_N) || domain_axis_is_free(s, AXIS_K);
    size_t count;
    const unsigned *lengths = domain_lengths(s, &count);
    for (size_t i = 0; i < count; i++) {
        p.vl = lengths[i];
        add_for_length(&p, is_free);
    }
    if (is_free && s->program->opencl && s->program->opencl->is_simulated) {
        add_few(&p);
    } else if (is_free) {
        p.vl = lengths[count / 2];
        add_edges(&p);
        add_mixtures(&p);
        add_large(&p);
    }
    g_array_sort(p.cases, by_cost);
    return p.cases;
}
