/* A run, kept whole, because what an instruction is for shows only in what becomes of its result.
 *
 *     record.c -> flow.c -> passes.c -> data.c, integers.c -> observe.c
 */
#ifndef INSPECT_EXPLAIN_OBSERVE_RUN_H
#define INSPECT_EXPLAIN_OBSERVE_RUN_H

#include "inspect/explain/explanation.h"
#include "inspect/label/labeller.h"

enum { AXES = AXIS_K + 1, MOST_INPUTS = 4 };

/* Lanes of integers or addresses. A count of 0 means that there are none. */
typedef struct {
    int64_t first, step;
    unsigned count;
    bool is_even;
} series;

/* The integers that are followed from pass to pass: the result, the memory's address, then the inputs. */
enum { TRACK_RESULT, TRACK_PLACE, TRACK_INPUT };
enum { TRACKS = TRACK_INPUT + MOST_INPUTS };

/* Where an integer ends up. The lower bits, by matrix_id, stand for an address in that matrix. */
enum { TO_BRANCH = 1 << MATRIX_COUNT, TO_OTHER_ADDRESS = TO_BRANCH << 1, TO_MASK = TO_BRANCH << 2 };

/* What an index is counted from: 0, the start of the innermost loop's pass over it, or of the next one out.
 */
typedef enum { FROM_ZERO, FROM_INNER, FROM_OUTER, ORIGINS } origin;

/* Where the loops stand. An origin is missing if no such loop is running. */
typedef struct {
    int64_t at[AXES][ORIGINS];
    bool has[AXES][ORIGINS];
    bool is_presumed[AXES]; /* the run may be too short to have shown this index moving */
    bool is_implied[AXES];  /* no loop is known to move it, so it is where the innermost pass works */
    bool is_lost;           /* the run was cut before a pass showed where it stood */
} position;

typedef enum { FEEDS_VALUE, FEEDS_ADDRESS, FEEDS_MASK, FEEDS_FLAGS } feeding;

typedef struct {
    int execution;
    feeding as;
} dependency;

typedef struct {
    int entry, pass;                         /* either may be NONE */
    unsigned first_lane, rows, columns;      /* of the result in `lanes`; no rows unless it holds data */
    unsigned first_dependency, dependencies; /* in `dependencies` */
    series tracks[TRACKS];
    int place_matrix; /* that its memory operand lies in, or NONE */
    unsigned flows;
    bool stores, is_needed;
} execution;

/* The evidence for where a pass stands, the best first. */
typedef enum { BY_PRODUCTS, BY_DATA, BY_ADDRESSES, EVIDENCES } evidence;

typedef struct {
    int64_t least[AXES], most[AXES];
    unsigned axes; /* bits: those that are known */
} box;

typedef struct {
    int loop, parent, previous; /* the last two are passes, or NONE */
    unsigned number;            /* from 0, since the loop was entered */
    size_t first_execution, executions;
    bool is_finished, is_last;
    box boxes[EVIDENCES];
    unsigned finished_within; /* bits, by evidence: an inner pass with some was finished */
    position where;
} pass;

/* What was noted of an entry as it ran. */
typedef struct {
    GArray *executions; /* of int */
    char *first;        /* the first result, in numbers */
    GPtrArray *operands;
    const char *input_names[MOST_INPUTS];
    unsigned input_lines[MOST_INPUTS]; /* in `operands` */
    unsigned address_inputs;           /* bits: those that only form an address */
    unsigned lanes, flows;
    bool has_result, has_data, in_vector, in_tile, stores;
    bool ever_nonzero, ever_new; /* new: it equalled no input */
    bool is_needed, is_idle;
    bool is_unproven; /* depends on an index that the run was too short to move */
    struct {
        unsigned lanes, fewest_on, most_on;
        bool varies, has_gaps;
    } mask;
} record;

typedef enum { FATE_LOST, FATE_PENDING, FATE_REACHED } fate;

typedef struct {
    explanation *out;
    labeller *labels;
    bool is_cut;
    record *records;      /* for each entry */
    GArray *executions;   /* of execution */
    GArray *dependencies; /* of dependency */
    GArray *passes;       /* of pass, each after those that hold it */
    GPtrArray *lanes;     /* of holding; null where no data was written */
    uint8_t *fates;       /* for each of those */

    /* While recording: */
    int pass;
    GArray *calls;
    int *register_writers; /* for every four bytes, an execution + 1 */
    GHashTable *memory_writers;
    uint64_t stack_top;
} run;

static inline execution *run_execution(const run *r, size_t i)
{
    return &g_array_index(r->executions, execution, i);
}

static inline execution *record_execution(const run *r, const record *of, size_t i)
{
    return run_execution(r, (size_t)g_array_index(of->executions, int, i));
}

static inline pass *run_pass(const run *r, int i) { return &g_array_index(r->passes, pass, i); }
static inline const holding *run_lane(const run *r, size_t i) { return g_ptr_array_index(r->lanes, i); }

static inline axis row_axis(matrix_id m) { return m == MATRIX_B ? AXIS_K : AXIS_I; }
static inline axis column_axis(matrix_id m) { return m == MATRIX_A ? AXIS_K : AXIS_J; }

static inline bool operand_is_input(const operand *o)
{
    return o->use & (USE_READ | USE_ADDRESS) &&
           (o->bank == BANK_GENERAL || o->bank == BANK_VECTOR || o->bank == BANK_MEMORY);
}

/* The matrix that holds the address, or NONE. */
int scene_matrix_at(const scene *where, uint64_t address);
/* The row and column that many elements from the start. Padding counts as further columns, or rows. */
void matrix_split(const staged_matrix *m, int64_t index, int64_t *row, int64_t *column);

void run_record(run *r, const labelled_step *step);
/* Of the operand's integers, before or after the step. */
series series_read(const labelled_operand *o, bool after);
void record_first_pass(record *of, const scene *where, const labelled_step *step);
char *result_text(const scene *where, const labelled_step *step, const labelled_operand *result);

void flow_record(run *r, const labelled_step *step, execution *x);
/* Finds what was needed, where integers went, which lanes reached C, and what was idle. */
void flow_follow(run *r);

/* Before the step is recorded. */
void passes_enter(run *r, const instruction *in, int entry);
GArray *passes_no_calls(void);
/* After the flow is followed: fills the loops' sightings, and each pass's position. */
void passes_settle(run *r);
const position *position_of(const run *r, const execution *x);

/* Each fills the entry's sighting, but for what is plain from its record. */
void sight_data(const run *r, int entry, sighting *s);
void sight_integers(const run *r, int entry, sighting *s);
/* Notes on the addresses and indexes that it reads, and where it stores. */
void sight_inputs(const run *r, int entry, sighting *s);
G_GNUC_PRINTF(2, 3) void sighting_note(sighting *s, const char *format, ...);

/* "k+8", "kk", "12" */
void index_print(GString *to, axis a, origin from, int64_t offset);
/* "k+8..k+15", "0..56:8" */
void range_print(GString *to, axis a, origin from, int64_t offset, int64_t step, size_t count);

#endif
