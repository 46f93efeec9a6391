/* Works out where each lane of an A64 shuffle's result comes from. */
#include "inspect/explain/describe/a64.h"

#include <string.h>

/* Drawn when the vector length is not known: the shortest that shows more than NEON would. */
enum { EXAMPLE_BYTES = 32, MAX_SOURCES = 4 };

typedef struct {
    const a64_form *form;
    const char *sources[MAX_SOURCES], *destination;
    unsigned source_count;
    unsigned lanes, lane_bytes; /* of one register, as drawn */
    unsigned span;              /* the lanes that are rearranged among themselves */
    unsigned part;              /* 1 for zip2, and for the second register that zip writes */
} shuffle;

static lane_source zip(const shuffle *s, unsigned lane)
{
    unsigned at = s->part * s->span + lane % s->span;
    return (lane_source){s->sources[at % s->source_count], lane - lane % s->span + at / s->source_count};
}

static lane_source unzip(const shuffle *s, unsigned lane)
{
    unsigned at = lane % s->span * s->source_count + s->part;
    return (lane_source){s->sources[at / s->span], lane - lane % s->span + at % s->span};
}

static lane_source transpose(const shuffle *s, unsigned lane)
{
    return (lane_source){s->sources[lane % 2], lane - lane % 2 + s->part};
}

static lane_source reverse(const shuffle *s, unsigned lane)
{
    return (lane_source){s->sources[0], lane - lane % s->span + s->span - 1 - lane % s->span};
}

/* An offset past the end of an SVE vector counts as 0. */
static lane_source window(const shuffle *s, unsigned lane)
{
    uint64_t offset = (uint64_t)s->form->operands[s->form->count - 1]->value / s->lane_bytes;
    unsigned at = lane % s->span + (offset < s->span ? (unsigned)offset : 0);
    return (lane_source){s->sources[at / s->span], lane - lane % s->span + at % s->span};
}

/* An index past the end of an SVE vector gives zeros. */
static lane_source broadcast(const shuffle *s, unsigned lane)
{
    unsigned index = s->form->operands[1]->subscript.first;
    bool is_past = s->form->operands[1]->members[0].kind == A64_Z && index >= s->span;
    return (lane_source){is_past ? NULL : s->sources[0], lane - lane % s->span + index};
}

static lane_source insert(const shuffle *s, unsigned lane)
{
    const a64_operand *const *o = s->form->operands;
    return lane == o[0]->subscript.first ? (lane_source){s->sources[0], o[1]->subscript.first}
                                         : (lane_source){s->destination, lane};
}

static const struct rule {
    const char *mnemonic;
    lane_source (*source_of)(const shuffle *s, unsigned lane);
    unsigned sources; /* 0: as many as it writes */
    unsigned part, span_bytes;
} rules[] = {
    {"zip1", zip, 2, 0, 0},      {"zip2", zip, 2, 1, 0},       {"zipq1", zip, 2, 0, 16},
    {"zipq2", zip, 2, 1, 16},    {"zip", zip, 0, 0, 0},        {"uzp1", unzip, 2, 0, 0},
    {"uzp2", unzip, 2, 1, 0},    {"uzpq1", unzip, 2, 0, 16},   {"uzpq2", unzip, 2, 1, 16},
    {"uzp", unzip, 0, 0, 0},     {"trn1", transpose, 2, 0, 0}, {"trn2", transpose, 2, 1, 0},
    {"rev", reverse, 1, 0, 0},   {"rev16", reverse, 1, 0, 2},  {"rev32", reverse, 1, 0, 4},
    {"rev64", reverse, 1, 0, 8}, {"ext", window, 2, 0, 0},     {"extq", window, 2, 0, 16},
    {"dup", broadcast, 1, 0, 0}, {"mov", broadcast, 1, 0, 0},  {"dupq", broadcast, 1, 0, 16},
    {"ins", insert, 1, 0, 0},
};

static bool is_vector(const a64_operand *o)
{
    return o->kind == A64_REGISTERS && o->count && strchr("vz", o->members[0].name[0]) &&
           (o->members[0].kind == A64_NEON || o->members[0].kind == A64_Z) && o->members[0].lane_bytes;
}

static const char *name_of(const a64_register *r)
{
    g_autofree char *name = g_strndup(r->name, strcspn(r->name, "."));
    return g_intern_string(name);
}

static const struct rule *rule_of(const a64_form *f)
{
    if (f->gate || !is_vector(f->operands[0]) || !is_vector(f->operands[1]))
        return NULL;
    bool inserts = f->operands[0]->subscript.present && strcmp(f->mnemonic, "mov") == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (strcmp(rules[i].mnemonic, inserts ? "ins" : f->mnemonic) == 0)
            return rules[i].source_of != broadcast || f->operands[1]->subscript.present ? &rules[i] : NULL;
    return NULL;
}

/* False if the operands do not fit the rule, as may be so in text that no assembler has seen. */
static bool lay_out(shuffle *s, const struct rule *rule, unsigned vector_bytes)
{
    const a64_form *f = s->form;
    for (unsigned i = 1; i < f->count; i++)
        for (unsigned k = 0; is_vector(f->operands[i]) && k < f->operands[i]->count; k++)
            if (s->source_count < MAX_SOURCES)
                s->sources[s->source_count++] = name_of(&f->operands[i]->members[k]);

    const a64_register *result = f->operands[0]->members;
    unsigned bytes = result->kind == A64_Z ? vector_bytes
                     : result->lanes       ? result->lanes * result->lane_bytes
                                           : 16;
    s->lane_bytes = result->lane_bytes;
    /* ext counts bytes, but what it moves is mostly floats: draw the widest lanes, up to those, that fit. */
    if (rule->source_of == window)
        while (s->lane_bytes < 4 && f->operands[f->count - 1]->value % (int64_t)(2 * s->lane_bytes) == 0)
            s->lane_bytes *= 2;
    s->lanes = bytes / s->lane_bytes;
    s->span = rule->span_bytes ? rule->span_bytes / s->lane_bytes : s->lanes;
    return s->source_count == (rule->sources ? rule->sources : f->operands[0]->count) &&
           s->lanes <= MAX_LANES && s->span >= s->source_count && s->lanes % s->span == 0 &&
           (!rule->sources || f->operands[0]->count == 1);
}

char *a64_diagram(const a64_form *f)
{
    const struct rule *rule = rule_of(f);
    shuffle s = {.form = f};
    if (!rule || !lay_out(&s, rule, f->vector_bytes ? f->vector_bytes : EXAMPLE_BYTES))
        return NULL;
    const a64_operand *result = f->operands[0];
    GString *out = g_string_new("");
    if (result->members[0].kind == A64_Z && !f->vector_bytes)
        g_string_append_printf(out, "if vectors have %d bits:\n", 8 * EXAMPLE_BYTES);
    for (unsigned k = 0; k < result->count; k++) {
        lane_source lanes[MAX_LANES];
        s.destination = name_of(&result->members[k]);
        s.part = rule->part + k;
        for (unsigned lane = 0; lane < s.lanes; lane++)
            lanes[lane] = rule->source_of(&s, lane);
        g_autofree char *lines = lane_diagram(s.destination, lanes, s.lanes, s.lane_bytes);
        if (k && !g_str_has_suffix(out->str, "\n"))
            g_string_append_c(out, '\n');
        g_string_append(out, lines);
    }
    return g_string_free(out, false);
}
