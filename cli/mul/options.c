/* Turns the command line of glassmm mul into a request. */
#include "cli/console.h"
#include "cli/mul/mul.h"

static const command_help help = {
    .operands = "A B",
    .endings = MATRIX_ENDINGS,
    .summary =
        "Multiply two matrices: .npy, .csv, .tsv, .txt or Matrix Market files, or - for standard input.\n"
        "Without -o the product is printed: as CSV into a pipe or file, abridged on a terminal.",
    .examples = "Examples:\n"
                "  glassmm mul a.npy b.npy -o c.npy\n"
                "  glassmm mul --transpose-a data.csv data.csv --verify > gram.csv\n"
                "  glassmm mul --shape 125x35x70 --fill index --type f32\n"
                "  glassmm mul --shape 125x35x70 --backend sme2 --vl 256\n"
                "  glassmm mul a.npy b.npy --backend opencl --device pocl\n\n"
                "Exit status: 0 done, 1 verifying found a wrong element, 2 the job could not be done.\n",
};

typedef struct {
    char *type, *shape, *fill, *decimal, *skip_rows, *skip_columns, *vl;
} option_texts;

static void option_texts_clear(option_texts *texts)
{
    g_free(texts->type);
    g_free(texts->shape);
    g_free(texts->fill);
    g_free(texts->decimal);
    g_free(texts->skip_rows);
    g_free(texts->skip_columns);
    g_free(texts->vl);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(option_texts, option_texts_clear)

static bool collect_options(int argc, char **argv, mul_request *request, option_texts *texts, GError **error)
{
    const GOptionArg flag = G_OPTION_ARG_NONE, text = G_OPTION_ARG_STRING;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output_path,
         "Write the product here, in the format of its extension", "FILE"},
        {"transpose-a", 0, 0, flag, &request->transpose[0], "Use the transpose of A", NULL},
        {"transpose-b", 0, 0, flag, &request->transpose[1], "Use the transpose of B", NULL},
        {"type", 0, 0, text, &texts->type, "Compute in this type, not the one the inputs suggest",
         "f32|f64|i32"},
        {"backend", 0, 0, text, &request->backend, "Use this back end; 'glassmm info' lists them", "BACKEND"},
        {"device", 0, 0, text, &request->device, "For opencl: part of the device's name", "NAME"},
        {"vl", 0, 0, text, &texts->vl, "For sme and sme2: the vector length, 128 to 2048", "BITS"},
        {"verify", 0, 0, flag, &request->verify, "Check the product against an independent reference", NULL},
        {"shape", 0, 0, text, &texts->shape, "Generate A (MxK) and B (KxN), and verify", "MxNxK"},
        {"fill", 0, 0, text, &texts->fill, "Random values, or 1 + the row-major index", "random|index"},
        {"decimal", 0, 0, text, &texts->decimal, "Tables: the decimal mark; the other may group thousands",
         "point|comma"},
        {"skip-rows", 0, 0, text, &texts->skip_rows, "Tables: pass over the first N lines (M for B)",
         "N[,M]"},
        {"skip-columns", 0, 0, text, &texts->skip_columns, "Tables: pass over the first N columns (M for B)",
         "N[,M]"},
        {"json", 0, 0, flag, &request->as_json, "Print the result as JSON", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->paths, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    return console_parse_options(argc, argv, &help, options, error);
}

static bool parse_counts(const char *option, const char *text, guint64 counts[2], GError **error)
{
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);
    for (size_t i = 0; i < 2; i++) {
        if (!parts[0] ||
            !g_ascii_string_to_unsigned(parts[parts[1] ? i : 0], 10, 0, G_MAXINT32, &counts[i], NULL))
            return fail(error, "bad %s '%s': give one count for both files, or two, such as 1,0", option,
                        text);
    }
    return true;
}

static bool parse_file_options(const option_texts *texts, mul_request *request, GError **error)
{
    guint count = request->paths ? g_strv_length(request->paths) : 0;
    if (count != 2)
        return fail(error,
                    "mul needs two files or --shape MxNxK, but got %u file%s; see 'glassmm mul --help'",
                    count, count == 1 ? "" : "s");
    if (texts->fill)
        return fail(error, "--fill needs --shape: it sets the values of generated matrices");
    char decimal = 0;
    if (texts->decimal) {
        if (!g_str_equal(texts->decimal, "point") && !g_str_equal(texts->decimal, "comma"))
            return fail(error, "unknown decimal mark '%s': use point or comma", texts->decimal);
        decimal = g_str_equal(texts->decimal, "point") ? '.' : ',';
    }
    guint64 rows[2] = {0}, columns[2] = {0};
    if (!parse_counts("--skip-rows", texts->skip_rows, rows, error) ||
        !parse_counts("--skip-columns", texts->skip_columns, columns, error))
        return false;
    for (size_t i = 0; i < 2; i++)
        request->tables[i] = (table_options){decimal, texts->skip_rows != NULL, rows[i], columns[i]};
    return true;
}

static bool parse_generator_options(const option_texts *texts, mul_request *request, GError **error)
{
    if (request->paths)
        return fail(error, "--shape generates both matrices, so it cannot be used with '%s'",
                    request->paths[0]);
    if (texts->decimal || texts->skip_rows || texts->skip_columns)
        return fail(error, "--decimal, --skip-rows and --skip-columns are for files, and --shape reads none");
    if (texts->fill && !g_str_equal(texts->fill, "random") && !g_str_equal(texts->fill, "index"))
        return fail(error, "unknown fill '%s': use random or index", texts->fill);
    request->fill = g_strcmp0(texts->fill, "index") == 0 ? FILL_INDEX : FILL_RANDOM;
    request->verify = TRUE;
    return shape_parse(texts->shape, &request->generated_size, error);
}

bool mul_parse_request(int argc, char **argv, mul_request *request, GError **error)
{
    g_auto(option_texts) texts = {0};
    if (!collect_options(argc, argv, request, &texts, error))
        return false;
    if (request->output_path && *request->output_path == '\0')
        return fail(error, "-o needs a file name");
    if (texts.vl && !arm_parse_vl(texts.vl, &request->vl, error))
        return false;
    request->type_given = texts.type != NULL;
    if (texts.type && !element_parse(texts.type, &request->type, error))
        return false;
    return texts.shape ? parse_generator_options(&texts, request, error)
                       : parse_file_options(&texts, request, error);
}

void mul_request_clear(mul_request *request)
{
    g_strfreev(request->paths);
    g_free(request->backend);
    g_free(request->device);
    g_free(request->output_path);
}
