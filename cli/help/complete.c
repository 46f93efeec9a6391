/* Says what may come next on a command line. The answer is one line, and the shell narrows it to what was
 * typed:
 *
 *   words row col        files c|cpp        programs c|cpp  (also any executable)        folders commands
 *   line                 a command line of its own follows "--"
 */
#include "cli/help/help.h"

#include "cli/arm_backends.h"
#include "cli/console.h"
#include "inspect/subject/target.h"

#include <glassmm/glassmm.h>
#include <string.h>

/* By the placeholder that --help shows. */
static const struct {
    const char *placeholder, *answer;
} fixed_answers[] = {
    {"FILE", "files"},
    {"MATRIX", "files " MATRIX_ENDINGS},
    {"ELF", "programs elf"},
    {"LIB.so", "files so|so.*"},
    {"FOLDER", "folders"},
    {"PROGRAM", "commands"},
    {"BITS", "words 128 256 512 1024 2048"},
};

static void offer_subcommands(void)
{
    fputs("words", stdout);
    for (const subcommand *s = subcommands; s->name; s++)
        printf(" %s", s->name);
}

static void offer_options(const GOptionEntry *options)
{
    fputs("words --help", stdout);
    for (; options->long_name; options++)
        printf(" --%s", options->long_name);
}

/* Timing an emulator would say nothing, and the library's OpenCL kernels are not for --builtin. */
static void offer_backends(const subcommand *command, const GOptionEntry *option)
{
    fputs("words", stdout);
    for (size_t i = 0; glass_backend_name(i); i++) {
        if (glass_backend_status(glass_backend_name(i)) == GLASS_OK)
            printf(" %s", glass_backend_name(i));
    }
    for (size_t i = 0; command->run != command_bench && i < G_N_ELEMENTS(arm_backends); i++) {
        if (glass_backend_status(arm_target_name(arm_backends[i])) != GLASS_OK)
            printf(" %s", arm_target_name(arm_backends[i]));
    }
    if (!g_str_equal(option->long_name, "builtin"))
        fputs(" opencl", stdout);
}

static void offer_values(const subcommand *command, const GOptionEntry *option)
{
    const char *placeholder = option->arg_description;
    if (strchr(placeholder, '|')) {
        g_autofree char *values = g_strdup(placeholder);
        printf("words %s", g_strdelimit(values, "|", ' '));
    } else if (g_str_equal(placeholder, "BACKEND")) {
        offer_backends(command, option);
    } else if (g_str_equal(placeholder, "TARGET")) {
        fputs("words", stdout);
        for (target t = TARGET_OPENCL; t <= TARGET_SME2; t++)
            printf(" %s", target_name(t));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_answers); i++) {
        if (g_str_equal(placeholder, fixed_answers[i].placeholder))
            fputs(fixed_answers[i].answer, stdout);
    }
}

static void offer_within(const subcommand *command, int count, char **words)
{
    const command_syntax syntax = console_syntax_of(command);
    g_autoptr(GArray) owned = syntax.options;
    const GOptionEntry *options = &g_array_index(owned, GOptionEntry, 0), *waiting = NULL;
    bool dashes = false;
    for (int i = 1; i < count - 1 && !dashes; i++) {
        dashes = !waiting && g_str_equal(words[i], "--");
        const GOptionEntry *option = waiting ? NULL : console_find_option(options, words[i]);
        waiting = option && option->arg != G_OPTION_ARG_NONE ? option : NULL;
    }
    if (dashes && command->run == command_capture)
        fputs("line", stdout);
    else if (dashes)
        fputs("files", stdout);
    else if (waiting)
        offer_values(command, waiting);
    else if (words[count - 1][0] == '-' || !syntax.help->endings)
        offer_options(options);
    else
        printf("%s %s", syntax.help->takes_programs ? "programs" : "files", syntax.help->endings);
}

void help_complete(int count, char **words)
{
    const subcommand *command = count > 1 ? subcommand_find(words[0]) : NULL;
    if (command)
        offer_within(command, count, words);
    else if (count == 1 && words[0][0] == '-')
        fputs("words --help --version", stdout);
    else if (count <= 1 || (count == 2 && g_str_equal(words[0], "help")))
        offer_subcommands();
    putchar('\n');
}
