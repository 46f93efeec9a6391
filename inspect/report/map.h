/* A small picture of which elements of C are wrong. */
#ifndef INSPECT_REPORT_MAP_H
#define INSPECT_REPORT_MAP_H

#include "inspect/check/finding.h"

#include <stdio.h>

/* For a finding that has cells. */
void map_print(FILE *stream, const finding *f);

#endif
