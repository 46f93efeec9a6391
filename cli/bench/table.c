#include "cli/bench/table.h"

#include <stdio.h>
#include <string.h>

/* f32, 1 thread       glassmm   peak       openblas         mkl_rt   to best
 * 64x64x64 NN           101.2    88%    97.0   1.04   104.9   0.96      0.96  mkl_rt */
enum { LABEL_WIDTH = 19, SPEED_WIDTH = 9, SHARE_WIDTH = 7, RATIO_WIDTH = 6, BEST_WIDTH = 10 };

static bool has_column(const contest *field, const bench_series *series, size_t peer)
{
    return field->libraries[peer].process.has_type[series->type];
}

static bool has_peers(const contest *field, const bench_series *series)
{
    for (size_t peer = 1; peer < field->count; peer++) {
        if (has_column(field, series, peer))
            return true;
    }
    return false;
}

static int column_width(const library *peer)
{
    int name_width = (int)strlen(peer->name) + 2;
    return MAX(name_width, SPEED_WIDTH + RATIO_WIDTH);
}

static void print_speed(int width, const standing *best)
{
    if (best->failure[0])
        printf("%*s", width, "FAILED");
    else if (best->gops < 0.1)
        printf("%*.2g", width, best->gops);
    else
        printf("%*.*f", width, best->gops < 10 ? 2 : 1, best->gops);
}

static void print_ratio(int width, double ratio)
{
    if (ratio > 0)
        printf(" %*.*f", width - 1, ratio < 99 ? 2 : 0, ratio);
    else
        printf("%*s", width, "-");
}

void table_print_libraries(const contest *field, unsigned rounds)
{
    for (size_t i = 0; i < field->count; i++) {
        const library *entry = &field->libraries[i];
        const char *description = entry->process.description;
        printf("%-*s %s\n", LABEL_WIDTH - 1, entry->name, description[0] ? description : entry->setup.path);
    }
    printf("\nGop/s, best of %u round%s.%s\n", rounds, rounds == 1 ? "" : "s",
           field->count > 1 ? " Beside a peer's speed is glassmm's ratio to it: above 1, glassmm is faster."
                            : "");
}

void table_print_heading(const contest *field, const bench_series *series)
{
    g_autofree char *title = g_strdup_printf("%s, %u thread%s", element_name(series->type), series->threads,
                                             series->threads == 1 ? "" : "s");
    printf("\n%-*s%*s%*s", LABEL_WIDTH, title, SPEED_WIDTH, field->libraries[0].name, SHARE_WIDTH, "peak");
    for (size_t peer = 1; peer < field->count; peer++) {
        if (has_column(field, series, peer))
            printf("%*s", column_width(&field->libraries[peer]), field->libraries[peer].name);
    }
    if (has_peers(field, series))
        printf("%*s", BEST_WIDTH, "to best");
    putchar('\n');
    fflush(stdout);
}

void table_print_row(const contest *field, const bench_series *series, const bench_row *row)
{
    const contest_result *result = &row->result;
    g_autofree char *name = workload_name(&row->work);
    printf("%-*s", LABEL_WIDTH, name);
    print_speed(SPEED_WIDTH, &result->standings[0]);
    if (score_peak_share(result) > 0)
        printf("%*.0f%%", SHARE_WIDTH - 1, 100 * score_peak_share(result));
    else
        printf("%*s", SHARE_WIDTH, "-");

    for (size_t peer = 1; peer < field->count; peer++) {
        if (has_column(field, series, peer)) {
            print_speed(column_width(&field->libraries[peer]) - RATIO_WIDTH, &result->standings[peer]);
            print_ratio(RATIO_WIDTH, score_ratio(result, peer));
        }
    }
    if (has_peers(field, series))
        print_ratio(BEST_WIDTH, score_ratio(result, BEST_PEER));
    if (score_best_peer(result))
        printf("  %s", field->libraries[score_best_peer(result)].name);
    putchar('\n');
    fflush(stdout);
}

void table_print_means(const contest *field, const bench_series *series)
{
    const bench_row *worst = score_worst_row(series);
    if (!worst || series->rows->len == 1)
        return;

    printf("%-*s", LABEL_WIDTH + SPEED_WIDTH + SHARE_WIDTH, "geometric mean");
    for (size_t peer = 1; peer < field->count; peer++) {
        if (has_column(field, series, peer))
            print_ratio(column_width(&field->libraries[peer]), score_geometric_mean(series, peer));
    }
    print_ratio(BEST_WIDTH, score_geometric_mean(series, BEST_PEER));
    g_autofree char *name = workload_name(&worst->work);
    printf("  lowest %.2f, at %s\n", score_ratio(&worst->result, BEST_PEER), name);
}
