/* glassmm trace: every instruction of one call, with what each lane that it writes holds. */
#include "inspect/report/trace.h"

#include "cli/commands.h"
#include "cli/kernel/origin.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/viewer.h"
#include "inspect/tarmac/write.h"

/* A kernel of a fixed size may run for days when it is stepped. */
enum { DEFAULT_MAX_STEPS = 1000000, DEFAULT_PAGE_STEPS = 100000 };

static const command_help help = {
    .operands = "FILE... | PROGRAM --function NAME [-- ARG...] | FILE.tarmac",
    .endings = KERNEL_ENDINGS "|tarmac",
    .takes_programs = true,
    .summary = "Show each instruction of a matmul kernel, and the matrix elements, products and sums in the\n"
               "lanes that it writes. Without --shape, it takes a small one that fills the kernel's vectors.",
    .examples = "Examples:\n"
                "  glassmm trace mine.c\n"
                "  glassmm trace mine.c -o mine.html\n"
                "  glassmm trace mine.c --shape 2x18x3 --element 1,17 --fill index\n"
                "  glassmm trace mine.c --matrix-a a.csv --matrix-b b.csv --line 14..20\n"
                "  glassmm trace --builtin sme2 --vl 128 --register za0 --grids\n"
                "  glassmm trace big.s --args A,B,C --type i32 --shape 1000x1000x1000 --max-steps 300\n"
                "  glassmm trace firmware.elf --function matmul -o run.tarmac\n"
                "  glassmm trace run.tarmac --shape 4x4x4 --at A=0x8000,B=0x8040,C=0x8080\n\n"
                "A recording stops after 1000000 instructions, or 100000 for html, unless --max-steps or\n"
                "--steps says otherwise.\n"
                "Exit status: 0 done, also if the kernel is faulty; 2 the job could not be done.\n",
};

typedef struct {
    char *format, *path, *lines, *steps, *element;
    char **registers;
    gboolean values, grids, all;

    bool as_tarmac, as_html;
    trace_options report;
} choices;

static void choices_clear(choices *c)
{
    char *texts[] = {c->format, c->path, c->lines, c->steps, c->element};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(c->registers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(choices, choices_clear)

static bool parse_format(choices *c, GError **error)
{
    const char *ending = c->path ? strrchr(c->path, '.') : NULL;
    const char *name = c->format ? c->format : ending ? ending + 1 : "text";
    c->as_tarmac = g_str_equal(name, "tarmac");
    c->as_html = g_str_equal(name, "html");
    c->report.format = g_str_equal(name, "jsonl") ? TRACE_JSONL : TRACE_TEXT;
    if (c->format && !c->as_tarmac && !c->as_html && c->report.format == TRACE_TEXT &&
        !g_str_equal(name, "text"))
        return fail(error, "unknown format '%s': use text, jsonl, html or tarmac", name);
    return true;
}

static bool parse_filter(choices *c, GError **error)
{
    trace_filter *filter = &c->report.filter;
    const bool is_filtered = c->registers || c->lines || c->steps || c->element;
    if (c->as_html && is_filtered)
        return fail(error, "the page holds every instruction: leave the filters out, or give --max-steps");
    if (c->as_tarmac && is_filtered)
        return fail(error, "Tarmac holds every instruction: filter it when you read it, or give --max-steps");
    if (c->registers) {
        g_autofree char *list = g_strjoinv(",", c->registers);
        g_strfreev(c->registers);
        filter->registers = c->registers = g_strsplit(list, ",", -1);
        if (!*list || g_strv_contains((const char *const *)c->registers, ""))
            return fail(error, "bad --register '%s': give names, as in zmm3,za0,memory", list);
    }
    size_t element[2] = {0};
    if (c->element && !parse_count_list(c->element, 2, G_MAXINT32 - 1, element))
        return fail(error, "bad --element '%s': give the row and column, counted from 0, as in 4,18",
                    c->element);
    filter->has_element = c->element != NULL;
    filter->row = element[0];
    filter->column = element[1];
    return (!c->lines || trace_filter_parse_lines(filter, c->lines, error)) &&
           (!c->steps || trace_filter_parse_steps(filter, c->steps, error));
}

static bool parse(int argc, char **argv, choices *c, origin *o, GError **error)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE;
    const GOptionEntry options[] = {
        {"format", 0, 0, text, &c->format, "By default as -o ends, or else text", "text|jsonl|html|tarmac"},
        {"output", 'o', 0, text, &c->path, "Write the trace here", "FILE"},
        {"register", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &c->registers,
         "Only what is written to these: zmm3, za0, za, memory", "NAME,..."},
        {"line", 0, 0, text, &c->lines, "Only these source lines", "[FILE:]N[..N]"},
        {"steps", 0, 0, text, &c->steps, "Only these steps, counted from 1", "[N]..[N]"},
        {"element", 0, 0, text, &c->element, "Only what feeds this element of C", "I,J"},
        {"values", 0, 0, flag, &c->values, "Show values beside the labels", NULL},
        {"grids", 0, 0, flag, &c->grids, "Draw each ZA tile that changes, cell by cell", NULL},
        {"all", 0, 0, flag, &c->all, "Also instructions that touch nothing of the matrices", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!origin_parse_options(argc, argv, &help, options, o, error) ||
        !origin_has_instructions(o, "trace", error) || !parse_format(c, error) || !parse_filter(c, error) ||
        !origin_spares_inputs(o, c->path, NULL, error))
        return false;
    if (c->as_tarmac && o->kind == ORIGIN_TARMAC)
        return fail(error, "%s is Tarmac already: choose --format text or jsonl", o->request.files[0]);
    c->report.values = c->values || origin_has_values(o);
    c->report.grids = c->grids;
    c->report.all = c->all;
    const trace_filter *filter = &c->report.filter;
    if (!o->has_max_steps && c->as_html)
        o->max_steps = DEFAULT_PAGE_STEPS;
    else if (!o->has_max_steps && o->kind != ORIGIN_TARMAC && !filter->last_step)
        o->max_steps = filter->first_step + DEFAULT_MAX_STEPS;
    if (filter->has_element)
        o->least = (shape){filter->row + 1, filter->column + 1, 0};
    return true;
}

static stream_state write_report(FILE *stream, event_source *source, choices *c, const origin *o,
                                 viewer_options *page, GError **error)
{
    const request *r = &o->request;
    g_autofree char *title = o->subject    ? NULL
                             : r->function ? g_strdup_printf("%s: %s", r->files[0], r->function)
                                           : g_strdup(r->files[0]);
    if (c->as_html) {
        page->title = title;
        return viewer_write(stream, source, page, error);
    }
    c->report.subject = o->subject;
    c->report.title = title;
    c->report.max_steps = o->max_steps;
    return trace_write(stream, source, &c->report, error);
}

static void tell_how_to_read(const char *path, const scene *where)
{
    g_autofree char *options = tarmac_scene_options(where);
    g_autofree char *file = g_shell_quote(path && !g_str_equal(path, "-") ? path : "FILE.tarmac");
    console_note("to label it:  glassmm trace %s%s %s", file[1] == '-' ? "./" : "", file, options);
}

static bool write_trace(output *out, choices *c, origin *o, GError **error)
{
    g_auto(viewing) view = {0};
    g_autoptr(event_source) source =
        c->as_html ? viewing_open(&view, o, error) : origin_open(o, NULL, NULL, error);
    if (!source)
        return false;
    if (c->as_tarmac && source->isa != ISA_A64)
        return fail(error, "Tarmac is for Arm, and this is x86 code: choose --format text or jsonl");
    progress *step = out->draft ? progress_begin("tracing") : NULL;
    const stream_state state = c->as_tarmac ? tarmac_write(out->stream, source, error)
                                            : write_report(out->stream, source, c, o, &view.options, error);
    progress_end(step);
    const bool is_written = state != STREAM_FAILED && output_commit(out, error);
    origin_print_notes(source);
    if (is_written && c->as_tarmac)
        tell_how_to_read(c->path, &source->scene);
    return is_written;
}

exit_status command_trace(int argc, char **argv, GError **error)
{
    g_auto(choices) c = {0};
    g_auto(origin) o = {0};
    if (!parse(argc, argv, &c, &o, error))
        return EXIT_CANNOT;
    g_autoptr(output) out = output_open(c.path ? c.path : "-", error);
    return out && write_trace(out, &c, &o, error) ? EXIT_DONE : EXIT_CANNOT;
}
