/* One sentence for each kind of hazard, and what to do about it. */
#include "inspect/check/grind/wording.h"

#include "inspect/subject/opencl/code.h"

#include <string.h>

static const char *const space_names[] = {
    [SPACE_UNKNOWN] = "memory",       [SPACE_PRIVATE] = "private memory",   [SPACE_LOCAL] = "local memory",
    [SPACE_GLOBAL] = "global memory", [SPACE_CONSTANT] = "constant memory",
};

static fault_kind hazard_fault(const hazard *h)
{
    switch (h->kind) {
    case HAZARD_INVALID_ACCESS: return h->first.writes ? FAULT_OUT_OF_BOUNDS_WRITE : FAULT_OUT_OF_BOUNDS_READ;
    case HAZARD_MISALIGNED: return FAULT_MISALIGNED;
    case HAZARD_UNSET_CHOICE:
    case HAZARD_UNSET_RESULT: return FAULT_UNINITIALISED;
    default: return FAULT_RACE;
    }
}

static char *memory_name(const hazard *h)
{
    const actor *actors[] = {&h->first, &h->second};
    for (size_t i = 0; i < G_N_ELEMENTS(actors); i++) {
        g_autofree char *code = code_read(actors[i]->file);
        char *name = code_accessed_name(code, actors[i]->line, actors[i]->column);
        if (name)
            return name;
    }
    return g_strdup(space_names[h->space]);
}

/* "at line 15", with the file if it is not the one that the finding shows. */
static char *whereabouts(const actor *a, const finding *f)
{
    if (a->is_whole_group)
        return g_strdup("by an asynchronous copy");
    if (!a->line)
        return g_strdup("at an unknown line");
    return a->file == f->place.file ? g_strdup_printf("at line %d", a->line)
                                    : g_strdup_printf("at %s:%d", a->file, a->line);
}

static char *advice_within_group(const hazard *h, const char *name)
{
    const actor *writer = &h->first, *other = &h->second;
    const char *fence = h->space == SPACE_LOCAL ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    if (writer->is_whole_group || other->is_whole_group)
        return g_strdup("Wait for a copy with wait_group_events before using its data, and put a barrier "
                        "before a copy that overwrites what was in use.");
    if (writer->line == other->line && writer->file == other->file)
        return g_strdup_printf("Give each work-item cells of %s of its own, or use atomics.", name);

    g_autofree char *code = code_read(writer->file == other->file ? writer->file : NULL), *fences = NULL;
    int early = MIN(writer->line, other->line), late = MAX(writer->line, other->line);
    int barrier = code_barrier_between(code, early, late, &fences);
    if (!barrier)
        return g_strdup_printf("Put barrier(%s) between the two.", fence);
    if (!strstr(fences, fence) && (strstr(fences, "_MEM_FENCE") || strcmp(fences, "0") == 0))
        return g_strdup_printf("The barrier at line %d does not order %s: give it %s.", barrier,
                               space_names[h->space], fence);
    return g_strdup_printf("The barrier at line %d is not enough: in a loop, a work-item can be back at line "
                           "%d while another is still at line %d. Put barrier(%s) at the end of the loop's "
                           "body too.",
                           barrier, early, late, fence);
}

static void word_race(const hazard *h, finding *f)
{
    g_autofree char *name = memory_name(h);
    g_autofree char *written = whereabouts(&h->first, f), *other = whereabouts(&h->second, f);
    bool in_one_group = memcmp(h->first.group_id, h->second.group_id, sizeof h->first.group_id) == 0;
    g_autofree char *clash =
        h->second.writes && strcmp(written, other) == 0
            ? g_strdup_printf("two work-%ss write different values to one cell %s",
                              in_one_group ? "item" : "group", written)
            : g_strdup_printf("written %s, %s %s%s", written, h->second.writes ? "written again" : "read",
                              other, in_one_group ? ", no barrier between" : " by another work-group");
    f->message = g_strdup_printf("race on %s: %s", name, clash);
    f->advice = in_one_group ? advice_within_group(h, name)
                             : g_strdup("No barrier orders work-groups. Give each element to one work-item, "
                                        "or use atomics.");
}

static void word_divergence(const hazard *h, finding *f)
{
    g_autofree char *here = whereabouts(&h->first, f), *there = whereabouts(&h->second, f);
    if (h->size)
        f->message = g_strdup_printf("only %u of a group's %u work-items reach the barrier %s", h->arrived,
                                     h->size, here);
    else if (h->second.line && strcmp(here, there) != 0)
        f->message = g_strdup_printf("some work-items of a group wait %s, and others %s", here, there);
    else
        f->message = g_strdup_printf("the work-items of a group do not all make the same call %s", here);
    f->advice =
        g_strdup("Every work-item of a group must reach each barrier and asynchronous copy, as often "
                 "as the others. Guard the loads and stores instead of returning or branching round it.");
}

static void word_invalid_access(const hazard *h, finding *f)
{
    g_autofree char *name = memory_name(h), *where = whereabouts(&h->first, f);
    const unsigned *item = h->first.local_id, *group = h->first.group_id;
    g_autofree char *who =
        h->first.is_whole_group ? g_strdup("") : g_strdup_printf("work-item (%u, %u) of ", item[0], item[1]);
    bool is_named = strcmp(name, space_names[h->space]) != 0;
    f->message = g_strdup_printf("%sgroup (%u, %u) %s %zu bytes outside %s%s %s", who, group[0], group[1],
                                 h->first.writes ? "writes" : "reads", h->bytes,
                                 is_named ? "" : "its array in ", name, where);
    if (h->space == SPACE_LOCAL)
        f->advice = g_strdup("Compare the index with the array's size and the work-group's. --local and "
                             "--local-bytes set what the host would.");
}

finding *hazard_finding(const hazard *h)
{
    finding *f = g_new0(finding, 1);
    const actor *shown = h->first.line ? &h->first : &h->second;
    f->kind = hazard_fault(h);
    f->place = (source_place){.file = shown->file, .line = shown->line};
    g_autofree char *where = whereabouts(shown, f), *name = memory_name(h);
    switch (h->kind) {
    case HAZARD_DIVERGENCE: word_divergence(h, f); break;
    case HAZARD_INVALID_ACCESS: word_invalid_access(h, f); break;
    case HAZARD_RACE: word_race(h, f); break;
    case HAZARD_UNAWAITED:
        f->message = g_strdup("the kernel ends with an asynchronous copy that nothing waited for");
        f->advice = g_strdup("Pass every copy's event to wait_group_events.");
        break;
    case HAZARD_MISALIGNED:
        f->message = g_strdup_printf("the %s %s %s is not aligned to its type",
                                     h->first.writes ? "store to" : "load from", name, where);
        f->advice = g_strdup("vloadN and vstoreN need only the element's alignment.");
        break;
    case HAZARD_UNSET_CHOICE:
        f->message = g_strdup_printf("an unset value decides a branch or an address %s", where);
        break;
    case HAZARD_UNSET_RESULT:
        f->message = g_strdup_printf("an unset value reaches %s %s", name, where);
        break;
    }
    return f;
}
