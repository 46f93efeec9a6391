#include "inspect/bench/score.h"

#include <math.h>

size_t score_best_peer(const contest_result *result)
{
    size_t best = 0;
    double best_gops = 0;
    for (size_t peer = 1; peer < MAX_LIBRARIES; peer++) {
        if (result->standings[peer].gops > best_gops) {
            best = peer;
            best_gops = result->standings[peer].gops;
        }
    }
    return best;
}

double score_ratio(const contest_result *result, size_t peer)
{
    if (peer == BEST_PEER)
        peer = score_best_peer(result);
    double peer_gops = result->standings[peer].gops;
    return peer != 0 && peer_gops > 0 ? result->standings[0].gops / peer_gops : 0;
}

double score_peak_share(const contest_result *result)
{
    return result->peak_gops > 0 ? result->standings[0].gops / result->peak_gops : 0;
}

double score_geometric_mean(const bench_series *series, size_t peer)
{
    double log_sum = 0;
    unsigned count = 0;
    for (guint i = 0; i < series->rows->len; i++) {
        double ratio = score_ratio(&g_array_index(series->rows, bench_row, i).result, peer);
        if (ratio > 0) {
            log_sum += log(ratio);
            count++;
        }
    }
    return count > 0 ? exp(log_sum / count) : 0;
}

const bench_row *score_worst_row(const bench_series *series)
{
    const bench_row *worst = NULL;
    double lowest = INFINITY;
    for (guint i = 0; i < series->rows->len; i++) {
        const bench_row *row = &g_array_index(series->rows, bench_row, i);
        double ratio = score_ratio(&row->result, BEST_PEER);
        if (ratio > 0 && ratio < lowest) {
            worst = row;
            lowest = ratio;
        }
    }
    return worst;
}
