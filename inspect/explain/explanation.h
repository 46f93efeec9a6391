/* A listing with all that is known of it. Each stage fills its own part; all but observing also work unrun.
 */
#ifndef INSPECT_EXPLAIN_EXPLANATION_H
#define INSPECT_EXPLAIN_EXPLANATION_H

#include "inspect/event/event.h"
#include "inspect/explain/describe.h"
#include "inspect/explain/listing.h"

typedef enum { AXIS_NONE, AXIS_I, AXIS_J, AXIS_K } axis;

typedef enum {
    CONTENT_OTHER,
    CONTENT_ZERO,
    CONTENT_INDEX,   /* row, column or k numbers */
    CONTENT_OFFSET,  /* byte offsets of rows or columns */
    CONTENT_ADDRESS, /* in a matrix */
    CONTENT_ELEMENT,
    CONTENT_PRODUCT,
    CONTENT_SUM,
    CONTENT_MASK
} content;

/* What the run showed of one instruction. Its result is what it wrote; of a gather, the data, not the mask.
 */
typedef struct {
    uint64_t executions;
    content content;
    matrix_id matrix; /* of an address or element */
    axis along;       /* the index that changes from lane to lane of the result */
    char *result;     /* true of every pass seen: "&B[k+8..k+15][j]"; else null */
    char *first;      /* on the first pass, in numbers: "&B[8..15][0]", "32000, 36000 ... 60000"; or null */
    char *note;       /* what else the run tells: "adds the address of B", "only lane 0 is used"; or null */
    GStrv operands;   /* for --line: "zmm14 before: &B[8..15][0]", each operand on the first pass */

    bool is_idle;       /* its result always equalled an input, or was zero, or never reached C or a branch */
    bool ever_partial;  /* a mask or predicate switched some lanes off */
    bool touches_stack; /* its memory operand lay in the stack */
    unsigned lanes, useful_lanes; /* of the result, or of a whole tile; the most that went on to reach C */
} sighting;

typedef struct {
    uint64_t entries, passes; /* in all, as far as the run went */
    uint64_t passes_each;     /* when it is entered; 0 if that varies or is not known */
    axis over;
    size_t advance; /* of that index in a pass; 0 if not known */
} loop_sighting;

typedef struct {
    const char *kind; /* a fixed word for scripts: "horizontal-sum" */
    char *name;       /* "a horizontal sum, 16 -> 8 -> 4 -> 2 -> 1 lanes" */
    char *reason;     /* a sentence on why code does this; may be null */
    GArray *entries;  /* of int, ascending */
} instruction_group;

typedef struct {
    const listing *listing;
    unsigned vector_bytes;     /* 0 if not known */
    description *descriptions; /* for each entry */
    size_t undescribed;

    /* Null, false and zero if nothing ran: */
    sighting *sightings;  /* for each entry */
    loop_sighting *loops; /* for each of the listing's */
    scene scene;          /* without its data */
    uint64_t steps;
    stream_state ending;

    GArray *groups; /* of instruction_group, by first entry */
    int *group_of;  /* for each entry, or NONE */
} explanation;

/* Describes every instruction. The listing must outlive it. */
explanation *explanation_new(const listing *l, unsigned vector_bytes);
void explanation_free(explanation *e);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(explanation, explanation_free)

/* Labels the source to its end, and fills the sightings. */
bool explanation_observe(explanation *e, event_source *source, GError **error);
void explanation_find_groups(explanation *e);

#endif
