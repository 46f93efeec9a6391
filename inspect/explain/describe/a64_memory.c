/* Describes A64 loads, stores and prefetches. */
#include "inspect/explain/describe/a64.h"

#include <inttypes.h>
#include <string.h>

static void phrase_resizing(GString *out, const a64_form *f, unsigned in_memory, unsigned in_register)
{
    const char *m = f->mnemonic;
    if (in_memory >= in_register)
        return;
    if (m[0] == 's')
        g_string_append_printf(out, " (cut from %u bits)", 8 * in_register);
    else
        g_string_append_printf(out, " (%s-extended to %u bits)", m[strlen(m) - 2] == 's' ? "sign" : "zero",
                               8 * in_register);
}

void a64_phrase_data(GString *out, const a64_form *f)
{
    const a64_operand *o = f->operands[0];
    const a64_register *r = o->members;
    unsigned bytes = f->transfer->lane_bytes ? f->transfer->lane_bytes : r->lane_bytes;
    bool is_pair = f->operands[1]->kind == A64_REGISTERS;
    if (r->lanes == 1 && bytes == 16)
        g_string_append(out, is_pair ? "two 128-bit vectors" : "a 128-bit vector");
    else if (is_pair)
        g_string_append_printf(out, "two %u-bit values", 8 * bytes);
    else if (f->transfer->broadcast && o->count == 1)
        g_string_append_printf(out, "one %u-bit value", 8 * bytes);
    else if (r->kind == A64_ZERO)
        g_string_append_printf(out, "%u zero bits", 8 * bytes);
    else
        a64_phrase_elements(out, f, o, bytes, 'l');
    if (r->kind != A64_ZERO)
        phrase_resizing(out, f, bytes, r->lane_bytes);
}

static void phrase_index(GString *out, const a64_address *a)
{
    g_string_append(out, " + ");
    if (a->shift)
        g_string_append_printf(out, "%u*", 1U << a->shift);
    g_string_append(out, a->index.name);
    if (a->extension != A64_WHOLE)
        g_string_append(out, a->extension == A64_SXTW ? " (signed 32-bit)" : " (unsigned 32-bit)");
}

/* `mul vl` counts what one register takes up in memory, which for ld1b z0.s is a quarter of a vector. */
static void phrase_vectors(GString *out, const a64_form *f, uint64_t count)
{
    const a64_operand *o = f->operands[0];
    unsigned parts = 1;
    if (o->kind == A64_REGISTERS &&
        (o->members[0].kind == A64_PREDICATE || o->members[0].kind == A64_COUNTER))
        parts = 8;
    else if (o->kind == A64_REGISTERS && f->transfer->lane_bytes)
        parts = MAX(o->members[0].lane_bytes / f->transfer->lane_bytes, 1U);
    if (parts > 1)
        g_string_append_printf(out, "%" PRIu64 "/%u of a vector", count, parts);
    else
        g_string_append_printf(out, "%" PRIu64 " vector%s", count, count == 1 ? "" : "s");
    if (f->vector_bytes)
        g_string_append_printf(out, " (%" PRIu64 " bytes)", count * f->vector_bytes / parts);
}

void a64_phrase_address(GString *out, const a64_form *f)
{
    unsigned at = 0;
    while (at < f->count && f->operands[at]->kind != A64_ADDRESS)
        at++;
    if (at == f->count) {
        g_string_append(out, "a fixed address near the code");
        return;
    }
    const a64_address *a = &f->operands[at]->address;
    uint64_t distance = a->offset < 0 ? -(uint64_t)a->offset : (uint64_t)a->offset;
    g_string_append(out, a->base.name);
    if (a->index.kind && a->index.kind != A64_ZERO)
        phrase_index(out, a);
    if (a->symbolic)
        g_string_append(out, " + a symbol's offset");
    if (distance) {
        g_string_append(out, a->offset < 0 ? " - " : " + ");
        if (a->in_vectors)
            phrase_vectors(out, f, distance);
        else
            g_string_append_printf(out, "%" PRIu64, distance);
    }
    if (at + 1 < f->count) {
        a64_expand(out, ", then add %n to ", f, 0);
        g_string_append(out, a->base.name);
    } else if (a->writes_back) {
        g_string_append_printf(out, ", and leave that address in %s", a->base.name);
    }
}

#define SIZE "s?[bhwdq]?"
#define PLACE "(m[ir0]?|[iw0])"
#define HINT "The non-temporal hint says that the data will not be needed again soon."
#define SEPARATE "Each lane has an address of its own, so it costs far more than a contiguous access. "
#define NOT_STREAMING "Streaming mode allows it only on CPUs with FEAT_SME_FA64."

const a64_row a64_memory_rows[] = {
    {"ld(nt|ff)?1" SIZE " zg", OPERATION_GATHER, "gather %d from %m", SEPARATE NOT_STREAMING},
    {"st(nt)?1" SIZE " zg", OPERATION_SCATTER, "scatter %d to %m", SEPARATE NOT_STREAMING},
    {"ld1" SIZE " hm", OPERATION_LOAD, "load %d into %z0 from %m", "%Z0"},
    {"st1" SIZE " hm", OPERATION_STORE, "store %z0, %d, to %m", "%Z0"},
    {"ldr am", OPERATION_LOAD, "load %z0 from %m", "%Z0"},
    {"str am", OPERATION_STORE, "store %z0 to %m", "%Z0"},
    {"ldr Tm", OPERATION_LOAD, "load the 64-byte lookup table zt0 from %m", NULL},
    {"str Tm", OPERATION_STORE, "store the 64-byte lookup table zt0 to %m", NULL},
    {"ldr <z|p|n>m", OPERATION_LOAD, "load a whole {vector|predicate|predicate} from %m", NULL},
    {"str <z|p|n>m", OPERATION_STORE, "store a whole {vector|predicate|predicate} to %m", NULL},

    {"ld1r<q|o>[bhwd] zm", OPERATION_BROADCAST, "fill a vector with copies of {128|256} bits of %L0 from %m",
     "A multiplication by element picks its lane within each 128 bits, so this gives all of them the same "
     "choice. Only the predicate's lanes for the first copy count."},
    {"ld1r" SIZE " [vz]" PLACE, OPERATION_BROADCAST, "fill every lane with %d from %m", NULL},
    {"ld[234]r V" PLACE, OPERATION_BROADCAST, "fill each of %n0 with one of the consecutive %L0 at %m", NULL},
    {"ld[1-4] e" PLACE, OPERATION_LOAD, "load %d into %x0 from %m", "The other lanes keep their values."},
    {"st[1-4] e" PLACE, OPERATION_STORE, "store %x0, %d, to %m", NULL},
    {"ld<2|3|4>" SIZE " [VZ]" PLACE, OPERATION_LOAD, "load and de-interleave %d from %m",
     "Element e of memory goes to lane e / {2|3|4} of register e mod {2|3|4} of the list."},
    {"st<2|3|4>" SIZE " [VZ]" PLACE, OPERATION_STORE, "interleave and store %d to %m",
     "Element e of memory comes from lane e / {2|3|4} of register e mod {2|3|4} of the list."},
    {"ld<ff|nf>1" SIZE " zm", OPERATION_LOAD, "load as much as can be read of %d from %m",
     "{Only the first lane that is on can fault|No lane can fault}. FFR records how far the load got."},
    {"ld(nt1" SIZE " [zZ]|np [rs0]{2})m", OPERATION_LOAD, "load %d, non-temporally, from %m", HINT},
    {"st(nt1" SIZE " [zZ]|np [rs0]{2})m", OPERATION_STORE, "store %d, non-temporally, to %m", HINT},
    {"ld((1|u?r)" SIZE " [rs0vVzZ]|p(sw)? [rs0]{2})" PLACE, OPERATION_LOAD, "load %d from %m", NULL},
    {"st((1|u?r)" SIZE " [rs0vVzZ]|p [rs0]{2})m[ir0]?", OPERATION_STORE, "store %d to %m", NULL},

    {"ld<ar|apr|apur|xr|axr>[bh]? [r0]m", OPERATION_LOAD,
     "load %d, {acquiring|acquiring|acquiring|exclusively|exclusively and acquiring}, from %m", NULL},
    {"stlu?r[bh]? [r0]m", OPERATION_STORE, "store %d, releasing, to %m", NULL},
    {"stl?xr[bh]? r[r0]m", OPERATION_STORE, "store %n1 to %m if it is still held exclusively; %n0 is 0 if so",
     NULL},
    {"(ld|st)<add|clr|eor|set>(a|l|al)?[bh]? [r0]{1,2}m", OPERATION_ARITHMETIC,
     "atomically {add %n0 to|clear the bits of %n0 in|flip the bits of %n0 in|set the bits of %n0 in} the "
     "integer at %m",
     NULL},
    {"<swp|cas>(a|l|al)?[bh]? [r0]{2}m", OPERATION_ARITHMETIC,
     "atomically {exchange|compare and exchange} the integer at %m", NULL},
    {"(prf(u?m|[bhwd]) [wi0][mgiw0])", OPERATION_PREFETCH, "prefetch (%n0) at %m",
     "pld prepares for a load and pst for a store; l1, l2 or l3 names the cache; keep expects reuse and strm "
     "does not. A prefetch never faults."},
    {"rprfm [wi0]rm", OPERATION_PREFETCH, "prefetch (%n0) the range that %n1 describes, from %m", NULL},
    {0},
};
