/* Turns the options and the debug information into the start of a convention. */
#include "inspect/subject/infer/given.h"

#include "inspect/subject/expression.h"
#include "inspect/subject/opencl/plan.h"

#include <math.h>
#include <string.h>

bool given_type(const subject *s, element_type *type)
{
    const program *p = s->program;
    *type = s->request->type;
    if (s->request->has_type)
        return true;
    /* Scratch may have any type, so the commonest counts. */
    unsigned votes[ELEMENT_I32 + 1] = {0};
    for (size_t i = 0; i < p->parameter_count; i++) {
        const parameter *each = &p->parameters[i];
        if (each->kind == PARAMETER_POINTER && each->has_element && ++votes[each->element] > votes[*type])
            *type = each->element;
    }
    return votes[*type] > 0;
}

static int kind_letter(role r)
{
    return role_is_pointer(r) ? 'p' : r == ROLE_ALPHA || r == ROLE_BETA ? 'f' : 'i';
}

static parameter supposed_parameter(int letter, element_type type)
{
    parameter_kind real = type == ELEMENT_F32   ? PARAMETER_F32
                          : type == ELEMENT_F64 ? PARAMETER_F64
                                                : PARAMETER_INTEGER;
    return (parameter){.kind = letter == 'p'   ? PARAMETER_POINTER
                               : letter == 'f' ? real
                                               : PARAMETER_INTEGER,
                       .has_element = true,
                       .element = type};
}

static bool use_suits(const parameter_use *use, const parameter *p)
{
    if (use->role == ROLE_LITERAL)
        return p->kind == PARAMETER_POINTER
                   ? use->literal == 0
                   : p->kind != PARAMETER_INTEGER || use->literal == floor(use->literal);
    if (role_is_pointer(use->role) != (p->kind == PARAMETER_POINTER))
        return false;
    return kind_letter(use->role) != 'i' || p->kind == PARAMETER_INTEGER;
}

static bool args_suit(const program *p, const convention *c, GError **error)
{
    if (convention_has(c, ROLE_LOCAL) && !p->opencl)
        return fail(error, "--args: local is for OpenCL kernels: use scratch");
    if (p->has_signature && c->count != p->parameter_count)
        return fail(error, "--args names %zu parameters, but %s takes %zu: give a role or a number for each",
                    c->count, p->function, p->parameter_count);
    for (size_t i = 0; i < c->count && p->has_signature; i++) {
        const parameter *each = &p->parameters[i];
        if (each->is_local != (c->uses[i].role == ROLE_LOCAL))
            return fail(error, "--args: parameter %zu of %s is %s", i + 1, p->function,
                        each->is_local ? "a __local pointer, so its role is local"
                                       : "no __local pointer, so it cannot be local");
        if (!use_suits(&c->uses[i], each))
            return fail(error, "--args: parameter %zu of %s is %s, so it cannot be %s", i + 1, p->function,
                        each->kind == PARAMETER_POINTER   ? "a pointer"
                        : each->kind == PARAMETER_INTEGER ? "an integer"
                                                          : "a real number",
                        c->uses[i].role == ROLE_LITERAL ? "that number" : role_name(c->uses[i].role));
    }
    return true;
}

bool given_convention(const subject *s, const char *kinds, element_type type, signature *sig, convention *c,
                      GError **error)
{
    const request *r = s->request;
    const program *p = s->program;
    *c = (convention){.type = type,
                      .transpose_a = r->transpose_a,
                      .transpose_b = r->transpose_b,
                      .multiple_of = plan_multiples(s, LAYOUT_UNKNOWN),
                      .launch = s->launch,
                      .align = MAX(r->align, element_size(type)),
                      .scratch_bytes = r->scratch_bytes};
    if (r->scratch_bytes && !expression_validate(r->scratch_bytes, error))
        return false;
    if (r->args && (!convention_parse_args(c, r->args, error) || !args_suit(p, c, error)))
        return false;
    if (!r->args)
        c->count = p->has_signature ? p->parameter_count : strlen(kinds);

    *sig = (signature){.count = c->count};
    for (size_t i = 0; i < c->count; i++) {
        parameter_use *use = &c->uses[i];
        bool is_fraction = use->literal != floor(use->literal);
        if (p->has_signature)
            sig->parameters[i] = p->parameters[i];
        else
            sig->parameters[i] = supposed_parameter((char)(!r->args      ? kinds[i]
                                                           : is_fraction ? 'f'
                                                                         : kind_letter(use->role)),
                                                    type);
        sig->hints[i] = hint_from_name(&sig->parameters[i]);
        use->role = sig->parameters[i].is_local ? ROLE_LOCAL : use->role;
        use->kind = sig->parameters[i].kind;
        use->is_row_table = sig->parameters[i].is_row_table;
    }
    return true;
}

void given_array_types(const signature *sig, convention *c)
{
    for (size_t i = 0; i < c->count; i++) {
        role r = c->uses[i].role;
        if (r >= ROLE_A && r <= ROLE_C)
            c->fixed_strides[r - ROLE_A] = sig->parameters[i].row_length;
    }
}

bool given_accepts(const subject *s, const convention *c, GError **error)
{
    const request *r = s->request;
    const program *p = s->program;
    for (size_t i = 0; i < p->parameter_count; i++) {
        const parameter *each = &p->parameters[i];
        role own = c->uses[i].role;
        if (own < ROLE_A || own > ROLE_C || !each->has_element || each->element == c->type)
            continue;
        if (r->has_type)
            return fail(error, "--type is %s, but %s takes %s as %s: leave the option out",
                        element_name(c->type), p->function, role_name(own), element_name(each->element));
        return fail(error, "%s mixes %s and %s: A, B and C must have one type", p->function,
                    element_name(c->type), element_name(each->element));
    }
    if (r->update == UPDATE_BLAS && !convention_has(c, ROLE_BETA))
        return fail(error,
                    "--update blas needs a beta among the parameters: use set or add, or name it in --args");
    return true;
}
