#include "cli/bench/json.h"

#include "inspect/report/text.h"

static json_t *figure(double value) { return value > 0 ? json_real(value) : json_null(); }

json_t *bench_json_new(const contest *field, unsigned rounds)
{
    json_t *libraries = json_array();
    for (size_t i = 0; i < field->count; i++) {
        const library *entry = &field->libraries[i];
        json_array_append_new(libraries, json_pack("{ss so so}", "name", entry->name, "path",
                                                   text_json(entry->setup.path), "description",
                                                   text_json(entry->process.description)));
    }
    return json_pack("{ss si so s[]}", "backend", field->where.is_opencl ? "opencl" : glass_get_backend(),
                     "rounds", (int)rounds, "libraries", libraries, "series");
}

static json_t *describe_standing(const standing *best)
{
    return json_pack("{so so so}", "gops", figure(best->gops), "busy_cpus", figure(best->busy_cpus),
                     "failure", text_json(best->failure));
}

static json_t *describe_peers(const contest *field, element_type type, const contest_result *result)
{
    json_t *peers = json_object();
    for (size_t peer = 1; peer < field->count; peer++) {
        if (!field->libraries[peer].process.has_type[type])
            continue;
        json_t *entry = describe_standing(&result->standings[peer]);
        json_object_set_new(entry, "ratio", figure(score_ratio(result, peer)));
        json_object_set_new(peers, field->libraries[peer].name, entry);
    }
    return peers;
}

static json_t *describe_row(const contest *field, element_type type, const bench_row *row)
{
    const workload *work = &row->work;
    const contest_result *result = &row->result;
    const size_t best = score_best_peer(result);

    json_t *entry = json_pack(
        "{so sb sb sI sI sI}", "shape", json_sprintf("%zux%zux%zu", work->size.m, work->size.n, work->size.k),
        "transpose_a", work->transpose_a, "transpose_b", work->transpose_b, "lda", (json_int_t)work->lda,
        "ldb", (json_int_t)work->ldb, "ldc", (json_int_t)work->ldc);
    json_object_set_new(entry, "range",
                        type == ELEMENT_I32 && work->range ? json_integer(work->range) : json_null());
    json_object_update_new(entry, describe_standing(&result->standings[0]));
    json_object_set_new(entry, "peak_gops", figure(result->peak_gops));
    json_object_set_new(entry, "peak_share", figure(score_peak_share(result)));
    json_object_set_new(entry, "peers", describe_peers(field, type, result));
    json_object_set_new(entry, "best_peer", text_json(best ? field->libraries[best].name : NULL));
    json_object_set_new(entry, "ratio_to_best", figure(score_ratio(result, BEST_PEER)));
    return entry;
}

void bench_json_add_series(json_t *document, const contest *field, const bench_series *series)
{
    json_t *rows = json_array(), *means = json_object();
    for (guint i = 0; i < series->rows->len; i++)
        json_array_append_new(rows,
                              describe_row(field, series->type, &g_array_index(series->rows, bench_row, i)));
    for (size_t peer = 1; peer < field->count; peer++) {
        if (field->libraries[peer].process.has_type[series->type])
            json_object_set_new(means, field->libraries[peer].name,
                                figure(score_geometric_mean(series, peer)));
    }
    const bench_row *worst = score_worst_row(series);
    json_array_append_new(json_object_get(document, "series"),
                          json_pack("{ss si so so so so}", "type", element_name(series->type), "threads",
                                    (int)series->threads, "rows", rows, "mean_ratios", means,
                                    "mean_ratio_to_best", figure(score_geometric_mean(series, BEST_PEER)),
                                    "worst_row",
                                    worst ? describe_row(field, series->type, worst) : json_null()));
}
