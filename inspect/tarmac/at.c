/* "A=0x81000000,B=0x81010000,C=0x81020000,lda=80,alpha=2" */
#include "inspect/tarmac/at.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* An address is hexadecimal with or without 0x, since it is copied from the trace. */
static bool take_address(const char *name, const char *value, uint64_t *address, GError **error)
{
    const char *digits = g_ascii_strncasecmp(value, "0x", 2) == 0 ? value + 2 : value;
    guint64 number;
    if (!g_ascii_string_to_unsigned(digits, 16, 1, REGISTER_SPACE - 1, &number, NULL))
        return fail(error, "--at: %s=%s is no address: give it in hexadecimal, as in %s=0x81000868", name,
                    value, name);
    *address = number;
    return true;
}

static bool take_pair(const char *name, const char *value, entry_facts *facts, GError **error)
{
    static const char *const strides_names[] = {"lda", "ldb", "ldc"};
    for (matrix_id id = MATRIX_A; id < MATRIX_COUNT; id++) {
        if (g_ascii_strcasecmp(name, matrix_name(id)) == 0)
            return take_address(name, value, &facts->addresses[id], error);
        if (id > MATRIX_C || g_ascii_strcasecmp(name, strides_names[id]) != 0)
            continue;
        guint64 stride;
        if (!g_ascii_string_to_unsigned(value, 10, 1, STAGE_MAX_BYTES, &stride, NULL))
            return fail(error, "--at: %s=%s is no stride: give a number of elements", name, value);
        facts->strides[id] = stride;
        return true;
    }
    if (g_ascii_strcasecmp(name, "scratch-elements") == 0) {
        guint64 count;
        if (!g_ascii_string_to_unsigned(value, 10, 1, STAGE_MAX_BYTES, &count, NULL))
            return fail(error, "--at: %s=%s is no length: give a number of elements", name, value);
        facts->scratch_elements = count;
        return true;
    }
    bool is_alpha = g_ascii_strcasecmp(name, "alpha") == 0;
    if (!is_alpha && g_ascii_strcasecmp(name, "beta") != 0)
        return fail(
            error,
            "--at has no '%s': it takes A, B, C, lda, ldb, ldc, alpha, beta, scratch and scratch-elements",
            name);
    char *end;
    double number = g_ascii_strtod(value, &end);
    if (end == value || *end || !isfinite(number))
        return fail(error, "--at: %s=%s is no number", name, value);
    *(is_alpha ? &facts->alpha : &facts->beta) = number;
    return true;
}

bool tarmac_parse_at(const char *text, entry_facts *facts, GError **error)
{
    g_auto(GStrv) pairs = g_strsplit(text, ",", -1);
    for (char **pair = pairs; *pair; pair++) {
        char *sign = strchr(*pair, '=');
        if (!sign)
            return fail(error, "--at takes NAME=VALUE, as in A=0x8000,B=0x9000,C=0xa000, not '%s'", *pair);
        *sign = '\0';
        if (!take_pair(g_strstrip(*pair), g_strstrip(sign + 1), facts, error))
            return false;
    }
    return true;
}

/* A matrix in bytes: lines of `length`, one every `stride`, from `start` up to `end`. */
typedef struct {
    uint64_t start, end, length, stride;
} footprint;

static footprint footprint_of(const scene *where, const entry_facts *facts, matrix_id id)
{
    const staged_matrix *m = &where->matrices[id];
    const size_t bytes = element_size(where->type);
    const bool by_columns = facts->by_columns[id];
    return (footprint){m->address, m->address + m->extent * bytes,
                       (by_columns ? m->rows : m->columns) * bytes,
                       (by_columns ? m->step.column : m->step.row) * bytes};
}

static bool overlap(footprint a, footprint b)
{
    for (uint64_t line = a.start; b.start < a.end && line < MIN(a.end, b.end); line += a.stride) {
        /* The first line of b that ends after this one starts. */
        const uint64_t passed = line < b.start + b.length ? 0 : (line - b.start - b.length) / b.stride + 1;
        if (b.start + passed * b.stride < MIN(line + a.length, b.end))
            return true;
    }
    return false;
}

bool tarmac_check_at(const scene *where, const entry_facts *facts, GError **error)
{
    const footprint c = footprint_of(where, facts, MATRIX_C);
    for (matrix_id id = MATRIX_A; id < MATRIX_C; id++) {
        const footprint input = footprint_of(where, facts, id);
        if (overlap(input, c))
            return fail(error,
                        "--at: %s (0x%" PRIx64 "..0x%" PRIx64 ") overlaps C (0x%" PRIx64 "..0x%" PRIx64
                        "): check the addresses, the strides, --shape and --type",
                        matrix_name(id), input.start, input.end - 1, c.start, c.end - 1);
    }
    return true;
}
