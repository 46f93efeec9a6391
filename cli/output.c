/* Writes a draft beside the target and renames it, except where that would replace a device or a link. */
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* Unlike realpath, also follows a link to a file that does not exist yet. Null for a link that stands for an
 * open descriptor, such as /dev/fd/3: its holder would not see a replacement. */
static char *follow_links(const char *path)
{
    g_autofree char *current = g_strdup(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        if (g_str_has_prefix(current, "/proc/") || g_str_has_prefix(current, "/dev/fd/"))
            return NULL;
        g_autofree char *link = g_file_read_link(current, NULL);
        if (!link)
            break;
        g_autofree char *folder = g_path_get_dirname(current);
        g_free(current);
        current = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, NULL);
    }
    return g_steal_pointer(&current);
}

static bool is_stdout(const struct stat *file)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev &&
           standard.st_ino == file->st_ino;
}

static FILE *open_draft_file(output *out, const struct stat *existing)
{
    if (existing && access(out->target, W_OK) != 0)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(out->target);
    g_autofree char *draft = g_build_filename(folder, ".glassmm-XXXXXX", NULL);
    out->ticket = cleanup_new_ticket();
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return NULL;
    out->draft = g_steal_pointer(&draft);
    cleanup_path(out->ticket, out->draft);
    if (existing)
        fchmod(descriptor, existing->st_mode & ACCESSPERMS);
    return fdopen(descriptor, "w");
}

static FILE *open_stream(output *out, const char *path)
{
    if (g_str_equal(path, "-"))
        return stdout;
    struct stat file;
    bool exists = stat(path, &file) == 0;
    if (!exists && errno != ENOENT)
        return NULL;
    if (exists && is_stdout(&file))
        return stdout;
    if (!exists || S_ISREG(file.st_mode))
        out->target = follow_links(path);
    return out->target ? open_draft_file(out, exists ? &file : NULL) : fopen(path, "ae");
}

static bool cannot_write(const output *out, GError **error)
{
    return fail(error, "cannot write %s: %s", out->name, g_strerror(errno));
}

output *output_open(const char *path, GError **error)
{
    g_autoptr(output) out = g_new0(output, 1);
    out->name = g_filename_display_name(path);
    out->stream = open_stream(out, path);
    if (!out->stream) {
        cannot_write(out, error);
        return NULL;
    }
    return g_steal_pointer(&out);
}

bool output_commit(output *out, GError **error)
{
    if (out->stream == stdout)
        return true; /* main checks it on exit */
    if (fflush(out->stream) != 0 || ferror(out->stream) || (out->draft && fsync(fileno(out->stream)) != 0))
        return cannot_write(out, error);
    if (fclose(g_steal_pointer(&out->stream)) != 0 || (out->draft && rename(out->draft, out->target) != 0))
        return cannot_write(out, error);
    g_clear_pointer(&out->draft, g_free);
    return true;
}

void output_free(output *out)
{
    if (out->stream && out->stream != stdout)
        fclose(out->stream);
    if (out->draft)
        unlink(out->draft);
    if (out->ticket)
        cleanup_cancel(out->ticket);
    g_free(out->draft);
    g_free(out->target);
    g_free(out->name);
    g_free(out);
}
