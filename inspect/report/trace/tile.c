/* Folds the slices that an instruction writes into blocks, and decides when a tile is drawn. */
#include "inspect/report/trace/tile.h"

#include "inspect/report/trace/change.h"
#include "inspect/report/trace/grid.h"
#include "inspect/report/trace/masks.h"

#include <string.h>

/* Slices, each a row, and the box around those of their cells that have labels. */
typedef struct {
    const labelled_operand *slices;
    unsigned count;
    bool is_whole_tile;
    unsigned top, bottom, left, right; /* the last of each pair is just outside */
} block;

/* Written by one operand of the instruction's text, with names that differ only in the index. */
static unsigned count_slices(const labelled_step *step, const labelled_operand *first)
{
    const size_t stem = strcspn(first->operand->name, "[") + 1;
    const labelled_operand *o = first + 1;
    while (o < step->operands + step->count && o->operand->bank == BANK_ZA && o->operand->use & USE_WRITTEN &&
           o->operand->position == first->operand->position && o->lanes == first->lanes &&
           strncmp(o->operand->name, first->operand->name, stem) == 0)
        o++;
    return (unsigned)(o - first);
}

static block block_from(const labelled_step *step, const labelled_operand *first)
{
    block b = {first, count_slices(step, first), .top = MAX_LANES, .left = MAX_LANES};
    b.is_whole_tile = b.count == first->operand->lanes && !strstr(first->operand->name, "v.") &&
                      (first->operand->lane_bytes == 1 || strchr(first->operand->name, '.'));
    for (unsigned row = 0; row < b.count; row++) {
        for (unsigned column = 0; column < first->lanes; column++) {
            if (lane_meaning(&first[row], column)) {
                b.top = MIN(b.top, row);
                b.bottom = row + 1;
                b.left = MIN(b.left, column);
                b.right = MAX(b.right, column + 1);
            }
        }
    }
    return b;
}

static bool block_is_blank(const block *b)
{
    for (unsigned row = 0; row < b->count; row++) {
        if (!change_is_blank(&b->slices[row]))
            return false;
    }
    return true;
}

static bool print_rows(GString *to, const page *p, const block *b, unsigned top, unsigned rows)
{
    const size_t columns = b->right - b->left;
    g_autofree const meaning **cells = g_new(const meaning *, rows *columns);
    for (size_t i = 0; i < rows * columns; i++)
        cells[i] = lane_meaning(&b->slices[top + i / columns], b->left + (unsigned)(i % columns));
    return meaning_print_block(g_string_truncate(to, 0), p->where, cells, rows, columns);
}

/* "za0.s" for a whole tile, else "za0h.s[4..7]" or "za[0,16]". */
static char *name_rows(const block *b, unsigned top, unsigned rows)
{
    const char *first = b->slices->operand->name;
    GString *name = g_string_new_len(first, (gssize)strcspn(first, "["));
    if (b->is_whole_tile && rows == b->count) {
        g_string_replace(name, "h.", ".", 1);
        return g_string_free(name, FALSE);
    }
    lane_set indexes = {.count = MAX_LANES};
    for (unsigned row = top; row < top + rows; row++)
        indexes.on[strtoul(b->slices[row].operand->name + name->len + 1, NULL, 10) % MAX_LANES] = true;
    lane_set_print(g_string_append_c(name, '['), &indexes, true);
    return g_string_free(g_string_append_c(name, ']'), FALSE);
}

static void put_rows(page *p, const block *b, unsigned top, unsigned rows, const char *labels)
{
    g_autofree char *name = name_rows(b, top, rows);
    page_begin_change(p, name);
    page_put_labels(p, labels);
    if (b->bottom && b->left) {
        g_autofree char *note = g_strdup_printf("from column %u on", b->left);
        page_put_note(p, INK_FAINT, note);
    }
}

/* As many rows at a time as fold into one label. */
static void put_in_bands(page *p, const labelled_step *step, const block *b)
{
    g_autoptr(GString) label = g_string_new(NULL);
    for (unsigned top = b->top, rows; top < b->bottom; top += MAX(rows, 1)) {
        rows = b->bottom - top;
        if (!print_rows(label, p, b, top, rows)) {
            unsigned too_many = rows;
            for (rows = 0; too_many - rows > 1;) {
                const unsigned middle = (rows + too_many) / 2;
                *(print_rows(label, p, b, top, middle) ? &rows : &too_many) = middle;
            }
            if (rows < 2 || !print_rows(label, p, b, top, rows)) {
                change_put(p, step, &b->slices[top]);
                continue;
            }
        }
        const bool is_all = b->is_whole_tile && top == 0 && rows == b->bottom;
        put_rows(p, b, top, is_all ? b->count : rows, label->str);
    }
}

static unsigned tile_bytes(const page *p, const labelled_operand *o)
{
    return p->where->known ? (unsigned)element_size(p->where->type) : CLAMP(o->operand->lane_bytes, 4, 8);
}

static void find_factors(const labelled_step *step, grid_tile *tile)
{
    for (size_t i = 0; strstr(step->event->instruction->mnemonic, "mop") && i < step->count; i++) {
        const labelled_operand *o = &step->operands[i];
        if (o->operand->bank == BANK_VECTOR && o->operand->lane_bytes == tile->bytes)
            *(tile->down ? &tile->across : &tile->down) = o;
    }
}

static void draw(page *p, const labelled_step *step, const labelled_operand *slice, unsigned number,
                 bool labels)
{
    const unsigned bytes = tile_bytes(p, slice);
    labelled_operand as_elements = *slice;
    as_elements.lane_bytes = bytes;
    as_elements.holds_elements = true;
    grid_tile tile = {number, bytes, lane_type(p->where, step, &as_elements).is_float, NULL, NULL};
    find_factors(step, &tile);
    if (labels && p->where->known)
        grid_put(p, step->event->state, &tile, GRID_LABELS);
    if (p->options->values || !p->where->known)
        grid_put(p, step->event->state, &tile, GRID_VALUES);
}

static void put_heading(page *p, unsigned number, unsigned bytes, const char *remark)
{
    page_end_line(p);
    page_pad(p, COLUMN_MNEMONIC);
    page_printf(p, INK_STRONG, "za%u.%c", number, bytes == 8 ? 'd' : 's');
    page_put(p, INK_FAINT, remark);
}

static void draw_changed(page *p, const labelled_step *step, const block *b)
{
    const unsigned bytes = tile_bytes(p, b->slices);
    const bool needs_no_heading = b->is_whole_tile && b->slices->operand->lane_bytes == bytes;
    for (unsigned number = 0; (p->options->grids || b->is_whole_tile) && number < bytes; number++) {
        bool touched = false;
        for (unsigned row = 0; row < b->count; row++)
            touched |= operand_touches_tile(b->slices[row].operand, number, bytes);
        if (touched && !needs_no_heading)
            put_heading(p, number, bytes, "");
        if (touched)
            draw(p, step, b->slices, number, p->options->grids);
    }
}

/* A sum of products of addresses is long, and the grid below says it better. */
static void put_unlabelled_tile(page *p, const labelled_step *step, const block *b)
{
    grid_tile tile = {.bytes = b->slices->operand->lane_bytes};
    find_factors(step, &tile);
    g_autofree char *name = name_rows(b, 0, b->count);
    page_begin_change(p, name);
    if (tile.across)
        page_printf(p, INK_PLAIN, "%c= %s[row] * %s[column]",
                    g_str_has_suffix(step->event->instruction->mnemonic, "s") ? '-' : '+',
                    tile.down->operand->name, tile.across->operand->name);
}

/* `zero {za}` writes every tile. Shows of it what --register chose: whole tiles by name, else the rows. */
static void put_zeroed(page *p, const block *b)
{
    const operand *first = b->slices->operand;
    const unsigned bytes = tile_bytes(p, b->slices), tile_rows = first->lanes * first->lane_bytes / bytes;
    g_autofree labelled_operand *slices = g_new(labelled_operand, b->count);
    block chosen = {.slices = slices};
    unsigned rows[MOST_TILES] = {0};
    for (const labelled_operand *o = b->slices; o < b->slices + b->count; o++) {
        if (o != b->slices && !selection_has_register(p->chosen, o->operand))
            continue;
        slices[chosen.count++] = *o;
        for (unsigned number = 0; number < bytes; number++)
            rows[number] += operand_touches_tile(o->operand, number, bytes);
    }
    bool by_name = chosen.count < b->count;
    for (unsigned number = 0; number < bytes; number++)
        by_name &= rows[number] == 0 || rows[number] == tile_rows;
    if (!by_name)
        put_rows(p, chosen.count < b->count ? &chosen : b, 0, chosen.count, "0");
    for (unsigned number = 0; by_name && number < bytes; number++) {
        if (!rows[number])
            continue;
        g_autofree char *name = g_strdup_printf("za%u.%c", number, bytes == 8 ? 'd' : 's');
        page_begin_change(p, name);
        page_put_labels(p, "0");
    }
}

size_t tile_put(page *p, const labelled_step *step, const labelled_operand *first)
{
    const block b = block_from(step, first);
    const bool is_blank = b.count > 1 && block_is_blank(&b);
    if (is_blank) {
        put_zeroed(p, &b);
    } else if (b.is_whole_tile && !p->where->known) {
        put_unlabelled_tile(p, step, &b);
    } else if (b.is_whole_tile && !b.bottom) {
        put_rows(p, &b, 0, b.count, "nothing of the matrices");
    } else if (b.is_whole_tile) {
        put_in_bands(p, step, &b);
    } else {
        for (unsigned row = 0; row < b.count; row++) {
            if (selection_has_register(p->chosen, first[row].operand))
                change_put(p, step, &first[row]);
        }
    }
    if (b.is_whole_tile) {
        g_autoptr(GString) off = g_string_new(NULL);
        mask_describe_tile(off, step, first, b.count);
        page_put_note(p, INK_WARNING, off->str);
    }
    if (!is_blank)
        draw_changed(p, step, &b);
    return b.count;
}

/* Not if every change was drawn already, or the tile is only passed through, a slice at a time. */
void tile_put_finished(page *p, const labelled_step *step, tile_news *news)
{
    for (const labelled_operand *o = step->operands; o < step->operands + step->count; o++) {
        const unsigned bytes = o->operand->bank == BANK_ZA ? tile_bytes(p, o) : 0;
        for (unsigned number = 0; number < bytes; number++) {
            if (!operand_touches_tile(o->operand, number, bytes))
                continue;
            if (o->operand->use & USE_WRITTEN) {
                news->written[number] += !change_is_blank(o);
                continue;
            }
            if (news->written[number] > 1 && !p->options->grids &&
                selection_has_register(p->chosen, o->operand)) {
                put_heading(p, number, bytes, ", as the next step begins to read it");
                draw(p, step, o, number, true);
            }
            news->written[number] = 0;
        }
    }
}
