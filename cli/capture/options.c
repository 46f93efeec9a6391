/* Reads the options of both ways in: a kernel's file, or "--" and a program. */
#include "cli/capture/options.h"

#include <string.h>

enum { AXES = 3, SMALLEST_BUFFER = 1024 };

static const command_help help = {
    .operands = "KERNEL.cl | -- PROGRAM [ARG...]",
    .endings = "cl",
    .summary =
        "Print all that an OpenCL kernel's printf calls print, in a fixed order: by launch, group,\n"
        "work-item and sequence. A kernel is launched once, as check would. A program runs unchanged,\n"
        "and its own output goes to stderr unless -o is given.",
    .examples =
        "Examples:\n"
        "  glassmm capture tiled.cl --shape 128x128x128 -o lines.txt\n"
        "  glassmm capture tiled.cl --item 33,2 --line 20..30 --prefix --labels\n"
        "  glassmm capture tiled.cl --show 26:Asub:32x32 --group 1,0\n"
        "  glassmm capture tiled.cl --compare oclgrind\n"
        "  glassmm capture --group 0,0 -- ./host 128\n\n"
        "An id is a number, a range such as 2..5, or * for any.\n"
        "Exit status: 0 done; 1 records were lost, or the devices differ; 2 the job could not be done.\n"
        "A failing program's status is passed on.\n",
};

typedef struct {
    char *group, *item, *local_item, *most_bytes;
    char **lines, **shows;
    gboolean prefix, labels, as_json;
} option_texts;

static void option_texts_clear(option_texts *texts)
{
    char *singles[] = {texts->group, texts->item, texts->local_item, texts->most_bytes};
    for (size_t i = 0; i < G_N_ELEMENTS(singles); i++)
        g_free(singles[i]);
    g_strfreev(texts->lines);
    g_strfreev(texts->shows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(option_texts, option_texts_clear)

/* "3", "2..5", "2..", "..5" or "*". */
static bool parse_range(const char *text, guint64 least, glass_capture_range *out)
{
    g_auto(GStrv) ends = g_strsplit(g_str_equal(text, "*") ? ".." : text, "..", 2);
    if (!ends[0])
        return false;
    const char *end = ends[1] ? ends[1] : ends[0];
    guint64 first = least, last = 0;
    if ((*ends[0] && !g_ascii_string_to_unsigned(ends[0], 10, least, G_MAXUINT32 - 1, &first, NULL)) ||
        (*end && !g_ascii_string_to_unsigned(end, 10, first, G_MAXUINT32 - 1, &last, NULL)))
        return false;
    *out = (glass_capture_range){(uint32_t)first, *end ? (uint32_t)(last - first + 1) : 0};
    return true;
}

static bool parse_ids(const char *option, const char *text, glass_capture_range out[AXES], GError **error)
{
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    bool good = parts[0] && g_strv_length(parts) <= AXES;
    for (size_t d = 0; good && parts[d]; d++)
        good = parse_range(g_strstrip(parts[d]), 0, &out[d]);
    return good ||
           fail(error, "bad --%s '%s': give an id, a range or * for each of up to 3 dimensions, as in 1,0..3",
                option, text);
}

static bool parse_lines(char **texts, glass_capture_filter *filter, GError **error)
{
    g_autofree char *list = g_strjoinv(",", texts);
    g_auto(GStrv) parts = g_strsplit(list, ",", -1);
    filter->line_count = g_strv_length(parts);
    bool good = parts[0] && filter->line_count <= GLASS_CAPTURE_MAX_LINE_RANGES;
    for (size_t i = 0; good && parts[i]; i++)
        good = parse_range(g_strstrip(parts[i]), 1, &filter->lines[i]);
    return good ||
           fail(error, "bad --line '%s': give up to %d lines or ranges, counted from 1, as in 12,20..26",
                list, GLASS_CAPTURE_MAX_LINE_RANGES);
}

static bool parse_bytes(const char *text, size_t *out, GError **error)
{
    static const char units[] = "KMG";
    const size_t digits = strspn(text, G_CSET_DIGITS);
    const char *unit = text[digits] ? strchr(units, g_ascii_toupper(text[digits])) : NULL;
    const unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    g_autofree char *number = g_strndup(text, strlen(text) - (unit != NULL));
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(number, 10, SMALLEST_BUFFER >> shift, GLASS_CAPTURE_MAX_BYTES >> shift,
                                    &count, NULL) ||
        count == 0)
        return fail(error, "bad --max-bytes '%s': give from 1K to 8G, as in 64M", text);
    *out = count << shift;
    return true;
}

static bool parse_settings(const option_texts *texts, spool_settings *settings, GError **error)
{
    settings->shows = g_new0(rewrite_show, texts->shows ? g_strv_length(texts->shows) : 0);
    for (char **show = texts->shows; show && *show; show++) {
        if (!rewrite_show_parse(*show, &settings->shows[settings->show_count], error))
            return false;
        settings->show_count++;
    }
    glass_capture_filter *filter = &settings->filter;
    return parse_ids("group", texts->group, filter->group, error) &&
           parse_ids("item", texts->item, filter->global, error) &&
           parse_ids("local-item", texts->local_item, filter->local, error) &&
           (!texts->lines || parse_lines(texts->lines, filter, error)) &&
           (!texts->most_bytes || parse_bytes(texts->most_bytes, &settings->most_bytes, error));
}

static bool parse_for_program(int argc, char **argv, const GOptionEntry *own, capture_options *o,
                              GError **error)
{
    request *r = &o->kernel.request;
    const GOptionEntry also[] = {
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &r->device, "Show the program only this device", "NAME"},
        {"function", 0, 0, G_OPTION_ARG_FILENAME, &r->function, "Only launches of this kernel", "NAME"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &r->files, NULL, NULL},
    };
    g_autoptr(GArray) options = console_join_options(own, also, G_N_ELEMENTS(also));
    if (!console_parse_options(argc, argv, &help, &g_array_index(options, GOptionEntry, 0), error)) {
        g_prefix_error(error, "for a program: ");
        return false;
    }
    if (r->files)
        return fail(error, "give either '%s' or a program after --, not both", r->files[0]);
    return o->program[0] || fail(error, "-- must be followed by a program");
}

static bool parse_for_kernel(int argc, char **argv, const GOptionEntry *own, capture_options *o,
                             GError **error)
{
    if (argc == 1)
        return fail(error, "capture needs KERNEL.cl or -- PROGRAM; see 'glassmm capture --help'");
    if (!origin_parse_call_options(argc, argv, &help, own, &o->kernel, error))
        return false;
    const request *r = &o->kernel.request;
    if (!r->files || !(r->has_target ? r->target == TARGET_OPENCL : g_str_has_suffix(r->files[0], ".cl")))
        return fail(error, "capture takes an OpenCL kernel (.cl), or a host program after --");
    o->settings.source_name = r->files[0];
    return true;
}

bool capture_parse_options(int argc, char **argv, capture_options *out, GError **error)
{
    g_auto(option_texts) texts = {0};
    const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE,
                     list = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry own[] = {
        {"output", 'o', 0, text, &out->path, "Write the lines here", "FILE"},
        {"prefix", 0, 0, flag, &texts.prefix, "Start each line with its launch, group, item and line", NULL},
        {"group", 0, 0, text, &texts.group, "Only these work-groups", "X[,Y[,Z]]"},
        {"item", 0, 0, text, &texts.item, "Only these work-items, by global id", "X[,Y[,Z]]"},
        {"local-item", 0, 0, text, &texts.local_item, "Only these, by id within the group", "X[,Y[,Z]]"},
        {"line", 0, 0, list, &texts.lines, "Only these source lines", "N[..N],..."},
        {"labels", 0, 0, flag, &texts.labels, "Name the printed values that are matrix elements", NULL},
        {"show", 0, 0, list, &texts.shows, "Draw an array each time that line has run", "LINE:NAME:RxC"},
        {"compare", 0, 0, text, &out->other_device, "Run here too, and show the first difference", "DEVICE"},
        {"max-bytes", 0, 0, text, &texts.most_bytes, "Limit a launch's buffer, as in 64M", "SIZE"},
        {"json", 0, 0, flag, &texts.as_json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    int dashes = 1;
    while (dashes < argc && !g_str_equal(argv[dashes], "--"))
        dashes++;
    out->program = dashes < argc ? argv + dashes + 1 : NULL;
    if (!(out->program ? parse_for_program : parse_for_kernel)(dashes, argv, own, out, error) ||
        !parse_settings(&texts, &out->settings, error))
        return false;
    if (out->program && texts.labels)
        return fail(error, "--labels needs KERNEL.cl: a program's matrices are its own");
    if (out->other_device && !*out->other_device)
        return fail(error, "--compare needs part of a device's name: 'glassmm info' lists them");
    out->settings.device = out->kernel.request.device;
    out->style = (capture_style){texts.prefix, texts.labels, origin_has_values(&out->kernel)};
    out->as_json = texts.as_json;
    return origin_spares_inputs(&out->kernel, out->path, out->program, error);
}

void capture_options_clear(capture_options *o)
{
    for (size_t i = 0; i < o->settings.show_count; i++)
        g_free(o->settings.shows[i].name);
    g_free(o->settings.shows);
    g_free(o->path);
    g_free(o->other_device);
    origin_clear(&o->kernel);
}
