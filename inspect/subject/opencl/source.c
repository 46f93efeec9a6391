/* Joins the user's files, keeping their names and lines, and preprocesses a copy for glassmm to read. */
#include "inspect/subject/opencl/source.h"

#include "inspect/subject/compile/tokens.h"
#include "inspect/subject/compile/unit.h"
#include "inspect/subject/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char silent_printf[] = "#undef printf\n#define printf(...) ((void)(__VA_ARGS__), 0)\n";

static bool has_opencl_ending(const char *path)
{
    return g_regex_match_simple("\\.(cl|ocl|clc|opencl)$", path, G_REGEX_RAW, 0);
}

bool source_is_opencl(const request *r)
{
    for (char **path = r->files; path && *path; path++) {
        if (has_opencl_ending(*path))
            return true;
    }
    return r->files && r->has_target && r->target == TARGET_OPENCL;
}

char *source_path(const program *p, bool keeps_printf)
{
    return workdir_file(p->folder, keeps_printf ? "whole.cl" : "silent.cl");
}

static bool append_file(GString *source, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length;
    if (!unit_is_readable(path, error) || !g_file_get_contents(path, &text, &length, error))
        return false;
    if (strlen(text) != length)
        return fail(error, "%s is not text: give the kernel's OpenCL C source, not a binary", path);
    g_autofree char *name = g_strescape(path, NULL);
    const char *byte_order_mark = "\xef\xbb\xbf";
    g_string_append_printf(source, "#line 1 \"%s\"\n%s\n", name,
                           text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0));
    return true;
}

const char *source_text_of_file(const char *source, const char *file)
{
    g_autofree char *name = g_strescape(file ? file : "", NULL);
    g_autofree char *marker = g_strdup_printf("#line 1 \"%s\"\n", name);
    const char *at = strstr(source, marker);
    return at ? at + strlen(marker) : NULL;
}

/* Drivers split their options at spaces and disagree on quotes, so such a folder gets another name. */
static bool add_folder(GPtrArray *words, const program *p, const char *folder, GError **error)
{
    if (!strpbrk(folder, " \t\n\"'\\")) {
        g_ptr_array_add(words, g_strconcat("-I", folder, NULL));
        return true;
    }
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *alias = g_strdup_printf("%s/include%u", p->folder->path, words->len);
    g_ptr_array_add(words, g_strconcat("-I", alias, NULL));
    return symlink(whole, alias) == 0 || fail(error, "cannot link to %s: %s", folder, g_strerror(errno));
}

/* For the same reason, a macro whose value has a space is defined in the text. */
static void add_define(GPtrArray *words, GString *source, const char *define)
{
    int name_length = (int)strcspn(define, "=");
    if (define[name_length] && strpbrk(define, " \t\"'"))
        g_string_append_printf(source, "#define %.*s %s\n", name_length, define, define + name_length + 1);
    else
        g_ptr_array_add(words, g_strconcat("-D", define, NULL));
}

static bool gather(const program *p, const request *r, GString *source, GPtrArray *words, GError **error)
{
    for (char **define = r->defines; define && *define; define++)
        add_define(words, source, *define);
    for (char **path = r->files; *path; path++) {
        g_autofree char *folder = g_path_get_dirname(*path);
        if (!append_file(source, *path, error) || !add_folder(words, p, folder, error))
            return false;
    }
    for (char **folder = r->includes; folder && *folder; folder++) {
        if (!add_folder(words, p, *folder, error))
            return false;
    }
    return true;
}

/* A driver shows no preprocessed text, so the host's preprocessor stands in. Without one, macros stay. */
static GArray *read_tokens(const char *path, const char *source, const GPtrArray *words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "gcc", "-E", "-P", "-dD", "-undef", "-nostdinc", "-w", "-xc",
                            "-D__OPENCL_VERSION__=120", "-D__OPENCL_C_VERSION__=120", "-Dcl_khr_fp64", path,
                            NULL);
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        if (!g_str_has_prefix(word, "-cl-"))
            g_strv_builder_add(builder, word);
    }
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(process_result) result = {0};
    bool ran = process_run(&(process_spec){.argv = (const char *const *)argv}, OPENCL_COMPILE_SECONDS,
                           &result, NULL);
    return tokens_read(ran && result.exit_code == 0 ? result.out->str : source);
}

static bool mentions_printf(const GArray *tokens)
{
    for (guint i = 0; i < tokens->len; i++) {
        if (token_is(&g_array_index(tokens, token, i), "printf"))
            return true;
    }
    return false;
}

bool source_write_silent(const program *p, GError **error)
{
    g_autofree char *path = source_path(p, false);
    g_autofree char *text =
        g_strconcat(mentions_printf(p->opencl->tokens) ? silent_printf : "", p->opencl->source, NULL);
    unlink(path); /* or GLib would wait for the disk */
    return g_file_set_contents(path, text, -1, error);
}

bool source_prepare(program *p, const request *r, char *const *flags, GError **error)
{
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(1, g_free, true);
    g_autofree char *whole_path = source_path(p, true);
    if (!gather(p, r, source, words, error) || !g_file_set_contents(whole_path, source->str, -1, error))
        return false;
    for (; flags && *flags; flags++)
        g_ptr_array_add(words, g_strdup(*flags));
    g_autofree char *joined = g_strjoinv(" ", (char **)words->pdata);
    /* Another vendor's attributes and pragmas are only warnings. */
    p->opencl->options = g_strconcat("-cl-kernel-arg-info -w ", joined, NULL);
    p->opencl->source = g_strdup(source->str);
    p->opencl->tokens = read_tokens(whole_path, source->str, words);
    return source_write_silent(p, error);
}
