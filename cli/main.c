/* The glassmm command: finds the subcommand, runs it, and reports its failure. */
#include "cli/commands.h"
#include "cli/console.h"

#include <errno.h>
#include <glassmm/glassmm.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    exit_status (*run)(int argc, char **argv, GError **error);
    const char *summary;
} subcommand;

static const subcommand subcommands[] = {
    {"mul", command_mul, "multiply two matrices, from files or generated"},
    {"bench", command_bench, "time the library beside others"},
    {"check", command_check, "test a kernel, and say what is wrong with it"},
    {"why", command_why, "list the terms that reach one element of a kernel's C"},
    {"trace", command_trace, "show each instruction of a kernel, and what its lanes hold"},
    {"explain", command_explain, "list a kernel's instructions, with what each is for"},
    {"capture", command_capture, "print all that an OpenCL kernel's printf prints, in order"},
    {"info", command_info, "show the CPU, the back ends and the threads"},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: glassmm COMMAND [OPTION...]\n\nMatrix multiplication you can see through.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        fprintf(stream, "  %-9s %s\n", subcommands[i].name, subcommands[i].summary);
    fputs("\n'glassmm COMMAND --help' gives a command's options and examples; 'glassmm --version' the "
          "version.\n"
          "Exit status: 0 done, 1 a fault was found, 2 the job could not be done.\n",
          stream);
}

static exit_status dispatch(int argc, char **argv, GError **error)
{
    const char *name = argv[0];
    if (g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help")) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (g_str_equal(name, "--version")) {
        printf("glassmm %s\n", glass_version());
        return EXIT_DONE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        if (g_str_equal(name, subcommands[i].name))
            return subcommands[i].run(argc, argv, error);
    }
    g_set_error(error, GLASSMM_ERROR, 0, "unknown command '%s': 'glassmm --help' lists the commands", name);
    return EXIT_CANNOT;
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
