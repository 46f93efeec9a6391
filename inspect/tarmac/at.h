/* Reads --at, which says where the matrices lie in a trace. */
#ifndef INSPECT_TARMAC_AT_H
#define INSPECT_TARMAC_AT_H

#include "inspect/event/entry.h"

/* Overwrites the facts that the text gives. */
bool tarmac_parse_at(const char *text, entry_facts *facts, GError **error);

/* Fails if A or B shares a byte with C. Their lines may interleave, as those of blocks of one matrix do. */
bool tarmac_check_at(const scene *where, const entry_facts *facts, GError **error);

#endif
