/* Takes the roles from --args or the parameters' order, then finds the layout and the update by running. */
#include "inspect/subject/infer/infer.h"

#include "inspect/subject/stage.h"

static void roles_by_order(const program *p, convention *c)
{
    static const role integers[] = {ROLE_M, ROLE_N, ROLE_K, ROLE_LDA, ROLE_LDB, ROLE_LDC, ROLE_LITERAL};
    static const role pointers[] = {ROLE_A, ROLE_B, ROLE_C, ROLE_SCRATCH};
    size_t integer = 0, pointer = 0, real = 0;
    c->count = p->parameter_count;
    for (size_t i = 0; i < c->count; i++) {
        if (p->parameters[i].kind == PARAMETER_POINTER)
            c->uses[i].role = pointers[pointer < 3 ? pointer++ : 3];
        else if (p->parameters[i].kind == PARAMETER_INTEGER)
            c->uses[i].role = integers[integer < 6 ? integer++ : 6];
        else
            c->uses[i].role = real++ ? ROLE_BETA : ROLE_ALPHA;
    }
    for (size_t i = 0; i < c->count && integer == 1; i++)
        c->uses[i].role = c->uses[i].role == ROLE_M ? ROLE_SIZE : c->uses[i].role;
}

/* Counts the elements of C that hold the product, and the product plus what they held. */
static bool count_agreement(subject *s, size_t agreed[2], GError **error)
{
    const convention *c = &s->convention;
    stage st;
    trial t = trial_plain(s, c->fixed.n ? c->fixed : (shape){16, 16, 16});
    if (!stage_lay(&st, s, &t, error))
        return false;
    const staged_matrix *a = &st.matrices[0], *b = a + 1, *out = a + 2;
    for (const staged_matrix *m = a; m <= out; m++)
        for (size_t i = 0; i < m->extent; i++)
            element_set(c->type, m->data, i, m == out ? 7 : (double)((i * i + (size_t)(m - a)) % 23 + 1));
    g_auto(outcome) o = {0};
    if (!stage_run(&st, &o, error))
        return false;
    for (size_t i = 0; i < MIN(t.size.m, t.size.n); i++) {
        double rest = element_get(c->type, out->data, i * out->step.row);
        for (size_t k = 0; k < t.size.k; k++)
            rest -= element_get(c->type, a->data, i * a->step.row + k * a->step.column) *
                    element_get(c->type, b->data, k * b->step.row);
        agreed[0] += rest == 0;
        agreed[1] += rest == 7;
    }
    return true;
}

bool infer_convention(subject *s, GError **error)
{
    const request *r = s->request;
    const program *p = s->program;
    convention *c = &s->convention;
    *c = (convention){
        .type = r->type,
        .transpose_a = r->transpose_a,
        .transpose_b = r->transpose_b,
        .multiple_of = {MAX(r->multiple_of.m, 1), MAX(r->multiple_of.n, 1), MAX(r->multiple_of.k, 1)},
        .scratch_bytes = r->scratch_bytes};
    if (!r->args)
        roles_by_order(p, c);
    else if (!convention_parse_args(c, r->args, error))
        return false;
    if (!convention_has(c, ROLE_C) || !(convention_has(c, ROLE_K) || convention_has(c, ROLE_SIZE)))
        return fail(error, "cannot tell the parameters' roles: give --args, such as M,N,K,A,B,C");
    for (size_t i = 0; i < c->count; i++) {
        parameter_use *use = &c->uses[i];
        bool is_real = (use->role == ROLE_ALPHA || use->role == ROLE_BETA) && c->type != ELEMENT_I32;
        use->kind = p->has_signature             ? p->parameters[i].kind
                    : role_is_pointer(use->role) ? PARAMETER_POINTER
                    : !is_real                   ? PARAMETER_INTEGER
                    : c->type == ELEMENT_F32     ? PARAMETER_F32
                                                 : PARAMETER_F64;
        use->is_row_table = p->parameters[i].is_row_table;
        if (use->role == ROLE_C && p->parameters[i].has_element && !r->has_type)
            c->type = p->parameters[i].element;
    }
    c->align = MAX(r->align, element_size(c->type));

    size_t by_rows[2] = {0}, by_columns[2] = {0};
    c->layout = LAYOUT_COLUMN;
    if (!count_agreement(s, by_columns, error))
        return false;
    c->layout = LAYOUT_ROW;
    if (!count_agreement(s, by_rows, error))
        return false;
    if (by_columns[0] + by_columns[1] > by_rows[0] + by_rows[1])
        c->layout = LAYOUT_COLUMN;
    c->update = by_rows[1] + by_columns[1] > by_rows[0] + by_columns[0] ? UPDATE_ADD : UPDATE_SET;
    c->update = r->update ? r->update : convention_has(c, ROLE_BETA) ? UPDATE_BLAS : c->update;
    c->layout = r->layout ? r->layout : c->layout;
    return true;
}
