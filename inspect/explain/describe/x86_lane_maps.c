/* Works out where each lane of an x86 shuffle comes from, and puts its immediate into words. */
#include "inspect/explain/describe/x86_lane_maps.h"

enum { BLOCK = 16 };

static const lane_source zero = {0};

static lane_source of_a(const x86_form *f, unsigned lane)
{
    return (lane_source){x86_operand_name(f->a), lane};
}
static lane_source of_b(const x86_form *f, unsigned lane)
{
    return (lane_source){x86_operand_name(f->b), lane};
}

static unsigned field(const x86_form *f, unsigned index, unsigned bits)
{
    return f->immediate >> index * bits & ((1U << bits) - 1);
}

G_GNUC_PRINTF(2, 3) static void say(x86_lane_map *m, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strlcat(m->picks, words, sizeof m->picks);
}

static void say_lanes(x86_lane_map *m, unsigned first, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        say(m, "%s%u", i ? "," : "", m->lanes[first + i].lane);
}

/* The first `count` lanes, and their sources if those differ. */
static void say_halves(const x86_form *f, x86_lane_map *m, unsigned count)
{
    if (g_str_equal(x86_operand_name(f->a), x86_operand_name(f->b))) {
        say_lanes(m, 0, count);
        return;
    }
    say_lanes(m, 0, count / 2);
    say(m, " of %s and ", x86_operand_name(f->a));
    say_lanes(m, count / 2, count / 2);
    say(m, " of %s", x86_operand_name(f->b));
}

static void say_set_bits(x86_lane_map *m, unsigned bits, unsigned count)
{
    unsigned set = 0;
    for (unsigned i = 0; i < count; i++)
        set += bits >> i & 1;
    say(m, "%s", set == 0 ? "no lane" : set == 1 ? "lane " : "lanes ");
    for (unsigned i = 0; i < count; i++)
        if (bits >> i & 1)
            say(m, "%u%s", i, --set ? "," : "");
}

static void use_lanes_of(x86_lane_map *m, unsigned lane_bytes, unsigned total_bytes)
{
    m->lane_bytes = lane_bytes;
    m->count = total_bytes / lane_bytes;
}

void x86_map_fours(const x86_form *f, x86_lane_map *m)
{
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = of_b(f, i / 4 * 4 + field(f, i % 4, 2));
    say_lanes(m, 0, 4);
}

static void map_words(const x86_form *f, x86_lane_map *m, unsigned shuffled_half)
{
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = of_b(f, i / 4 % 2 == shuffled_half ? i / 4 * 4 + field(f, i % 4, 2) : i);
    say_lanes(m, 0, 8);
}

void x86_map_low_words(const x86_form *f, x86_lane_map *m) { map_words(f, m, 0); }
void x86_map_high_words(const x86_form *f, x86_lane_map *m) { map_words(f, m, 1); }

void x86_map_twos(const x86_form *f, x86_lane_map *m)
{
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = of_b(f, i / 2 * 2 + field(f, i, 1));
    say_lanes(m, 0, m->count);
}

void x86_map_in_turn(const x86_form *f, x86_lane_map *m)
{
    x86_map_twos(f, m);
    for (unsigned i = 0; i < m->count; i += 2)
        m->lanes[i].from = x86_operand_name(f->a);
}

void x86_map_two_and_two(const x86_form *f, x86_lane_map *m)
{
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = (i % 4 < 2 ? of_a : of_b)(f, i / 4 * 4 + field(f, i % 4, 2));
    say_halves(f, m, 4);
}

void x86_map_blocks(const x86_form *f, x86_lane_map *m)
{
    use_lanes_of(m, BLOCK, f->vector_bytes);
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = (i < m->count / 2 ? of_a : of_b)(f, field(f, i, m->count / 2));
    say_lanes(m, 0, m->count);
    if (!g_str_equal(x86_operand_name(f->a), x86_operand_name(f->b)))
        say(m, " (%s from %s, then from %s)", m->count == 2 ? "one" : "two", x86_operand_name(f->a),
            x86_operand_name(f->b));
}

void x86_map_halves(const x86_form *f, x86_lane_map *m)
{
    use_lanes_of(m, BLOCK, f->vector_bytes);
    for (unsigned i = 0; i < 2; i++) {
        unsigned choice = field(f, i, 4);
        m->lanes[i] = choice & 8 ? zero : (choice & 2 ? of_b : of_a)(f, choice & 1);
        say(m, "%s", i ? ", then " : "");
        if (m->lanes[i].from)
            say(m, "the %s half of %s", choice & 1 ? "high" : "low", m->lanes[i].from);
        else
            say(m, "zeros");
    }
}

/* The 16 words of a ymm register use the immediate twice. */
void x86_map_blend(const x86_form *f, x86_lane_map *m)
{
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = (field(f, i % 8, 1) ? of_b : of_a)(f, i);
    say_set_bits(m, f->immediate | f->immediate << 8, m->count);
}

static void map_unpack(const x86_form *f, x86_lane_map *m, unsigned half)
{
    unsigned in_block = BLOCK / m->lane_bytes;
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = (i % 2 ? of_b : of_a)(f, i - i % in_block + (half * in_block + i % in_block) / 2);
}

void x86_map_unpack_low(const x86_form *f, x86_lane_map *m) { map_unpack(f, m, 0); }
void x86_map_unpack_high(const x86_form *f, x86_lane_map *m) { map_unpack(f, m, 1); }

void x86_map_even(const x86_form *f, x86_lane_map *m)
{
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = of_b(f, i & ~1U);
}

void x86_map_odd(const x86_form *f, x86_lane_map *m)
{
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = of_b(f, i | 1);
}

void x86_map_align(const x86_form *f, x86_lane_map *m)
{
    unsigned start = f->immediate % m->count;
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = (start + i < m->count ? of_b : of_a)(f, (start + i) % m->count);
    say(m, "%u", start);
}

/* Each block of the result is a window on a block of `b` followed by one of `a`, or by none. It is drawn in
 * the widest lanes that the shift keeps whole, up to 32 bits. */
static void map_window(const x86_form *f, x86_lane_map *m, int start, bool uses_a)
{
    use_lanes_of(m, f->mask || start % 2 ? 1 : start % 4 ? 2 : 4, f->vector_bytes);
    for (unsigned i = 0; i < m->count; i++) {
        unsigned byte = i * m->lane_bytes;
        int at = start + (int)(byte % BLOCK);
        if (at < 0 || at >= (uses_a ? 2 * BLOCK : BLOCK))
            m->lanes[i] = zero;
        else
            m->lanes[i] = (at < BLOCK ? of_b : of_a)(f, (byte - byte % BLOCK + at % BLOCK) / m->lane_bytes);
    }
}

void x86_map_align_bytes(const x86_form *f, x86_lane_map *m) { map_window(f, m, (int)f->immediate, true); }
void x86_map_bytes_down(const x86_form *f, x86_lane_map *m) { map_window(f, m, (int)f->immediate, false); }
void x86_map_bytes_up(const x86_form *f, x86_lane_map *m) { map_window(f, m, -(int)f->immediate, false); }

void x86_map_low_halves(const x86_form *f, x86_lane_map *m)
{
    for (unsigned i = 0, half = m->count / 2; i < m->count; i++)
        m->lanes[i] = i < half ? of_a(f, i) : of_b(f, i - half);
}

void x86_map_high_halves(const x86_form *f, x86_lane_map *m)
{
    for (unsigned i = 0, half = m->count / 2; i < m->count; i++)
        m->lanes[i] = i < half ? of_b(f, i + half) : of_a(f, i);
}

void x86_map_new_low_half(const x86_form *f, x86_lane_map *m)
{
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = (i < m->count / 2 ? of_b : of_a)(f, i);
}

static void replace_lane(const x86_form *f, x86_lane_map *m, unsigned place, unsigned lane_of_b)
{
    for (unsigned i = 0; i < m->count; i++)
        m->lanes[i] = i == place ? of_b(f, lane_of_b) : of_a(f, i);
}

void x86_map_insert(const x86_form *f, x86_lane_map *m)
{
    use_lanes_of(m, m->lane_bytes, BLOCK);
    replace_lane(f, m, f->immediate % m->count, 0);
    say(m, "%u", f->immediate % m->count);
}

void x86_map_insert_float(const x86_form *f, x86_lane_map *m)
{
    unsigned place = field(f, 2, 2), lane = x86_is_memory(f->b) ? 0 : field(f, 3, 2),
             cleared = field(f, 0, 4);
    replace_lane(f, m, place, lane);
    if (!x86_is_memory(f->b))
        say(m, "lane %u of ", lane);
    say(m, "%s becomes lane %u", x86_operand_name(f->b), place);
    for (unsigned i = 0; i < m->count; i++)
        if (cleared >> i & 1)
            m->lanes[i] = zero;
    if (cleared) {
        say(m, ", with zero in ");
        say_set_bits(m, cleared, m->count);
    }
}

static unsigned block_bytes(const ZydisDecodedOperand *op)
{
    return x86_is_memory(op) ? op->size / 8U : x86_register_bytes(op->reg.value);
}

static void say_block(x86_lane_map *m, unsigned place, unsigned count)
{
    if (count == 2)
        say(m, "the %s %u bits", place ? "high" : "low", m->lane_bytes * 8);
    else
        say(m, "128-bit block %u", place);
}

void x86_map_insert_block(const x86_form *f, x86_lane_map *m)
{
    use_lanes_of(m, block_bytes(f->b), f->vector_bytes);
    replace_lane(f, m, f->immediate % m->count, 0);
    say_block(m, f->immediate % m->count, m->count);
}

void x86_map_extract(const x86_form *f, x86_lane_map *m)
{
    m->lanes[0] = of_b(f, f->immediate % m->count);
    m->count = 1;
    say_lanes(m, 0, 1);
}

void x86_map_extract_block(const x86_form *f, x86_lane_map *m)
{
    use_lanes_of(m, block_bytes(f->d), f->vector_bytes);
    m->lanes[0] = of_b(f, f->immediate % m->count);
    say_block(m, m->lanes[0].lane, m->count);
    m->count = 1;
}
