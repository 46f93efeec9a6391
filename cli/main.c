/* The glassmm command: finds the subcommand, runs it, and reports its failure. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/help/help.h"

#include <errno.h>
#include <glassmm/glassmm.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static void print_usage(FILE *stream)
{
    fputs("Usage: glassmm COMMAND [OPTION...]\n\nMatrix multiplication you can see through.\n\nCommands:\n",
          stream);
    for (const subcommand *s = subcommands; s->name; s++)
        fprintf(stream, "  %-9s %s\n", s->name, s->summary);
    fputs("\nExamples:\n"
          "  glassmm mul --shape 1000x1000x1000 -o c.npy\n"
          "  glassmm check mine.c\n"
          "  glassmm why mine.c --element 4,18\n\n"
          "'glassmm COMMAND --help' gives a command's options and examples; 'glassmm --version' the "
          "version.\n"
          "Exit status: 0 done, 1 a fault was found, 2 the job could not be done.\n",
          stream);
}

static exit_status run_subcommand(int argc, char **argv, GError **error)
{
    const subcommand *found = subcommand_find(argv[0]);
    if (found)
        return found->run(argc, argv, error);
    g_set_error(error, GLASSMM_ERROR, 0, "unknown command '%s': 'glassmm --help' lists the commands",
                argv[0]);
    return EXIT_CANNOT;
}

static exit_status dispatch(int argc, char **argv, GError **error)
{
    const char *name = argv[0];
    const bool wants_help =
        g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help");
    if (wants_help && argc > 1 && argv[1][0] != '-')
        return run_subcommand(2, (char *[]){argv[1], "--help", NULL}, error);
    if (wants_help)
        print_usage(stdout);
    else if (g_str_equal(name, "--version"))
        printf("glassmm %s\n", glass_version());
    else if (g_str_equal(name, "--complete"))
        help_complete(argc - 1, argv + 1);
    else if (g_str_equal(name, "--manual"))
        help_print_manual();
    else
        return run_subcommand(argc, argv, error);
    return EXIT_DONE;
}

/* Runs at exit, because GOption's --help ends the process itself. */
static void require_stdout_written(void)
{
    bool flushed = fflush(stdout) == 0;
    if (flushed && !ferror(stdout))
        return;
    fprintf(stderr, "glassmm: cannot write to standard output: %s\n", g_strerror(flushed ? EIO : errno));
    _Exit(EXIT_CANNOT);
}

int main(int argc, char **argv)
{
    /* The character set alone: numbers are read and written with a point in every locale. */
    setlocale(LC_CTYPE, "");
    atexit(require_stdout_written);
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_CANNOT;
    }
    g_autoptr(GError) error = NULL;
    exit_status status = dispatch(argc - 1, argv + 1, &error);
    if (error)
        console_note("%s", error->message);
    return (int)status;
}
