/* Puts the dumps for --show into a draft. */
#ifndef INSPECT_CAPTURE_REWRITE_SHOW_H
#define INSPECT_CAPTURE_REWRITE_SHOW_H

#include "inspect/capture/rewrite/draft.h"

/* Whether `line` of the source itself lies in f's body. */
bool show_is_in(const draft *d, const function *f, unsigned line);
/* Dumps as the site `site`. Sets *per_group for local memory. */
bool show_insert(draft *d, const function *f, const rewrite_show *show, unsigned site, bool *per_group,
                 GPtrArray *notes, GError **error);

#endif
