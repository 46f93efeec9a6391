/* glassmm why: the terms that reached one element of C, and their way there. */
#include "cli/kernel/why.h"

#include "cli/commands.h"
#include "cli/kernel/origin.h"
#include "cli/progress.h"
#include "inspect/report/element.h"
#include "inspect/report/why.h"

#include <inttypes.h>

enum { DEFAULT_SECONDS = 50, LONGEST_SECONDS = 1000000 };

/* Of the time limit. The rest is kept for the way. */
static const double probing_share = 0.75;

static const command_help help = {
    .operands = "(FILE... | PROGRAM --function NAME | FILE.tarmac) --element I,J",
    .endings = KERNEL_ENDINGS "|cl|tarmac",
    .takes_programs = true,
    .summary =
        "List the products that reach C[I][J] in a matmul kernel, against those that should, and show\n"
        "the way that each took, or where it was dropped.\n"
        "Without --shape, it looks for a small shape at which that element is wrong.",
    .examples = "Examples:\n"
                "  glassmm why mine.c --element 4,18\n"
                "  glassmm why mine.c --shape 2x2x17 --element 0,0 --json\n"
                "  glassmm why gemm.c --shape 3x5x7 --padding 1,2,3 --beta 2 --element 2,4\n"
                "  glassmm why firmware.elf --function matmul --element 1,2\n"
                "  glassmm why run.tarmac --shape 4x4x4 --at A=0x8000,B=0x8040,C=0x8080 --element 1,2\n\n"
                "Exit status: 0 done, also if the element is wrong; 2 the job could not be done.\n",
};

typedef struct {
    question question;
    gboolean as_json, terms_only;
    bool has_time_limit;
    gint64 start, allowed; /* microseconds */
} choices;

static bool parse(int argc, char **argv, choices *c, origin *o, GError **error)
{
    g_autofree char *element = NULL, *limit = NULL;
    const GOptionArg text = G_OPTION_ARG_STRING, flag = G_OPTION_ARG_NONE;
    const GOptionEntry options[] = {
        {"element", 0, 0, text, &element, "The row and column of C, counted from 0", "I,J"},
        {"terms-only", 0, 0, flag, &c->terms_only, "Leave the way out", NULL},
        {"time-limit", 0, 0, text, &limit, "Answer with what is known by then; by default 50", "SECONDS"},
        {"json", 0, 0, flag, &c->as_json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    size_t place[2];
    double seconds = DEFAULT_SECONDS;
    if (!origin_parse_options(argc, argv, &help, options, o, error))
        return false;
    if (!element)
        return fail(error, "why needs --element I,J: the row and column of C, counted from 0");
    if (!parse_count_list(element, 2, G_MAXINT32 - 1, place))
        return fail(error, "bad --element '%s': give the row and column, counted from 0, as in 4,18",
                    element);
    if (limit && (!console_parse_real(limit, &seconds) || !(seconds > 0 && seconds <= LONGEST_SECONDS)))
        return fail(error, "bad --time-limit '%s': give seconds, above 0 and up to %d", limit,
                    LONGEST_SECONDS);
    if (origin_has_values(o))
        return fail(error, "why shows no values: `glassmm trace --element %zu,%zu` takes --%s", place[0],
                    place[1], o->fill ? "fill" : "matrix-a");
    c->has_time_limit = limit != NULL;
    c->allowed = (gint64)(seconds * G_USEC_PER_SEC);
    c->question = (question){place[0], place[1], o->scalars, (gint64)(probing_share * (double)c->allowed)};
    return true;
}

static void print_json(const element_terms *e, const way *w)
{
    json_t *report = element_json(e);
    json_object_set_new(report, "way", w ? way_json(e, w) : json_null());
    console_print_json(report);
}

static way *seek_way(const choices *c, const origin *o, const element_terms *e)
{
    const gint64 least = g_get_monotonic_time() + c->allowed - c->question.probing_time;
    const uint64_t max_steps = o->has_max_steps && !o->max_steps ? G_MAXINT64 : o->max_steps;
    g_autoptr(progress) step = progress_begin("following the terms");
    return way_seek(e, max_steps, MAX(c->start + c->allowed, least));
}

static bool answer_for_kernel(const choices *c, origin *o, GError **error)
{
    if (!origin_prepare(o, error))
        return false;
    /* Holds the search for a shape to one vector length. */
    o->request.vl = trial_plain(o->subject, (shape){1, 1, 1}).vl;

    progress *step = progress_begin("probing");
    g_autofree char *other_fault = NULL;
    g_autoptr(element_terms) e = why_probe(o->subject, &c->question, &other_fault, error);
    progress_end(step);
    if (e && !c->as_json)
        element_print(stdout, e);
    fflush(stdout);
    g_autoptr(way) w = e && !c->terms_only ? seek_way(c, o, e) : NULL;
    if (e && c->as_json)
        print_json(e, w);
    else if (w)
        way_print(stdout, e, w);
    fflush(stdout);
    if (other_fault)
        console_note("the kernel has a fault that this element's terms do not show; see it:  %s",
                     other_fault);
    return e != NULL;
}

static bool has_element(const scene *where, const question *q, GError **error)
{
    if (!where->known)
        return fail(error,
                    "why must know where A, B and C lie: give --shape and --at A=ADDR,B=ADDR,C=ADDR, or "
                    "--program and --function");
    if (q->row >= where->size.m || q->column >= where->size.n)
        return fail(error, "C[%zu][%zu] lies outside C, which is %zux%zu: rows and columns count from 0",
                    q->row, q->column, where->size.m, where->size.n);
    return true;
}

static char *explain_gaps(const way *w)
{
    if (!way_count_unknown(w))
        return NULL;
    if (w->state == STREAM_GOING)
        return g_strdup_printf("time ran out after %" PRIu64 " steps; --time-limit allows more", w->steps);
    if (!way_is_whole(w))
        return g_strdup_printf("the steps end after %" PRIu64 ", before the call does", w->steps);
    return g_strdup("they pass through values that could not be labelled; `glassmm trace` shows those");
}

/* A program or a trace cannot be probed, so its terms too are read off the steps. */
static bool answer_for_run(const choices *c, origin *o, GError **error)
{
    const question *q = &c->question;
    g_autoptr(event_source) source = origin_open(o, NULL, NULL, error);
    if (!source || !has_element(&source->scene, q, error))
        return false;
    const bool is_timed = o->kind != ORIGIN_TARMAC || c->has_time_limit;
    const way_bounds bounds = {.deadline = is_timed ? c->start + c->allowed : 0,
                               .may_be_cut = o->kind == ORIGIN_TARMAC && !o->request.function};
    progress *step = progress_begin("following the terms");
    g_autoptr(way) w = way_follow(g_steal_pointer(&source), NULL, q->row, q->column, bounds, error);
    progress_end(step);
    if (!w)
        return false;
    g_autoptr(element_terms) e = way_terms(w);
    way_reconcile(w, e);
    w->note = explain_gaps(w);
    if (c->as_json) {
        print_json(e, c->terms_only ? NULL : w);
    } else {
        const request *r = &o->request;
        text_print(stdout, INK_STRONG, "%s%s%s\n\n", r->files[0], r->function ? ": " : "",
                   r->function ? r->function : "");
        element_print(stdout, e);
        if (!c->terms_only)
            way_print(stdout, e, w);
    }
    fflush(stdout);
    origin_print_notes(w->source);
    return true;
}

exit_status command_why(int argc, char **argv, GError **error)
{
    choices c = {.start = g_get_monotonic_time()};
    g_auto(origin) o = {0};
    if (!parse(argc, argv, &c, &o, error))
        return EXIT_CANNOT;
    const bool done =
        o.kind == ORIGIN_KERNEL ? answer_for_kernel(&c, &o, error) : answer_for_run(&c, &o, error);
    return done ? EXIT_DONE : EXIT_CANNOT;
}
