/* Decodes the instruction at which a call stopped, and picks out the access that failed. */
#include "inspect/check/stray/site.h"

#include <signal.h>

fault_site site_open(const stage *st, const outcome *o)
{
    fault_site site = {.stage = st, .outcome = o};
    /* After a jump to nowhere there is no code to read. */
    bool is_lost =
        o->state && o->ending == CALL_FAULTED && o->signal == SIGSEGV && o->address == o->state->pc;
    if (o->state && !is_lost)
        site.decoder = decoder_new(o->state->isa, NULL);
    if (site.decoder)
        site.instruction = decoder_read(site.decoder, o->state->pc, o->code, sizeof o->code);
    if (site.instruction)
        site.effects = decoder_effects(site.decoder, site.instruction, o->state);
    return site;
}

void site_clear(fault_site *site) { decoder_free(site->decoder); }

static access_direction direction_of(const operand *o)
{
    return o->use & USE_WRITTEN ? ACCESS_WRITE : ACCESS_READ;
}

/* Adds the active lanes that adjoin the access, also from the other members of a register list. */
static bool grow(const effects *e, memory_access *a)
{
    uint64_t bytes_before = a->bytes;
    for (const operand *o = e->operands; o < e->operands + e->count; o++) {
        if (o->bank != BANK_MEMORY || direction_of(o) != a->direction)
            continue;
        for (unsigned lane = 0; lane < o->lanes; lane++) {
            uint64_t at = operand_location(o, lane);
            if (operand_active(o, lane) &&
                (at == a->address + a->bytes || at + o->lane_bytes == a->address)) {
                a->address = MIN(a->address, at);
                a->bytes += o->lane_bytes;
            }
        }
    }
    return a->bytes > bytes_before;
}

typedef bool lane_test(const fault_site *site, uint64_t address, unsigned bytes);

static bool find_access(const fault_site *site, lane_test *is_wanted, memory_access *out)
{
    const effects *e = &site->effects;
    for (size_t i = 0; i < e->count; i++) {
        const operand *o = &e->operands[i];
        for (unsigned lane = 0; o->bank == BANK_MEMORY && lane < o->lanes; lane++) {
            if (!operand_active(o, lane) || !is_wanted(site, operand_location(o, lane), o->lane_bytes))
                continue;
            *out = (memory_access){direction_of(o), operand_location(o, lane), o->lane_bytes};
            while (grow(e, out))
                continue;
            return true;
        }
    }
    return false;
}

/* By page, since processors differ in which byte of a vector they report. */
static bool reaches_refused_page(const fault_site *site, uint64_t address, unsigned bytes)
{
    uint64_t page = site->outcome->address / WINDOW_PAGE;
    return address / WINDOW_PAGE == page || (address + bytes - 1) / WINDOW_PAGE == page;
}

memory_access site_refused_access(const fault_site *site)
{
    memory_access a = {ACCESS_UNKNOWN, site->outcome->address, 1};
    find_access(site, reaches_refused_page, &a);
    return a;
}

static bool is_noncanonical(const fault_site *site, uint64_t address, unsigned bytes)
{
    (void)site, (void)bytes;
    return (address + (UINT64_C(1) << 47)) >> 48 != 0;
}

bool site_noncanonical_access(const fault_site *site, memory_access *out)
{
    return find_access(site, is_noncanonical, out);
}

bool site_misaligned_access(const fault_site *site, memory_access *out)
{
    unsigned alignment = site->instruction ? site->instruction->alignment : 0;
    for (size_t i = 0; alignment && i < site->effects.count; i++) {
        const operand *o = &site->effects.operands[i];
        if (o->bank == BANK_MEMORY && o->start % alignment != 0) {
            *out = (memory_access){direction_of(o), o->start, (uint64_t)o->lanes * o->lane_bytes};
            return true;
        }
    }
    return false;
}
