/* Measures the most arithmetic that a back end's instructions can do, with a loop that touches no memory. */
#ifndef INSPECT_BENCH_PEAK_H
#define INSPECT_BENCH_PEAK_H

#include "inspect/base/element.h"

/* Operations per second on that many threads together; 0 if it cannot be measured. Takes about 25 ms. */
double peak_measure(const char *backend, element_type type, unsigned threads);

#endif
