/* The way of one element's terms: records a run, or the part of it that matters, and follows them there. */
#ifndef INSPECT_WHY_WAY_H
#define INSPECT_WHY_WAY_H

#include "inspect/record/record.h"
#include "inspect/why/fate.h"

typedef struct {
    size_t row, column;
    record_options recording; /* if it skips, steps count from there */
    uint64_t steps;
    stream_state state; /* STREAM_GOING if it was left once enough had been seen */
    GArray *fates;      /* as of follower_fates(); null if nothing could be recorded */
    char *note;         /* why some or all of the way is not known; else null */
    bool is_twins;      /* the steps are those of an OpenCL kernel's twin */

    /* What the fates point into; null where they are. */
    event_source *source;
    labeller *labeller;
    follower *follower;
} way;

/* When to leave a stream before its end. 0 stands for never. */
typedef struct {
    gint64 deadline;           /* on GLib's monotonic clock */
    const element_terms *goal; /* once the element holds just these terms */
    uint64_t patience;         /* after this many steps in which none of them was formed */
    uint64_t reach;            /* once it is plain that forming them all would take more steps */

    /* The stream's end need not be the call's. Terms are then missing only if a return follows the last
     * multiply. */
    bool may_be_cut;
} way_bounds;

/* Takes the source, whose scene must be known. `recording` says how it was opened, and may be null. */
way *way_follow(event_source *source, const record_options *recording, size_t row, size_t column,
                way_bounds bounds, GError **error);
void way_free(way *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(way, way_free)

static inline bool way_is_whole(const way *w) { return w->state == STREAM_ENDED && !w->recording.skips; }
/* Whether the call is known never to write the element. */
bool way_is_unwritten(const way *w);

/* The terms as the steps show them, for a run that cannot be probed. Their stage has no subject. */
element_terms *way_terms(const way *w);
/* Leaves the fates in the order of terms_compare(), and makes those unknown that the terms contradict. If the
 * way is not whole, "never" in a fate speaks of the recorded steps. */
void way_reconcile(way *w, const element_terms *e);
size_t way_count_unknown(const way *w);

/* The way of probed terms, in a kernel of any length. Never null: what goes wrong is told in the note.
 * `max_steps` bounds each recording, and is 0 for the default. */
way *way_seek(const element_terms *e, uint64_t max_steps, gint64 deadline);

#endif
