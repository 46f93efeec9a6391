/* Writes lines that wrap under a hanging indent. All text passes through report/text.h. */
#include "inspect/report/explanation/sheet.h"

#include <sys/ioctl.h>

enum { USUAL_WIDTH = 120, LEAST_WIDTH = 100, MOST_WIDTH = 200 };

sheet sheet_open(FILE *stream)
{
    struct winsize size = {0};
    const bool is_known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col;
    return (sheet){.stream = stream,
                   .is_coloured = text_shows_colour(stream),
                   .width = is_known ? CLAMP(size.ws_col, LEAST_WIDTH, MOST_WIDTH) : USUAL_WIDTH};
}

static char *made_safe(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);
static char *made_safe(const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    GString *safe = g_string_new(NULL);
    text_append(safe, INK_PLAIN, g_strdelimit(raw, "\t\n", ' '));
    return g_string_free(safe, FALSE);
}

static void put(sheet *p, ink colour, const char *safe, size_t length)
{
    size_t kept = length;
    while (kept && safe[kept - 1] == ' ')
        kept--;
    if (kept) {
        g_autofree char *text = g_strndup(safe, kept);
        fprintf(p->stream, "%*s", (int)p->owed, "");
        text_print(p->stream, p->is_coloured ? colour : INK_PLAIN, "%s", text);
        p->owed = 0;
    }
    p->owed += length - kept;
    p->column += (size_t)g_utf8_strlen(safe, (gssize)length);
}

static void break_line(sheet *p)
{
    fputc('\n', p->stream);
    p->column = p->owed = 0;
    if (p->margin)
        put(p, INK_FAINT, p->margin, strlen(p->margin));
}

void sheet_move(sheet *p, size_t column)
{
    if (p->column > column)
        break_line(p);
    if (p->column < column) {
        p->owed += column - p->column;
        p->column = column;
    }
}

void sheet_end(sheet *p)
{
    p->margin = NULL;
    p->hang = 0;
    break_line(p);
}

void sheet_put(sheet *p, ink colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = made_safe(format, arguments);
    va_end(arguments);
    put(p, colour, text, strlen(text));
}

/* The bytes of the whole words that fit in that many columns. */
static size_t fitting(const char *text, size_t room)
{
    size_t length = 0, column = 0;
    for (const char *at = text; column <= room; at = g_utf8_next_char(at), column++) {
        if (*at == ' ' || !*at)
            length = (size_t)(at - text);
        if (!*at)
            break;
    }
    return length;
}

void sheet_flow(sheet *p, ink colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = made_safe(format, arguments);
    va_end(arguments);
    for (const char *rest = text; *rest;) {
        size_t length = fitting(rest, p->width - MIN(p->column, p->width));
        if (!length && p->column <= p->hang)
            length = 1 + strcspn(rest + 1, " ");
        put(p, colour, rest, length);
        rest += length + strspn(rest + length, " ");
        if (*rest) {
            break_line(p);
            sheet_move(p, p->hang);
        }
    }
}

void sheet_block(sheet *p, ink colour, size_t column, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!**line)
            continue;
        sheet_move(p, column);
        sheet_put(p, colour, "%s", *line);
    }
}
