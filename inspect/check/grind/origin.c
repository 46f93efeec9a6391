/* Zeroes the variables that are declared without a value, in a copy of the source. If that cures the kernel,
 * a variable is to blame when zeroing all the others does not. */
#include "inspect/check/grind/origin.h"

#include "inspect/check/grind/simulator.h"
#include "inspect/subject/opencl/code.h"
#include "inspect/subject/opencl/source.h"

#include <string.h>

enum { MOST_SUSPECTS = 12 };

typedef struct {
    const subject *subject;
    const trial *trial;
    const char *file, *code;
    size_t start;     /* of that file, in the program's source */
    GArray *suspects; /* of bare_variable; a __local argument has no line */
    size_t argument_bytes;
} inquiry;

static void add_local_arguments(inquiry *q)
{
    const program *p = q->subject->program;
    const convention *c = &q->subject->convention;
    size_t body = code_body_start(q->code, p->function);
    ndrange range;
    if (!body || !launch_evaluate(&c->launch, c->layout, q->trial->size, &range, NULL))
        return;
    q->argument_bytes = range.local_bytes;
    for (size_t i = 0; i < p->parameter_count; i++) {
        if (p->parameters[i].is_local && p->parameters[i].name) {
            bare_variable passed = {g_strdup(p->parameters[i].name), true, 0, body};
            g_array_append_val(q->suspects, passed);
        }
    }
}

static char *zeroing(const inquiry *q, const bare_variable *v)
{
    g_autofree char *loop = code_zeroing(v, v->line ? 0 : q->argument_bytes);
    if (!v->is_local)
        return g_steal_pointer(&loop);
    return g_strdup_printf("if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0) %s "
                           "barrier(CLK_LOCAL_MEM_FENCE);",
                           loop);
}

static int latest_first(gconstpointer a, gconstpointer b)
{
    size_t x = (*(const bare_variable *const *)a)->end, y = (*(const bare_variable *const *)b)->end;
    return (x < y) - (x > y);
}

static int private_first(gconstpointer a, gconstpointer b)
{
    return ((const bare_variable *)a)->is_local - ((const bare_variable *)b)->is_local;
}

typedef enum { STILL_UNSET, CURED, NOT_RUN } effect;

static effect zero_all_but(const inquiry *q, const bare_variable *spared)
{
    g_autoptr(GString) source = g_string_new(q->subject->program->opencl->source);
    g_autoptr(GPtrArray) zeroed = g_ptr_array_new();
    for (guint i = 0; i < q->suspects->len; i++)
        g_ptr_array_add(zeroed, &g_array_index(q->suspects, bare_variable, i));
    g_ptr_array_remove(zeroed, (gpointer)spared);
    g_ptr_array_sort(zeroed, latest_first);
    for (guint i = 0; i < zeroed->len; i++) {
        const bare_variable *v = zeroed->pdata[i];
        g_autofree char *statement = zeroing(q, v);
        g_string_insert(source, (gssize)(q->start + v->end), statement);
    }
    g_autoptr(simulator) sim = simulator_new(q->subject, source->str);
    g_auto(hazard_log) log = {0};
    if (!simulator_run(sim, q->trial, &log, NULL))
        return NOT_RUN;
    if (log.hazards->len == 0)
        return CURED;
    return g_array_index(log.hazards, hazard, 0).kind >= HAZARD_UNSET_CHOICE ? STILL_UNSET : NOT_RUN;
}

static void reword(const inquiry *q, const GPtrArray *guilty, finding *f)
{
    const bare_variable *first = guilty->pdata[0];
    int line = code_only_reading_line(q->code, first->end, first->name);
    g_autoptr(GString) names = g_string_new(first->name);
    for (guint i = 1; i < guilty->len; i++) {
        const bare_variable *v = guilty->pdata[i];
        if (v->is_local == first->is_local && code_only_reading_line(q->code, v->end, v->name) == line)
            g_string_append_printf(names, " and %s", v->name);
    }
    g_autofree char *where = line ? g_strdup_printf(" at line %d", line) : g_strdup("");
    g_autofree char *effect_seen = f->message;
    f->message = g_strdup_printf(
        "%s %s read%s %s, so %s", names->str, strchr(names->str, ' ') ? "are" : "is", where,
        first->is_local ? "in cells that no work-item wrote" : "before being set", effect_seen);
    f->advice = g_strdup(first->is_local ? "Local memory starts with whatever was there. Write every cell of "
                                           "a tile, with zeros beyond the matrix's edge."
                                         : "Private variables do not start at zero: give it a value.");
    if (line || first->line)
        f->place = (source_place){.file = q->file, .line = line ? line : first->line};
}

void trace_unset_origin(const subject *s, finding *f)
{
    const char *source = s->program->opencl->source;
    const char *file =
        source_text_of_file(source, f->place.file) ? f->place.file : g_intern_string(s->program->name);
    const char *text = source_text_of_file(source, file);
    g_autofree char *code = code_read(file);
    if (!text || strlen(text) < strlen(code))
        return;
    g_autoptr(GArray) suspects = code_bare_variables(code);
    inquiry q = {.subject = s,
                 .trial = &f->trial,
                 .file = file,
                 .code = code,
                 .start = (size_t)(text - source),
                 .suspects = suspects};
    add_local_arguments(&q);
    if (suspects->len == 0 || zero_all_but(&q, NULL) != CURED)
        return;
    g_autoptr(GPtrArray) guilty = g_ptr_array_new();
    /* A private variable is the likelier, and comes alone; tiles are often left unset in pairs. */
    g_array_sort(suspects, private_first);
    for (guint i = 0; i < MIN(suspects->len, MOST_SUSPECTS); i++) {
        bare_variable *v = &g_array_index(suspects, bare_variable, i);
        if (suspects->len > 1 && zero_all_but(&q, v) != STILL_UNSET)
            continue;
        g_ptr_array_add(guilty, v);
        if (!v->is_local)
            break;
    }
    if (guilty->len > 0)
        reword(&q, guilty, f);
}
