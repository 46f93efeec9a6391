/* Maps, fills and inspects guarded matrices. */
#include "support/operand.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* GUARD is a whole number of pages on every system. MARGIN, the bytes poisoned beside a line, covers the
 * widest vector. */
enum { GUARD = 1 << 16, MARGIN = 256, POISON = 0xff };

size_t type_size(number_type type) { return type == F64 ? 8 : 4; }

const char *type_name(number_type type) { return type == F32 ? "f32" : type == F64 ? "f64" : "i32"; }

uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ (*state >> 32);
}

static void require(bool success, const char *what)
{
    if (!success) {
        fprintf(stderr, "the test could not %s\n", what);
        abort();
    }
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    require(memory != NULL, "allocate memory");
    return memory;
}

operand open_operand(size_t capacity)
{
    char *map =
        mmap(NULL, GUARD + capacity + GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(map != MAP_FAILED && mprotect(map + GUARD, capacity, PROT_READ | PROT_WRITE) == 0,
            "map an operand");
    /* With a huge stride, each line would commit a huge page. */
    madvise(map + GUARD, capacity, MADV_NOHUGEPAGE);
    return (operand){.space = map + GUARD, .capacity = capacity};
}

void close_operand(operand *x)
{
    munmap(x->space - GUARD, GUARD + x->capacity + GUARD);
    free(x->values);
}

/* A line is a stored row or column. */
static size_t line_length(const operand *x) { return x->by_columns ? x->rows : x->columns; }

static size_t line_count(const operand *x)
{
    return line_length(x) == 0 ? 0 : x->by_columns ? x->columns : x->rows;
}

static char *line_start(const operand *x, size_t line)
{
    return x->data + line * x->stride * type_size(x->type);
}

static char *line_end(const operand *x, size_t line)
{
    return line_start(x, line) + line_length(x) * type_size(x->type);
}

size_t operand_bytes(const operand *x)
{
    return line_count(x) ? ((line_count(x) - 1) * x->stride + line_length(x)) * type_size(x->type) : 0;
}

/* Gap 0 lies before the first line, and gap i after line i - 1. Returns its size. */
static size_t find_gap(const operand *x, size_t gap, char **start)
{
    char *from = gap == 0 ? x->space : line_end(x, gap - 1);
    char *to = gap == 0 ? x->data : gap == line_count(x) ? x->space + x->capacity : line_start(x, gap);
    size_t size = to - from < MARGIN ? to - from : MARGIN;
    *start = gap == 0 ? to - size : from;
    return size;
}

void place_operand(operand *x, number_type type, size_t rows, size_t columns, bool by_columns, size_t padding,
                   placement place)
{
    x->type = type;
    x->rows = rows;
    x->columns = columns;
    x->by_columns = by_columns;
    x->stride = (line_length(x) ? line_length(x) : 1) + padding;
    require(operand_bytes(x) + type_size(type) <= x->capacity, "fit an operand in its space");
    const size_t offsets[] = {[BEFORE_GUARD] = x->capacity - operand_bytes(x),
                              [AFTER_GUARD] = 0,
                              [UNALIGNED] = type_size(type),
                              [MISALIGNED] = 1};
    x->data = x->space + offsets[place];
    for (size_t gap = 0; gap <= line_count(x); gap++) {
        char *start;
        size_t size = find_gap(x, gap, &start);
        memset(start, POISON, size);
    }
}

bool surroundings_are_intact(const operand *x)
{
    for (size_t gap = 0; gap <= line_count(x); gap++) {
        char *start;
        size_t size = find_gap(x, gap, &start);
        if (size && ((unsigned char)*start != POISON || memcmp(start, start + 1, size - 1) != 0))
            return false;
    }
    return true;
}

void poison_operand(operand *x)
{
    for (size_t line = 0; line < line_count(x); line++)
        memset(line_start(x, line), POISON, line_length(x) * type_size(x->type));
}

/* Elements are copied through this, since they may be misaligned. */
typedef union number {
    float f32;
    double f64;
    int32_t i32;
} number;

static char *address_of(const operand *x, size_t row, size_t column)
{
    return line_start(x, x->by_columns ? column : row) + (x->by_columns ? row : column) * type_size(x->type);
}

static void copy_element(number_type type, void *to, const void *from)
{
    if (type == F64)
        memcpy(to, from, sizeof(double));
    else
        memcpy(to, from, sizeof(float));
}

double element_at(const operand *x, size_t row, size_t column)
{
    number found;
    copy_element(x->type, &found, address_of(x, row, column));
    return x->type == F64 ? found.f64 : x->type == F32 ? (double)found.f32 : (double)found.i32;
}

void set_element(operand *x, size_t row, size_t column, double value)
{
    number stored = x->type == F64   ? (number){.f64 = value}
                    : x->type == F32 ? (number){.f32 = (float)value}
                                     : (number){.i32 = (int32_t)value};
    copy_element(x->type, address_of(x, row, column), &stored);
}

static double draw(number_type type, bool random, uint64_t *seed)
{
    /* None is zero, so that no lost term can hide. */
    static const double small[8] = {-4, -3, -2, -1, 1, 2, 3, 4};
    uint64_t bits = next_random(seed);
    if (!random)
        return small[bits >> 61];
    if (type == I32)
        return (int32_t)(bits >> 32);
    double fraction = (double)(int64_t)bits * 0x1p-63;
    return type == F32 ? (float)fraction : fraction;
}

void fill_operand(operand *x, bool random, uint64_t *seed)
{
    free(x->values);
    x->values = allocate(x->rows * x->columns, sizeof(double));
    for (size_t row = 0; row < x->rows; row++)
        for (size_t column = 0; column < x->columns; column++) {
            double value = draw(x->type, random, seed);
            x->values[row * x->columns + column] = value;
            set_element(x, row, column, value);
        }
}
