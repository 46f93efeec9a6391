/* The formatter of captured records, against C's printf. Needs no device. */
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <glib.h>

#include "glassmm/capture.h"

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

#define VALUE(type, T, ...)                                                                 \
    {                                                                                       \
        GLASS_CAPTURE_##type, sizeof((T[]){__VA_ARGS__}) / sizeof(T), (T[]) { __VA_ARGS__ } \
    }
#define STRING(text) {GLASS_CAPTURE_STRING, sizeof(text) - 1, text}
#define PRINTS(expected, text, ...)                              \
    prints(expected, text, (glass_capture_value[]){__VA_ARGS__}, \
           sizeof((glass_capture_value[]){__VA_ARGS__}) / sizeof(glass_capture_value))

static void prints(const char *expected, const char *format, const glass_capture_value *values, size_t count)
{
    glass_capture_record record = {.format = format, .format_length = strlen(format), .value_count = count};
    memcpy(record.values, values, count * sizeof *values);
    static char text[1 << 15];
    size_t length = glass_capture_format(&record, text, sizeof text - 1, NULL);
    assert_in_range(length, 0, sizeof text - 1);
    text[length] = 0;
    if (strcmp(text, expected) != 0)
        fail_msg("%s gave '%s', not '%s'", format, text, expected);
}

static int below(GRand *random, int limit) { return g_rand_int_range(random, 0, limit); }
static uint64_t any_bits(GRand *random) { return (uint64_t)g_rand_int(random) << 32 | g_rand_int(random); }

/* A percent sign, flags, width and precision. */
static GString *any_start(GRand *random, const char *flags)
{
    GString *start = g_string_new("%");
    for (int n = below(random, 4); n > 0; n--)
        g_string_append_c(start, flags[below(random, (int)strlen(flags))]);
    if (below(random, 2))
        g_string_append_printf(start, "%d", 1 + below(random, 30));
    int precision = below(random, below(random, 50) ? 32 : 1200);
    if (precision < 20 || precision >= 32)
        g_string_append_printf(start, precision == 19 ? "." : ".%d", precision);
    return start;
}

static void append_as_c(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

static const int lane_counts[] = {1, 1, 1, 1, 1, 1, 2, 3, 4, 8, 16};

static char *vector_format(const GString *start, int lanes, const char *length, char letter)
{
    return lanes == 1 ? g_strdup_printf("%s%s%c", start->str, strcmp(length, "hl") != 0 ? length : "", letter)
                      : g_strdup_printf("%sv%d%s%c", start->str, lanes, length, letter);
}

static void integers_match_c(void **state)
{
    (void)state;
    static const char *const lengths[] = {"hh", "h", "hl", "l"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 40000; trial++) {
        int size = below(random, 4), lanes = lane_counts[below(random, G_N_ELEMENTS(lane_counts))];
        char letter = "diouxX"[below(random, 6)];
        g_autoptr(GString) start = any_start(random, "-+ #0");
        g_autoptr(GString) expected = g_string_new("");
        g_autofree char *scalar = vector_format(start, 1, lengths[size], letter);
        g_autofree char *format = vector_format(start, lanes, lengths[size], letter);
        int64_t wide[16];
        int32_t narrow[16];
        for (int i = 0; i < lanes; i++) {
            wide[i] = (int64_t)any_bits(random) >> below(random, 64);
            narrow[i] = (int32_t)wide[i];
            g_string_append(expected, i ? "," : "");
            size == 3 ? append_as_c(expected, scalar, wide[i]) : append_as_c(expected, scalar, narrow[i]);
        }
        glass_capture_value values[] = {{GLASS_CAPTURE_INT, lanes, narrow},
                                        {GLASS_CAPTURE_LONG, lanes, wide}};
        prints(expected->str, format, &values[size == 3], 1);
    }
}

/* Any bits at all, or a number near a tie or a carry. */
static double any_real(GRand *random)
{
    static const double edges[] = {0,
                                   INFINITY,
                                   NAN,
                                   DBL_MAX,
                                   DBL_MIN,
                                   DBL_TRUE_MIN,
                                   FLT_MAX,
                                   FLT_TRUE_MIN,
                                   0x0.fffffffffffffp-1022,
                                   0x1.fffffffffffffp-1022,
                                   1e-4,
                                   1e-5,
                                   1e23,
                                   0.5};
    double value = 0, sign = below(random, 2) ? -1 : 1;
    switch (below(random, 5)) {
    case 0: memcpy(&value, &(uint64_t){any_bits(random)}, sizeof value); break;
    case 1: value = edges[below(random, G_N_ELEMENTS(edges))]; break;
    case 2: value = ldexp(below(random, 4096), -below(random, 14)); break;
    case 3: value = pow(10, below(random, 20) - 10) * (1 - ldexp(1, -below(random, 54))); break;
    default: value = g_rand_double(random) * pow(10, below(random, 20) - 10); break;
    }
    return isnan(value) ? NAN : sign * value;
}

/* Where rounding carries %#g into an exponent, glibc drops the zeros: 1.e+06. C says to keep them. */
static bool glibc_errs(const char *format, const char *text)
{
    return strpbrk(format, "gG") && strchr(format, '#') && (strstr(text, "1.e") || strstr(text, "1.E"));
}

static void reals_match_c(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 60000; trial++) {
        int is_double = below(random, 2), lanes = lane_counts[below(random, G_N_ELEMENTS(lane_counts))];
        char letter = "fFeEgGaA"[below(random, 8)];
        g_autoptr(GString) start = any_start(random, "-+ #0");
        g_autoptr(GString) expected = g_string_new("");
        g_autofree char *scalar = vector_format(start, 1, "", letter);
        g_autofree char *format = vector_format(start, lanes, is_double ? "l" : "hl", letter);
        double wide[16];
        float narrow[16];
        for (int i = 0; i < lanes; i++) {
            wide[i] = any_real(random);
            narrow[i] = (float)wide[i];
            g_string_append(expected, i ? "," : "");
            append_as_c(expected, scalar, is_double ? wide[i] : narrow[i]);
        }
        glass_capture_value values[] = {{GLASS_CAPTURE_FLOAT, lanes, narrow},
                                        {GLASS_CAPTURE_DOUBLE, lanes, wide}};
        if (!glibc_errs(format, expected->str))
            prints(expected->str, format, &values[is_double], 1);
    }
    PRINTS("1.00000e+06 1.e+01", "%#g %#.1g", VALUE(DOUBLE, double, 999999.5), VALUE(DOUBLE, double, 9.5));
}

static void strings_and_characters_match_c(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < 3000; trial++) {
        const char *word = &"a %d is no conversion here"[below(random, 27)];
        int character = 1 + below(random, 255), width = below(random, 21) - 10, places = below(random, 8) - 2;
        g_autoptr(GString) format = any_start(random, "-");
        g_string_append(format, "s|%%|%*c|%*.*f");
        g_autoptr(GString) expected = g_string_new("");
        append_as_c(expected, format->str, word, width, character, width, places, 2.75);
        PRINTS(expected->str, format->str, {GLASS_CAPTURE_STRING, strlen(word), word}, VALUE(INT, int, width),
               VALUE(INT, int, character), VALUE(INT, int, width), VALUE(INT, int, places),
               VALUE(FLOAT, float, 2.75F));
    }
}

static void the_text_does_not_depend_on_the_device_or_the_host(void **state)
{
    (void)state;
    PRINTS("nan +NAN", "%f %+G", VALUE(FLOAT, float, -NAN), VALUE(DOUBLE, double, -NAN));
    PRINTS("0x0 0xbeef", "%p %p", VALUE(POINTER, uint64_t, 0), VALUE(POINTER, uint64_t, 0xbeef));
    fesetround(FE_UPWARD);
    PRINTS("0.12 0x1p+0", "%.2f %.0a", VALUE(FLOAT, float, 0.125F), VALUE(FLOAT, float, 1.25F));
    fesetround(FE_TONEAREST);
}

static void integers_of_another_width_are_converted(void **state)
{
    (void)state;
    PRINTS("7 -1 4294967295", "%d %ld %lu", VALUE(ULONG, uint64_t, 7), VALUE(INT, int, -1),
           VALUE(UINT, int, -1));
    PRINTS("9 9", "%zu %lld", VALUE(UINT, int, 9), VALUE(LONG, int64_t, 9));
    PRINTS("ff,1 ffffffff", "%v2x %x", VALUE(CHAR, int, -1, 1), VALUE(CHAR, int, -1));
}

static void mismatches_show_the_real_argument(void **state)
{
    (void)state;
    PRINTS("%!d(float=1.5) %!.2f(int=-3)", "%d %.2f", VALUE(FLOAT, float, 1.5F), VALUE(INT, int, -3));
    PRINTS("%!f(float2=1,2) %!v4d(int=5)", "%f %v4d", VALUE(FLOAT, float, 1, 2), VALUE(INT, int, 5));
    PRINTS("%!s(int=1) %!d(string=a) %!u(missing)", "%s %d %u", VALUE(INT, int, 1), STRING("a"));
    PRINTS("%!99999999999d(int=1) 2", "%99999999999d %d", VALUE(INT, int, 1), VALUE(INT, int, 2));
    PRINTS("%n %5y 1 100%", "%n %5y %d 100%", VALUE(INT, int, 1), VALUE(INT, int, 2));
}

static void short_room_is_respected_and_spans_locate_values(void **state)
{
    (void)state;
    glass_capture_record record = {.format = "a=%4d b=%s",
                                   .format_length = 10,
                                   .value_count = 3,
                                   .values = {VALUE(INT, int, 12), STRING("xyz"), STRING("unused")}};
    for (size_t room = 0; room <= 12; room++) {
        char text[14] = ".............";
        glass_capture_span spans[3], expected[3] = {{2, 6}, {9, 12}, {0, 0}};
        assert_int_equal(glass_capture_format(&record, text, room, spans), 12);
        assert_memory_equal(text, "a=  12 b=xyz", room);
        assert_int_equal(text[room], '.');
        assert_memory_equal(spans, expected, sizeof spans);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_match_c),
        cmocka_unit_test(reals_match_c),
        cmocka_unit_test(strings_and_characters_match_c),
        cmocka_unit_test(the_text_does_not_depend_on_the_device_or_the_host),
        cmocka_unit_test(integers_of_another_width_are_converted),
        cmocka_unit_test(mismatches_show_the_real_argument),
        cmocka_unit_test(short_room_is_respected_and_spans_locate_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
