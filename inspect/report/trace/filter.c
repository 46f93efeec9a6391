/* Reads the filters of a trace, and applies them. */
#include "inspect/report/trace/filter.h"

#include "inspect/report/trace/lanes.h"

#include <limits.h>
#include <string.h>

static bool read_bound(const char *text, uint64_t most, uint64_t *out)
{
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL))
        return false;
    *out = number;
    return true;
}

/* An end that is left out is 0. */
static bool read_range(const char *text, uint64_t most, uint64_t *first, uint64_t *last)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    *first = *last = 0;
    if (!ends[0])
        return false;
    const char *from = ends[0], *to = ends[1] ? ends[1] : ends[0];
    return (*from || *to) && (!*from || read_bound(from, most, first)) &&
           (!*to || (read_bound(to, most, last) && *first <= *last));
}

bool trace_filter_parse_lines(trace_filter *filter, char *text, GError **error)
{
    char *colon = strrchr(text, ':');
    uint64_t first, last;
    if (colon == text || !read_range(colon ? colon + 1 : text, INT_MAX, &first, &last))
        return fail(error, "'%s' is no line or range of lines: write 17, 17..20 or mm.c:17", text);
    if (colon)
        *colon = '\0';
    filter->file = colon ? text : NULL;
    filter->first_line = (int)MAX(first, 1);
    filter->last_line = (int)last;
    return true;
}

bool trace_filter_parse_steps(trace_filter *filter, const char *text, GError **error)
{
    return read_range(text, UINT64_MAX, &filter->first_step, &filter->last_step) ||
           fail(error, "'%s' is no range of steps, which count from 1: write 100, 100..200, 100.. or ..200",
                text);
}

enum { ANY = -1, NO_REGISTER = -2 };

typedef struct {
    bank bank;
    int number;
    unsigned tile_bytes; /* 0 for the size of an element */
    const char *slice;   /* interned; null unless one slice of ZA is meant */
} register_choice;

/* Each pattern's first group is the register's number. */
static const struct family {
    isa isa;
    bank bank;
    const char *pattern;
    int count;
} families[] = {
    {ISA_X86, BANK_VECTOR, "^[xyz]mm(\\d\\d?)$", 32},
    {ISA_X86, BANK_MASK, "^k(\\d)$", 8},
    {ISA_X86, BANK_GENERAL, "^r([89]|1\\d)[dwb]?$", 16},
    {ISA_A64, BANK_VECTOR, "^[zvqdshb](\\d\\d?)(?:\\.\\d*[bhsdq])?$", 32},
    {ISA_A64, BANK_MASK, "^pn?(\\d\\d?)(?:\\.[bhsd])?$", 16},
    {ISA_A64, BANK_GENERAL, "^[xw](\\d\\d?)$", 31},
    {ISA_A64, BANK_ZA, "^za(\\d\\d?)(?:[hv]?\\.[bhsdq]|[hv]\\.[bhsdq]\\[\\d+\\])?$", 16},
};

static const struct {
    isa isa;
    const char *names;
    register_choice choice;
} proper_names[] = {
    {ISA_X86, "rax eax ax al ah", {.bank = BANK_GENERAL, .number = 0}},
    {ISA_X86, "rcx ecx cx cl ch", {.bank = BANK_GENERAL, .number = 1}},
    {ISA_X86, "rdx edx dx dl dh", {.bank = BANK_GENERAL, .number = 2}},
    {ISA_X86, "rbx ebx bx bl bh", {.bank = BANK_GENERAL, .number = 3}},
    {ISA_X86, "rsp esp sp spl", {.bank = BANK_GENERAL, .number = 4}},
    {ISA_X86, "rbp ebp bp bpl", {.bank = BANK_GENERAL, .number = 5}},
    {ISA_X86, "rsi esi si sil", {.bank = BANK_GENERAL, .number = 6}},
    {ISA_X86, "rdi edi di dil", {.bank = BANK_GENERAL, .number = 7}},
    {ISA_X86, "memory", {.bank = BANK_MEMORY, .number = ANY}},
    {ISA_A64, "memory", {.bank = BANK_MEMORY, .number = ANY}},
    {ISA_A64, "sp wsp", {.bank = BANK_GENERAL, .number = A64_SP}},
    {ISA_A64, "ffr", {.bank = BANK_MASK, .number = 16}},
    {ISA_A64, "za", {.bank = BANK_ZA, .number = ANY}},
    {ISA_A64, "zt0", {.bank = BANK_ZT0, .number = ANY}},
};

static int number_in_family(const struct family *f, const char *name)
{
    g_autoptr(GRegex) pattern = g_regex_new(f->pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, name, 0, &match))
        return NO_REGISTER;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    const int number = (int)g_ascii_strtoll(digits, NULL, 10);
    return number < f->count ? number : NO_REGISTER;
}

static register_choice choose_register(isa which, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(proper_names); i++) {
        g_auto(GStrv) names = g_strsplit(proper_names[i].names, " ", -1);
        if (proper_names[i].isa == which && g_strv_contains((const char *const *)names, name))
            return proper_names[i].choice;
    }
    for (const struct family *f = families; f < families + G_N_ELEMENTS(families); f++) {
        register_choice c = {.bank = f->bank, .number = number_in_family(f, name)};
        if (f->isa != which || c.number == NO_REGISTER)
            continue;
        if (c.bank == BANK_ZA) {
            c.tile_bytes = suffix_bytes(name);
            c.slice = strchr(name, '[') ? g_intern_string(name) : NULL;
        }
        if (!c.tile_bytes || c.number < (int)c.tile_bytes)
            return c;
    }
    return (register_choice){.number = NO_REGISTER};
}

bool selection_init(selection *s, const trace_filter *filter, const event_source *source, GError **error)
{
    *s = (selection){.filter = filter, .where = &source->scene};
    for (char **given = filter->registers; given && *given; given++) {
        g_autofree char *name = g_ascii_strdown(*given, -1);
        const register_choice choice = choose_register(source->isa, name);
        if (choice.number == NO_REGISTER)
            return fail(error, "'%s' is no register of %s, or memory", *given,
                        source->isa == ISA_X86 ? "x86: write one like zmm3, k1 or rax"
                                               : "AArch64: write one like z3, v3, p0, x2, za0.s or za");
        if (!s->registers)
            s->registers = g_array_new(FALSE, FALSE, sizeof choice);
        g_array_append_val(s->registers, choice);
    }
    return true;
}

void selection_clear(selection *s)
{
    g_clear_pointer(&s->registers, g_array_unref);
    g_clear_pointer(&s->feeders, g_hash_table_unref);
}

/* Whole names only: mm.c is not gemm.c. */
static bool path_ends_in(const char *path, const char *end)
{
    if (!g_str_has_suffix(path, end))
        return false;
    const size_t rest = strlen(path) - strlen(end);
    return rest == 0 || path[rest - 1] == '/';
}

bool selection_has_step(const selection *s, const event *e)
{
    const trace_filter *f = s->filter;
    if (e->step < f->first_step || (f->last_step && e->step > f->last_step) ||
        e->place.line < f->first_line || (f->last_line && e->place.line > f->last_line))
        return false;
    return !f->file ||
           (e->place.file && (path_ends_in(e->place.file, f->file) || path_ends_in(f->file, e->place.file)));
}

static bool is_chosen(const selection *s, const register_choice *c, const operand *o)
{
    if (c->bank != o->bank)
        return false;
    if (c->slice)
        return c->slice == o->name;
    if (c->number == ANY)
        return true;
    if (c->bank != BANK_ZA)
        return (unsigned)c->number == register_number(o);
    /* A tile goes by the rows of ZA that it has, since kernels reach it through other element sizes too. */
    const unsigned bytes = c->tile_bytes     ? c->tile_bytes
                           : s->where->known ? (unsigned)element_size(s->where->type)
                                             : MAX(o->lane_bytes, 4U);
    return operand_touches_tile(o, (unsigned)c->number, bytes);
}

bool selection_has_register(const selection *s, const operand *o)
{
    for (guint i = 0; s->registers && i < s->registers->len; i++) {
        if (is_chosen(s, &g_array_index(s->registers, register_choice, i), o))
            return true;
    }
    return !s->registers;
}

bool selection_names_slice(const selection *s)
{
    for (guint i = 0; s->registers && i < s->registers->len; i++) {
        if (g_array_index(s->registers, register_choice, i).slice)
            return true;
    }
    return false;
}

bool selection_lane_feeds(const selection *s, const labelled_operand *o, unsigned lane)
{
    return lane_is_new(o, lane) && g_hash_table_contains(s->feeders, o->after[lane]);
}

bool selection_has_write(const selection *s, const labelled_operand *o)
{
    if (!(o->operand->use & USE_WRITTEN) || o->operand->bank == BANK_FLAGS || o->lanes == 0 ||
        !selection_has_register(s, o->operand))
        return false;
    for (unsigned lane = 0; s->feeders && lane < o->lanes; lane++) {
        if (selection_lane_feeds(s, o, lane))
            return true;
    }
    return !s->feeders;
}
