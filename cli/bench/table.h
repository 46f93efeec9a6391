/* Prints the results as tables, a row at a time as they are measured. */
#ifndef CLI_BENCH_TABLE_H
#define CLI_BENCH_TABLE_H

#include "inspect/bench/score.h"

void table_print_libraries(const contest *field, unsigned rounds);
void table_print_heading(const contest *field, const bench_series *series);
void table_print_row(const contest *field, const bench_series *series, const bench_row *row);
void table_print_means(const contest *field, const bench_series *series);

#endif
