/* Option parsing, notes and JSON output, the same for every subcommand. */
#include "cli/console.h"

#include "inspect/report/text.h"

#include <math.h>

/* Set while console_syntax_of waits for its answer. */
static command_syntax *wanted_syntax;

command_syntax console_syntax_of(const subcommand *command)
{
    command_syntax syntax = {0};
    g_autofree char *name = g_strdup(command->name);
    wanted_syntax = &syntax;
    command->run(2, (char *[]){name, "--help", NULL}, NULL);
    wanted_syntax = NULL;
    return syntax;
}

static command_syntax copy_syntax(const command_help *help, const GOptionEntry *options)
{
    command_syntax syntax = {help, g_array_new(TRUE, TRUE, sizeof(GOptionEntry))};
    for (; options->long_name; options++) {
        if (!g_str_equal(options->long_name, G_OPTION_REMAINING))
            g_array_append_vals(syntax.options, options, 1);
    }
    return syntax;
}

const GOptionEntry *console_find_option(const GOptionEntry *options, const char *word)
{
    for (const GOptionEntry *o = options; word[0] == '-' && word[1] && o->long_name; o++) {
        if (word[1] == '-' ? word[2] && g_str_equal(word + 2, o->long_name)
                           : word[1] == o->short_name && !word[2])
            return o;
    }
    return NULL;
}

/* GOption's "[OPTION...]" has an ellipsis, which an ASCII locale would show as "?". */
static void print_help(const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\u2026", "...", 0);
    fputs(plain->str, stdout);
}

bool console_parse_options(int argc, char **argv, const command_help *help, const GOptionEntry *options,
                           GError **error)
{
    if (wanted_syntax) {
        *wanted_syntax = copy_syntax(help, options);
        return false;
    }
    g_set_print_handler(print_help);
    g_autofree char *command = g_strconcat("glassmm ", argv[0], NULL);
    g_set_prgname(command);
    g_autoptr(GOptionContext) context = g_option_context_new(help->operands);
    g_option_context_set_summary(context, help->summary);
    g_option_context_set_description(context, help->examples);
    g_option_context_add_main_entries(context, options, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause))
        return fail(error, "%s; see '%s --help'", cause->message, command);
    /* Operands go to a G_OPTION_REMAINING entry, so whatever is left has no taker. */
    if (argc > 1)
        return fail(error, "unexpected argument '%s'; see '%s --help'", argv[1], command);
    return true;
}

GArray *console_join_options(const GOptionEntry *own, const GOptionEntry *more, size_t count)
{
    GArray *options = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    for (; own->long_name; own++)
        g_array_append_vals(options, own, 1);
    return g_array_append_vals(options, more, (guint)count);
}

bool console_parse_real(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

void console_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_print(stderr, INK_PLAIN, "glassmm: %s\n", note);
}

void console_print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(value);
}
