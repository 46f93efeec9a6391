/* Library functions that take no part in a product, such as printf. Their way depends on the values that they
 * print or on the time, so stepping through them would part the runs. */
#ifndef INSPECT_RECORD_X86_BYSTANDERS_H
#define INSPECT_RECORD_X86_BYSTANDERS_H

#include <glib.h>

/* Their entries, in the files that the process has mapped now: a set of uint64_t. */
GHashTable *bystanders_find(GPid pid);

#endif
