/* Describes the results as JSON. What is not known is null. */
#ifndef CLI_BENCH_JSON_H
#define CLI_BENCH_JSON_H

#include "inspect/bench/score.h"

#include <jansson.h>

/* The whole document, with "series" still empty. */
json_t *bench_json_new(const contest *field, unsigned rounds);
void bench_json_add_series(json_t *document, const contest *field, const bench_series *series);

#endif
