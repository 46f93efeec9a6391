#include "inspect/bench/operands.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each matrix starts on a cache line, a third of a page after the one before: at equal offsets within a page,
 * the CPU would hold up loads from A and B behind stores to C. */
enum { PAGE = 4096, STAGGER = 21 * 64 };

static size_t a_elements(const product *call)
{
    return (call->trans_a == GLASS_TRANS ? call->size.k : call->size.m) * call->lda;
}

static size_t b_elements(const product *call)
{
    return (call->trans_b == GLASS_TRANS ? call->size.n : call->size.k) * call->ldb;
}

static size_t c_elements(const product *call) { return call->size.m * call->ldc; }

static size_t slot_bytes(size_t elements, size_t element_bytes)
{
    return (((elements * element_bytes) + PAGE - 1) / PAGE * PAGE) + STAGGER;
}

static product without_matrices(const workload *work)
{
    return (product){.layout = GLASS_ROW_MAJOR,
                     .trans_a = work->transpose_a ? GLASS_TRANS : GLASS_NO_TRANS,
                     .trans_b = work->transpose_b ? GLASS_TRANS : GLASS_NO_TRANS,
                     .size = work->size,
                     .alpha = 1,
                     .lda = work->lda,
                     .ldb = work->ldb,
                     .ldc = work->ldc};
}

bool arena_open(arena *self, const GArray *workloads, size_t element_bytes, GError **error)
{
    const size_t limit = (size_t)sysconf(_SC_PHYS_PAGES) / 2 * (size_t)sysconf(_SC_PAGESIZE);
    size_t size = PAGE;
    for (guint i = 0; i < workloads->len; i++) {
        const workload *work = &g_array_index(workloads, workload, i);
        /* This comes first, since it also keeps the sizes below from overflowing. */
        if (!workload_check_size(work, error))
            return false;
        product call = without_matrices(work);
        size = MAX(size, slot_bytes(a_elements(&call), element_bytes) +
                             slot_bytes(b_elements(&call), element_bytes) +
                             slot_bytes(c_elements(&call), element_bytes));
        if (size > limit)
            return fail(
                error,
                "%zux%zux%zu is too large to time: its matrices take %.1f GB, and the limit is half of "
                "the memory, %.1f GB",
                work->size.m, work->size.n, work->size.k, 1e-9 * (double)size, 1e-9 * (double)limit);
    }
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return fail(error, "cannot allocate %zu bytes for the matrices: %s", size, g_strerror(errno));
    *self = (arena){memory, size};
    return true;
}

void arena_close(arena *self)
{
    if (self->memory)
        munmap(self->memory, self->size);
    *self = (arena){0};
}

static double random_integer(GRand *generator, unsigned range)
{
    return range ? (double)g_rand_int_range(generator, -(gint32)range - 1, (gint32)range) + 1
                 : g_rand_int(generator);
}

static void fill_randomly(element_type type, unsigned range, void *matrix, size_t elements, guint32 seed)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < elements; i++) {
        double value =
            type == ELEMENT_I32 ? random_integer(generator, range) : g_rand_double_range(generator, -1, 1);
        element_set(type, matrix, i, value);
    }
}

void operands_fill(const product *call, unsigned range)
{
    fill_randomly(call->type, range, (void *)call->a, a_elements(call), 'A');
    fill_randomly(call->type, range, (void *)call->b, b_elements(call), 'B');
}

product operands_place(const arena *room, const workload *work, element_type type)
{
    product call = without_matrices(work);
    char *b = room->memory + slot_bytes(a_elements(&call), element_size(type));
    call.type = type;
    call.a = room->memory;
    call.b = b;
    call.c = b + slot_bytes(b_elements(&call), element_size(type));
    operands_fill(&call, work->range);
    return call;
}

void operands_spoil_c(const product *call)
{
    memset(call->c, 0xff, c_elements(call) * element_size(call->type));
}
