/* Records a run, and gathers what it showed of each instruction. */
#include "inspect/explain/observe/run.h"

/* Every lane's history is kept, at some 300 bytes each, and one outer product writes hundreds. */
enum { MOST_LANES = 1 << 20 };

void sighting_note(sighting *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments), *earlier = s->note;
    va_end(arguments);
    s->note = earlier ? g_strjoin("; ", earlier, text, NULL) : g_strdup(text);
}

static run run_new(explanation *e, event_source *source)
{
    const run r = {e,
                   labeller_new(source, true),
                   .records = g_new0(record, e->listing->count + 1),
                   .executions = g_array_new(FALSE, FALSE, sizeof(execution)),
                   .dependencies = g_array_sized_new(FALSE, FALSE, sizeof(dependency), 1),
                   .passes = g_array_new(FALSE, FALSE, sizeof(pass)),
                   .lanes = g_ptr_array_new(),
                   .pass = NONE,
                   .calls = passes_no_calls(),
                   .register_writers = g_new0(int, sizeof(registers) / 4),
                   .memory_writers = g_hash_table_new(NULL, NULL)};
    for (size_t i = 0; i < e->listing->count; i++) {
        r.records[i].executions = g_array_new(FALSE, FALSE, sizeof(int));
        r.records[i].operands = g_ptr_array_new_with_free_func(g_free);
    }
    return r;
}

static void run_clear(run *r)
{
    for (size_t i = 0; i < r->out->listing->count; i++) {
        g_array_unref(r->records[i].executions);
        g_ptr_array_unref(r->records[i].operands);
        g_free(r->records[i].first);
    }
    labeller_free(r->labels);
    g_free(r->records);
    g_array_unref(r->executions);
    g_array_unref(r->dependencies);
    g_array_unref(r->passes);
    g_ptr_array_unref(r->lanes);
    g_free(r->fates);
    g_array_unref(r->calls);
    g_free(r->register_writers);
    g_hash_table_unref(r->memory_writers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run, run_clear)

/* Its bits do not tell how wide its lanes are, nor whether it holds a count. */
static bool moves_whole_predicate(const listing *l, int entry, operation op)
{
    if (l->isa != ISA_A64 || (op != OPERATION_LOAD && op != OPERATION_STORE))
        return false;
    const effects all = listing_effects(l, entry);
    for (size_t i = 0; i < all.count; i++)
        if (all.operands[i].bank == BANK_MASK && !(all.operands[i].use & USE_GOVERNING))
            return true;
    return false;
}

static void sight(const run *r, int entry, sighting *s)
{
    const record *of = &r->records[entry];
    const operation op = r->out->descriptions[entry].operation;
    const bool has_result = of->has_result && op != OPERATION_MODE && op != OPERATION_UPKEEP &&
                            !moves_whole_predicate(r->out->listing, entry, op);
    s->first = has_result ? g_strdup(of->first) : NULL;
    s->lanes = of->lanes;
    s->is_idle = of->is_idle;
    if (of->has_data)
        sight_data(r, entry, s);
    else if (has_result)
        sight_integers(r, entry, s);
    sight_inputs(r, entry, s);
    g_ptr_array_add(of->operands, NULL);
    s->operands = (GStrv)g_ptr_array_steal(of->operands, NULL);
}

static void keep_scene(explanation *e, const scene *where)
{
    e->scene = *where;
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
        e->scene.matrices[id].data = NULL;
        for (unsigned i = 0; i < MAX_RUNS; i++)
            e->scene.data[id][i] = NULL;
    }
}

bool explanation_observe(explanation *e, event_source *source, GError **error)
{
    e->sightings = g_new0(sighting, e->listing->count + 1);
    e->loops = g_new0(loop_sighting, e->listing->loop_count + 1);
    g_auto(run) r = run_new(e, source);
    labelled_step step;
    while ((e->ending = labeller_next(r.labels, &step, error)) == STREAM_GOING) {
        if (e->steps++ == 0)
            keep_scene(e, &source->scene);
        run_record(&r, &step);
        if (r.lanes->len > MOST_LANES) {
            e->ending = STREAM_TRUNCATED;
            break;
        }
    }
    if (e->ending == STREAM_FAILED)
        return false;
    keep_scene(e, &source->scene);
    r.is_cut = e->ending != STREAM_ENDED;
    flow_follow(&r);
    passes_settle(&r);
    for (int entry = 0; entry < (int)e->listing->count; entry++) {
        if (e->sightings[entry].executions)
            sight(&r, entry, &e->sightings[entry]);
    }
    return true;
}
