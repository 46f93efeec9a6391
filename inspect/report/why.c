/* Writes the way as text: the terms that fared alike together, what became of them, and a table of hops. */
#include "inspect/report/why.h"

#include "inspect/report/fold.h"
#include "inspect/report/why_rows.h"
#include "inspect/subject/twin.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_GROUPS = 8, MOST_ROWS = 56, MOST_FOREIGN_RUNS = 3 };
enum { CELL_DEED, CELL_TERMS, CELL_INTO, CELL_STEPS, CELL_LINE, CELL_INSTRUCTION, CELL_COUNT };

typedef struct {
    FILE *stream;
    const element_terms *terms;
    const way *way;
    GArray *lines;    /* of source_place: those named so far */
    const char *file; /* whose lines the tables give by number alone */
} page;

static char *name_place(source_place place)
{
    const char *slash = strrchr(place.file, '/');
    return g_strdup_printf("%s:%d", slash ? slash + 1 : place.file, place.line);
}

static char *name_line(const page *p, moment at)
{
    if (!at.place.file || !at.place.line)
        return at.place.function ? g_strdup(at.place.function)
                                 : g_strdup_printf("0x%" PRIx64, at.instruction->pc);
    bool is_known = false;
    for (guint i = 0; i < p->lines->len; i++) {
        const source_place *known = &g_array_index(p->lines, source_place, i);
        is_known |= known->file == at.place.file && known->line == at.place.line;
    }
    if (!is_known)
        g_array_append_val(p->lines, at.place);
    return name_place(at.place);
}

static void print_moment(const page *p, const char *words, moment at)
{
    if (!at.instruction)
        return;
    g_autofree char *line = name_line(p, at);
    text_print(p->stream, INK_PLAIN, "    %s step %" PRIu64 ", %s:  %s\n", words, at.step, line,
               at.instruction->text);
}

static bool fared_alike(const fate *a, const fate *b)
{
    const bool is_one_class = (a->k < 0) == (b->k < 0) && a->term.factor_count == b->term.factor_count;
    const source_place here = a->at.place, there = b->at.place;
    const bool is_one_line = here.line && here.line == there.line && here.file == there.file;
    return a->kind == b->kind && is_one_class && a->mask == b->mask &&
           a->culprit.matrix == b->culprit.matrix && (way_same_deed(a->at, b->at) || is_one_line);
}

static char *name_foreign(const page *p, const GPtrArray *group)
{
    const stage *st = &p->terms->stage;
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(term));
    for (guint i = 0; i < group->len; i++)
        g_array_append_val(terms, ((const fate *)g_ptr_array_index(group, i))->term);
    fold_sort(st, terms);
    GString *text = g_string_new(NULL);
    size_t done = 0;
    for (size_t runs = 0; done < terms->len && runs < MOST_FOREIGN_RUNS; runs++) {
        const size_t length = fold_length(st, &g_array_index(terms, term, done), terms->len - done);
        g_autofree char *label = fold_label(st, &g_array_index(terms, term, done), length);
        g_string_append_printf(text, "%s%s", done ? ", " : "", label);
        done += length;
    }
    if (done < terms->len)
        g_string_append_printf(text, " and %zu more", terms->len - done);
    return g_string_free(text, FALSE);
}

static char *name_group(const page *p, const GPtrArray *group)
{
    g_autoptr(GArray) ks = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (guint i = 0; i < group->len; i++) {
        const size_t k = (size_t)((const fate *)g_ptr_array_index(group, i))->k;
        if (k == SIZE_MAX)
            return name_foreign(p, group);
        g_array_append_val(ks, k);
    }
    g_autofree char *folded = way_fold_numbers(ks);
    return g_strconcat("k = ", folded, NULL);
}

static char *name_places(const page *p, const GPtrArray *holdings)
{
    const holding *first = holdings->pdata[0], *last = holdings->pdata[holdings->len - 1];
    g_autofree char *array = twin_local_array(p->terms->stage.subject, first->at);
    g_autofree char *other = twin_local_array(p->terms->stage.subject, last->at);
    return array && g_strcmp0(array, other) == 0 ? g_strconcat("local ", array, NULL)
                                                 : way_fold_places(&p->way->source->scene, holdings);
}

static char *name_last_places(const page *p, const GPtrArray *group)
{
    g_autoptr(GPtrArray) holdings = g_ptr_array_new();
    for (guint i = 0; i < group->len; i++) {
        const holding *last = ((const fate *)g_ptr_array_index(group, i))->last;
        const holding *model = holdings->len ? g_ptr_array_index(holdings, 0) : last;
        if (last && location_is_register(last->at) == location_is_register(model->at))
            g_ptr_array_add(holdings, (void *)last);
    }
    return holdings->len ? name_places(p, holdings) : NULL;
}

static char *tell_fate(const page *p, const GPtrArray *group)
{
    const fate *t = g_ptr_array_index(group, 0);
    const way *w = p->way;
    g_autofree char *culprit = factor_label(&p->terms->stage, t->culprit), *last = name_last_places(p, group);
    const char *when = way_is_whole(w) ? "" : " in the steps that compute this element";
    switch (t->kind) {
    case FATE_ARRIVED: return g_strdup("arrived");
    case FATE_REPEATED: return g_strdup("added more than once");
    case FATE_FOREIGN: return g_strdup("foreign");
    case FATE_NEVER_LOADED:
        if (group->len == 1)
            return g_strdup_printf("%s is never loaded%s", culprit, when);
        return t->culprit.matrix == MATRIX_A
                   ? g_strdup_printf("A[%zu][k] is never loaded%s", w->row, when)
                   : g_strdup_printf("B[k][%zu] is never loaded%s", w->column, when);
    case FATE_NEVER_MULTIPLIED:
        return g_strdup_printf("both factors are loaded, but never multiplied together%s", when);
    case FATE_MISMATCHED:
        return g_strdup_printf("one factor is multiplied by the wrong partner%s%s",
                               group->len > 1 ? ", first by " : ", ", culprit);
    case FATE_MASKED: return g_strdup_printf("masked off by %s", t->mask);
    case FATE_ERASED: return g_strdup_printf("erased from %s", last);
    case FATE_LEFT_OUT: return g_strdup_printf("left out of the sum, in %s", last);
    case FATE_MISPLACED: return g_strdup_printf("stored to %s instead", last);
    case FATE_NEVER_STORED: return g_strdup(t->k < 0 ? "never overwritten" : "never stored");
    default: return g_strdup("not followed");
    }
}

static void fill_cells(const page *p, const way_row *row, const fate *model, char **cells)
{
    const hop *h = &row->first;
    const char *factor_name = row->leg < LEG_TERM ? matrix_name(model->term.factors[row->leg].matrix) : NULL;
    /* An operand in memory is loaded into no register. */
    const bool is_operand = h->kind == HOP_LOAD && !location_is_register(h->holding->at);
    cells[CELL_DEED] = g_strjoin(" ", hop_name(h->kind), factor_name, NULL);
    cells[CELL_TERMS] = way_fold_numbers(row->ks);
    cells[CELL_INTO] = is_operand ? g_strdup("the multiply") : name_places(p, row->holdings);
    if (!h->at.step)
        cells[CELL_STEPS] = g_strdup("earlier");
    else if (row->last_step > h->at.step)
        cells[CELL_STEPS] = g_strdup_printf("%" PRIu64 "..%" PRIu64, h->at.step, row->last_step);
    else
        cells[CELL_STEPS] = g_strdup_printf("%" PRIu64, h->at.step);
    g_autofree char *line = h->at.step ? name_line(p, h->at) : g_strdup("");
    const bool is_brief = h->at.place.line && p->file && h->at.place.file == p->file;
    cells[CELL_LINE] = g_strdup(is_brief ? strrchr(line, ':') + 1 : line);
    cells[CELL_INSTRUCTION] = g_strdup(h->at.step ? h->at.instruction->text : "");
}

static void print_table(const page *p, const GPtrArray *group)
{
    static const char *const heads[CELL_COUNT] = {"", "k", "into", "steps", "line", "instruction"};
    g_autoptr(GArray) rows = way_rows(group);
    const size_t shown = MIN(rows->len, MOST_ROWS);
    g_auto(GStrv) cells = g_new0(char *, (shown + 1) * CELL_COUNT + 1);
    size_t widths[CELL_COUNT] = {0};
    for (size_t c = 0; c < CELL_COUNT; c++)
        cells[c] = g_strdup(heads[c]);
    /* The last row stays, since it is the store. */
    for (size_t i = 0; i < shown; i++)
        fill_cells(p, &g_array_index(rows, way_row, i + 1 < shown ? i : rows->len - 1),
                   g_ptr_array_index(group, 0), &cells[(i + 1) * CELL_COUNT]);
    for (size_t i = CELL_COUNT; cells[i]; i++) {
        if (*cells[i])
            widths[i % CELL_COUNT] =
                MAX(widths[i % CELL_COUNT], MAX(strlen(cells[i]), strlen(heads[i % CELL_COUNT])));
    }
    for (size_t i = 0; shown && i <= shown; i++) {
        g_autoptr(GString) line = g_string_new("    ");
        for (size_t c = 0; c < CELL_COUNT; c++) {
            if (widths[c])
                g_string_append_printf(line, "%-*s  ", (int)widths[c], cells[i * CELL_COUNT + c]);
        }
        if (i == shown && shown < rows->len)
            text_print(p->stream, INK_FAINT, "    %zu more rows; --json lists every hop\n",
                       rows->len - shown);
        text_print(p->stream, i ? INK_PLAIN : INK_FAINT, "%s\n", g_strchomp(line->str));
    }
}

static void print_group(const page *p, const GPtrArray *group)
{
    const fate *t = g_ptr_array_index(group, 0);
    g_autofree char *name = name_group(p, group), *words = tell_fate(p, group);
    const ink colour = t->kind == FATE_ARRIVED ? INK_GOOD : t->kind == FATE_UNKNOWN ? INK_WARNING : INK_BAD;
    text_print(p->stream, INK_STRONG, "\n  %s: ", name);
    text_print(p->stream, colour, "%s\n", words);
    if (t->kind != FATE_ARRIVED)
        print_moment(p, t->kind == FATE_FOREIGN || t->kind == FATE_REPEATED ? "comes in at" : "at", t->at);
    print_moment(p, "the mask was set at", t->mask_set);
    print_table(p, group);
}

static void print_groups(const page *p)
{
    GArray *fates = p->way->fates;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    size_t omitted = 0;
    for (guint i = 0; i < fates->len; i++) {
        fate *t = &g_array_index(fates, fate, i);
        guint g = 0;
        while (g < groups->len && !fared_alike(t, ((GPtrArray *)g_ptr_array_index(groups, g))->pdata[0]))
            g++;
        if (g == groups->len && g < MOST_GROUPS)
            g_ptr_array_add(groups, g_ptr_array_new());
        if (g < groups->len)
            g_ptr_array_add(g_ptr_array_index(groups, g), t);
        else
            omitted++;
    }
    for (guint g = 0; g < groups->len; g++)
        print_group(p, g_ptr_array_index(groups, g));
    if (omitted)
        text_print(p->stream, INK_FAINT, "\n  %zu more terms; --json lists them all\n", omitted);
}

static int by_file_and_line(const void *left, const void *right)
{
    const source_place *a = left, *b = right;
    return a->file == b->file ? a->line - b->line : strcmp(a->file, b->file);
}

/* A line of assembly would only repeat its instruction. */
static void print_lines(const page *p)
{
    const char *gap = "\n";
    g_array_sort(p->lines, by_file_and_line);
    for (guint i = 0; i < p->lines->len; i++) {
        const source_place place = g_array_index(p->lines, source_place, i);
        const char *text = source_text(place);
        if (!text || g_str_has_suffix(place.file, ".s") || g_str_has_suffix(place.file, ".S"))
            continue;
        g_autofree char *name = name_place(place);
        text_print(p->stream, INK_FAINT, "%s  %s%s  ", gap, name, place.line < 10 ? " " : "");
        text_print(p->stream, INK_PLAIN, "%s\n", text);
        gap = "";
    }
}

static void print_heading(FILE *stream, const way *w)
{
    const record_options *r = &w->recording;
    text_print(stream, INK_PLAIN, "\nThe way there");
    if (w->is_twins)
        text_print(stream, INK_PLAIN, ", in the element's work-group, with the kernel compiled for this CPU");
    if (r->skips && w->steps)
        text_print(stream, INK_PLAIN,
                   ", in steps counted from %s write to C[%zu][%zu], reached at full speed",
                   r->skip_further ? "a later" : "the first", r->skip_row, r->skip_column);
    text_print(stream, INK_PLAIN, ":\n");
}

/* The file in which the first term is multiplied, or else loaded. */
static const char *main_file(const way *w)
{
    for (guint i = 0; i < w->fates->len; i++) {
        for (size_t leg = LEG_COUNT; leg-- > 0;) {
            const GArray *hops = g_array_index(w->fates, fate, i).legs[leg];
            if (hops->len)
                return g_array_index(hops, hop, 0).at.place.file;
        }
    }
    return NULL;
}

void way_print(FILE *stream, const element_terms *e, const way *w)
{
    if (!w->fates) {
        text_print(stream, INK_WARNING, "\nThe way there is not known: %s\n", w->note);
        return;
    }
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(source_place));
    const page p = {stream, e, w, lines, main_file(w)};
    print_heading(stream, w);
    print_groups(&p);
    if (way_is_unwritten(w))
        text_print(stream, INK_BAD, "\n  Nothing is ever written to C[%zu][%zu].\n", w->row, w->column);
    print_lines(&p);
    if (w->note)
        text_print(stream, INK_WARNING, "\nSome terms were not followed: %s\n", w->note);
}
