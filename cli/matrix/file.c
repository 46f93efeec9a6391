/* Chooses a file's format: by its first bytes when reading, by its extension when writing. */
#include "cli/matrix/formats.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

static bool has_extension(const char *path, const char *extension)
{
    return g_ascii_strcasecmp(extension_of(path), extension) == 0;
}

static bool check_is_text(const input *in, GError **error)
{
    if (in->size == 0)
        return fail(error, "%s: the file is empty", in->name);
    if (has_extension(in->name, ".npy"))
        return fail(error, "%s: not a .npy file: it lacks the signature that numpy.save writes", in->name);
    if (memchr(in->bytes, '\0', in->size))
        return fail(error,
                    "%s: holds zero bytes, so it is UTF-16, an archive or other binary data: "
                    "save it as UTF-8 CSV, .npy or Matrix Market",
                    in->name);
    return true;
}

static matrix *read_contents(input in, const table_options *options, GError **error)
{
    if (g_str_has_prefix(in.bytes, NPY_MAGIC))
        return npy_read(&in, error);
    if (g_str_has_prefix(in.bytes, BYTE_ORDER_MARK)) {
        in.bytes += strlen(BYTE_ORDER_MARK);
        in.size -= strlen(BYTE_ORDER_MARK);
    }
    if (!check_is_text(&in, error))
        return NULL;
    /* Anywhere in the file: as a table, its size line and indices would pass for values. */
    if (strcasestr(in.bytes, &MARKET_BANNER[1]) || has_extension(in.name, ".mtx"))
        return market_read(&in, error);
    return table_read(&in, options, error);
}

matrix *matrix_read(const char *path, const table_options *options, GPtrArray *notes, GError **error)
{
    bool from_stdin = g_str_equal(path, "-");
    g_autofree char *name = g_filename_display_name(from_stdin ? "stdin" : path);
    g_autoptr(progress) step = progress_begin("reading %s", name);
    g_autofree char *bytes = NULL;
    gsize size;
    if (!g_file_get_contents(from_stdin ? "/dev/stdin" : path, &bytes, &size, error))
        return NULL;
    return read_contents((input){name, bytes, size, step, notes}, options, error);
}

matrix_writer *matrix_writer_for(const char *path, GError **error)
{
    static const struct {
        const char *extension;
        matrix_writer *write;
    } writers[] = {
        {".npy", npy_write},         {".csv", csv_table_write}, {".tsv", tab_table_write},
        {".txt", space_table_write}, {".mtx", market_write},    {"", csv_table_write},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++) {
        if (has_extension(path, writers[i].extension))
            return writers[i].write;
    }
    g_set_error(error, GLASSMM_ERROR, 0,
                "cannot write %s: the name must end in .npy, .csv, .tsv, .txt or .mtx", path);
    return NULL;
}
