/* The theory that an accumulator is not cleared, so that an element also holds what an earlier one does. */
#include "inspect/check/diagnose/theory.h"

/* From an element back to the one whose sum it carries. */
typedef struct {
    size_t rows, columns;
} reach;

/* alpha times the sum in the accumulator when the element was stored. */
static double held(const observation *o, size_t i, size_t j)
{
    return o->got[i * o->size.n + j] - observed_update(o, i, j, 0);
}

static bool carries(const observation *o, size_t i, size_t j, size_t from_i, size_t from_j)
{
    size_t at = i * o->size.n + j;
    return (i != from_i || j != from_j) &&
           observed_equal(o, o->got[at] - o->due[at], held(o, from_i, from_j));
}

/* Whether the second tile visited, at that distance from the first, carries it element for element. */
static bool second_tile_carries(const observation *o, reach r)
{
    size_t distance = r.rows + r.columns, size = r.rows ? o->size.m : o->size.n;
    for (size_t x = 0; x < distance && x + distance < size; x++) {
        size_t i = r.rows ? x : 0, j = r.rows ? 0 : x;
        if (o->cells[i * o->size.n + j] != CELL_RIGHT || !carries(o, i + r.rows, j + r.columns, i, j))
            return false;
    }
    return true;
}

static bool find_reach(const observation *o, reach *r)
{
    for (*r = (reach){0, 1}; r->columns < o->size.n; r->columns++)
        if (second_tile_carries(o, *r))
            return true;
    for (*r = (reach){1, 0}; r->rows < o->size.m; r->rows++)
        if (second_tile_carries(o, *r))
            return true;
    return false;
}

bool explain_carry(const evidence *ev, explanation *out)
{
    /* A narrow C has no second tile across, so the largest observation is the one to show the order of the
     * loops. */
    reach r = {0};
    size_t largest = 0;
    for (size_t i = 0; i < ev->seen->len; i++) {
        const observation *o = evidence_at(ev, i);
        reach found;
        if (!find_reach(o, &found))
            return false;
        if (o->stage.trial.vl == evidence_at(ev, 0)->stage.trial.vl && MIN(o->size.m, o->size.n) > largest) {
            largest = MIN(o->size.m, o->size.n);
            r = found;
        }
    }
    out->kind = FAULT_FOREIGN_TERMS;
    if (r.rows + r.columns == 1)
        out->pattern =
            g_strdup_printf("an accumulator is not cleared, so that C[i][j] also holds the sum of %s",
                            r.rows ? "C[i-1][j]" : "C[i][j-1]");
    else
        out->pattern = g_strdup_printf(
            "an accumulator is not cleared between tiles, so that tile %s also holds tile (0,0)'s terms",
            r.rows ? "(1,0)" : "(0,1)");
    out->least = (shape){MAX(r.rows + 1, 2), MAX(r.columns + 1, 2), 2};
    return true;
}
