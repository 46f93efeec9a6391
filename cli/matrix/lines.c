/* Cuts text into numbered lines, and a line into words. */
#include "cli/matrix/lines.h"

#include <string.h>

lines lines_begin(const input *in) { return (lines){.in = in, .text = g_string_new(NULL)}; }

bool lines_next(lines *reader)
{
    if (reader->offset >= reader->in->size)
        return false;
    const char *start = reader->in->bytes + reader->offset;
    size_t length = strcspn(start, "\r\n");
    g_string_append_len(g_string_truncate(reader->text, 0), start, (gssize)length);
    reader->offset += length + (start[length] == '\r' && start[length + 1] == '\n' ? 2 : 1);
    reader->number++;
    progress_update(reader->in->step, reader->offset, reader->in->size + 1);
    return true;
}

void lines_clear(lines *reader) { g_string_free(reader->text, TRUE); }

void lines_split_words(lines *reader, GPtrArray *words)
{
    g_ptr_array_set_size(words, 0);
    char *rest = NULL;
    for (char *word = strtok_r(reader->text->str, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        g_ptr_array_add(words, word);
}
