/* Finds where a missing term was dropped. */
#ifndef INSPECT_WHY_LOSS_H
#define INSPECT_WHY_LOSS_H

#include "inspect/why/route.h"

/* Judges the fates that are still unknown and have a coefficient of 0, and fills their legs. */
void loss_explain(const follower *f, const route *arrived, bool whole, GArray *fates);
/* Only fills the legs, and `last`, of the terms that were formed. */
void loss_follow(const follower *f, GArray *fates);

#endif
