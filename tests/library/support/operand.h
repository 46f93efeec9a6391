/* A matrix between two guard pages, with poison in its padding and around it. */
#ifndef GLASSMM_TESTS_OPERAND_H
#define GLASSMM_TESTS_OPERAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum number_type { F32, F64, I32, TYPE_COUNT } number_type;

typedef enum placement {
    BEFORE_GUARD, /* the byte after the last element faults */
    AFTER_GUARD,  /* the byte before the first element faults */
    UNALIGNED,    /* one element past a page boundary */
    MISALIGNED,   /* one byte past it, as in a packed record or a mapped file */
} placement;

typedef struct operand {
    char *space; /* what lies between the guard pages */
    size_t capacity;

    number_type type;
    size_t rows, columns, stride;
    bool by_columns;
    char *data;
    double *values; /* what fill_operand stored: dense and row by row, whatever the layout */
} operand;

size_t type_size(number_type type);
const char *type_name(number_type type);
uint64_t next_random(uint64_t *state);

/* Like calloc, but aborts on failure. */
void *allocate(size_t count, size_t size);

/* Pages are committed only when touched, so the capacity may far exceed the machine's memory. */
operand open_operand(size_t capacity);
void close_operand(operand *x);

/* Lays the matrix out, and poisons its surroundings. */
void place_operand(operand *x, number_type type, size_t rows, size_t columns, bool by_columns, size_t padding,
                   placement place);
void fill_operand(operand *x, bool random, uint64_t *seed);
/* Poison is NaN as a float or a double. */
void poison_operand(operand *x);
bool surroundings_are_intact(const operand *x);

double element_at(const operand *x, size_t row, size_t column);
void set_element(operand *x, size_t row, size_t column, double value);
/* From the first element to the last. */
size_t operand_bytes(const operand *x);

#endif
