/* The source of events: finds the call that is wanted and its matrices, and stops at its return. */
#include "inspect/tarmac/read.h"

#include "inspect/tarmac/at.h"
#include "inspect/tarmac/replay.h"

#include <inttypes.h>
#include <string.h>

enum { LINK = 30, REMEMBERED_BYTES = 1 << 16, SNIFFED_LINES = 200 };

typedef struct {
    event_source source;
    tarmac_feed *feed;
    replay *replay;
    symbols *symbols; /* null without a program */
    uint64_t steps, max_steps;
    stream_state state;

    const char *function;           /* null if the whole trace is wanted */
    uint64_t return_address, depth; /* calls are counted only if the address is not known, and so 0 */
    uint64_t stack_on_entry;
    bool has_returned, has_touched_a_matrix;
} reader;

/* The latest accesses before the call, for the arguments that it takes on the stack. */
typedef struct {
    uint64_t addresses[REMEMBERED_BYTES];
    uint8_t bytes[REMEMBERED_BYTES];
} recent_memory;

static void remember(recent_memory *m, const event *e)
{
    for (size_t i = 0; i < e->effects.count; i++) {
        const operand *o = &e->effects.operands[i];
        const uint8_t *bytes = o->use & USE_WRITTEN ? e->values[i].after[0] : e->values[i].before[0];
        for (unsigned lane = 0; o->bank == BANK_MEMORY && lane < o->lanes; lane++) {
            for (size_t b = 0; operand_active(o, lane) && b < o->lane_bytes; b++) {
                uint64_t address = operand_location(o, lane) + b;
                m->addresses[address % REMEMBERED_BYTES] = bytes ? address : 0;
                m->bytes[address % REMEMBERED_BYTES] = bytes ? bytes[(size_t)lane * o->lane_bytes + b] : 0;
            }
        }
    }
}

static bool recall(void *context, uint64_t address, void *to, size_t bytes)
{
    const recent_memory *m = context;
    for (size_t i = 0; i < bytes; i++, address++) {
        if (!address || m->addresses[address % REMEMBERED_BYTES] != address)
            return false;
        ((uint8_t *)to)[i] = m->bytes[address % REMEMBERED_BYTES];
    }
    return true;
}

static bool run_to(reader *r, const entry_function *f, recent_memory *memory, GError **error)
{
    while (r->feed->has_next && r->feed->record.instruction.pc != f->address) {
        event e;
        if (!feed_next(r->feed, error))
            return false;
        replay_group(r->replay, &e);
        remember(memory, &e);
    }
    g_autofree char *goal = g_str_has_prefix(f->name, "0x")
                                ? g_strdup(f->name)
                                : g_strdup_printf("%s at 0x%" PRIx64, f->name, f->address);
    return r->feed->has_next || fail(error,
                                     "%s never reaches %s: if the program was loaded elsewhere, give "
                                     "--function its address in the trace",
                                     r->feed->problems.name, goal);
}

static entry_state state_on_entry(const machine *m, recent_memory *memory)
{
    entry_state s = {&m->state, .read = recall, .context = memory};
    for (size_t i = 0; i < 32; i++) {
        s.unknown_general |= (uint32_t)!m->known[offsetof(registers, general) + i * sizeof(uint64_t)] << i;
        s.unknown_vector |= (uint32_t)!m->known[offsetof(registers, vector) + i * MAX_VECTOR_BYTES] << i;
    }
    return s;
}

/* --function is a name in the program, or an address. */
static bool describe(reader *r, const tarmac_options *options, entry_function *f, GError **error)
{
    const request *asked = options->request;
    guint64 address = 0;
    bool is_address = asked->function && g_str_has_prefix(asked->function, "0x") &&
                      g_ascii_string_to_unsigned(asked->function + 2, 16, 1, UINT64_MAX, &address, NULL);
    bool needs_roles = !options->at || !asked->shape_count || asked->args;
    if (!is_address && !needs_roles && asked->function && r->symbols)
        symbols_find(r->symbols, asked->function, &address, NULL);
    if (!entry_describe(asked, address ? NULL : options->program, f, error))
        return false;
    f->address = address ? address : f->address;
    if (asked->function && !f->address && !asked->args)
        return fail(error,
                    "a trace has no names: to find %s, give --program with the ELF file, or give "
                    "--function its address, as in 0x80001b08",
                    asked->function);
    if (asked->function && !f->address)
        g_ptr_array_add(r->source.notes, g_strdup_printf("without --program, %s is taken to start at the "
                                                         "trace's first instruction",
                                                         asked->function));
    return true;
}

static bool lay_scene(reader *r, const tarmac_options *options, const entry_function *f, entry_facts *facts,
                      GError **error)
{
    if (options->at && !tarmac_parse_at(options->at, facts, error))
        return false;
    for (matrix_id id = MATRIX_A; id <= MATRIX_C; id++) {
        if (!facts->addresses[id] || location_is_register(facts->addresses[id]))
            return fail(error, "the address of %s is not known: give --at A=ADDRESS,B=ADDRESS,C=ADDRESS",
                        matrix_name(id));
    }
    return entry_scene(&f->convention, facts, &r->source.scene, error) &&
           (!options->at || tarmac_check_at(&r->source.scene, facts, error));
}

static bool find_call(reader *r, const tarmac_options *options, GError **error)
{
    entry_function f;
    g_autofree recent_memory *memory = g_new0(recent_memory, 1);
    if (!describe(r, options, &f, error) || (f.address && !run_to(r, &f, memory, error)))
        return false;
    machine *m = r->feed->machine;
    machine_use_stack(m, r->feed->record.instruction.stack);
    const entry_state state = state_on_entry(m, memory);
    r->function = options->request->function;
    r->return_address = state.unknown_general >> LINK & 1 ? 0 : m->state.general[LINK];
    r->stack_on_entry = state.unknown_general >> A64_SP & 1 ? 0 : m->state.general[A64_SP];

    r->source.scene.type = f.convention.type;
    if (!f.convention.count && !options->at)
        return true;
    /* With --at and --shape, the arguments need not be known. */
    bool is_told = options->at && options->request->shape_count;
    entry_facts facts = entry_presume(options->request);
    return (entry_read(&f, &state, &facts, is_told ? NULL : error) || is_told) &&
           lay_scene(r, options, &f, &facts, error);
}

static bool returns(reader *r, const event *e)
{
    if (r->return_address)
        return e->instruction->flow == FLOW_RETURN && e->state->general[A64_SP] >= r->stack_on_entry &&
               (e->state->pc == r->return_address ||
                (!r->feed->has_next && e->state->general[LINK] == r->return_address));
    r->depth += e->instruction->flow == FLOW_CALL;
    return e->instruction->flow == FLOW_RETURN && r->depth-- == 0;
}

static bool touches_a_matrix(const scene *s, const event *e)
{
    for (size_t i = 0; i < e->effects.count; i++) {
        const operand *o = &e->effects.operands[i];
        for (unsigned lane = 0; o->bank == BANK_MEMORY && lane < o->lanes; lane++) {
            for (matrix_id id = MATRIX_A; operand_active(o, lane) && id <= MATRIX_C; id++) {
                const staged_matrix *m = &s->matrices[id];
                if (operand_location(o, lane) - m->address < m->extent * element_size(s->type))
                    return true;
            }
        }
    }
    return false;
}

static stream_state stop(reader *r, stream_state state)
{
    feed_report(r->feed, r->source.notes);
    if (state == STREAM_ENDED && r->function && !r->has_returned)
        g_ptr_array_add(r->source.notes,
                        g_strdup_printf("%s ends before %s returns", r->feed->problems.name, r->function));
    /* Or else wrong addresses would pass for a trace with nothing unexplained. */
    if (state == STREAM_ENDED && r->source.scene.known && !r->has_touched_a_matrix)
        g_ptr_array_add(r->source.notes,
                        g_strdup_printf("nothing in %s loads or stores A, B or C: check their addresses",
                                        r->feed->problems.name));
    return r->state = state;
}

static stream_state next_event(event_source *source, event *out, GError **error)
{
    reader *r = (reader *)source;
    if (r->state != STREAM_GOING)
        return r->state;
    if (!r->feed->has_next || r->has_returned)
        return stop(r, STREAM_ENDED);
    if (r->max_steps && r->steps == r->max_steps)
        return stop(r, STREAM_TRUNCATED);
    if (!feed_next(r->feed, error))
        return stop(r, STREAM_FAILED);
    replay_group(r->replay, out);
    out->step = ++r->steps;
    if (r->symbols)
        out->place = symbols_place(r->symbols, out->instruction->pc);
    if (source->scene.known && !r->has_touched_a_matrix)
        r->has_touched_a_matrix = touches_a_matrix(&source->scene, out);
    r->has_returned = r->function && returns(r, out);
    return STREAM_GOING;
}

static void free_reader(event_source *source)
{
    reader *r = (reader *)source;
    replay_free(r->replay);
    feed_free(r->feed);
    g_clear_pointer(&r->symbols, symbols_free);
    g_ptr_array_unref(source->notes);
    g_free(r);
}

event_source *tarmac_open(const char *path, const tarmac_options *options, GError **error)
{
    static const request nothing_asked;
    tarmac_options all = *options;
    all.request = all.request ? all.request : &nothing_asked;
    entry_facts unused;
    if (all.at && !tarmac_parse_at(all.at, &unused, error))
        return NULL;

    reader *r = g_new0(reader, 1);
    g_autoptr(event_source) source = &r->source;
    *source = (event_source){.isa = ISA_A64,
                             .runs = 1,
                             .notes = g_ptr_array_new_with_free_func(g_free),
                             .next = next_event,
                             .free = free_reader};
    r->max_steps = all.max_steps;
    r->symbols = all.program ? symbols_new() : NULL;
    if (r->symbols && !symbols_add(r->symbols, all.program, 0, error))
        return NULL;
    r->feed = feed_open(path, all.cpu, error);
    r->replay = r->feed ? replay_new(r->feed, all.request->vl / 8, source->notes, error) : NULL;
    return r->replay && find_call(r, &all, error) ? g_steal_pointer(&source) : NULL;
}

bool tarmac_is_trace(const char *path)
{
    if (g_str_equal(path, "-") || g_str_has_suffix(path, ".tarmac"))
        return true;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(tarmac_lines) lines = tarmac_lines_open(path, NULL);
    tarmac_record r = {0};
    for (unsigned i = 0; lines && i < SNIFFED_LINES; i++) {
        tarmac_line line = tarmac_lines_next(lines);
        tarmac_parse(line.text, line.end, &r);
        if (r.kind == RECORD_INSTRUCTION ||
            (r.has_time && (r.kind == RECORD_REGISTER || r.kind == RECORD_MEMORY)))
            return true;
    }
    return false;
}
