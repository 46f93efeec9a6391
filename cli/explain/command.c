/* glassmm explain: a kernel's listing, with what each instruction is for. */
#include "cli/commands.h"
#include "cli/explain/study.h"
#include "cli/progress.h"
#include "inspect/report/explanation.h"

static const command_help help = {
    .operands = "FILE... | PROGRAM --function NAME [-- ARG...] | FILE.lst",
    .summary = "List a matmul kernel's instructions and loops, with what each does to the matrices, what its\n"
               "hot loop costs, and what would make it faster. What cannot run is explained statically.",
    .examples = "Examples:\n"
                "  glassmm explain mine.c\n"
                "  glassmm explain mine.c --cc clang --cflags '-O3 -march=native'\n"
                "  glassmm explain big.s --args A,B,C --type i32 --shape 1000x1000x1000 --line 133\n"
                "  glassmm explain --builtin sme2 --vl 256\n"
                "  glassmm explain firmware.elf --function matmul\n"
                "  objdump -d mine.o > mine.lst; glassmm explain mine.lst\n\n"
                "Exit status: 0 done, also if the kernel is faulty; 2 the job could not be done.\n",
};

exit_status command_explain(int argc, char **argv, GError **error)
{
    gboolean as_json = FALSE, is_static = FALSE;
    const GOptionEntry options[] = {
        {"static", 0, 0, G_OPTION_ARG_NONE, &is_static, "Read the code, and run nothing", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(origin) o = {0};
    g_auto(study) s = {0};
    if (!origin_parse_options(argc, argv, &help, options, &o, error) || !study_open(&s, &o, is_static, error))
        return EXIT_CANNOT;
    g_autoptr(summary) hot = summary_new(s.explanation, &o.request, o.subject);
    const explained x = {s.explanation, hot, o.subject, o.request.function, s.static_reason};
    console_print_json(explanation_json(&x, NULL));
    return EXIT_DONE;
}
