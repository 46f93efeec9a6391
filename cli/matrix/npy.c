/* numpy's .npy: a signature, a version, a length, a Python dict, then the elements.
 *
 *     \x93NUMPY 1 0 118 {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } */
#include "cli/matrix/formats.h"
#include "cli/matrix/number.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { VERSION_AT = 6, LENGTH_AT = 8, HEADER_ALIGNMENT = 64 };

#define NATIVE_ORDER (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>')

typedef struct {
    const char *code;
    size_t size;
    element_type held_as;
    source_numbers source;
} dtype;

static const dtype dtypes[] = {
    {"b1", 1, ELEMENT_I32, SOURCE_SHORT_INTEGERS},
    {"i1", 1, ELEMENT_I32, SOURCE_SHORT_INTEGERS},
    {"u1", 1, ELEMENT_I32, SOURCE_SHORT_INTEGERS},
    {"i2", 2, ELEMENT_I32, SOURCE_SHORT_INTEGERS},
    {"u2", 2, ELEMENT_I32, SOURCE_SHORT_INTEGERS},
    {"i4", 4, ELEMENT_I32, SOURCE_INT32},
    {"u4", 4, ELEMENT_F64, SOURCE_INTEGERS},
    {"i8", 8, ELEMENT_F64, SOURCE_INTEGERS},
    {"u8", 8, ELEMENT_F64, SOURCE_INTEGERS},
    {"f2", 2, ELEMENT_F32, SOURCE_F32},
    {"f4", 4, ELEMENT_F32, SOURCE_F32},
    {"f8", 8, ELEMENT_F64, SOURCE_F64},
};

static const char *const native_codes[] = {[ELEMENT_F32] = "f4", [ELEMENT_F64] = "f8", [ELEMENT_I32] = "i4"};

typedef struct {
    const dtype *element;
    char byte_order;
    bool fortran_order;
    int axes;
    size_t rows, columns, data_at;
} npy_header;

static uint64_t load_bits(const char *bytes, size_t size, char byte_order)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)bytes[byte_order == '>' ? i : size - 1 - i];
    return bits;
}

/* The first group of `value_pattern`, or null if the dict has no such entry. */
static char *dict_entry(const char *dict, const char *key, const char *value_pattern)
{
    g_autofree char *pattern = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, value_pattern);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, dict, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool parse_dtype(const char *descr, npy_header *header, GError **error)
{
    bool has_order = *descr && strchr("<>|=", *descr);
    header->byte_order = (char)(*descr == '<' || *descr == '>' ? *descr : NATIVE_ORDER);
    for (size_t i = 0; i < G_N_ELEMENTS(dtypes); i++) {
        header->element = &dtypes[i];
        if (g_str_equal(descr + has_order, dtypes[i].code))
            return true;
    }
    g_autofree char *quoted = number_quote(*descr == '[' ? "structured" : descr);
    return fail(error, "dtype %s is not supported: save bool, integers, float16, float32 or float64", quoted);
}

static bool parse_shape(const char *tuple, npy_header *header, GError **error)
{
    /* Python 2 wrote sizes as 3L. */
    g_auto(GStrv) words = g_strsplit_set(tuple, ", L", -1);
    guint64 sizes[2] = {1, 1};
    header->axes = 0;
    for (char **word = words; *word; word++) {
        if (**word == '\0')
            continue;
        if (header->axes == 2)
            return fail(error, "shape (%s) has more than two axes: reshape it to a matrix", tuple);
        if (!g_ascii_string_to_unsigned(*word, 10, 0, INT32_MAX, &sizes[header->axes++], NULL))
            return fail(error, "shape (%s) is not valid: the limit is 0 to %d rows or columns", tuple,
                        INT32_MAX);
    }
    header->rows = header->axes == 1 ? 1 : sizes[0];
    header->columns = header->axes == 1 ? sizes[0] : sizes[1];
    return true;
}

static bool parse_header(const input *in, npy_header *header, GError **error)
{
    if (in->size < LENGTH_AT + 4)
        return fail(error, "the file ends inside its header");
    int version = (unsigned char)in->bytes[VERSION_AT];
    if (version < 1 || version > 3)
        return fail(error, ".npy version %d is not supported, only 1 to 3", version);
    size_t length_size = version == 1 ? 2 : 4;
    size_t length = load_bits(in->bytes + LENGTH_AT, length_size, '<');
    header->data_at = LENGTH_AT + length_size + length;
    if (header->data_at > in->size)
        return fail(error, "the file ends inside its header");

    g_autofree char *dict = g_strndup(in->bytes + LENGTH_AT + length_size, length);
    g_autofree char *descr = dict_entry(dict, "descr", "['\"]?(\\[|[^'\"]*)");
    g_autofree char *order = dict_entry(dict, "fortran_order", "(True|False)");
    g_autofree char *tuple = dict_entry(dict, "shape", "\\(([-0-9, L]*)\\)");
    if (!descr || !order || !tuple)
        return fail(error, "the header is damaged: it needs 'descr', 'fortran_order' and 'shape'");
    header->fortran_order = g_str_equal(order, "True");
    return parse_dtype(descr, header, error) && parse_shape(tuple, header, error);
}

static bool check_data_size(const input *in, const npy_header *header, GError **error)
{
    if (!matrix_check_size(header->rows, header->columns, header->element->held_as, error))
        return false;
    size_t promised = header->rows * header->columns * header->element->size;
    size_t present = in->size - header->data_at;
    if (present == promised)
        return true;
    return fail(error, "the header promises %zux%zu elements in %zu bytes, but %zu follow: %s", header->rows,
                header->columns, promised, present,
                present < promised ? "the file is cut short" : "it may hold several arrays");
}

static double decode_half(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1f);
    double fraction = (double)(bits & 0x3ff);
    double magnitude = exponent == 0 ? ldexp(fraction, -24) : ldexp(fraction + 1024, exponent - 25);
    if (exponent == 0x1f)
        magnitude = fraction == 0 ? INFINITY : NAN;
    return bits >> 15 ? -magnitude : magnitude;
}

static double decode(const dtype *element, uint64_t bits)
{
    unsigned unused_bits = 64 - 8 * (unsigned)element->size;
    switch (element->code[0]) {
    case 'b': return bits != 0;
    case 'u': return (double)bits;
    case 'i': return (double)((int64_t)(bits << unused_bits) >> unused_bits);
    default: break;
    }
    if (element->size == 2)
        return decode_half(bits);
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return element->size == 4 ? narrow.value : wide.value;
}

static void load_elements(const input *in, const npy_header *header, matrix *m)
{
    const char *data = in->bytes + header->data_at;
    const dtype *element = header->element;
    if (header->byte_order == NATIVE_ORDER && g_str_equal(element->code, native_codes[m->type])) {
        memcpy(m->values, data, matrix_count(m) * element->size);
        return;
    }
    for (size_t i = 0; i < matrix_count(m); i++) {
        uint64_t bits = load_bits(data + i * element->size, element->size, header->byte_order);
        element_set(m->type, m->values, i, decode(element, bits));
    }
}

matrix *npy_read(const input *in, GError **error)
{
    npy_header header;
    matrix *m = NULL;
    if (parse_header(in, &header, error) && check_data_size(in, &header, error))
        m = matrix_new(header.rows, header.columns, header.element->held_as, error);
    if (!m) {
        g_prefix_error(error, "%s: ", in->name);
        return NULL;
    }
    m->column_major = header.fortran_order;
    m->axes = header.axes;
    m->source = header.element->source;
    load_elements(in, &header, m);
    return m;
}

void npy_write(FILE *stream, const matrix *m, progress *step)
{
    g_autoptr(GString) dict = g_string_new(NULL);
    g_string_printf(dict, "{'descr': '%c%s', 'fortran_order': %s, 'shape': (", NATIVE_ORDER,
                    native_codes[m->type], m->column_major ? "True" : "False");
    if (m->axes == 2)
        g_string_append_printf(dict, "%zu, %zu", m->rows, m->columns);
    if (m->axes == 1)
        g_string_append_printf(dict, "%zu,", matrix_count(m));
    g_string_append(dict, "), }");
    while ((LENGTH_AT + 2 + dict->len + 1) % HEADER_ALIGNMENT != 0)
        g_string_append_c(dict, ' ');
    g_string_append_c(dict, '\n');

    fprintf(stream, NPY_MAGIC "%c%c%c%c%s", 1, 0, (int)(dict->len & 0xff), (int)(dict->len >> 8), dict->str);
    const size_t chunk = (size_t)1 << 24, total = matrix_count(m) * element_size(m->type);
    for (size_t done = 0; done < total && !ferror(stream); done += chunk) {
        progress_update(step, done, total);
        fwrite((const char *)m->values + done, 1, MIN(chunk, total - done), stream);
    }
}
