/* Keeps count of the column, which colour codes would otherwise hide. */
#include "inspect/report/trace/page.h"

#include "inspect/base/digits.h"

#include <string.h>
#include <sys/ioctl.h>

enum { GAP = 2, LEAST_ROOM = 40, FILE_WIDTH = 160 };

size_t page_width_for(FILE *stream)
{
    struct winsize terminal;
    if (ioctl(fileno(stream), TIOCGWINSZ, &terminal) != 0 || terminal.ws_col == 0)
        return FILE_WIDTH;
    return MAX(terminal.ws_col, COLUMN_LABELS + LEAST_ROOM);
}

void page_put(page *p, ink colour, const char *text)
{
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~')
        length++;
    if (text[length] || (p->colour && length)) {
        text_append(p->out, p->colour ? colour : INK_PLAIN, text);
        length += strlen(text + length);
    } else {
        digits_append_text(p->out, text, length);
    }
    p->column += length;
}

void page_printf(page *p, ink colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_put(p, colour, text);
}

static ink ink_of_word(const char *word)
{
    if (strchr(word, '?'))
        return INK_BAD;
    if (strstr(word, "pad("))
        return INK_WARNING;
    const char *name = word + strspn(word, "-&");
    return *name == 'A' ? INK_A : *name == 'B' ? INK_B : *name == 'C' ? INK_C : INK_PLAIN;
}

void page_put_labels(page *p, const char *labels)
{
    while (p->colour && *labels) {
        const size_t between = strspn(labels, " *"), length = between ? between : strcspn(labels, " *");
        g_autofree char *word = g_strndup(labels, length);
        page_put(p, ink_of_word(word), word);
        labels += length;
    }
    page_put(p, INK_PLAIN, labels);
}

void page_pad(page *p, size_t column)
{
    if (column <= p->column)
        return;
    const size_t count = column - p->column;
    static const char spaces[] = "                                ";
    for (size_t done = 0; done < count; done += sizeof spaces - 1)
        digits_append_text(p->out, spaces, MIN(count - done, sizeof spaces - 1));
    p->column = column;
}

void page_end_line(page *p)
{
    while (p->out->len && p->out->str[p->out->len - 1] == ' ')
        g_string_truncate(p->out, p->out->len - 1);
    if (p->column)
        g_string_append_c(p->out, '\n');
    p->column = 0;
}

void page_begin_change(page *p, const char *name)
{
    if (p->column + GAP > COLUMN_NAME)
        page_end_line(p);
    page_pad(p, COLUMN_NAME);
    page_put(p, strstr(name, "pad(") ? INK_BAD : INK_STRONG, name);
    page_pad(p, MAX((size_t)COLUMN_LABELS, p->column + GAP));
    p->labels_column = p->column;
}

/* As many whole items as fit, with their comma; one at least. */
static size_t fitting_length(const char *list, size_t room)
{
    if (strlen(list) <= room)
        return strlen(list);
    const char *comma = g_strrstr_len(list, (gssize)room, ", ");
    comma = comma ? comma : strstr(list, ", ");
    return comma ? (size_t)(comma - list) + 1 : strlen(list);
}

void page_put_list(page *p, const char *list)
{
    const size_t indent = p->column, room = p->width - MIN(indent, p->width - LEAST_ROOM);
    for (size_t length; list[length = fitting_length(list, room)]; list += length + 1) {
        g_autofree char *part = g_strndup(list, length);
        page_put_labels(p, part);
        page_end_line(p);
        page_pad(p, indent);
    }
    page_put_labels(p, list);
}

void page_put_values(page *p, const char *list)
{
    page_end_line(p);
    page_pad(p, p->labels_column - GAP);
    page_put(p, INK_FAINT, "= ");
    page_put_list(p, list);
}

void page_put_note(page *p, ink colour, const char *note)
{
    if (!*note)
        return;
    if (p->column + strlen(note) + GAP + 1 > p->width)
        page_end_line(p);
    page_pad(p, p->column ? p->column + GAP + 1 : p->labels_column);
    page_put(p, colour, note);
}
