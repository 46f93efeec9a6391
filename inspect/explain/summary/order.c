/* Finds a matrix that the hot loop reads across its layout, and the order of loops that would mend that. */
#include "inspect/explain/summary/stages.h"

static const axis row_axis[] = {[MATRIX_A] = AXIS_I, [MATRIX_B] = AXIS_K, [MATRIX_C] = AXIS_I};
static const axis column_axis[] = {[MATRIX_A] = AXIS_K, [MATRIX_B] = AXIS_J, [MATRIX_C] = AXIS_J};

static bool is_strided(const scene *s, matrix_id id, axis along)
{
    strides step = s->matrices[id].step;
    return (along == row_axis[id] && step.row > 1) || (along == column_axis[id] && step.column > 1);
}

/* A label names the element and not the copy, so loads from a packed copy look like loads from the matrix. */
static bool is_copied(const pass *p, matrix_id id)
{
    for (int i = 0; i < (int)p->e->listing->count; i++) {
        const sighting *s = &p->e->sightings[i];
        if (s->content == CONTENT_ELEMENT && s->matrix == id && !(p->parts[i] & PART_SPILL) &&
            pass_operand(p, i, BANK_MEMORY, USE_WRITTEN))
            return true;
    }
    return false;
}

static char *remedy(const scene *s, matrix_id id, axis along)
{
    axis better = along == row_axis[id] ? column_axis[id] : row_axis[id];
    for (matrix_id other = MATRIX_A; other <= MATRIX_C; other++) {
        if (is_strided(s, other, better))
            return g_strdup_printf("copy %s into a transposed panel first", matrix_name(id));
    }
    return g_strdup_printf("swap the %c and %c loops", " ijk"[MIN(along, better)],
                           " ijk"[MAX(along, better)]);
}

static char *tell(const pass *p, matrix_id id, axis along, const char *cost)
{
    g_autofree char *cure = remedy(&p->e->scene, id, along);
    return g_strdup_printf("%s is read %s, so %s: %s", matrix_name(id),
                           along == row_axis[id] ? "down its columns" : "along its rows, but lies by columns",
                           cost, cure);
}

static char *advise_on_gathers(const pass *p)
{
    unsigned gathers = p->counts.gathers, multiplies = p->counts.multiply_adds;
    g_autofree char *cost =
        g_strdup_printf("%u %s %u %s", gathers, gathers == 1 ? "gather feeds" : "gathers feed", multiplies,
                        multiplies == 1 ? "multiply" : "multiplies");
    for (size_t i = 0; p->seen && i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        const sighting *s = &p->e->sightings[entry];
        if (pass_operation(p, entry) == OPERATION_GATHER && s->content == CONTENT_ELEMENT &&
            s->matrix <= MATRIX_B && is_strided(&p->e->scene, s->matrix, s->along))
            return tell(p, s->matrix, s->along, cost);
    }
    return g_strdup_printf(
        "%s, and a gather loads its lanes one by one: order the loops, or pack the matrix, "
        "so that a vector's elements are adjacent",
        cost);
}

char *advise_on_order(const pass *p)
{
    if (p->counts.gathers)
        return 4 * p->counts.gathers >= p->counts.multiply_adds ? advise_on_gathers(p) : NULL;
    if (!p->seen)
        return NULL;

    /* A tile also steps from row to row, but uses a run of elements in each. */
    axis over = p->e->loops[p->loop].over;
    bool is_one_line = p->counts.lanes == 1
                           ? p->counts.accumulators <= 1 && p->counts.loads >= p->counts.multiply_adds
                           : p->e->sightings[p->multiply].along == over;
    size_t advance = p->e->loops[p->loop].advance;
    if (!is_one_line || p->counts.tiles || (advance && p->counts.terms > advance))
        return NULL;
    for (matrix_id id = MATRIX_A; id <= MATRIX_B; id++) {
        if (is_strided(&p->e->scene, id, over) && !is_copied(p, id))
            return tell(p, id, over, "each element takes a load of its own, a whole stride from the last");
    }
    return NULL;
}
