/* Reads in blocks and hands out lines where they lie. UTF-16, as PowerShell's `>` writes it, is converted. */
#include "inspect/tarmac/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 18, WIDE_BYTES = 1 << 14, SNIFFED_BYTES = 512 };

struct tarmac_lines {
    int file, failure;
    bool is_drained, is_skipping;
    char ending;
    uint64_t number, bytes_before;
    size_t start, end;

    GIConv from_utf16; /* null for other files */
    size_t wide_count;
    char wide[WIDE_BYTES];
    char buffer[BUFFER_BYTES];
};

static size_t read_some(tarmac_lines *l, char *to, size_t room)
{
    ssize_t count;
    do
        count = read(l->file, to, room);
    while (count < 0 && errno == EINTR);
    l->failure = count < 0 ? errno : 0;
    l->is_drained = count <= 0;
    return count < 0 ? 0 : (size_t)count;
}

static void convert_wide(tarmac_lines *l)
{
    char *from = l->wide, *to = l->buffer + l->end;
    gsize left = l->wide_count, room = BUFFER_BYTES - l->end;
    if (g_iconv(l->from_utf16, &from, &left, &to, &room) == (gsize)-1 && errno == EILSEQ) {
        l->failure = EILSEQ;
        l->is_drained = true;
    }
    memmove(l->wide, from, left);
    l->wide_count = left;
    l->end = BUFFER_BYTES - room;
}

/* Returns with as little as `wanted` unread bytes, so that a pipe is followed as it is written. */
static void fill(tarmac_lines *l, size_t wanted)
{
    memmove(l->buffer, l->buffer + l->start, l->end - l->start);
    l->bytes_before += l->start;
    l->end -= l->start;
    l->start = 0;
    while (l->end < wanted && !l->is_drained) {
        if (l->from_utf16) {
            l->wide_count += read_some(l, l->wide + l->wide_count, WIDE_BYTES - l->wide_count);
            convert_wide(l);
        } else {
            l->end += read_some(l, l->buffer + l->end, BUFFER_BYTES - l->end);
        }
    }
}

static bool starts_with(const tarmac_lines *l, const char *magic)
{
    return l->end >= strlen(magic) && memcmp(l->buffer, magic, strlen(magic)) == 0;
}

static bool sniff(tarmac_lines *l, const char *path, GError **error)
{
    static const struct {
        const char *magic, *tool;
    } packers[] = {
        {"\x1f\x8b", "zcat"}, {"\3757zXZ", "xzcat"}, {"\x28\xb5\x2f\xfd", "zstdcat"}, {"BZh", "bzcat"}};
    while (l->end < SNIFFED_BYTES && !l->is_drained)
        l->end += read_some(l, l->buffer + l->end, SNIFFED_BYTES - l->end);
    if (l->failure)
        return fail(error, "cannot read %s: %s", path, g_strerror(l->failure));
    for (size_t i = 0; i < G_N_ELEMENTS(packers); i++) {
        if (starts_with(l, packers[i].magic))
            return fail(error, "%s is compressed: pipe it through %s, and give - as the file", path,
                        packers[i].tool);
    }
    if (starts_with(l, "\xff\xfe") || starts_with(l, "\xfe\xff")) {
        GIConv converter = g_iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1)
            return fail(error, "%s is in UTF-16: save it as UTF-8", path);
        l->from_utf16 = converter;
        memcpy(l->wide, l->buffer, l->end);
        l->wide_count = l->end;
        l->end = 0;
        convert_wide(l);
    } else if (starts_with(l, "\xef\xbb\xbf")) {
        l->start = 3;
    }
    if (memchr(l->buffer, 0, l->end))
        return fail(error, "%s is not text, so it is no Tarmac trace", path);
    const char *carriage = memchr(l->buffer, '\r', l->end ? l->end - 1 : 0);
    l->ending = carriage && !memchr(l->buffer, '\n', l->end) ? '\r' : '\n';
    return true;
}

tarmac_lines *tarmac_lines_open(const char *path, GError **error)
{
    bool is_piped = g_str_equal(path, "-");
    int file = is_piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        (void)fail(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(tarmac_lines) l = g_new0(tarmac_lines, 1);
    l->file = file;
    return sniff(l, is_piped ? "standard input" : path, error) ? g_steal_pointer(&l) : NULL;
}

void tarmac_lines_free(tarmac_lines *l)
{
    if (!l)
        return;
    if (l->from_utf16)
        g_iconv_close(l->from_utf16);
    close(l->file);
    g_free(l);
}

static const char *without_carriage(const char *text, const char *end)
{
    while (end > text && end[-1] == '\r')
        end--;
    return end;
}

tarmac_line tarmac_lines_next(tarmac_lines *l)
{
    const char *ending;
    while (!(ending = memchr(l->buffer + l->start, l->ending, l->end - l->start)) && !l->is_drained &&
           l->end - l->start <= TARMAC_MAX_LINE)
        fill(l, l->end - l->start + 1);

    const char *text = l->buffer + l->start, *end = ending ? ending : l->buffer + l->end;
    if (!ending && text == end)
        return (tarmac_line){LINE_NONE, text, end, l->number};
    l->start = (size_t)(end - l->buffer) + (ending != NULL);
    if (l->is_skipping) {
        l->is_skipping = !ending;
        return (tarmac_line){LINE_SKIPPING, text, text, l->number};
    }
    if (end - text > TARMAC_MAX_LINE) {
        l->is_skipping = !ending;
        return (tarmac_line){LINE_OVERLONG, text, text + TARMAC_MAX_LINE, ++l->number};
    }
    return (tarmac_line){ending ? LINE_WHOLE : LINE_UNENDED, text, without_carriage(text, end), ++l->number};
}

bool tarmac_lines_peek(tarmac_lines *l, bool (*visit)(const char *text, const char *end, void *context),
                       void *context)
{
    fill(l, BUFFER_BYTES / 2);
    const char *end = l->buffer + l->end, *ending;
    for (const char *text = l->buffer; (ending = memchr(text, l->ending, (size_t)(end - text)));
         text = ending + 1) {
        if (visit(text, without_carriage(text, ending), context))
            return true;
    }
    return false;
}

uint64_t tarmac_lines_bytes_passed(const tarmac_lines *l) { return l->bytes_before + l->start; }

int tarmac_lines_failure(const tarmac_lines *l) { return l->failure; }
