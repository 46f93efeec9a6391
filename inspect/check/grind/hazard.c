/* Reads Oclgrind's log. A report is a headline and indented lines:
 *
 *   Read-write data race at local memory address 0x1000000000004
 *       First entity:  Global(1,0,0) Local(1,0,0) Group(0,0,0)
 *         store float %cond, float addrspace(3)* %arrayidx17, align 4, !dbg !67
 *       At line 15 (column 20) of input.cl:
 *         As[lr][lc] = ...
 *       Second entity: ...
 *
 * The quoted source is not used: for an included file it is the main file's line of that number. */
#include "inspect/check/grind/hazard.h"

#include <stdlib.h>
#include <string.h>

/* An address is a buffer's number above the offset into it. Private memory has more buffers. */
enum { OFFSET_BITS = 48, PRIVATE_OFFSET_BITS = 32 };

/* Left out as harmless: unset values that go no further than local memory, and an index that runs from one
 * row of an array into the next. */
static const struct {
    const char *start;
    hazard_kind kind;
    bool writes;
} headlines[] = {
    {"Work-group divergence detected", HAZARD_DIVERGENCE, false},
    {"Work-item finished without waiting for events", HAZARD_UNAWAITED, false},
    {"Invalid read of size", HAZARD_INVALID_ACCESS, false},
    {"Invalid write of size", HAZARD_INVALID_ACCESS, true},
    {"Invalid memory load", HAZARD_MISALIGNED, false},
    {"Invalid memory store", HAZARD_MISALIGNED, true},
    {"Unaligned address on", HAZARD_MISALIGNED, true},
    {"Read-write data race", HAZARD_RACE, false},
    {"Write-write data race", HAZARD_RACE, true},
    {"Controlflow depends on uninitialized", HAZARD_UNSET_CHOICE, false},
    {"Instruction depends on an uninitialized index", HAZARD_UNSET_CHOICE, false},
    {"Uninitialized address used to", HAZARD_UNSET_CHOICE, false},
    {"Uninitialized value written to global", HAZARD_UNSET_RESULT, true},
};

static const char *after(const char *text, const char *word)
{
    const char *at = strstr(text, word);
    return at ? at + strlen(word) : NULL;
}

static uint64_t number_after(const char *text, const char *word, int base)
{
    const char *at = after(text, word);
    return at ? strtoull(at, NULL, base) : 0;
}

static address_space space_in(const char *headline)
{
    static const char *const names[] = {[SPACE_PRIVATE] = "private memory",
                                        [SPACE_LOCAL] = "local memory",
                                        [SPACE_GLOBAL] = "global memory",
                                        [SPACE_CONSTANT] = "constant memory"};
    for (address_space space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++) {
        if (strstr(headline, names[space]))
            return space;
    }
    return SPACE_UNKNOWN;
}

static bool read_headline(const char *line, hazard *h)
{
    for (size_t i = 0; i < G_N_ELEMENTS(headlines); i++) {
        if (!g_str_has_prefix(line, headlines[i].start))
            continue;
        *h = (hazard){.kind = headlines[i].kind, .space = space_in(line)};
        h->first.writes = h->second.writes = headlines[i].writes;
        h->bytes = number_after(line, "of size ", 10);
        unsigned bits = h->space == SPACE_PRIVATE ? PRIVATE_OFFSET_BITS : OFFSET_BITS;
        h->offset = number_after(line, "address 0x", 16) & ((UINT64_C(1) << bits) - 1);
        return true;
    }
    return false;
}

static bool read_id(const char *line, const char *word, unsigned id[3])
{
    const char *at = after(line, word);
    for (size_t i = 0; at && *at && i < 3; i++) {
        char *end;
        id[i] = (unsigned)strtoul(at, &end, 10);
        at = *end == ',' ? end + 1 : end;
    }
    return at != NULL;
}

static void read_place(const char *line, actor *a)
{
    const char *file = after(line, " of ");
    if (!file || !g_str_has_suffix(file, ":"))
        return;
    g_autofree char *name = g_strndup(file, strlen(file) - 1);
    a->file = g_intern_string(name);
    a->line = (int)number_after(line, "At line ", 10);
    a->column = (int)number_after(line, "(column ", 10);
}

static bool instruction_writes(const char *instruction)
{
    return g_str_has_prefix(instruction, "store ") || strstr(instruction, "vstore") ||
           strstr(instruction, "atomic_") || strstr(instruction, "atom_");
}

/* Oclgrind reports any unset argument of a built-in function as a branch, though the result may be unused. */
static bool is_about_a_builtin(const char *headline, char **lines)
{
    if (!g_str_has_prefix(headline, "Controlflow"))
        return false;
    while (*lines && **lines == '\t' && !g_str_has_prefix(*lines, "\t  "))
        lines++;
    return *lines && strstr(*lines, " call ");
}

/* `lines` follow the headline. */
static void read_body(char **lines, hazard *h)
{
    actor *a = &h->first;
    for (; *lines && **lines == '\t'; lines++) {
        const char *line = *lines + 1;
        if (g_str_has_prefix(line, "Second entity:") || g_str_has_prefix(line, "Previous work-items"))
            a = &h->second;
        if (g_str_has_prefix(line, "  ")) {
            if (h->kind == HAZARD_RACE && !a->file) /* once the place is known, it is the source's text */
                a->writes |= instruction_writes(line + 2);
        } else if (g_str_has_prefix(line, "At line ")) {
            read_place(line, a);
        } else if (g_str_has_prefix(line, "Only ")) {
            h->arrived = (unsigned)number_after(line, "Only ", 10);
            h->size = (unsigned)number_after(line, "out of ", 10);
        } else if (read_id(line, "Group(", a->group_id)) {
            a->is_whole_group = !read_id(line, "Local(", a->local_id);
        }
    }
}

static void put_writer_first(hazard *h)
{
    /* A copy, by the group or of a whole struct, does not show its direction. */
    if (!h->first.writes && !h->second.writes)
        (h->second.is_whole_group ? &h->second : &h->first)->writes = true;
    if (h->first.writes == h->second.writes ? h->first.line > h->second.line : h->second.writes) {
        actor writer = h->second;
        h->second = h->first;
        h->first = writer;
    }
}

static bool same_deed(const actor *a, const actor *b)
{
    return a->file == b->file && a->line == b->line && a->column == b->column && a->writes == b->writes;
}

/* Whether the two are the same fault of the source, perhaps in other work-items or cells. */
static bool hazards_are_alike(const hazard *a, const hazard *b)
{
    return a->kind == b->kind && a->space == b->space && same_deed(&a->first, &b->first) &&
           same_deed(&a->second, &b->second);
}

static void add_once(GArray *hazards, const hazard *h)
{
    guint at = 0;
    for (guint i = 0; i < hazards->len; i++) {
        const hazard *known = &g_array_index(hazards, hazard, i);
        if (hazards_are_alike(known, h))
            return;
        if (known->kind <= h->kind)
            at = i + 1;
    }
    g_array_insert_vals(hazards, at, h, 1);
}

hazard_log hazard_log_parse(const char *text)
{
    hazard_log log = {.hazards = g_array_new(FALSE, FALSE, sizeof(hazard))};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        bool has_body = line[1] && line[1][0] == '\t';
        hazard h;
        if (g_str_has_prefix(*line, "Oclgrind: ") && strstr(*line, "suppressing further errors"))
            log.is_cut_short = true;
        if (g_str_has_prefix(*line, "OCLGRIND FATAL ERROR") && line[1] && !log.fatal)
            log.fatal = g_strstrip(g_strdup(line[1]));
        if (**line == '\t' || !**line || !has_body)
            continue;
        log.reports++;
        if (!read_headline(*line, &h) || is_about_a_builtin(*line, line + 1))
            continue;
        read_body(line + 1, &h);
        if (h.kind == HAZARD_RACE)
            put_writer_first(&h);
        add_once(log.hazards, &h);
    }
    return log;
}

void hazard_log_clear(hazard_log *log)
{
    g_clear_pointer(&log->hazards, g_array_unref);
    g_clear_pointer(&log->fatal, g_free);
}
