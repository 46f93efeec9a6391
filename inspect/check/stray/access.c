/* Describes an access that the processor refused, in the terms of the matrices where it lies near one. */
#include "inspect/check/stray/site.h"

#include <inttypes.h>
#include <signal.h>

enum { NULL_REACH = 65536 };

static const char *const verbs[] = {
    [ACCESS_UNKNOWN] = "touches", [ACCESS_READ] = "reads", [ACCESS_WRITE] = "writes"};

/* A matrix as it is stored: `lines` rows or columns, `stride` elements apart. */
typedef struct {
    matrix_id id;
    const staged_matrix *matrix;
    bool by_rows;
    int64_t lines, stride, element_bytes, bytes;
    int64_t first, end; /* the access, in bytes from the first element */
} storage;

static bool locate(const stage *st, const memory_access *a, storage *s)
{
    if (!stage_locate(st, a->address, &s->id, &s->first))
        return false;
    const convention *c = &st->subject->convention;
    const staged_matrix *m = s->matrix = &st->matrices[s->id];
    bool transposed = (s->id == MATRIX_A && c->transpose_a) || (s->id == MATRIX_B && c->transpose_b);
    s->by_rows = (c->layout == LAYOUT_COLUMN) == transposed;
    s->lines = (int64_t)(s->by_rows ? m->rows : m->columns);
    s->stride = (int64_t)MAX(s->by_rows ? m->step.row : m->step.column, 1);
    s->element_bytes = (int64_t)element_size(c->type);
    s->bytes = (int64_t)m->extent * s->element_bytes;
    s->end = s->first + (int64_t)a->bytes;
    return true;
}

static int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }

static int64_t line_of(const storage *s, int64_t byte)
{
    return floor_divide(byte, s->stride * s->element_bytes);
}

/* Bytes `first` to `end` - 1 counted from the start of that line: "B[6][13..15]". */
static void append_elements(GString *text, const storage *s, int64_t line, int64_t first, int64_t end)
{
    int64_t from = floor_divide(first, s->element_bytes) - line * s->stride;
    int64_t to = floor_divide(end - 1, s->element_bytes) - line * s->stride;
    g_autofree char *range =
        from == to ? g_strdup_printf("%" PRId64, from) : g_strdup_printf("%" PRId64 "..%" PRId64, from, to);
    if (s->id == MATRIX_SCRATCH)
        g_string_append_printf(text, "scratch[%s]", range);
    else if (s->by_rows)
        g_string_append_printf(text, "%s[%" PRId64 "][%s]", matrix_name(s->id), line, range);
    else
        g_string_append_printf(text, "%s[%s][%" PRId64 "]", matrix_name(s->id), range, line);
}

/* An address just outside is as much the overrun of the outermost line as part of a line that is not there.
 * Only an access that begins inside shows which the kernel meant. */
static void append_outside(GString *text, const storage *s, int64_t first, int64_t end)
{
    int64_t outermost = first < 0 ? 0 : s->lines - 1, line = line_of(s, first);
    bool straddles = s->first < s->bytes && s->end > 0;
    if (s->id == MATRIX_SCRATCH) {
        g_string_append_printf(text, "bytes %" PRId64 "..%" PRId64 " (it has %" PRId64 ")", first, end - 1,
                               s->bytes);
        return;
    }
    if (straddles || ABS(line - outermost) == 1) {
        append_elements(text, s, outermost, first, end);
        g_string_append(text, straddles ? "" : " or ");
    }
    if (!straddles)
        append_elements(text, s, line, first, end);
    g_string_append_printf(text, " (%s is %zux%zu)", matrix_name(s->id), s->matrix->rows, s->matrix->columns);
}

static char *overrun_advice(const storage *s, const memory_access *a)
{
    if (s->id == MATRIX_SCRATCH && s->first >= 0)
        return g_strdup("If the kernel needs more scratch, say how much with --scratch-bytes, as in "
                        "--scratch-bytes '4*up(M,64)*K'.");
    if (s->first >= 0 && s->first < s->bytes && (int64_t)a->bytes > s->element_bytes)
        return g_strdup("The access starts inside and runs over the edge. Mask it, or finish with scalars.");
    return NULL;
}

static void describe_overrun(const storage *s, const memory_access *a, finding *f)
{
    bool is_before = s->first < 0;
    int64_t first = is_before ? s->first : MAX(s->first, s->bytes), end = is_before ? MIN(s->end, 0) : s->end;
    int64_t gap = is_before ? -end : first - s->bytes;

    GString *text = g_string_new(verbs[a->direction]);
    if (a->direction == ACCESS_UNKNOWN)
        g_string_append_printf(text, " an address %" PRId64 " bytes", gap + is_before);
    else if (gap > 0)
        g_string_append_printf(text, " %" PRId64 " bytes that lie %" PRId64 " bytes", end - first, gap);
    else
        g_string_append_printf(text, " %" PRId64 " byte%s", end - first, end - first == 1 ? "" : "s");
    g_string_append_printf(text, " %s of %s, as ", is_before ? "before the start" : "past the end",
                           matrix_name(s->id));
    append_outside(text, s, first, end);

    f->message = g_string_free(text, FALSE);
    f->advice = overrun_advice(s, a);
    if (a->direction != ACCESS_UNKNOWN)
        f->kind = a->direction == ACCESS_READ ? FAULT_OUT_OF_BOUNDS_READ : FAULT_OUT_OF_BOUNDS_WRITE;
}

static char *alignment_advice(const storage *s, unsigned alignment)
{
    const char *remedy = "Use an unaligned load or store (loadu, storeu, movups).";
    if (!s)
        return g_strdup_printf(
            "%s Or align the buffer, with alignas(%u) or aligned_alloc; in assembly, keep the "
            "stack aligned.",
            remedy, alignment);
    if (s->matrix->address % alignment != 0)
        return g_strdup_printf("%s If callers promise aligned buffers, say so with --align %u.", remedy,
                               alignment);
    if (s->id != MATRIX_SCRATCH && line_of(s, s->first) * s->stride * s->element_bytes % alignment != 0)
        return g_strdup_printf("%s %s is aligned here, but its %s are %" PRId64
                               " bytes apart. If callers promise "
                               "alignment and suitable sizes, say so with --align %u and --multiple-of.",
                               remedy, matrix_name(s->id), s->by_rows ? "rows" : "columns",
                               s->stride * s->element_bytes, alignment);
    return g_strdup(remedy);
}

static void describe_misaligned(const fault_site *site, const memory_access *a, finding *f)
{
    unsigned alignment = site->instruction->alignment;
    storage s;
    bool is_located = locate(site->stage, a, &s);
    GString *text = g_string_new(verbs[a->direction]);
    g_string_append_c(text, ' ');
    if (is_located)
        append_elements(text, &s, s.id == MATRIX_SCRATCH ? 0 : line_of(&s, s.first), s.first, s.end);
    else
        g_string_append(text, "memory of its own");
    g_string_append_printf(text,
                           " with %s, which needs %u-byte alignment, but the address is %" PRIu64
                           " bytes past a multiple of %u",
                           site->instruction->mnemonic, alignment, a->address % alignment, alignment);
    f->kind = FAULT_MISALIGNED;
    f->message = g_string_free(text, FALSE);
    f->advice = alignment_advice(is_located ? &s : NULL, alignment);
}

static void describe_wild(const fault_site *site, const memory_access *a, finding *f)
{
    const char *verb = verbs[a->direction];
    if (a->address < NULL_REACH) {
        f->message =
            g_strdup_printf("%s address 0x%" PRIx64 ", through a null pointer or a small integer used as one",
                            verb, a->address);
    } else if (site->outcome->stack_overflow) {
        f->message = g_strdup("overflows the stack");
        f->advice =
            g_strdup("Move large local arrays to the heap or to scratch, and see that any recursion ends.");
    } else {
        f->message = g_strdup_printf("%s address 0x%" PRIx64 ", which is not near any of the matrices", verb,
                                     a->address);
        f->advice =
            g_strdup("Look at the pointer and its index, and at the size of any buffer of the kernel's own.");
    }
}

/* An x86 general protection fault comes with no address. */
static void describe_protection_fault(const fault_site *site, finding *f)
{
    memory_access a;
    if (site_noncanonical_access(site, &a)) {
        describe_wild(site, &a, f);
    } else if (site_misaligned_access(site, &a)) {
        describe_misaligned(site, &a, f);
    } else if (site->instruction && site->instruction->flow == FLOW_RETURN) {
        f->message = g_strdup("returns to an invalid address");
        f->advice =
            g_strdup("Look for a write past a local array, or for pushes and pops that do not match.");
    } else {
        f->message = g_strdup("raises a general protection fault");
    }
}

static void describe_page_fault(const fault_site *site, finding *f)
{
    memory_access a = site_refused_access(site);
    storage s;
    if (site->outcome->stack_overflow || !locate(site->stage, &a, &s)) {
        describe_wild(site, &a, f);
    } else if (s.first < 0 || s.end > s.bytes) {
        describe_overrun(&s, &a, f);
    } else {
        f->message = g_strdup_printf("is refused access to %s itself", matrix_name(s.id));
        f->advice = g_strdup("Look for a call that unmaps or protects memory that belongs to the caller.");
    }
}

void describe_bad_access(const fault_site *site, finding *f)
{
    const outcome *o = site->outcome;
    if (o->signal_code == SI_KERNEL) {
        describe_protection_fault(site, f);
    } else if (o->state && o->address == o->state->pc) {
        f->message = g_strdup_printf("jumps to address 0x%" PRIx64 ", where there is no code", o->address);
        f->advice = g_strdup(
            "Look for a bad function pointer, or a return address that was overwritten or not saved.");
    } else if (o->signal == SIGBUS && o->signal_code == BUS_ADRALN) {
        f->kind = FAULT_MISALIGNED;
        f->message =
            g_strdup_printf("%s address 0x%" PRIx64 ", which is less aligned than the instruction needs",
                            verbs[site_refused_access(site).direction], o->address);
    } else {
        describe_page_fault(site, f);
    }
}
