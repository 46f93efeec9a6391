/* Puts what index.html links to in the place of each link. */
#include "inspect/report/viewer/html.h"

#include <glib.h>
#include <string.h>

static const char *text_of(const char *name)
{
    const page_file *file = page_files;
    while (file->name && !g_str_equal(file->name, name))
        file++;
    return file->name ? file->text : "";
}

/* In JSON a '<' can only be within a string. Without one, nothing ends the element or begins a comment. */
static void write_data(FILE *stream, const char *json)
{
    fputs("<script type=\"application/json\" id=\"recording\">", stream);
    for (const char *sign; (sign = strchr(json, '<')); json = sign + 1) {
        fwrite(json, 1, (size_t)(sign - json), stream);
        fputs("\\u003c", stream);
    }
    fputs(json, stream);
    fputs("</script>\n", stream);
}

/* A module in a data: URL has no folder, so "./grid.js" becomes "grid.js", which the map resolves. */
static void write_modules(FILE *stream, const char *main_module)
{
    const char *separator = "";
    fputs("<script type=\"importmap\">{\"imports\": {", stream);
    for (const page_file *file = page_files; file->name; file++) {
        if (!g_str_has_suffix(file->name, ".js"))
            continue;
        g_auto(GStrv) parts = g_strsplit(file->text, "from \"./", -1);
        g_autofree char *code = g_strjoinv("from \"", parts);
        g_autofree char *named = g_strdup_printf("%s//# sourceURL=%s\n", code, file->name);
        g_autofree char *encoded = g_base64_encode((const guchar *)named, strlen(named));
        fprintf(stream, "%s\n\"%s\": \"data:text/javascript;base64,%s\"", separator, file->name, encoded);
        separator = ",";
    }
    fprintf(stream, "}}</script>\n<script type=\"module\">import \"%s\";</script>", main_module);
}

void html_write(FILE *stream, const char *json)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "<(?:link rel=\"stylesheet\" href|script type=\"module\" src)=\"([^\"]+)\"[^>]*>(?:</script>)?",
        text_of("index.html"), 0, 0);
    /* The text between the links alternates with the names that they give. */
    for (size_t i = 0; parts[i]; i++) {
        if (i % 2 == 0) {
            fputs(parts[i], stream);
        } else if (g_str_has_suffix(parts[i], ".css")) {
            fprintf(stream, "<style>\n%s</style>", text_of(parts[i]));
        } else {
            write_data(stream, json);
            write_modules(stream, parts[i]);
        }
    }
}
