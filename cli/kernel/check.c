/* glassmm check: is this kernel right, and if not, why. */
#include "inspect/check/check.h"
#include "cli/commands.h"
#include "cli/kernel/options.h"
#include "cli/progress.h"
#include "inspect/check/blame.h"
#include "inspect/report/verdict.h"

static const command_help help = {
    .operands = "FILE...",
    .endings = KERNEL_ENDINGS "|cl",
    .summary = "Build a matmul kernel (.c .cpp .s .S .o .so .cl), work out how to call it, test it, and say "
               "what is\n"
               "wrong. The options override what is worked out. The kernel runs with your rights.",
    .examples = "Examples:\n"
                "  glassmm check mine.c\n"
                "  glassmm check tiled.c --multiple-of M=8,N=16 --align 64\n"
                "  glassmm check sgemm.S --args M,N,K,A,B,C --type f32 --json\n"
                "  glassmm check --builtin sme2 --vl 256\n\n"
                "Exit status: 0 correct, 1 wrong, 2 the kernel could not be checked.\n",
};

exit_status command_check(int argc, char **argv, GError **error)
{
    gboolean as_json = FALSE;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(request) r = {0};
    if (!kernel_parse_options(argc, argv, &help, options, &r, error))
        return EXIT_CANNOT;
    g_autoptr(subject) s = kernel_open(&r, error);
    if (!s)
        return EXIT_CANNOT;

    progress *step = progress_begin("checking");
    g_autoptr(verdict) v = check_subject(s, error);
    if (v)
        blame_findings(s, v);
    progress_end(step);
    if (!v)
        return EXIT_CANNOT;
    if (as_json)
        console_print_json(verdict_json(s, v));
    else
        verdict_print(stdout, s, v);
    return v->findings->len ? EXIT_FAULT_FOUND : EXIT_DONE;
}
