/* Puts command lines together and runs them. */
#include "inspect/subject/compile/toolchain.h"

#include "inspect/subject/process.h"

#include <string.h>

enum { TOOL_SECONDS = 300, MOST_MESSAGE_LINES = 40 };

/* Not armv9-a, which implies SVE: clang would use it outside streaming mode, where Apple's M4 has none. */
static const struct {
    const char *usual, *widest;
} architectures[] = {
    [TARGET_X86] = {"-march=x86-64-v2", "-march=native"},
    [TARGET_AVX2] = {"-march=x86-64-v3", "-march=native"},
    [TARGET_AVX512] = {"-march=x86-64-v4", "-march=native"},
    [TARGET_NEON] = {"-march=armv8-a", "-march=armv8.6-a+fp16+fp16fml"},
    [TARGET_SVE] = {"-march=armv8-a+sve", "-march=armv8.6-a+sve2+f32mm+f64mm"},
    [TARGET_SME] = {"-march=armv8-a+sme+sme-f64f64+sme-i16i64",
                    "-march=armv8.6-a+sve2+f32mm+f64mm+sme2+sme-f64f64+sme-i16i64"},
    [TARGET_SME2] = {"-march=armv8-a+sme2+sme-f64f64+sme-i16i64",
                     "-march=armv8.6-a+sve2+f32mm+f64mm+sme2+sme-f64f64+sme-i16i64"},
};

void command_add(command *c, ...)
{
    va_list words;
    va_start(words, c);
    for (const char *word; (word = va_arg(words, const char *));)
        g_ptr_array_add(c->words, g_strdup(word));
    va_end(words);
}

static command command_new(const char *tool, const char *package)
{
    command c = {g_ptr_array_new_null_terminated(0, g_free, TRUE), package};
    command_add(&c, tool, NULL);
    return c;
}

void command_clear(command *c) { g_clear_pointer(&c->words, g_ptr_array_unref); }

bool command_run(command *c, const char *what, GError **error)
{
    process_spec spec = {.argv = (const char *const *)c->words->pdata,
                         .package = c->package,
                         .settings = (const char *[]){"LC_ALL=C", NULL}};
    g_auto(process_result) result = {0};
    if (!process_run(&spec, TOOL_SECONDS, &result, error))
        return false;
    g_autofree char *failure = process_describe_failure(&result);
    if (!failure)
        return true;
    if (result.exit_code < 0 || !result.err->len)
        return fail(error, "%s: %s %s", what, spec.argv[0], failure);
    char *end = result.err->str;
    for (int line = 0; line < MOST_MESSAGE_LINES && *end; line++)
        end += strcspn(end + 1, "\n") + 1;
    g_autofree char *message = g_utf8_make_valid(result.err->str, end - result.err->str);
    return fail(error, "%s:\n%s", what, g_strchomp(message));
}

bool toolchain_has_threads(const toolchain *tools)
{
    return tools->openmp && (tools->request->cc || tools->target < TARGET_SME);
}

/* For Arm, only clang knows SME, and only gcc comes with an OpenMP library. */
static command driver(const toolchain *tools, bool is_cxx)
{
    const char *chosen = tools->request->cc;
    bool is_arm = target_isa(tools->target) == ISA_A64;
    command c;
    if (chosen)
        c = command_new(chosen, NULL);
    else if (!is_arm)
        c = is_cxx ? command_new("g++", "g++") : command_new("gcc", "gcc");
    else if (toolchain_has_threads(tools))
        c = is_cxx ? command_new("aarch64-linux-gnu-g++", "g++-aarch64-linux-gnu")
                   : command_new("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu");
    else
        c = command_new(is_cxx ? "clang++-19" : "clang-19", "clang-19");
    if (is_arm && strstr(c.words->pdata[0], "clang"))
        command_add(&c, "--target=aarch64-linux-gnu", "-fuse-ld=lld", "-Qunused-arguments", NULL);
    if (tools->openmp)
        command_add(&c, toolchain_has_threads(tools) ? "-fopenmp" : "-fopenmp-simd", NULL);
    return c;
}

command toolchain_compiler(const toolchain *tools, bool is_cxx, bool every_extension)
{
    const request *r = tools->request;
    command c = driver(tools, is_cxx);
    /* A section for each function lets the linker drop a `main` with all that only it needs. */
    command_add(&c, "-O2", "-fno-strict-aliasing", "-ffunction-sections", "-fdata-sections",
                every_extension ? architectures[tools->target].widest : architectures[tools->target].usual,
                NULL);
    /* gcc would turn one of two equal functions into a call to the other, and give it the other's lines. */
    if (!strstr(c.words->pdata[0], "clang") &&
        g_regex_match_simple("gcc|g\\+\\+", c.words->pdata[0], G_REGEX_RAW, 0))
        command_add(&c, "-fno-ipa-icf", NULL);
    if (is_cxx)
        command_add(&c, "-std=gnu++20", NULL);
    for (size_t i = 0; r->includes && r->includes[i]; i++)
        command_add(&c, "-I", r->includes[i], NULL);
    for (size_t i = 0; r->defines && r->defines[i]; i++)
        command_add(&c, "-D", r->defines[i], NULL);
    for (size_t i = 0; tools->user_flags && tools->user_flags[i]; i++)
        command_add(&c, tools->user_flags[i], NULL);
    /* With link-time optimisation, an object would hold no code to look at. */
    command_add(&c, "-g", "-fno-lto", NULL);
    return c;
}

command toolchain_linker(const toolchain *tools, bool is_cxx) { return driver(tools, is_cxx); }

command toolchain_objcopy(const toolchain *tools)
{
    return target_isa(tools->target) == host_isa()
               ? command_new("objcopy", "binutils")
               : command_new("aarch64-linux-gnu-objcopy", "binutils-aarch64-linux-gnu");
}

target target_limit(isa which)
{
    if (which == ISA_A64)
        return TARGET_SME2;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl"))
        return TARGET_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return TARGET_AVX2;
#endif
    return TARGET_X86;
}

char *path_argument(const char *path)
{
    return g_strconcat(*path == '-' || *path == '@' ? "./" : "", path, NULL);
}
