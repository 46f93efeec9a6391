#include "opencl/tuning.h"

#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The first row that suits the device is taken. The GPU rows are conventional values, and are not measured.
 */
static const struct {
    size_t element_bytes, least_vector_bytes;
    gmm_cl_tuning tuning; /* kind, rows, vectors, width, tiles down, tiles across, depth */
} presets[] = {
    {4, 64, {GMM_CL_CPU, 6, 4, 16, 64, 1, 512}}, /* 24 sums in 32 registers */
    {8, 64, {GMM_CL_CPU, 6, 4, 8, 64, 1, 512}},
    {4, 32, {GMM_CL_CPU, 6, 2, 8, 64, 1, 256}}, /* 12 sums in 16 registers */
    {8, 32, {GMM_CL_CPU, 6, 2, 4, 64, 1, 256}},
    {4, 0, {GMM_CL_CPU, 6, 2, 4, 64, 1, 256}},
    {8, 0, {GMM_CL_CPU, 6, 2, 2, 64, 1, 256}},
    {4, 0, {GMM_CL_GPU, 8, 1, 4, 16, 16, 16}}, /* blocks of 128 x 64 */
    {8, 0, {GMM_CL_GPU, 4, 2, 2, 16, 16, 16}}, /* blocks of 64 x 64 */
};

static size_t divide_up(size_t count, size_t divisor) { return count / divisor + (count % divisor != 0); }

static gmm_cl_tuning preset(gmm_cl_kind kind, size_t vector_bytes, size_t element_bytes)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(presets) &&
           (presets[i].tuning.kind != kind || presets[i].element_bytes != element_bytes ||
            presets[i].least_vector_bytes > vector_bytes))
        i++;
    return presets[i].tuning;
}

/* Steps past the prefix if the text starts with it. */
static bool skip(const char **text, const char *prefix)
{
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool read_setting(const char **text, gmm_cl_tuning *t)
{
    const struct {
        const char *prefix;
        size_t *value, most;
    } settings[] = {{"rows=", &t->rows, 16},
                    {"vectors=", &t->vectors, 8},
                    {"width=", &t->width, 16},
                    {"tiles_down=", &t->tiles_down, 1024},
                    {"tiles_across=", &t->tiles_across, t->kind == GMM_CL_CPU ? 1 : 1024},
                    {"depth=", &t->depth, 4096}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (skip(text, settings[i].prefix)) {
            char *end;
            *settings[i].value = strtoul(*text, &end, 10);
            *text = end;
            return *settings[i].value >= 1 && *settings[i].value <= settings[i].most;
        }
    }
    return false;
}

size_t gmm_cl_local_bytes(const gmm_cl_tuning *t, size_t element_bytes)
{
    const size_t rows = t->tiles_down * t->rows, columns = t->tiles_across * t->vectors * t->width;
    if (t->kind == GMM_CL_CPU)
        return (t->depth + rows) * columns * element_bytes;
    return t->depth * (rows + columns + 2 * t->width) * element_bytes;
}

size_t gmm_cl_group_items(const gmm_cl_tuning *t)
{
    return t->kind == GMM_CL_CPU ? 1 : t->tiles_down * t->tiles_across;
}

/* False if the block is one tile already. */
static bool halve_block(gmm_cl_tuning *t)
{
    size_t *longer = t->tiles_down >= t->tiles_across ? &t->tiles_down : &t->tiles_across;
    if (*longer == 1)
        return false;
    *longer /= 2;
    return true;
}

static void fit(gmm_cl_tuning *t, const gmm_cl_limits *limits, size_t element_bytes)
{
    if (t->kind == GMM_CL_GPU) {
        while (t->tiles_across > limits->items_across && t->tiles_across > 1)
            t->tiles_across /= 2;
        while (t->tiles_down > limits->items_down && t->tiles_down > 1)
            t->tiles_down /= 2;
    }
    while (gmm_cl_group_items(t) > limits->group_items && halve_block(t))
        continue;
    /* Depth goes first, while it is more than the block's height on a CPU, or than 8 on a GPU. */
    while (gmm_cl_local_bytes(t, element_bytes) > limits->local_bytes) {
        const size_t fair_depth = t->kind == GMM_CL_CPU ? t->tiles_down * t->rows : 8;
        if (t->depth <= fair_depth && halve_block(t))
            continue;
        if (t->depth == 1)
            return;
        t->depth /= 2;
    }
}

bool gmm_cl_tune(const gmm_cl_limits *limits, size_t element_bytes, const char *wishes, gmm_cl_tuning *out)
{
    const char *text = wishes ? wishes : "";
    const gmm_cl_kind kind = skip(&text, "cpu") ? GMM_CL_CPU : skip(&text, "gpu") ? GMM_CL_GPU : limits->kind;
    *out = preset(kind, limits->vector_bytes, element_bytes);
    while (*text) {
        if ((text != wishes && !skip(&text, ",")) || !read_setting(&text, out))
            return false;
    }
    if (out->width < 2 || (out->width & (out->width - 1)))
        return false;
    fit(out, limits, element_bytes);
    return true;
}

/* Each strip packs B for itself, so a CPU gets as few as can keep its cores evenly busy. */
static size_t strips_down(const gmm_cl_tuning *t, size_t cores, size_t tiles, size_t strips_across)
{
    enum { PACKING_IN_TILES = 2 };
    const size_t fewest = divide_up(tiles, t->tiles_down);
    size_t best = fewest, best_time = SIZE_MAX;
    for (size_t count = fewest; count < fewest + cores && count <= tiles; count++) {
        const size_t time =
            divide_up(count * strips_across, cores) * (divide_up(tiles, count) + PACKING_IN_TILES);
        if (time < best_time) {
            best = count;
            best_time = time;
        }
    }
    /* Rounding the height up may leave the last strips empty. */
    return divide_up(tiles, divide_up(tiles, best));
}

gmm_cl_launch gmm_cl_plan_launch(const gmm_cl_tuning *t, size_t compute_units, size_t m, size_t n)
{
    const size_t across = divide_up(n, t->tiles_across * t->vectors * t->width),
                 tiles = divide_up(m, t->rows);
    if (t->kind == GMM_CL_CPU)
        return (gmm_cl_launch){{across, strips_down(t, compute_units, tiles, across)}, {1, 1}};
    return (gmm_cl_launch){{across * t->tiles_across, divide_up(tiles, t->tiles_down) * t->tiles_down},
                           {t->tiles_across, t->tiles_down}};
}
