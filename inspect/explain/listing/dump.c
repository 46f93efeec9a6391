/* Sorts a listing's lines into instructions, labels and source places, and passes over the rest. */
#include "inspect/explain/listing/dump.h"

#include "inspect/explain/listing/columns.h"
#include "inspect/explain/listing/statement.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_MEGABYTES = 16, MOST_LINES = 500000, LONGEST_LINE = 4096, LONGEST_INSTRUCTION = 15 };

typedef struct {
    dump *dump;
    GRegex *heading, *place, *relocation;
    dump_row next; /* what the lines so far say of the next instruction */
    int last_line; /* that gave bytes */
    bool is_gdb;
} parser;

static GRegex *pattern(const char *text)
{
    return g_regex_new(text, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static char *load(const char *path, GError **error)
{
    struct stat status;
    g_autofree char *bytes = NULL;
    gsize size;
    if (stat(path, &status))
        (void)fail(error, "cannot read %s: %s", path, g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        (void)fail(error, "%s is not a regular file: save the listing as one", path);
    else if (status.st_size > MOST_MEGABYTES << 20)
        (void)fail(error, "%s is larger than %d MiB: list one function, as with objdump --disassemble=NAME",
                   path, MOST_MEGABYTES);
    else
        g_file_get_contents(path, &bytes, &size, error);
    if (!bytes)
        return NULL;
    /* PowerShell's `>` writes UTF-16. */
    char *text = g_str_has_prefix(bytes, "\xff\xfe") || g_str_has_prefix(bytes, "\xfe\xff")
                     ? g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, NULL)
                 : strlen(bytes) == size ? g_steal_pointer(&bytes)
                                         : NULL;
    if (!text)
        (void)fail(error, "%s holds binary data: give a listing as UTF-8 text, or a .o file", path);
    return text;
}

static GStrv split(const char *path, const char *raw, GError **error)
{
    /* A byte-order mark, colours, and the no-break spaces of a web page. */
    g_autoptr(GRegex) noise = pattern("\\xef\\xbb\\xbf|\\e\\[[0-9;]*[mK]"), space = pattern("\\xc2\\xa0");
    g_autofree char *clean = g_regex_replace_literal(noise, raw, -1, 0, "", 0, NULL);
    g_autofree char *text = g_regex_replace_literal(space, clean, -1, 0, " ", 0, NULL);
    GStrv lines = g_strsplit(text, strchr(text, '\n') ? "\n" : "\r", MOST_LINES + 2);
    for (size_t i = 0; lines[i]; i++) {
        if (strlen(g_strchomp(lines[i])) > LONGEST_LINE)
            lines[i][LONGEST_LINE] = '\0';
    }
    if (g_strv_length(lines) <= MOST_LINES + 1)
        return lines;
    g_strfreev(lines);
    (void)fail(error, "%s has more than %d lines: list one function, as with objdump --disassemble=NAME",
               path, MOST_LINES);
    return NULL;
}

/* Source lines may look like anything, so a listing is taken to have every column that some line has. */
static void find_columns(dump *d)
{
    unsigned both = 0, bytes = 0, addresses = 0, others = 0;
    bool is_sure = false;
    for (char **line = d->lines; *line; line++) {
        columns c = columns_read(*line);
        is_sure |= g_str_has_prefix(*line, "Disassembly of section");
        if (!g_ascii_isalpha(*c.rest) && (!c.length || !strchr("<.(", *c.rest) || !*c.rest))
            continue;
        *(c.has_address ? c.length ? &both : &addresses : c.length ? &bytes : &others) += 1;
        is_sure |= c.is_surely_address;
    }
    d->has_addresses = both || (addresses > bytes && (is_sure || addresses > others));
    d->has_bytes = both || (!d->has_addresses && bytes && (is_sure || bytes >= others));
}

static bool find_isa(dump *d, const char *path, GError **error)
{
    g_autoptr(GRegex) x86 =
        pattern("(?i)\\b([xyz]mm\\d+|[re](ax|bx|cx|dx|si|di|sp|bp|ip)|r(8|9|1[0-5])d?)\\b");
    g_autoptr(GRegex) a64 =
        pattern("(?i)\\b([xwsdq]\\d\\d?,|[vzp]\\d\\d?[./]|[xw]zr|za\\b|sm(start|stop)|b\\.)");
    int lead = 0, votes = 0;
    for (char **line = d->lines; *line && votes < 1000; line++) {
        const char *format = strstr(*line, "file format ");
        if (format && (format[-(format > *line)] == '\t' || strstr(*line, ":     file format"))) {
            d->isa = strstr(format, "x86-64") ? ISA_X86 : ISA_A64;
            return d->isa == ISA_X86 || strstr(format, "aarch64") || strstr(format, "arm64") ||
                   fail(error, "%s lists code in the %s: only x86-64 and AArch64 can be explained", path,
                        format);
        }
        columns c = columns_read(*line);
        if ((d->has_addresses && !c.has_address) || (d->has_bytes && !c.length))
            continue;
        int vote = c.is_word                             ? 1
                   : g_regex_match(x86, c.rest, 0, NULL) ? -1
                                                         : g_regex_match(a64, c.rest, 0, NULL);
        lead += vote;
        votes += vote != 0;
    }
    d->isa = lead > 0 ? ISA_A64 : ISA_X86;
    return true;
}

static void add_label(parser *p, const char *name)
{
    dump_label label = {name, (int)p->dump->rows->len};
    g_array_append_val(p->dump->labels, label);
    /* A function's name says more than the local label that follows it. */
    if (!p->next.label || *p->next.label == '.' || *name != '.')
        p->next.label = name;
}

/* Ends the line after that group, and returns it. */
static char *cut_group(char *line, const GMatchInfo *match, int group)
{
    int start, end;
    g_match_info_fetch_pos(match, group, &start, &end);
    line[end] = '\0';
    return line + start;
}

static dump_row *last_row(const parser *p)
{
    return p->dump->rows->len ? dump_at(p->dump, (int)p->dump->rows->len - 1) : NULL;
}

static bool read_heading(parser *p, char *line)
{
    g_autoptr(GMatchInfo) heading = NULL, place = NULL, relocation = NULL;
    if (g_str_has_prefix(line, "Disassembly of section") || strstr(line, "file format ")) {
        p->next.section++;
    } else if (g_str_has_suffix(line, ":") && g_regex_match(p->heading, line, 0, &heading)) {
        p->is_gdb = *line == 'D';
        char *name = cut_group(line, heading, 1);
        if (*name != '$')
            add_label(p, name);
        p->next.source = (source_place){0};
    } else if (strstr(line, "R_") && g_regex_match(p->relocation, line, 0, &relocation)) {
        char *whole = cut_group(line, relocation, 0), *name = cut_group(line, relocation, 1);
        *whole = '\0'; /* with objdump -w, it follows the instruction */
        if (whole > line)
            p->next.relocated = name;
        else if (last_row(p))
            last_row(p)->relocated = name;
        return whole == line;
    } else if (*line != ' ' && *line != '\t' && g_regex_match(p->place, line, 0, &place)) {
        g_autofree char *file = g_match_info_fetch(place, 1), *number = g_match_info_fetch(place, 2);
        p->next.source.file = g_intern_string(file);
        p->next.source.line = number ? (int)g_ascii_strtoll(number, NULL, 10) : 0;
    } else if (p->is_gdb && g_ascii_isdigit(*line) && line[strspn(line, "0123456789")] == '\t') {
        p->next.source.line = (int)g_ascii_strtoll(line, NULL, 10);
    } else {
        return false;
    }
    return true;
}

static void add_row(parser *p, int line, char *text, const columns *c)
{
    dump_row row = p->next;
    row.line = line;
    row.text = text;
    row.address = c->has_address ? c->address : row.address;
    row.length = c->length;
    memcpy(row.bytes, c->bytes, sizeof row.bytes);
    if (!row.source.file || !row.source.line)
        row.source = (source_place){0};
    g_array_append_val(p->dump->rows, row);
    p->next.label = p->next.relocated = NULL;
    p->next.address = row.address + (row.length                ? row.length
                                     : p->dump->isa == ISA_A64 ? 4
                                                               : sizeof row.bytes);
    p->last_line = line;
}

static void read_bare(parser *p, int number, char *line)
{
    char *statement = statement_tidy(line, p->dump->isa);
    for (char *label; (label = statement_take_label(&statement));)
        add_label(p, label);
    statement[strcspn(statement, ";")] = '\0';
    if (g_ascii_isalpha(*statement) || g_str_has_prefix(statement, "{vex}") ||
        g_str_has_prefix(statement, ".inst"))
        add_row(p, number, g_strchomp(statement), &(columns){0});
}

static void read_columns(parser *p, int number, char *line)
{
    const dump *d = p->dump;
    dump_row *last = last_row(p);
    columns c = columns_read(line);
    bool is_next = last && c.has_address && c.address == p->next.address;
    if ((d->has_addresses && !c.has_address) || (d->has_bytes && !c.length && !is_next)) {
        /* Compiler Explorer heads a function with its bare name. */
        char *statement = line, *label = !d->has_bytes && !p->next.section && !p->is_gdb && !p->next.label
                                             ? statement_take_label(&statement)
                                             : NULL;
        if (label && !*statement)
            add_label(p, label);
    } else if (*c.rest && (d->has_bytes || g_ascii_isalpha(*c.rest) || strchr("<.({", *c.rest))) {
        c.rest[strcspn(c.rest, ";")] = '\0';
        add_row(p, number, statement_tidy(c.rest, d->isa), &c);
    } else if (last && p->last_line == number - 1 && last->length + c.length <= LONGEST_INSTRUCTION) {
        /* GNU objdump wraps after seven bytes. */
        memcpy(last->bytes + last->length, c.bytes, c.length);
        last->length += c.length;
        p->next.address += c.length;
        p->last_line = number;
    }
}

static void read_lines(dump *d)
{
    g_autoptr(GRegex) heading =
        pattern("^(?|\\s*(?:[0-9a-f]+ )?<(.+)>|Dump of assembler code for function (.+)):$");
    g_autoptr(GRegex) place =
        pattern("^(?:; )?([^\\s:;][^:;]*\\.(?:[chsS]|cc|[ch]pp|cxx|inc)):(?:(\\d{1,9})\\b.*)?$");
    g_autoptr(GRegex) relocation =
        pattern("(?:^\\s*|\\t)(?:[0-9a-f]+:)?\\s+R_(?:X86_64|AARCH64)_\\w+\\s+([^\\s+-]+).*");
    parser p = {d, heading, place, relocation, .next = {.destination = NONE}};
    for (int i = 0; d->lines[i]; i++) {
        if (g_str_equal(d->lines[i], "End of assembler dump.") || read_heading(&p, d->lines[i]))
            continue;
        (d->has_addresses || d->has_bytes ? read_columns : read_bare)(&p, i + 1, d->lines[i]);
    }
}

dump *dump_read(const char *path, GError **error)
{
    g_autofree char *text = load(path, error);
    GStrv lines = text ? split(path, text, error) : NULL;
    if (!lines)
        return NULL;
    g_autoptr(dump) d = g_new(dump, 1);
    *d = (dump){.lines = lines,
                .rows = g_array_new(FALSE, FALSE, sizeof(dump_row)),
                .labels = g_array_new(FALSE, FALSE, sizeof(dump_label))};
    find_columns(d);
    if (!find_isa(d, path, error))
        return NULL;
    read_lines(d);
    return g_steal_pointer(&d);
}

void dump_free(dump *d)
{
    g_strfreev(d->lines);
    g_array_unref(d->rows);
    g_array_unref(d->labels);
    g_free(d);
}
