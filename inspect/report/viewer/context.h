/* What the page shows around the steps, as JSON. Each function adds members of packed.d.ts's to `page`. */
#ifndef INSPECT_REPORT_VIEWER_CONTEXT_H
#define INSPECT_REPORT_VIEWER_CONTEXT_H

#include "inspect/report/viewer.h"
#include "inspect/report/viewer/steps.h"

/* The explanation's entries, if there is one, and then by address whatever else ran. */
void context_add_listing(json_t *page, const explanation *e, const step_packer *steps);
/* The elements go to the end of `values`. */
void context_add_matrices(json_t *page, const scene *where, GString *values);
void context_add_findings(json_t *page, const viewer_options *options);

#endif
