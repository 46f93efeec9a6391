/* Learns the scene from a function's arguments, for a call that someone else set up. */
#ifndef INSPECT_EVENT_ENTRY_H
#define INSPECT_EVENT_ENTRY_H

#include "inspect/event/event.h"
#include "inspect/subject/infer/readings.h"

typedef struct {
    const char *name;
    uint64_t address; /* in the ELF file; 0 without one */
    signature signature;
    convention convention; /* has no parameters if neither --args nor the ELF file gave roles */
} entry_function;

/* Finds --function in the ELF file, which may be null. Roles come from --args, or else from the parameters'
 * names where those leave one reading; otherwise it asks for --args. The type is f32 unless something tells.
 */
bool entry_describe(const request *r, const char *elf_path, entry_function *out, GError **error);

/* The machine before the function's first instruction. */
typedef struct {
    const registers *registers;
    uint32_t unknown_general, unknown_vector; /* bits, by register number */
    /* For arguments on the stack, and row tables; may be null. */
    bool (*read)(void *context, uint64_t address, void *to, size_t bytes);
    void *context;
} entry_state;

/* 0 stands for "not known", but in alpha and beta. */
typedef struct {
    shape size;
    uint64_t addresses[MATRIX_COUNT];
    size_t strides[3], scratch_elements;
    double alpha, beta;
    bool by_columns[3];
} entry_facts;

/* What the options alone say: --shape, the layout and the transpositions; alpha 1, and beta by --update. */
entry_facts entry_presume(const request *r);
/* Adds what the arguments say. */
bool entry_read(const entry_function *f, const entry_state *state, entry_facts *facts, GError **error);
/* A scene without `data`, with the same alpha and beta in every run. Unknown strides are dense. */
bool entry_scene(const convention *c, const entry_facts *facts, scene *out, GError **error);

/* The register or stack address that passes each of the convention's parameters. */
void entry_locate(const convention *c, const registers *state, location out[MAX_PARAMETERS]);

#endif
