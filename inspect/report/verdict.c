/* Writes a verdict and its findings, as text and as JSON. */
#include "inspect/report/verdict.h"

#include "inspect/report/command.h"
#include "inspect/report/kernel.h"
#include "inspect/report/map.h"

#include <string.h>

enum { LONGEST_SOURCE_LINE = 160 };

static const char *const headings[FAULT_UNKNOWN + 1] = {
    [FAULT_MISSING_TERMS] = "missing terms",
    [FAULT_REPEATED_TERMS] = "repeated terms",
    [FAULT_FOREIGN_TERMS] = "foreign terms",
    [FAULT_UNWRITTEN] = "unwritten elements",
    [FAULT_READS_OUTPUT] = "reads the old C",
    [FAULT_UNINITIALISED] = "uninitialised values",
    [FAULT_OUT_OF_BOUNDS_READ] = "out-of-bounds read",
    [FAULT_OUT_OF_BOUNDS_WRITE] = "out-of-bounds write",
    [FAULT_MODIFIES_INPUT] = "modifies an input",
    [FAULT_MISALIGNED] = "misaligned access",
    [FAULT_PRECISION] = "lost precision",
    [FAULT_VECTOR_LENGTH] = "depends on the vector length",
    [FAULT_ABI] = "breaks the ABI",
    [FAULT_RACE] = "race",
    [FAULT_CRASH] = "crash",
    [FAULT_HANG] = "hang",
    [FAULT_UNKNOWN] = "wrong values of unknown cause",
};

static void print_sentence(FILE *stream, const char *lead, const char *text)
{
    if (text)
        text_print(stream, INK_PLAIN, "%s%s%s\n", lead, text, g_str_has_suffix(text, ".") ? "" : ".");
}

static void print_place(FILE *stream, const finding *f)
{
    if (f->place.file && f->place.line > 0) {
        const char *line = source_text(f->place);
        text_print(stream, INK_STRONG, "    %s:%d", f->place.file, f->place.line);
        if (line)
            text_print(stream, INK_PLAIN, "   %.*s%s", LONGEST_SOURCE_LINE, line,
                       strlen(line) > LONGEST_SOURCE_LINE ? "..." : "");
        fputc('\n', stream);
    } else if (f->place.function) {
        text_print(stream, INK_PLAIN, "    in %s\n", f->place.function);
    }
    if (f->instruction)
        text_print(stream, INK_PLAIN, "    instruction: %s%s%s\n", f->instruction, f->deed ? ", which " : "",
                   f->deed ? f->deed : "");
    else if (f->deed)
        text_print(stream, INK_PLAIN, "    That line %s.\n", f->deed);
}

static void print_finding(FILE *stream, const subject *s, const finding *f)
{
    g_autofree char *where = trial_describe(s, &f->trial);
    fputs("\n  ", stream);
    text_print(stream, INK_BAD, "%s", headings[f->kind]);
    text_print(stream, INK_PLAIN, ", shown at %s\n", where);
    /* Any other first word may be a name, such as alpha or d8, and keeps its case. */
    bool has_article = f->message && g_str_has_prefix(f->message, "the ");
    print_sentence(stream, has_article ? "    T" : "    ", has_article ? f->message + 1 : f->message);
    print_place(stream, f);
    print_sentence(stream, "    ", f->advice);
    if (f->cells && f->trial.size.m * f->trial.size.n > 1)
        map_print(stream, f);
}

static void print_headline(FILE *stream, const subject *s, const verdict *v)
{
    const char *noun = v->shapes_tried == 1 ? "shape" : "shapes";
    kernel_print(stream, s);
    fputs(": ", stream);
    if (v->findings->len) {
        text_print(stream, INK_BAD, "WRONG");
        fprintf(stream, " on %zu of %zu %s\n", v->shapes_failed, v->shapes_tried, noun);
    } else {
        text_print(stream, INK_GOOD, "correct");
        fprintf(stream, " on %zu %s\n", v->shapes_tried, noun);
    }
}

void verdict_print(FILE *stream, const subject *s, const verdict *v)
{
    print_headline(stream, s, v);
    for (guint i = 0; i < v->findings->len; i++)
        print_finding(stream, s, g_ptr_array_index(v->findings, i));
    print_sentence(stream, "  Correct when ", v->correct_when);
    for (guint i = 0; i < v->notes->len; i++)
        print_sentence(stream, "  Note: ", g_ptr_array_index(v->notes, i));

    g_autofree char *previous = NULL;
    for (guint i = 0; i < v->findings->len; i++) {
        char *command = finding_command(s, g_ptr_array_index(v->findings, i));
        if (g_strcmp0(command, previous) != 0)
            text_print(stream, INK_PLAIN, "%s  %s\n", i ? "         " : "\n  See it:", command);
        g_free(previous);
        previous = command;
    }
}

static json_t *finding_json(const subject *s, const finding *f)
{
    g_autofree char *command = finding_command(s, f);
    json_t *entry = json_pack("{ss?}", "kind", fault_name(f->kind));
    json_object_update_new(entry, trial_json(s, &f->trial));
    json_object_update_new(
        entry,
        json_pack("{so so so so so so so so so}", "element",
                  f->has_element ? json_pack("[II]", (json_int_t)f->row, (json_int_t)f->column) : json_null(),
                  "file", text_json(f->place.file), "line",
                  f->place.line > 0 ? json_integer(f->place.line) : json_null(), "function",
                  text_json(f->place.function), "instruction", text_json(f->instruction), "deed",
                  text_json(f->deed), "message", text_json(f->message), "advice", text_json(f->advice),
                  "command", text_json(command)));
    return entry;
}

json_t *verdict_json(const subject *s, const verdict *v)
{
    json_t *findings = json_array();
    for (guint i = 0; i < v->findings->len; i++)
        json_array_append_new(findings, finding_json(s, g_ptr_array_index(v->findings, i)));
    json_t *notes = text_json_extend(text_json_extend(json_array(), s->program->notes), v->notes);
    return json_pack("{ss so so so so sI sI sI}", "verdict", v->findings->len ? "wrong" : "correct", "kernel",
                     kernel_json(s), "correct_when", text_json(v->correct_when), "findings", findings,
                     "notes", notes, "shapes_tried", (json_int_t)v->shapes_tried, "shapes_failed",
                     (json_int_t)v->shapes_failed, "calls", (json_int_t)v->calls);
}
