/* An open-addressed table of cell numbers. The values stay in the scene, so a cell costs about 8 bytes. */
#include "inspect/label/follow/catalogue.h"

struct catalogue {
    const scene *where;
    unsigned runs[2];
    size_t counts[2], mask;
    uint32_t *slots; /* 1 + the cell's number, A's cells first; 0 if free */
};

static factor cell_numbered(const catalogue *c, size_t number)
{
    bool is_a = number < c->counts[MATRIX_A];
    return (factor){is_a ? MATRIX_A : MATRIX_B, (ptrdiff_t)(is_a ? number : number - c->counts[MATRIX_A])};
}

static fingerprint value_of(const catalogue *c, factor cell)
{
    unsigned bytes = number_bytes(c->where->type);
    fingerprint f;
    for (unsigned r = 0; r < 2; r++)
        f.run[r] =
            bits_load((const uint8_t *)c->where->data[cell.matrix][c->runs[r]] + cell.index * bytes, bytes);
    return f;
}

/* The slot that has the value, or else the free one where it belongs. */
static uint32_t *slot_of(const catalogue *c, fingerprint value)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    size_t i = (value.run[0] * golden + value.run[1]) * golden >> 32 & c->mask;
    while (c->slots[i] && !same_bits(value_of(c, cell_numbered(c, c->slots[i] - 1)), value))
        i = (i + 1) & c->mask;
    return &c->slots[i];
}

catalogue *catalogue_new(const scene *where, const unsigned runs[2])
{
    catalogue *c = g_new(catalogue, 1);
    *c = (catalogue){where, .runs = {runs[0], runs[1]}};
    for (matrix_id id = MATRIX_A; id <= MATRIX_B; id++)
        c->counts[id] = where->data[id][runs[0]] && where->data[id][runs[1]] ? where->matrices[id].extent : 0;
    size_t cells = c->counts[MATRIX_A] + c->counts[MATRIX_B];
    c->mask = ((size_t)1 << g_bit_storage(cells + cells / 2)) - 1;
    c->slots = g_new0(uint32_t, c->mask + 1);
    for (size_t number = 0; number < cells; number++)
        *slot_of(c, value_of(c, cell_numbered(c, number))) = (uint32_t)number + 1;
    return c;
}

void catalogue_free(catalogue *c)
{
    if (c)
        g_free(c->slots);
    g_free(c);
}

bool catalogue_find(const catalogue *c, fingerprint value, factor *out)
{
    uint32_t slot = *slot_of(c, value);
    if (slot)
        *out = cell_numbered(c, slot - 1);
    return slot != 0;
}
