/* Reads records up to the next instruction, setting aside those of other processors and of AArch32. */
#include "inspect/tarmac/feed.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CPUS = 64, LONGEST_PREFACE = 1 << 20, A64_BYTES = 4 };

/* A value that is cut off can pass for one of a shorter register. */
static bool looks_cut_off(const tarmac_feed *f)
{
    const tarmac_record *r = &f->record;
    if (r->kind != RECORD_REGISTER)
        return r->kind == RECORD_BAD || r->kind == RECORD_UNKNOWN;
    unsigned length = f->machine ? f->machine->state.vector_bytes : 0, shown = r->target.vector_bytes;
    for (size_t i = 0; i < f->group.write_count; i++)
        length = MAX(length, f->group.writes[i].target.vector_bytes);
    /* Each lane that was loaded has to fit. */
    for (size_t i = 0; !f->group.write_count && r->target.family != FAMILY_MASK && i < f->group.span_count;
         i++)
        length = MAX(length, MIN(f->group.spans[i].count, (unsigned)MAX_VECTOR_BYTES));
    return r->was_extended || (shown && shown < length);
}

/* An excerpt from a web page has no-break spaces, and one from `grep --color` has colour codes. */
static bool make_plain(tarmac_feed *f)
{
    char *to = f->plain_line;
    const char *end = f->line.end;
    for (const char *at = f->line.text; at < end; at++) {
        if (end - at > 1 && memcmp(at, "\xc2\xa0", 2) == 0) {
            *to++ = ' ';
            at++;
        } else if (end - at > 2 && memcmp(at, "\033[", 2) == 0) {
            for (at += 2; at + 1 < end && !g_ascii_isalpha(*at);)
                at++;
        } else {
            *to++ = *at;
        }
    }
    if (to - f->plain_line == end - f->line.text)
        return false;
    f->line.text = f->plain_line;
    f->line.end = to;
    return true;
}

/* False at the end. A line that cannot be used is counted, and its kind is unknown or bad. */
static bool read_record(tarmac_feed *f)
{
    tarmac_record *r = &f->record;
    f->line = tarmac_lines_next(f->lines);
    if (f->line.kind == LINE_NONE)
        return false;
    tarmac_parse(f->line.text, f->line.end, r);
    if (r->kind >= RECORD_UNKNOWN && make_plain(f))
        tarmac_parse(f->line.text, f->line.end, r);
    if (f->line.kind == LINE_OVERLONG && r->kind != RECORD_BLANK) {
        r->kind = RECORD_BAD;
        problems_show(&f->problems, PROBLEM_BAD, &f->line, f->line.text,
                      "the line is longer than 4096 bytes");
    } else if (f->line.kind == LINE_UNENDED && f->machine && looks_cut_off(f)) {
        r->kind = RECORD_BAD;
        f->problems.cut_line = f->line.number;
    } else if (r->kind == RECORD_BAD || r->kind == RECORD_UNKNOWN) {
        problems_show(&f->problems, r->kind == RECORD_BAD ? PROBLEM_BAD : PROBLEM_UNKNOWN, &f->line,
                      r->fault_at, r->fault);
    }
    return true;
}

static bool is_named(tarmac_word w, const char *name)
{
    return w.length == strlen(name) && memcmp(w.text, name, w.length) == 0;
}

/* cpu1 also stands for cluster0.cpu1. */
static bool answers_to(const char *name, const char *wanted)
{
    return g_str_has_suffix(name, wanted) &&
           (strlen(name) == strlen(wanted) || name[strlen(name) - strlen(wanted) - 1] == '.');
}

static void remember_cpu(tarmac_feed *f, const char *name)
{
    if (g_hash_table_size(f->cpus) < MOST_CPUS && !g_hash_table_contains(f->cpus, name))
        g_hash_table_insert(f->cpus, g_strdup(name), f->machine ? NULL : machine_new());
}

static char *list_cpus(const tarmac_feed *f)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(f->cpus), (GCompareFunc)strcmp);
    GString *text = g_string_new(NULL);
    for (const GList *name = names; name; name = name->next)
        g_string_append_printf(text, "%s%.60s", text->len ? ", " : "", (const char *)name->data);
    return g_string_free(text, FALSE);
}

static void hold_instruction(tarmac_feed *f)
{
    tarmac_word *text = &f->record.instruction.text;
    text->length = MIN(text->length, sizeof f->next_text);
    text->text = memcpy(f->next_text, text->text, text->length);
    f->has_next = true;
}

static bool check_reading(const tarmac_feed *f, GError **error)
{
    int failure = tarmac_lines_failure(f->lines);
    return !failure || fail(error, "cannot read %s after line %" PRIu64 ": %s", f->problems.name,
                            f->line.number, g_strerror(failure));
}

static bool refuse(const tarmac_feed *f, const char *cpu, bool has_records, GError **error)
{
    const tarmac_problems *p = &f->problems;
    if (p->kinds[PROBLEM_AARCH32].count)
        return fail(error,
                    "%s is a trace of AArch32 (%" PRIu64 " instructions, from line %" PRIu64
                    "), and only AArch64 is decoded",
                    p->name, p->kinds[PROBLEM_AARCH32].count, p->kinds[PROBLEM_AARCH32].lines[0]);
    if (cpu && p->kinds[PROBLEM_OTHER_CPU].count) {
        g_autofree char *names = list_cpus(f);
        return fail(error, "%s has no instruction of %s: %s%s", p->name, cpu,
                    *names ? "its processors are " : "its records name no processor", names);
    }
    const char *first = p->kinds[PROBLEM_BAD].shown[0];
    first = first ? first : p->kinds[PROBLEM_UNKNOWN].shown[0];
    return fail(error, "%s has %s%s%s%s", p->name,
                has_records ? "Tarmac records, but none of an instruction" : "no Tarmac records",
                f->line.kind == LINE_NONE ? "" : " in its first megabyte", first ? "\n" : "",
                first ? first : "");
}

/* Every processor's registers are kept, until an instruction shows which one is followed. */
static bool find_first(tarmac_feed *f, const char *wanted, GError **error)
{
    const tarmac_record *r = &f->record;
    g_autofree char *name = g_strdup("");
    bool has_records = false;
    while ((has_records || tarmac_lines_bytes_passed(f->lines) < LONGEST_PREFACE) && read_record(f)) {
        if (r->kind != RECORD_REGISTER && r->kind != RECORD_INSTRUCTION && r->kind != RECORD_MEMORY)
            continue;
        has_records = true;
        if (r->has_time) {
            g_free(name);
            name = g_strndup(r->cpu.text, r->cpu.length);
        }
        remember_cpu(f, name);
        machine *m = g_hash_table_lookup(f->cpus, name);
        if (r->kind == RECORD_REGISTER && m && !f->is_elsewhere) {
            const register_write w = group_write_of(r);
            machine_write(m, &w);
        }
        if (r->kind != RECORD_INSTRUCTION)
            continue;
        bool is_wanted = !wanted || answers_to(name, wanted);
        if (is_wanted && !r->instruction.is_aarch32) {
            f->machine = m ? g_memdup2(m, sizeof *m) : machine_new();
            f->cpu = g_steal_pointer(&name);
            f->is_elsewhere = false;
            hold_instruction(f);
            return true;
        }
        f->is_elsewhere = r->instruction.is_aarch32;
        problems_count(&f->problems, is_wanted ? PROBLEM_AARCH32 : PROBLEM_OTHER_CPU, f->line.number);
    }
    return check_reading(f, error) && refuse(f, wanted, has_records, error);
}

tarmac_feed *feed_open(const char *path, const char *cpu, GError **error)
{
    tarmac_feed *f = g_new0(tarmac_feed, 1);
    f->problems.name = g_str_equal(path, "-") ? "standard input" : g_intern_string(path);
    f->cpus = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    f->lines = tarmac_lines_open(path, error);
    if (f->lines && find_first(f, cpu, error))
        return f;
    feed_free(f);
    return NULL;
}

void feed_free(tarmac_feed *f)
{
    if (!f)
        return;
    tarmac_lines_free(f->lines);
    problems_clear(&f->problems);
    g_hash_table_unref(f->cpus);
    g_free(f->machine);
    g_free(f->cpu);
    g_free(f);
}

/* In the ES style only an instruction's own line has a time and a processor. */
static bool is_followed(tarmac_feed *f)
{
    const tarmac_record *r = &f->record;
    if (r->has_time)
        f->is_elsewhere = r->cpu.length && *f->cpu && !is_named(r->cpu, f->cpu);
    if (f->is_elsewhere && r->kind == RECORD_INSTRUCTION) {
        g_autofree char *name = g_strndup(r->cpu.text, r->cpu.length);
        remember_cpu(f, name);
        problems_count(&f->problems, PROBLEM_OTHER_CPU, f->line.number);
    }
    return !f->is_elsewhere;
}

bool feed_next(tarmac_feed *f, GError **error)
{
    const tarmac_record *r = &f->record;
    tarmac_group *g = &f->group;
    group_start(g, &r->instruction, f->line.number);
    g->next_pc = g->instruction.pc + A64_BYTES;
    f->has_next = false;
    bool is_aarch32 = false;
    while (read_record(f)) {
        /* It still counts as a step, or its records would pass for those of the one before. */
        if (r->kind == RECORD_BAD && r->starts_instruction && !f->problems.cut_line) {
            f->record.kind = RECORD_INSTRUCTION;
            f->record.instruction = (tarmac_instruction){g->next_pc, .stack = ANY_STACK, .text = {"", 0}};
        }
        g->is_damaged |= r->kind == RECORD_BAD;
        if (r->kind < RECORD_INSTRUCTION || r->kind > RECORD_MEMORY || !is_followed(f))
            continue;
        if (r->kind == RECORD_INSTRUCTION && !r->instruction.is_aarch32) {
            g->next_pc = r->instruction.pc;
            hold_instruction(f);
            return true;
        }
        if (r->kind == RECORD_INSTRUCTION) {
            is_aarch32 = true;
            problems_count(&f->problems, PROBLEM_AARCH32, f->line.number);
        } else if (!is_aarch32 && !group_add(g, r)) {
            g->is_damaged = true;
            problems_show(&f->problems, PROBLEM_BAD, &f->line, f->line.text,
                          "one instruction cannot have so many records");
        }
    }
    g->is_last = true;
    return check_reading(f, error);
}

typedef struct {
    const char *cpu;
    bool only_of_za;
    tarmac_record record;
} length_search;

static bool shows_length(const char *text, const char *end, void *context)
{
    length_search *s = context;
    const tarmac_record *r = &s->record;
    tarmac_parse(text, end, &s->record);
    return r->kind == RECORD_REGISTER && r->target.vector_bytes &&
           (!s->only_of_za || r->target.family == FAMILY_ZA) && (!r->cpu.length || is_named(r->cpu, s->cpu));
}

unsigned feed_coming_length(tarmac_feed *f, bool only_of_za)
{
    length_search s = {.cpu = f->cpu, .only_of_za = only_of_za};
    return tarmac_lines_peek(f->lines, shows_length, &s) ? s.record.target.vector_bytes : 0;
}

void feed_report(const tarmac_feed *f, GPtrArray *notes)
{
    problems_report(&f->problems, notes);
    if (f->problems.kinds[PROBLEM_OTHER_CPU].count) {
        g_autofree char *names = list_cpus(f);
        g_ptr_array_add(notes, g_strdup_printf("%s: followed %.60s; --cpu chooses among %s", f->problems.name,
                                               f->cpu, names));
    }
}
