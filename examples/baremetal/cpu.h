/* What the CPU says about itself. */
#ifndef CPU_H
#define CPU_H

#include <stdbool.h>

bool cpu_has_sme(void);

/* The exception level, the SME features and the streaming vector length. */
void print_cpu(void);

#endif
