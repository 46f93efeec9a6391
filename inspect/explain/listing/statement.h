/* A line of assembly, taken apart as text. */
#ifndef INSPECT_EXPLAIN_LISTING_STATEMENT_H
#define INSPECT_EXPLAIN_LISTING_STATEMENT_H

#include "inspect/base/error.h"
#include "inspect/event/registers.h"

/* Edits the line in place, and returns what is left without comments and with single spaces. */
char *statement_tidy(char *line, isa which);
/* Cuts a label off the start of a tidy statement and returns it; else null. */
char *statement_take_label(char **statement);
/* Where the last operand starts: at `4005d0 <f+0x10>` in `cbz x0, 4005d0 <f+0x10>`. */
const char *statement_last_operand(const char *statement);
/* Whether the mnemonic is that of a jump, branch or call. */
bool statement_branches(const char *statement, isa which);
/* Likewise, and not through a register or memory. */
bool statement_branches_directly(const char *statement, isa which);
bool statement_is_padding(const char *statement);

#endif
