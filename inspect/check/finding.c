/* The names of the faults, and the lifetime of findings. */
#include "inspect/check/finding.h"

const char *fault_name(fault_kind kind)
{
    static const char *const names[FAULT_UNKNOWN + 1] = {
        [FAULT_MISSING_TERMS] = "missing-terms",
        [FAULT_REPEATED_TERMS] = "repeated-terms",
        [FAULT_FOREIGN_TERMS] = "foreign-terms",
        [FAULT_UNWRITTEN] = "unwritten",
        [FAULT_READS_OUTPUT] = "reads-output",
        [FAULT_UNINITIALISED] = "uninitialised",
        [FAULT_OUT_OF_BOUNDS_READ] = "out-of-bounds-read",
        [FAULT_OUT_OF_BOUNDS_WRITE] = "out-of-bounds-write",
        [FAULT_MODIFIES_INPUT] = "modifies-input",
        [FAULT_MISALIGNED] = "misaligned",
        [FAULT_PRECISION] = "precision",
        [FAULT_VECTOR_LENGTH] = "vector-length",
        [FAULT_ABI] = "abi",
        [FAULT_RACE] = "race",
        [FAULT_CRASH] = "crash",
        [FAULT_HANG] = "hang",
    };
    return names[kind];
}

void finding_free(finding *f)
{
    if (!f)
        return;
    g_free(f->instruction);
    g_free(f->message);
    g_free(f->advice);
    g_free(f->cells);
    g_free(f);
}

static void free_finding(gpointer f) { finding_free(f); }

verdict *verdict_new(void)
{
    verdict *v = g_new0(verdict, 1);
    v->findings = g_ptr_array_new_with_free_func(free_finding);
    v->notes = g_ptr_array_new_with_free_func(g_free);
    return v;
}

void verdict_free(verdict *v)
{
    if (!v)
        return;
    g_ptr_array_unref(v->findings);
    g_ptr_array_unref(v->notes);
    g_free(v->correct_when);
    g_free(v);
}
