/* Packs a run's steps while the explanation watches them too, so that the kernel runs only once. */
#include "inspect/report/viewer.h"

#include "inspect/report/kernel.h"
#include "inspect/report/viewer/context.h"
#include "inspect/report/viewer/html.h"

#include <inttypes.h>
#include <stdlib.h>

/* A source that passes on the events which it has packed. */
typedef struct {
    event_source source;
    const event_source *original;
    labeller *labels;
    step_packer *steps;
    stream_state state;
} relay;

static stream_state relay_next(event_source *self, event *out, GError **error)
{
    relay *r = (relay *)self;
    labelled_step step;
    r->state = labeller_next(r->labels, &step, error);
    self->scene = r->original->scene;
    if (r->state == STREAM_GOING) {
        step_pack(r->steps, &step);
        *out = *step.event;
    }
    return r->state;
}

static stream_state pack_run(step_packer *steps, event_source *source, explanation *e, GError **error)
{
    g_autoptr(labeller) labels = labeller_new(source, false);
    labeller_keep_sources(labels);
    relay r = {*source, source, labels, steps, STREAM_GOING};
    r.source.next = relay_next;
    if (e && !explanation_observe(e, &r.source, error))
        return STREAM_FAILED;
    if (e)
        explanation_find_groups(e);
    /* An explanation stops once it has seen enough. */
    for (event unused; r.state == STREAM_GOING;)
        relay_next(&r.source, &unused, error);
    return r.state;
}

static json_t *title_json(const viewer_options *options)
{
    char *text = NULL;
    size_t length;
    FILE *stream = options->subject ? open_memstream(&text, &length) : NULL;
    if (stream) {
        kernel_print(stream, options->subject);
        fclose(stream);
    }
    json_t *title = text_json(text ? text : options->title);
    free(text);
    return title;
}

static json_t *page_json(step_packer *steps, const event_source *source, const viewer_options *options,
                         stream_state state)
{
    const char *ending = state == STREAM_ENDED     ? "returned"
                         : state == STREAM_FAULTED ? "faulted"
                                                   : "truncated";
    json_t *page = json_pack("{so ss ss so si sO sO}", "title", title_json(options), "isa",
                             source->isa == ISA_X86 ? "x86" : "a64", "ending", ending, "notes",
                             text_json_extend(json_array(), source->notes), "zaBytes", (int)steps->za_bytes,
                             "names", steps->names, "patterns", steps->labels.patterns);
    context_add_listing(page, options->explanation, steps);
    context_add_matrices(page, &source->scene, steps->values);
    context_add_findings(page, options);
    return page;
}

/* The bulk is printed directly: as a tree it would take many times the room. */
static char *join_json(json_t *page, const step_packer *steps)
{
    char *members = json_dumps(page, JSON_COMPACT | JSON_EMBED);
    g_autofree char *values = g_base64_encode((const guchar *)steps->values->str, steps->values->len);
    GString *to = g_string_new("{");
    g_string_append(g_string_append(to, members), ",\"tuples\":[");
    g_string_append(g_string_append(to, steps->tuples.json->str), "],\"forms\":");
    numbers_append_json(to, &steps->forms);
    numbers_append_json(g_string_append(to, ",\"arguments\":"), &steps->arguments);
    g_string_append(g_string_append(g_string_append(to, ",\"values\":\""), values), "\"}");
    free(members);
    json_decref(page);
    return g_string_free(to, FALSE);
}

stream_state viewer_write(FILE *stream, event_source *source, const viewer_options *options, GError **error)
{
    g_auto(step_packer) steps = step_packer_new(&source->scene);
    const stream_state state = pack_run(&steps, source, options->explanation, error);
    if (state == STREAM_FAILED)
        return state;
    if (state == STREAM_TRUNCATED && steps.forms.count == options->max_steps)
        g_ptr_array_add(source->notes,
                        g_strdup_printf("only the first %" PRIu64 " steps are shown: --max-steps gives more",
                                        options->max_steps));
    g_autofree char *json = join_json(page_json(&steps, source, options, state), &steps);
    html_write(stream, json);
    return state;
}
