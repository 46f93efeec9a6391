/* What the calling convention and a shortage of registers cost: modes, saved registers and spills. */
#include "inspect/explain/groups/groups.h"

#include <string.h>

void find_mode_change(graph *g, node *n)
{
    static const caption captions[2][2] = {
        {{"leave-streaming", "leaving streaming mode",
          "The caller expects ordinary mode. The switch zeroes every vector and predicate register."},
         {"enter-streaming", "entering streaming mode",
          "SME's outer products run only in this mode, at its own vector length. The switch zeroes every "
          "vector and predicate register."}},
        {{"za-off", "turning ZA off", "The tiles' contents are given up, so nobody has to save them."},
         {"za-on", "turning ZA on", "The tiles can be used only while ZA is on, and they start as zeros."}}};
    bool starts = strcmp(n->instruction->mnemonic, "smstart") == 0;
    if (n->operation == OPERATION_MODE && (starts || strcmp(n->instruction->mnemonic, "smstop") == 0))
        add_alone(g, n, captions[g_str_has_suffix(n->instruction->text, "za")][starts]);
}

static bool touches_tpidr2(const node *n)
{
    g_autofree char *text = n->instruction ? g_ascii_strdown(n->instruction->text, -1) : NULL;
    return text && n->operation == OPERATION_UPKEEP && strstr(text, "tpidr2_el0");
}

/* The lazy saving of AAPCS64: read TPIDR2_EL0, and unless it is zero call a routine and clear it. */
void find_za_handover(graph *g, node *n)
{
    if (g->listing->isa != ISA_A64 || !n->result || n->users->len != 1 || !touches_tpidr2(n))
        return;
    node *branch = n->users->pdata[0];
    if (branch->operation != OPERATION_BRANCH)
        return;
    int ways[] = {branch->entry + 1, g->listing->entries[branch->entry].destination};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        if (ways[i] == NONE || (size_t)ways[i] + 1 >= g->count)
            continue;
        node *save = &g->nodes[ways[i]], *clear = save + 1;
        if (save->operation != OPERATION_CALL || !touches_tpidr2(clear))
            continue;
        g_autoptr(nodes) members = nodes_of(n);
        nodes_add(members, branch);
        nodes_add(members, save);
        nodes_add(members, clear);
        add_group(g, n, members,
                  (caption){"save-za", "saving the caller's ZA, if it has any",
                            "A caller may leave live tiles in ZA, with a note in TPIDR2_EL0 of where to "
                            "save them."});
    }
}

/* By the System V ABI and AAPCS64; the link register is saved along with them. */
static bool must_be_preserved(const graph *g, const operand *o)
{
    enum { X86_GENERAL = 0xf028, A64_GENERAL = 0x7ff80000, A64_VECTOR = 0xff00 };
    bool is_x86 = g->listing->isa == ISA_X86;
    if (o->bank == BANK_GENERAL)
        return (is_x86 ? X86_GENERAL : A64_GENERAL) >> (o->start - REGISTER_LOCATION(general)) / 8 & 1;
    return !is_x86 && o->bank == BANK_VECTOR &&
           A64_VECTOR >> (o->start - REGISTER_LOCATION(vector)) / MAX_VECTOR_BYTES & 1;
}

static bool saves(const graph *g, const node *n)
{
    if (n->operation != OPERATION_STORE || !n->on_stack || n->loop != NONE || n->sources->len)
        return false;
    for (unsigned i = 0; i < n->input_count; i++)
        if (!must_be_preserved(g, n->inputs[i].operand))
            return false;
    return n->input_count > 0;
}

void find_saved_register(graph *g, node *n)
{
    if (saves(g, n))
        add_alone(g, n,
                  (caption){"save-registers", "saving the caller's registers",
                            "The calling convention says that these must be the same on return."});
}

static bool is_call(const node *n) { return n->operation == OPERATION_CALL; }

void find_restored_register(graph *g, node *n)
{
    if (n->operation != OPERATION_LOAD || !n->on_stack || n->loop != NONE || !n->result)
        return;
    EACH (user, n->users)
        if (!is_call(user) && !saves(g, user))
            return;
    EACH (reader, n->readers)
        if (nodes_have(reader->addressers, n))
            return;
    for (const node *save = &g->nodes[n->function]; save < g->nodes + g->count; save++)
        for (unsigned i = 0; save->function == n->function && i < save->input_count; i++)
            if (save->inputs[i].operand->start == n->result->start && saves(g, save))
                add_alone(g, n, (caption){"restore-registers", "restoring the caller's registers", NULL});
}

/* Adds the ways in which `other` uses the slot. False if it takes the bytes apart or joins them with their
 * neighbours, as befits a local array. */
static bool note_uses(const operand *slot, const node *other, unsigned *uses)
{
    for (size_t i = 0; i < other->effects.count; i++) {
        const operand *o = &other->effects.operands[i];
        int64_t distance = (int64_t)(o->start - slot->start);
        if (o->bank != BANK_MEMORY || distance >= operand_bytes(slot) || -distance >= operand_bytes(o))
            continue;
        bool both_scalar = MAX(operand_bytes(o), operand_bytes(slot)) <= sizeof(uint64_t);
        if (distance != 0 || (operand_bytes(o) != operand_bytes(slot) && !both_scalar))
            return false;
        *uses |= o->use;
    }
    return true;
}

static bool moves_stack_pointer(const graph *g, const node *n)
{
    for (size_t i = 0; i < n->effects.count; i++)
        if (n->effects.operands[i].use & USE_WRITTEN && is_stack_pointer(g, &n->effects.operands[i]))
            return true;
    return false;
}

static bool uses_slot(const graph *g, const node *n) { return n->on_stack && !moves_stack_pointer(g, n); }

void find_spill(graph *g, node *n)
{
    if ((n->operation != OPERATION_LOAD && n->operation != OPERATION_STORE) || !uses_slot(g, n))
        return;
    unsigned uses = 0;
    for (const node *other = &g->nodes[n->function];
         other < g->nodes + g->count && other->function == n->function; other++)
        if (uses_slot(g, other) && address_base(other)->start == address_base(n)->start &&
            !note_uses(n->memory, other, &uses))
            return;
    if (uses & USE_READ && uses & USE_WRITTEN)
        add_alone(g, n,
                  (caption){"spill", "a spill: values parked on the stack and fetched back",
                            "The compiler keeps no register for them, usually because more values are live "
                            "than there are registers."});
}
