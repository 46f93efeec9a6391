/* Asks llvm-mca for the cycles of a pass, where its model can be trusted. */
#include "inspect/explain/summary/stages.h"
#include "inspect/subject/process.h"

#include <jansson.h>
#include <string.h>

#define TOOL "llvm-mca-19"
#define PASSES 200
enum { TOOL_SECONDS = 10, MOST_INSTRUCTIONS = 2000 };

/* LLVM takes many more names, but lends them another core's model: knl gets Haswell's, and apple-m4 that of
 * the A7. */
static const char *const modelled[] = {
    "sandybridge", "ivybridge",   "haswell",        "broadwell",      "skylake",     "skylake-avx512",
    "cascadelake", "cooperlake",  "icelake-client", "icelake-server", "tigerlake",   "rocketlake",
    "alderlake",   "raptorlake",  "sapphirerapids", "emeraldrapids",  "btver2",      "bdver2",
    "znver1",      "znver2",      "znver3",         "znver4",         "cortex-a53",  "cortex-a55",
    "cortex-a57",  "cortex-a510", "neoverse-n1",    "neoverse-n2",    "neoverse-v1", "neoverse-v2",
    "a64fx",       "ampere1",     "ampere1b",       "oryon-1",        "tsv110",      "thunderx2t99",
    NULL};

/* SVE instructions beside those of SME are taken to run in streaming mode, on another unit. */
static bool is_for_sme(const pass *p)
{
    for (int i = 0; i < (int)p->e->listing->count; i++) {
        if ((p->parts[i] || pass_is_scalable(p, p->multiply)) &&
            (pass_operand(p, i, BANK_ZA, USE_READ | USE_WRITTEN) || pass_operation(p, i) == OPERATION_MODE))
            return true;
    }
    return false;
}

/* Null if nothing in the code stands against an estimate. */
static const char *objection(const pass *p)
{
    const listing *l = p->e->listing;
    if (is_for_sme(p))
        return "llvm-mca has no model of a CPU with SME";
    for (size_t i = 0; i < l->loop_count; i++) {
        if (l->loops[i].parent == p->loop)
            return "the loop holds another, which llvm-mca cannot follow";
    }
    unsigned branches = 0;
    for (size_t i = 0; i < p->entries->len; i++) {
        int entry = pass_entry(p, i);
        const instruction *in = l->entries[entry].decoded;
        if (!in)
            return "the loop holds an instruction that cannot be decoded";
        if (pass_operation(p, entry) == OPERATION_GATHER || pass_operation(p, entry) == OPERATION_SCATTER)
            return "llvm-mca prices a gather as one load, and a scatter as one store";
        if (in->flow == FLOW_CALL || in->flow == FLOW_SYSTEM_CALL)
            return "the loop makes a call, which llvm-mca cannot follow";
        if (p->parts[entry] & PART_STORE && pass_address_is_fixed(p, entry) && !p->counts.accumulators)
            return "a sum goes from pass to pass through memory, a wait that llvm-mca does not see";
        branches += in->flow == FLOW_BRANCH;
    }
    if (branches > 1 && !p->seen)
        return "the loop has several paths, and no run showed which is taken";
    return p->entries->len > MOST_INSTRUCTIONS ? "the loop is too long for llvm-mca" : NULL;
}

/* The last that the flags give; "x86-64-v3" and "armv8-a" name no CPU. */
static char *named_cpu(const char *cflags, isa set)
{
    g_auto(GStrv) words = NULL;
    char *cpu = NULL;
    if (!cflags || !g_shell_parse_argv(cflags, NULL, &words, NULL))
        return NULL;
    const char *option = set == ISA_X86 ? "-march=" : "-mcpu=";
    for (char **word = words; *word; word++) {
        if (!g_str_has_prefix(*word, option))
            continue;
        const char *name = *word + strlen(option);
        g_free(cpu);
        cpu = g_str_has_prefix(name, "x86-64") ? NULL : g_strndup(name, strcspn(name, "+"));
    }
    return cpu;
}

/* For code that did not run here: a common core that has all of its ISA's vectors. */
static const char *stand_in(isa set) { return set == ISA_X86 ? "icelake-server" : "neoverse-v2"; }

static char *assembly(const pass *p)
{
    const listing *l = p->e->listing;
    GString *text = g_string_new(l->isa == ISA_X86 ? ".intel_syntax noprefix\nhead:\n" : "head:\n");
    for (size_t i = 0; i < p->entries->len; i++) {
        const instruction *in = l->entries[pass_entry(p, i)].decoded;
        const char *last_word = strrchr(in->text, ' ');
        if ((in->flow == FLOW_BRANCH || in->flow == FLOW_JUMP) && last_word)
            g_string_append_printf(text, "%.*s head\n", (int)(last_word - in->text), in->text);
        else if (strcmp(in->mnemonic, "nop") == 0)
            g_string_append(text, "nop\n");
        else
            g_string_append_printf(text, "%s\n", in->text);
    }
    return g_string_free(text, FALSE);
}

static bool run_tool(const pass *p, const char *cpu, process_result *result, GError **error)
{
    g_autoptr(workdir) folder = workdir_new(error);
    if (!folder)
        return false;
    g_autofree char *path = workdir_file(folder, "pass.s"), *text = assembly(p);
    g_autofree char *cpu_option = g_strconcat("-mcpu=", cpu, NULL);
    const char *triple = p->e->listing->isa == ISA_X86 ? "-mtriple=x86_64" : "-mtriple=aarch64";
    const char *passes = "-iterations=" G_STRINGIFY(PASSES);
    const char *argv[] = {TOOL,           triple,          cpu_option, passes, "-json",
                          "-all-views=0", "-summary-view", path,       NULL};
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
           process_run(&(process_spec){.argv = argv, .package = "llvm-19"}, TOOL_SECONDS, result, error);
}

static estimate no_model(const char *cpu)
{
    return (estimate){.cpu = g_strdup(cpu), .caveat = g_strdup_printf("llvm-mca has no model of %s", cpu)};
}

static estimate ask(const pass *p, const char *cpu)
{
    g_autoptr(GError) error = NULL;
    g_auto(process_result) result = {0};
    if (!run_tool(p, cpu, &result, &error))
        return (estimate){.caveat = g_strdup(error->message)};

    /* It numbers the units of a resource with raw bytes, from 0. */
    json_t *report = result.exit_code == 0 ? json_loads(result.out->str, JSON_ALLOW_NUL, NULL) : NULL;
    const char *used = NULL;
    double cycles = 0;
    estimate out = {0};
    if (!report || json_unpack(report, "{s:[{s:{s:F}}], s:{s:s}}", "CodeRegions", "SummaryView",
                               "TotalCycles", &cycles, "TargetInfo", "CPUName", &used) != 0)
        out.caveat = g_strdup_printf("llvm-mca cannot price this loop for %s",
                                     strcmp(cpu, "native") == 0 ? "this CPU" : cpu);
    else if (!g_strv_contains(modelled, used))
        out = no_model(used);
    else
        out = (estimate){.cycles = cycles / PASSES, .cpu = g_strdup(used)};
    json_decref(report);
    return out;
}

estimate estimate_pass(const pass *p, const char *cflags, bool ran_here)
{
    const char *reason = objection(p);
    if (reason)
        return (estimate){.caveat = g_strdup(reason)};
    isa set = p->e->listing->isa;
    g_autofree char *named = named_cpu(cflags, set);
    if (named && strcmp(named, "native") != 0 && !g_strv_contains(modelled, named))
        return no_model(named);

    const char *usual = ran_here ? "native" : stand_in(set);
    estimate out = ask(p, named ? named : usual);
    if (out.cycles == 0)
        return out;
    GString *caveat = g_string_new("it takes every load to hit the L1 cache");
    if (pass_is_scalable(p, p->multiply))
        g_string_append(caveat, ", and vectors to have that CPU's length");
    if (!named && !ran_here)
        g_string_append_printf(caveat, "; --cflags=%s=NAME chooses another CPU",
                               set == ISA_X86 ? "-march" : "-mcpu");
    out.caveat = g_string_free(caveat, FALSE);
    return out;
}
