/* The whole report: how it was made, the loop nest, the listing, and what the hot loop costs. */
#include "inspect/report/explanation/sheet.h"
#include "inspect/report/kernel.h"

#include <inttypes.h>

static void print_run(sheet *p, const explained *x)
{
    const explanation *e = x->explanation;
    const shape size = e->scene.size;
    sheet_flow(p, INK_PLAIN, "From a run");
    if (e->scene.known)
        sheet_flow(p, INK_PLAIN, " at %zux%zux%zu", size.m, size.n, size.k);
    if (e->vector_bytes && (!x->subject || x->subject->program->target >= TARGET_SVE))
        sheet_flow(p, INK_PLAIN, " with %u-bit vectors", 8 * e->vector_bytes);
    if (e->ending == STREAM_FAULTED)
        sheet_flow(p, INK_BAD, ", which faulted after %" PRIu64 " instructions: glassmm check says why.",
                   e->steps);
    else if (e->ending == STREAM_TRUNCATED)
        sheet_flow(p, INK_PLAIN, ": its first %" PRIu64 " instructions (--max-steps changes that).",
                   e->steps);
    else
        sheet_flow(p, INK_PLAIN, ": all %" PRIu64 " instructions of one call.", e->steps);
}

void print_heading(sheet *p, const explained *x)
{
    const listing *l = x->explanation->listing;
    if (x->subject) {
        kernel_print(p->stream, x->subject);
    } else {
        sheet_put(p, INK_STRONG, "%s", l->name);
        sheet_put(p, INK_PLAIN, ": %s%s%s", x->function ? x->function : "", x->function ? ", " : "",
                  l->isa == ISA_A64 ? "AArch64" : "x86-64");
    }
    sheet_end(p);
    if (x->static_reason) {
        sheet_put(p, INK_WARNING, "Static");
        sheet_flow(p, INK_PLAIN, ": %s. Without a run, what the lanes hold is not known.", x->static_reason);
    } else {
        print_run(p, x);
    }
    sheet_end(p);
    sheet_end(p);
}

static void print_nest(sheet *p, const explained *x, int parent)
{
    const listing *l = x->explanation->listing;
    for (int i = parent + 1; i < (int)l->loop_count; i++) {
        const listing_loop *loop = &l->loops[i];
        if (loop->parent != parent)
            continue;
        g_autofree char *words = loop_words(x->explanation, i);
        const bool is_hot = x->summary && x->summary->loop == i;
        sheet_put(p, INK_FAINT, "  lines %d-%d", l->entries[loop->first].line, l->entries[loop->last].line);
        sheet_move(p, MAX(p->column + 1, 17 + 2 * (size_t)MIN(loop->depth, 12)));
        sheet_put(p, is_hot ? INK_STRONG : INK_PLAIN, "%s%s", words, is_hot ? "   <- the hot loop" : "");
        sheet_end(p);
        print_nest(p, x, i);
    }
}

static void print_mark(sheet *p, char mark, size_t count, const char *meaning)
{
    if (!count)
        return;
    sheet_put(p, INK_STRONG, "  %c ", mark);
    p->hang = p->column;
    sheet_flow(p, INK_PLAIN, "%s (%zu)", meaning, count);
    sheet_end(p);
}

static void print_key(sheet *p, const explanation *e)
{
    size_t idle = 0, unrun = 0, sourced = 0;
    for (size_t i = 0; i < e->listing->count; i++)
        sourced += has_source(e->listing, (int)i);
    for (size_t i = 0; e->sightings && i < e->listing->count; i++) {
        idle += e->sightings[i].is_idle && e->sightings[i].executions;
        unrun += !e->sightings[i].executions;
    }
    sheet_flow(p, INK_PLAIN, "%zu instruction%s, %zu undescribed.", e->listing->count,
               plural(e->listing->count, "s"), e->undescribed);
    if (!e->listing->is_users_text)
        sheet_flow(p, INK_PLAIN, " Lines count instructions%s.", sourced ? "; :N is the source line" : "");
    if (e->groups->len)
        sheet_flow(p, INK_PLAIN, " A letter marks a group.");
    sheet_flow(p, INK_PLAIN, " --line N gives one in depth.");
    sheet_end(p);
    print_mark(p, '~', idle, "idle: never changed a result in this run");
    print_mark(p, '-', unrun,
               e->ending == STREAM_ENDED ? "never ran in this call" : "not reached before the run stopped");
    print_mark(p, '?', e->undescribed, "glassmm has no description of it");
    sheet_end(p);
}

static void start_item(sheet *p, const char *title)
{
    sheet_put(p, INK_FAINT, "  %-10s", title);
    p->hang = p->column;
}

static void print_counts(sheet *p, const pass_counts *c)
{
    const struct {
        unsigned count;
        const char *noun;
    } parts[] = {
        {c->multiply_adds, "multiply-add"}, {c->loads, "load"},  {c->stores, "store"}, {c->gathers, "gather"},
        {c->shuffles, "shuffle"},           {c->spills, "spill"}};
    start_item(p, "a pass");
    sheet_flow(p, INK_PLAIN, "%u instruction%s", c->instructions, plural(c->instructions, "s"));
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        sheet_flow(p, INK_PLAIN, "%s %u %s%s", i ? "," : ":", parts[i].count, parts[i].noun,
                   plural(parts[i].count, "s"));
    sheet_end(p);

    g_autoptr(GString) use = g_string_new(NULL);
    if (c->terms)
        g_string_append_printf(use, ", %u product%s a pass", c->terms, plural(c->terms, "s"));
    if (c->lanes && c->useful_lanes)
        g_string_append_printf(use, ", %u of %u lane%s in use", c->useful_lanes, c->lanes,
                               plural(c->lanes, "s"));
    else if (c->lanes)
        g_string_append_printf(use, ", %u lane%s", c->lanes, plural(c->lanes, "s"));
    if (c->tiles_used)
        g_string_append_printf(use, ", %u of %u ZA tiles", c->tiles_used, c->tiles);
    else if (c->accumulators)
        g_string_append_printf(use, ", %u accumulator%s", c->accumulators, plural(c->accumulators, "s"));
    if (use->len) {
        start_item(p, "work");
        sheet_flow(p, INK_PLAIN, "%s", use->str + 2);
        sheet_end(p);
    }
}

static void print_costs(sheet *p, const summary *s)
{
    const estimate *cost = &s->estimate;
    if (cost->cycles > 0 || cost->caveat) {
        start_item(p, "llvm-mca");
        if (cost->cycles > 0)
            sheet_flow(p, INK_PLAIN, "%.1f cycles a pass on %s", cost->cycles, cost->cpu);
        else
            sheet_flow(p, INK_PLAIN, "no estimate");
        if (cost->caveat)
            sheet_flow(p, INK_PLAIN, ": %s", cost->caveat);
        sheet_end(p);
    }
    const speed *v = &s->speed;
    if (v->kernel_gops <= 0 && !v->caveat)
        return;
    start_item(p, "measured");
    if (v->kernel_gops > 0)
        sheet_flow(p, INK_PLAIN, "%.3g Gop/s at %zux%zux%zu", v->kernel_gops, v->size.m, v->size.n,
                   v->size.k);
    else
        sheet_flow(p, INK_PLAIN, "not timed");
    if (v->library_gops > 0)
        sheet_flow(p, INK_PLAIN, "; libglassmm (%s, one thread) does %.3g, %.1f times that",
                   v->library_backend, v->library_gops, v->library_gops / v->kernel_gops);
    if (v->caveat)
        sheet_flow(p, INK_PLAIN, "%s %s", v->kernel_gops > 0 ? ";" : ":", v->caveat);
    sheet_end(p);
}

static void print_summary(sheet *p, const explanation *e, const summary *s)
{
    sheet_end(p);
    if (s->loop == NONE) {
        sheet_put(p, INK_STRONG, "No hot loop was found.");
        sheet_end(p);
    } else {
        const listing *l = e->listing;
        g_autofree char *words = loop_words(e, s->loop);
        sheet_put(p, INK_STRONG, "The hot loop");
        sheet_put(p, INK_PLAIN, ", lines %d-%d: %s", l->entries[l->loops[s->loop].first].line,
                  l->entries[l->loops[s->loop].last].line, words);
        sheet_end(p);
        print_counts(p, &s->counts);
    }
    print_costs(p, s);
    for (guint i = 0; s->advice && i < s->advice->len; i++) {
        if (i == 0) {
            sheet_end(p);
            sheet_put(p, INK_STRONG, "Advice");
            sheet_end(p);
        }
        sheet_put(p, INK_PLAIN, "  %u. ", i + 1);
        p->hang = p->column;
        sheet_flow(p, INK_PLAIN, "%s", (const char *)g_ptr_array_index(s->advice, i));
        sheet_end(p);
    }
}

void explanation_print(FILE *stream, const explained *x)
{
    sheet p = sheet_open(stream);
    print_heading(&p, x);
    print_nest(&p, x, NONE);
    if (x->explanation->listing->loop_count)
        sheet_end(&p);
    print_key(&p, x->explanation);
    print_listing(&p, x->explanation);
    if (x->summary)
        print_summary(&p, x->explanation, x->summary);
}
