/* Reads the arguments where the System V and Arm calling conventions put them, and lays out the matrices. */
#include "inspect/event/entry.h"

#include <string.h>

enum { X86_SP = 4, REAL_REGISTERS = 8, STACK_SLOT = 8 };

static bool is_real(parameter_kind kind) { return kind == PARAMETER_F32 || kind == PARAMETER_F64; }

static unsigned stack_register(isa which) { return which == ISA_X86 ? X86_SP : A64_SP; }

void entry_locate(const convention *c, const registers *state, location out[MAX_PARAMETERS])
{
    static const size_t x86_order[] = {7, 6, 2, 1, 8, 9}; /* rdi, rsi, rdx, rcx, r8, r9 */
    bool is_x86 = state->isa == ISA_X86;
    size_t integers = 0, reals = 0, most_integers = is_x86 ? G_N_ELEMENTS(x86_order) : 8;
    /* On x86 the return address comes first. */
    uint64_t slot = state->general[stack_register(state->isa)] + (is_x86 ? STACK_SLOT : 0);
    for (size_t i = 0; i < c->count; i++) {
        if (is_real(c->uses[i].kind) && reals < REAL_REGISTERS) {
            out[i] = REGISTER_LOCATION(vector) + reals++ * MAX_VECTOR_BYTES;
        } else if (!is_real(c->uses[i].kind) && integers < most_integers) {
            out[i] =
                REGISTER_LOCATION(general) + (is_x86 ? x86_order[integers] : integers) * sizeof(uint64_t);
            integers++;
        } else {
            out[i] = slot;
            slot += STACK_SLOT;
        }
    }
}

static bool fetch(const entry_state *state, location at, void *to, size_t bytes)
{
    if (!location_is_register(at))
        return state->read && state->read(state->context, at, to, bytes);
    bool is_vector = at >= REGISTER_LOCATION(vector);
    size_t number = is_vector ? (at - REGISTER_LOCATION(vector)) / MAX_VECTOR_BYTES
                              : (at - REGISTER_LOCATION(general)) / sizeof(uint64_t);
    memcpy(to, (const uint8_t *)state->registers + location_offset(at), bytes);
    return !((is_vector ? state->unknown_vector : state->unknown_general) >> number & 1);
}

/* An integer is read as 32 bits at most: the upper half of an int's register may hold anything. */
static size_t argument_bytes(const parameter *p)
{
    if (p->kind == PARAMETER_POINTER || p->kind == PARAMETER_F64)
        return 8;
    return p->bytes == 1 || p->bytes == 2 ? p->bytes : 4;
}

static double as_number(parameter_kind kind, uint64_t bits)
{
    return element_get(kind == PARAMETER_F32   ? ELEMENT_F32
                       : kind == PARAMETER_F64 ? ELEMENT_F64
                                               : ELEMENT_I32,
                       &bits, 0);
}

/* A flag is spelt as in CBLAS, as in Fortran, or as a truth value. */
static void take_flag(const convention *c, hint h, uint64_t value, entry_facts *facts)
{
    if (h.kind == HINT_ORDER_FLAG && (value == GLASS_COL_MAJOR || value == 'C') &&
        c->layout != LAYOUT_COLUMN) {
        for (size_t i = 0; i < G_N_ELEMENTS(facts->by_columns); i++)
            facts->by_columns[i] = !facts->by_columns[i];
    }
    bool is_set =
        value == 1 || value == GLASS_TRANS || value == GLASS_TRANS + 1 || value == 'T' || value == 't';
    if (h.kind == HINT_TRANSPOSE_FLAG && is_set && !(h.role == ROLE_A ? c->transpose_a : c->transpose_b))
        facts->by_columns[h.role - ROLE_A] = !facts->by_columns[h.role - ROLE_A];
}

static void take_argument(const entry_function *f, size_t i, uint64_t bits, entry_facts *facts)
{
    const convention *c = &f->convention;
    const role own = c->uses[i].role;
    size_t *sizes[] = {&facts->size.m, &facts->size.n, &facts->size.k};
    for (size_t d = 0; d < 3; d++) {
        if (own == ROLE_M + d || (own == ROLE_SIZE && !convention_has(c, (role)(ROLE_M + d))))
            *sizes[d] = bits;
        if (own == ROLE_A + d)
            facts->addresses[d] = bits;
        if (own == ROLE_LDA + d || (own == ROLE_LD && !facts->strides[d]))
            facts->strides[d] = bits;
        else if (own == ROLE_A + d && c->fixed_strides[d])
            facts->strides[d] = c->fixed_strides[d];
    }
    if (own == ROLE_SCRATCH && !facts->addresses[MATRIX_SCRATCH])
        facts->addresses[MATRIX_SCRATCH] = bits;
    else if (own == ROLE_ALPHA || own == ROLE_BETA)
        *(own == ROLE_ALPHA ? &facts->alpha : &facts->beta) = as_number(c->uses[i].kind, bits);
    else if (own == ROLE_LITERAL)
        take_flag(c, f->signature.hints[i], bits, facts);
}

static staged_matrix outline(const entry_facts *facts, matrix_id id)
{
    return (staged_matrix){.address = facts->addresses[id],
                           .rows = id == MATRIX_B ? facts->size.k : facts->size.m,
                           .columns = id == MATRIX_A ? facts->size.k : facts->size.n};
}

/* Replaces a table of pointers to the lines by the first line and a stride. */
static bool follow_table(const entry_function *f, const entry_state *state, matrix_id id, entry_facts *facts,
                         GError **error)
{
    const staged_matrix m = outline(facts, id);
    size_t count = facts->by_columns[id] ? m.columns : m.rows, element = element_size(f->convention.type);
    uint64_t first = 0, step = 0, line = 0;
    for (size_t i = 0; i < count; i++) {
        if (!fetch(state, m.address + i * sizeof line, &line, sizeof line))
            return fail(error, "cannot read the table of %c's rows at 0x%" G_GINT64_MODIFIER "x", "ABC"[id],
                        m.address);
        first = i == 0 ? line : first;
        step = i == 1 ? line - first : step;
        if (line != first + i * step || line < first || step % element != 0)
            return fail(error, "the rows of %c are not evenly spaced: trace the source of %s instead",
                        "ABC"[id], f -> name);
    }
    facts->addresses[id] = first;
    facts->strides[id] = step / element;
    return true;
}

entry_facts entry_presume(const request *r)
{
    entry_facts facts = {.alpha = 1, .beta = r->update == UPDATE_ADD};
    if (r->shape_count)
        facts.size = r->shapes[0];
    const convention c = {.layout = r->layout, .transpose_a = r->transpose_a, .transpose_b = r->transpose_b};
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++)
        facts.by_columns[id] = lies_by_columns(&c, id);
    return facts;
}

bool entry_read(const entry_function *f, const entry_state *state, entry_facts *facts, GError **error)
{
    const convention *c = &f->convention;
    bool has_stack = !(state->unknown_general >> stack_register(state->registers->isa) & 1);
    location places[MAX_PARAMETERS];
    entry_locate(c, state->registers, places);
    for (size_t i = 0; i < c->count; i++) {
        uint64_t bits = 0;
        const role own = c->uses[i].role;
        if ((has_stack || location_is_register(places[i])) &&
            fetch(state, places[i], &bits, argument_bytes(&f->signature.parameters[i])))
            take_argument(f, i, bits, facts);
        else if (own != ROLE_LITERAL && own != ROLE_SCRATCH)
            return fail(error,
                        "the value of %s at the entry of %s is not known: give --shape and --at instead",
                        role_name(own), f->name);
    }
    for (size_t i = 0; i < c->count; i++) {
        const role own = c->uses[i].role;
        if (c->uses[i].is_row_table && own >= ROLE_A && own <= ROLE_C &&
            !follow_table(f, state, (matrix_id)(own - ROLE_A), facts, error))
            return false;
    }
    return true;
}

static bool lay_matrix(element_type type, const entry_facts *facts, matrix_id id, staged_matrix *m,
                       GError **error)
{
    *m = outline(facts, id);
    bool by_columns = facts->by_columns[id];
    size_t length = by_columns ? m->rows : m->columns, lines = by_columns ? m->columns : m->rows;
    size_t stride = facts->strides[id] ? facts->strides[id] : length;
    if (stride < length)
        return fail(error,
                    "%c is %zux%zu, but its stride is only %zu: look at --args, --layout and --transpose-%c",
                    "ABC"[id], m -> rows, m -> columns, stride, id == MATRIX_B ? 'b' : 'a');
    if ((double)lines * (double)stride * (double)element_size(type) > STAGE_MAX_BYTES)
        return fail(error,
                    "%c would be %zux%zu with a stride of %zu, past the limit of 1 GiB: is --args right?",
                    "ABC"[id], m -> rows, m -> columns, stride);
    m->step = by_columns ? (strides){1, stride} : (strides){stride, 1};
    m->extent = (lines - 1) * stride + length;
    return true;
}

bool entry_scene(const convention *c, const entry_facts *facts, scene *out, GError **error)
{
    const shape size = facts->size;
    if (!size.m || !size.n || !size.k)
        return fail(error, "%c is 0 or not known: give --shape MxNxK, or name the sizes in --args",
                    !size.m   ? 'M'
                    : !size.n ? 'N'
                              : 'K');
    *out = (scene){.known = true, .type = c->type, .size = size, .update = c->update};
    for (size_t run = 0; run < MAX_RUNS; run++) {
        out->alpha[run] = facts->alpha;
        out->beta[run] = facts->beta;
    }
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        if (!lay_matrix(c->type, facts, id, &out->matrices[id], error))
            return false;
    }
    const size_t spare = facts->scratch_elements;
    if (spare && facts->addresses[MATRIX_SCRATCH])
        out->matrices[MATRIX_SCRATCH] = (staged_matrix){.address = facts->addresses[MATRIX_SCRATCH],
                                                        .rows = 1,
                                                        .columns = spare,
                                                        .step = {spare, 1},
                                                        .extent = spare};
    return true;
}
