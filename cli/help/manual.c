/* Writes each subcommand's --help in roff. Options that several share are given once, after them. */
#include "cli/help/help.h"

#include "cli/console.h"

#include <string.h>

/* An option with fewer takers is easier to find beside each of them. */
enum { FEWEST_SHARERS = 3 };

typedef struct {
    GOptionEntry entry;
    unsigned takers; /* a bit for each subcommand */
} documented_option;

/* Roff would turn a plain hyphen or quote into one that cannot be pasted into a shell. */
static void print_escaped(const char *text)
{
    for (; *text; text++) {
        switch (*text) {
        case '-': fputs("\\-", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '\\': fputs("\\e", stdout); break;
        default: putchar(*text);
        }
    }
}

/* "\&" keeps a line that starts with a dot from being a request. */
static void print_line(const char *text)
{
    fputs("\\&", stdout);
    print_escaped(text);
    putchar('\n');
}

/* Indented lines are commands, and are set as they stand. */
static void print_prose(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool in_example = false;
    puts(".PP");
    for (char **line = lines; *line; line++) {
        const bool is_command = g_str_has_prefix(*line, "  ");
        if (is_command != in_example)
            puts(is_command ? ".RS 2\n.EX" : ".EE\n.RE");
        if (!**line && line[1])
            puts(".PP");
        in_example = is_command;
        if (**line)
            print_line(g_strchug(*line));
    }
    if (in_example)
        puts(".EE\n.RE");
}

static void print_option(const GOptionEntry *option)
{
    puts(".TP");
    if (option->short_name)
        printf("\\fB\\-%c\\fR, ", option->short_name);
    fputs("\\fB\\-\\-", stdout);
    print_escaped(option->long_name);
    if (option->arg_description) {
        fputs(" \\fI", stdout);
        print_escaped(option->arg_description);
    }
    puts("\\fR");
    print_line(option->description);
}

static void add_option(GArray *all, const GOptionEntry *entry, unsigned taker)
{
    for (guint i = 0; i < all->len; i++) {
        documented_option *known = &g_array_index(all, documented_option, i);
        if (g_str_equal(known->entry.long_name, entry->long_name) &&
            g_str_equal(known->entry.description, entry->description) &&
            g_strcmp0(known->entry.arg_description, entry->arg_description) == 0) {
            known->takers |= taker;
            return;
        }
    }
    const documented_option first = {*entry, taker};
    g_array_append_val(all, first);
}

static bool is_shared(const documented_option *option)
{
    return __builtin_popcount(option->takers) >= FEWEST_SHARERS;
}

static void print_subcommand(const char *name, const command_help *help, const GArray *all, unsigned taker)
{
    printf(".SS %s\n\\fBglassmm %s\\fR [\\fIOPTION\\fR...] ", name, name);
    print_line(help->operands ? help->operands : "");
    print_prose(help->summary);
    bool shares = false;
    for (guint i = 0; i < all->len; i++) {
        const documented_option *option = &g_array_index(all, documented_option, i);
        if (option->takers & taker && is_shared(option))
            shares = true;
        else if (option->takers & taker)
            print_option(&option->entry);
    }
    if (shares)
        puts(".PP\nSee also\n.BR \"SHARED OPTIONS\" .");
    print_prose(help->examples);
}

static void print_takers(unsigned takers)
{
    const char *separator = ".SS ";
    for (size_t i = 0; subcommands[i].name; i++) {
        if (takers >> i & 1) {
            printf("%s%s", separator, subcommands[i].name);
            separator = ", ";
        }
    }
    putchar('\n');
}

static int by_takers(const void *one, const void *other)
{
    const unsigned a = ((const documented_option *)one)->takers,
                   b = ((const documented_option *)other)->takers;
    const int more = __builtin_popcount(b) - __builtin_popcount(a);
    return more ? more : (a > b) - (a < b);
}

static void print_shared(GArray *all)
{
    puts(".SH SHARED OPTIONS");
    g_array_sort(all, by_takers);
    unsigned takers = 0;
    for (guint i = 0; i < all->len && is_shared(&g_array_index(all, documented_option, i)); i++) {
        const documented_option *option = &g_array_index(all, documented_option, i);
        if (option->takers != takers)
            print_takers(option->takers);
        takers = option->takers;
        print_option(&option->entry);
    }
}

void help_print_manual(void)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(documented_option));
    g_autoptr(GArray) helps = g_array_new(FALSE, FALSE, sizeof(command_help));
    for (size_t i = 0; subcommands[i].name; i++) {
        const command_syntax syntax = console_syntax_of(&subcommands[i]);
        g_array_append_vals(helps, syntax.help, 1);
        for (guint j = 0; j < syntax.options->len; j++)
            add_option(all, &g_array_index(syntax.options, GOptionEntry, j), 1U << i);
        g_array_unref(syntax.options);
    }
    puts(".SH COMMANDS");
    for (size_t i = 0; subcommands[i].name; i++)
        print_subcommand(subcommands[i].name, &g_array_index(helps, command_help, i), all, 1U << i);
    print_shared(all);
}
