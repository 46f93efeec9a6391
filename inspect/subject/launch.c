/* Turns a launch rule into the sizes for one shape. */
#include "inspect/subject/launch.h"

#include "inspect/subject/expression.h"

static const char *item_end(const char *at)
{
    for (int depth = 0; *at && (*at != ',' || depth > 0); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

bool launch_evaluate_list(const char *option, const char *list, shape size, size_t out[MOST_DIMENSIONS],
                          unsigned *count, GError **error)
{
    for (size_t d = 0; d < MOST_DIMENSIONS; d++)
        out[d] = 1;
    *count = 0;
    for (const char *at = list, *end = NULL; !end || *end; at = end + 1) {
        end = item_end(at);
        g_autofree char *item = g_strndup(at, (gsize)(end - at));
        if (*count == MOST_DIMENSIONS)
            return fail(error, "%s '%s' has more than %d dimensions", option, list, MOST_DIMENSIONS);
        if (!expression_evaluate(item, size, &out[(*count)++], error)) {
            g_prefix_error(error, "%s: ", option);
            return false;
        }
    }
    return true;
}

bool launch_evaluate(const launch_rule *rule, matrix_layout layout, shape size, ndrange *out, GError **error)
{
    bool by_columns = layout == LAYOUT_COLUMN;
    if (rule->line_length)
        *(by_columns ? &size.m : &size.n) = rule->line_length;
    if (rule->line_count)
        *(by_columns ? &size.n : &size.m) = rule->line_count;
    const char *global = launch_global(rule, layout);
    unsigned local_count;
    *out = (ndrange){0};
    if (!launch_evaluate_list("--global", global, size, out->global, &out->dimensions, error) ||
        !launch_evaluate_list("--local", rule->local, size, out->local, &local_count, error) ||
        (rule->local_bytes && !expression_evaluate(rule->local_bytes, size, &out->local_bytes, error)))
        return false;
    if (local_count != out->dimensions)
        return fail(error, "--global %s and --local %s must have equally many dimensions", global,
                    rule->local);
    for (unsigned d = 0; d < out->dimensions; d++) {
        if (!out->global[d] || !out->local[d] || out->global[d] % out->local[d])
            return fail(
                error,
                "at %zux%zux%zu, --global %s is %zu where --local %s is %zu: it must be a multiple above "
                "0, as up(x,t) gives",
                size.m, size.n, size.k, global, out->global[d], rule->local, out->local[d]);
    }
    return true;
}
