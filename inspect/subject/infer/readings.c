/* Lists the ways to give out roles, and weighs each by names and order. Runs nothing. */
#include "inspect/subject/infer/readings.h"

enum { MAX_LISTED = 50000, MAX_KEPT = 1500 };

static void append(GArray *out, const convention *c)
{
    reading r = {.convention = *c};
    g_array_append_val(out, r);
}

static bool is_named(const signature *sig, size_t i, role r)
{
    return sig->hints[i].kind == HINT_ROLE && sig->hints[i].role == r;
}

/* `first` precedes `second`, and so is A unless names say otherwise. */
static void append_pointers(const signature *sig, convention c, size_t first, size_t second, size_t output,
                            GArray *out)
{
    bool swapped = is_named(sig, second, ROLE_A) && !is_named(sig, first, ROLE_A);
    for (size_t i = 0; i < sig->count; i++) {
        const parameter *p = &sig->parameters[i];
        if (p->kind != PARAMETER_POINTER || p->is_local)
            continue;
        role r = i == output ? ROLE_C : ROLE_SCRATCH;
        if (i == first || i == second)
            r = (i == first) != swapped ? ROLE_A : ROLE_B;
        else if (p->is_const)
            return;
        c.uses[i].role = r;
    }
    append(out, &c);
}

void readings_of_pointers(const signature *sig, const convention *base, GArray *out)
{
    size_t at[MAX_PARAMETERS], count = 0;
    for (size_t i = 0; i < sig->count; i++) {
        if (sig->parameters[i].kind == PARAMETER_POINTER && !sig->parameters[i].is_local)
            at[count++] = i;
    }
    for (size_t output = 0; output < count; output++) {
        for (size_t second = 0; second < count; second++) {
            for (size_t first = 0; first < second; first++) {
                if (output != first && output != second)
                    append_pointers(sig, *base, at[first], at[second], at[output], out);
            }
        }
    }
}

typedef struct {
    const signature *sig;
    const request *request;
    bool may_fix;
    convention c;
    unsigned taken[ROLE_LITERAL + 1];
    GArray *out;
} listing;

/* A flag is spelt as in CBLAS, as a truth value, or as in Fortran. */
static void append_flag_spellings(listing *l)
{
    static const int orders[][2] = {{101, 102}, {0, 1}, {'R', 'C'}};
    static const int transposes[][2] = {{111, 112}, {0, 1}, {'N', 'T'}};
    for (size_t spelling = 0; spelling < G_N_ELEMENTS(orders); spelling++) {
        bool has_flags = false;
        for (size_t i = 0; i < l->c.count; i++) {
            hint h = l->sig->hints[i];
            parameter_use *use = &l->c.uses[i];
            if (use->role != ROLE_LITERAL)
                continue;
            /* One byte may be a bool, which must hold 0 or 1: that comes first. */
            size_t s = (spelling + (l->sig->parameters[i].bytes == 1)) % G_N_ELEMENTS(orders);
            if (h.kind == HINT_ORDER_FLAG)
                use->literal = orders[s][l->request->layout == LAYOUT_COLUMN];
            else if (h.kind == HINT_TRANSPOSE_FLAG)
                use->literal = transposes[s][h.role == ROLE_A ? l->c.transpose_a : l->c.transpose_b];
            else
                use->literal = h.setting;
            has_flags |= h.kind == HINT_ORDER_FLAG || h.kind == HINT_TRANSPOSE_FLAG;
        }
        append(l->out, &l->c);
        if (!has_flags)
            return;
    }
}

/* A reading with too few sizes could excuse a kernel that confuses two of them, so it needs a reason. */
static bool sizes_are_complete(const listing *l)
{
    const unsigned *taken = l->taken;
    unsigned distinct = !!taken[ROLE_M] + !!taken[ROLE_N] + !!taken[ROLE_K], unnamed_strides = 0,
             unexplained = 0, integers = 0;
    for (size_t i = 0; i < l->c.count; i++) {
        role r = l->c.uses[i].role;
        hint h = l->sig->hints[i];
        bool is_stride = role_is_stride(r);
        integers += is_stride || r <= ROLE_SIZE;
        unnamed_strides += is_stride && (h.kind == HINT_NONE || hint_doubt(h, r) == 1);
        unexplained += r == ROLE_LITERAL && h.kind == HINT_NONE;
    }
    unsigned own_strides = taken[ROLE_LDA] + taken[ROLE_LDB] + taken[ROLE_LDC];
    if ((taken[ROLE_LD] && own_strides) ||
        (unexplained && (unexplained > 1 || distinct < 3 || own_strides || taken[ROLE_LD])))
        return false;
    if (l->may_fix)
        return !taken[ROLE_SIZE] && distinct > 0 && distinct < 3 && unnamed_strides == 0;
    if (!taken[ROLE_SIZE])
        return distinct == 3 || integers == 0;
    return distinct <= 1 && (unnamed_strides == 0 || (distinct == 0 && (own_strides == 3 || taken[ROLE_LD])));
}

static bool may_take(const listing *l, size_t i, role r)
{
    hint h = l->sig->hints[i];
    bool is_integer = l->sig->parameters[i].kind == PARAMETER_INTEGER;
    if (r == ROLE_LITERAL)
        return h.kind >= HINT_ORDER_FLAG || (h.kind == HINT_NONE && is_integer && l->sig->parameters[i].name);
    if (role_is_pointer(r) || (l->taken[r] && !(h.may_repeat && h.role == r)))
        return false;
    if (r == ROLE_ALPHA || r == ROLE_BETA)
        return !is_integer || is_named(l->sig, i, r) || (l->c.type == ELEMENT_I32 && hint_doubt(h, r) == 0);
    return is_integer && h.kind != HINT_TRANSPOSE_FLAG;
}

static void list_from(listing *l, size_t i)
{
    if (i == l->c.count) {
        if (sizes_are_complete(l))
            append_flag_spellings(l);
    } else if (l->sig->parameters[i].kind == PARAMETER_POINTER) {
        list_from(l, i + 1);
    } else {
        for (role r = 0; r <= ROLE_LITERAL && l->out->len < MAX_LISTED; r++) {
            if (!may_take(l, i, r))
                continue;
            l->c.uses[i].role = r;
            l->taken[r]++;
            list_from(l, i + 1);
            l->taken[r]--;
        }
    }
}

void readings_of_scalars(const signature *sig, const convention *base, const request *r, bool may_fix,
                         GArray *out)
{
    list_from(&(listing){.sig = sig, .request = r, .may_fix = may_fix, .c = *base, .out = out}, 0);
}

/* Whether `later` usually comes before `earlier`. Roles of different families have no usual order. */
static bool is_out_of_order(role earlier, role later)
{
    bool are_factors = earlier >= ROLE_ALPHA || later >= ROLE_ALPHA;
    if (earlier == ROLE_LITERAL || role_is_pointer(earlier) != role_is_pointer(later))
        return false;
    return later < earlier && (!are_factors || later >= ROLE_ALPHA || role_is_pointer(later));
}

static void weigh(const signature *sig, reading *r)
{
    const parameter_use *uses = r->convention.uses;
    bool is_interleaved = false;
    for (size_t i = 2; i < sig->count; i++)
        is_interleaved |= role_is_pointer(uses[i - 2].role) && !role_is_pointer(uses[i - 1].role) &&
                          role_is_pointer(uses[i].role);

    for (size_t i = 0; i < sig->count; i++) {
        role own = uses[i].role;
        r->doubt += own == ROLE_LOCAL ? 0 : hint_doubt(sig->hints[i], own);
        if (own >= ROLE_A && own <= ROLE_C && !sig->parameters[i].has_element)
            r->doubt += 0.1;
        /* As in A, lda, B, ldb. */
        if (is_interleaved && own >= ROLE_LDA && own <= ROLE_LDC &&
            (i == 0 || uses[i - 1].role != own - ROLE_LDA + ROLE_A))
            r->doubt += 0.2;
        for (size_t j = 0; j < i; j++)
            r->oddness += is_out_of_order(uses[j].role, own);
    }
}

static int by_usualness(const void *left, const void *right)
{
    const reading *a = left, *b = right;
    double difference = (a->doubt - b->doubt) * 100 + a->oddness - b->oddness;
    return (difference > 1e-9) - (difference < -1e-9);
}

void readings_finish(const signature *sig, const request *r, GArray *readings)
{
    for (guint i = 0; i < readings->len; i++)
        weigh(sig, &g_array_index(readings, reading, i));
    g_array_sort(readings, by_usualness);
    guint count = MIN(readings->len, MAX_KEPT / 2);
    g_array_set_size(readings, 2 * count);
    for (size_t i = 2 * (size_t)count; i-- > 0;) {
        reading *each = &g_array_index(readings, reading, i);
        *each = g_array_index(readings, reading, i / 2);
        each->convention.layout = (i % 2 == 1) != (r->layout == LAYOUT_COLUMN) ? LAYOUT_COLUMN : LAYOUT_ROW;
        each->doubt += r->layout && i % 2 ? 0.1 : 0;
    }
}
