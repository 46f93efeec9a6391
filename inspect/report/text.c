/* Makes any bytes safe for a terminal, a shell or JSON. */
#include "inspect/report/text.h"

#include <string.h>
#include <unistd.h>

/* The length of the character at `text`, or 0 if it is invalid, a control, or invisible like U+202E. */
static size_t printable_length(const char *text)
{
    gunichar c = g_utf8_get_char_validated(text, -1);
    if (!g_unichar_validate(c) || g_unichar_iscntrl(c) || g_unichar_type(c) == G_UNICODE_FORMAT)
        return 0;
    return (size_t)g_unichar_to_utf8(c, NULL);
}

/* Writes as \xNN each byte that is in `also`, or is unprintable and not in `except`. */
static char *escape(const char *text, const char *also, const char *except)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        size_t length = strchr(except, *text) ? 1 : strchr(also, *text) ? 0 : printable_length(text);
        if (length)
            g_string_append_len(out, text, (gssize)length);
        else
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text);
        text += MAX(length, 1);
    }
    return g_string_free(out, FALSE);
}

bool text_shows_colour(FILE *stream)
{
    const char *refusal = g_getenv("NO_COLOR");
    return !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 && isatty(fileno(stream));
}

void text_append(GString *to, ink colour, const char *text)
{
    static const char *const codes[] = {
        [INK_STRONG] = "\033[1m", [INK_FAINT] = "\033[2m",      [INK_GOOD] = "\033[1;32m",
        [INK_BAD] = "\033[1;31m", [INK_WARNING] = "\033[1;33m", [INK_A] = "\033[36m",
        [INK_B] = "\033[35m",     [INK_C] = "\033[32m",
    };
    const char *odd = text;
    while (g_ascii_isprint(*odd))
        odd++;
    g_autofree char *safe = *odd ? escape(text, "", "\n\t") : NULL;
    if (colour != INK_PLAIN)
        g_string_append(to, codes[colour]);
    g_string_append(to, safe ? safe : text);
    if (colour != INK_PLAIN)
        g_string_append(to, "\033[0m");
}

void text_print(FILE *stream, ink colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append(safe, colour != INK_PLAIN && text_shows_colour(stream) ? colour : INK_PLAIN, raw);
    fputs(safe->str, stream);
}

void text_append_word(GString *command, const char *word)
{
    if (command->len)
        g_string_append_c(command, ' ');
    g_autofree char *visible = escape(word, "", "");
    if (!g_str_equal(visible, word)) {
        g_autofree char *escaped = escape(word, "'\\", "");
        g_string_append_printf(command, "$'%s'", escaped);
    } else if (*word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@")]) {
        g_string_append(command, word);
    } else {
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append(command, quoted);
    }
}

json_t *text_json(const char *bytes)
{
    if (!bytes || !bytes[0])
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    return json_string(valid);
}

json_t *text_json_extend(json_t *array, const GPtrArray *strings)
{
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(array, text_json(g_ptr_array_index(strings, i)));
    return array;
}
