/* glassmm explain: a kernel's listing, with what each instruction is for. */
#include "cli/commands.h"
#include "cli/explain/study.h"
#include "cli/progress.h"
#include "inspect/report/explanation.h"

static const command_help help = {
    .operands = "FILE... | PROGRAM --function NAME [-- ARG...] | FILE.lst",
    .endings = KERNEL_ENDINGS "|tarmac|lst",
    .takes_programs = true,
    .summary =
        "List a matmul kernel's instructions and loops, with what each does to the matrices, what its\n"
        "hot loop costs, and what would make it faster. What cannot run is explained statically.",
    .examples = "Examples:\n"
                "  glassmm explain mine.c\n"
                "  glassmm explain mine.c --cc clang --cflags '-O3 -march=native'\n"
                "  glassmm explain big.s --args A,B,C --type i32 --shape 1000x1000x1000 --line 133\n"
                "  glassmm explain --builtin sme2 --vl 256\n"
                "  glassmm explain firmware.elf --function matmul\n"
                "  objdump -d mine.o > mine.lst; glassmm explain mine.lst\n\n"
                "Exit status: 0 done, also if the kernel is faulty; 2 the job could not be done.\n",
};

/* --line: the listing's own line, or with a file, a line of the source. */
typedef struct {
    char *text;
    const char *file; /* the start of `text`, once it is parsed; or null */
    int first, last;
} wanted_lines;

static void wanted_lines_clear(wanted_lines *w) { g_free(w->text); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wanted_lines, wanted_lines_clear)

static bool parse_lines(wanted_lines *w, GError **error)
{
    char *colon = strrchr(w->text, ':');
    g_auto(GStrv) ends = g_regex_split_simple("\\.\\.|-", colon ? colon + 1 : w->text, G_REGEX_RAW, 0);
    const guint count = g_strv_length(ends);
    guint64 first = 0, last = 0;
    if (count < 1 || count > 2 || colon == w->text ||
        !g_ascii_string_to_unsigned(ends[0], 10, 1, G_MAXINT32, &first, NULL) ||
        !g_ascii_string_to_unsigned(ends[count - 1], 10, first, G_MAXINT32, &last, NULL))
        return fail(error,
                    "bad --line '%s': give a line of the listing, as in 133 or 110..115, or of the source, "
                    "as in mm.c:9",
                    w->text);
    if (colon) {
        *colon = '\0';
        w->file = w->text;
    }
    w->first = (int)first;
    w->last = (int)last;
    return true;
}

/* Either may be the other with more folders in front. */
static bool names_file(const char *given, const char *path)
{
    if (!path)
        return false;
    g_autofree char *one = g_canonicalize_filename(given, "/"), *other = g_canonicalize_filename(path, "/");
    return g_str_has_suffix(one, other) || g_str_has_suffix(other, one);
}

/* The entry's line as `w` counts them; 0 if it is of another file. */
static int line_of(const listing *l, const listing_entry *entry, const wanted_lines *w)
{
    if (!w->file || (l->is_users_text && names_file(w->file, l->name)))
        return entry->line;
    return names_file(w->file, entry->source.file) ? entry->source.line : 0;
}

static bool choose_entries(const listing *l, const wanted_lines *w, GArray *chosen, GError **error)
{
    int nearest = 0;
    for (int i = 0; i < (int)l->count; i++) {
        const int line = line_of(l, &l->entries[i], w);
        if (line >= w->first && line <= w->last)
            g_array_append_val(chosen, i);
        if (line && (!nearest || abs(line - w->first) < abs(nearest - w->first)))
            nearest = line;
    }
    if (chosen->len)
        return true;
    if (!nearest)
        return fail(error, "no instruction comes from a file named %s", w->file);
    if (!w->file && !l->is_users_text)
        return fail(
            error,
            "there are only %zu instructions: --line N counts them, and --line FILE:N names a source line",
            l->count);
    return fail(error, "line %d of %s has no instruction: the nearest that has is %d", w->first,
                w->file ? w->file : l->name, nearest);
}

static summary *summarise(const study *s, const origin *o)
{
    progress *step = progress_begin("weighing the hot loop");
    summary *hot = summary_new(s->explanation, &o->request, s->static_reason ? NULL : o->subject);
    progress_end(step);
    return hot;
}

exit_status command_explain(int argc, char **argv, GError **error)
{
    gboolean as_json = FALSE, is_static = FALSE;
    g_auto(wanted_lines) lines = {0};
    const GOptionEntry options[] = {
        {"line", 0, 0, G_OPTION_ARG_FILENAME, &lines.text,
         "In depth: a line as the listing numbers it, or with FILE, a source line", "[FILE:]N[..N]"},
        {"static", 0, 0, G_OPTION_ARG_NONE, &is_static, "Read the code, and run nothing", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(origin) o = {0};
    g_auto(study) s = {0};
    if (!origin_parse_options(argc, argv, &help, options, &o, error) ||
        !origin_has_instructions(&o, "explain", error) || (lines.text && !parse_lines(&lines, error)) ||
        !study_open(&s, &o, is_static, error))
        return EXIT_CANNOT;
    g_autoptr(GArray) chosen = lines.text ? g_array_new(FALSE, FALSE, sizeof(int)) : NULL;
    if ((chosen && !choose_entries(s.listing, &lines, chosen, error)) || !study_finish(&s, &o, error))
        return EXIT_CANNOT;

    g_autoptr(summary) hot = chosen ? NULL : summarise(&s, &o);
    const explained x = {s.explanation, hot, o.subject, study_function(&s, &o), s.static_reason};
    if (as_json)
        console_print_json(explanation_json(&x, chosen));
    else if (chosen)
        explanation_print_entries(stdout, &x, chosen);
    else
        explanation_print(stdout, &x);
    return EXIT_DONE;
}
