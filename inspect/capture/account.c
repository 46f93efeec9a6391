/* Puts into words whatever the layer could not capture. */
#include "inspect/capture/account.h"

#include <string.h>

/* A host may launch a kernel thousands of times, and lose records in each. */
enum { MOST_LAUNCHES_TOLD = 5 };

void account_note(capture_account *account, capture_extent extent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    account->extent = MAX(account->extent, extent);
    if (!g_ptr_array_find_with_equal_func(account->notes, note, g_str_equal, NULL))
        g_ptr_array_add(account->notes, g_steal_pointer(&note));
}

static void note_each(capture_account *account, capture_extent extent, const GPtrArray *notes)
{
    for (guint i = 0; i < notes->len; i++)
        account_note(account, extent, "%s", (const char *)g_ptr_array_index(notes, i));
}

static void note_program(capture_account *account, const spool_program *p, capture_extent loss)
{
    note_each(account, CAPTURED_ALL, p->notes);
    note_each(account, loss, p->missed);
    g_autofree char *kernels = g_strdelimit(g_strdup(p->kernel_names), ";", ',');
    g_autofree char *which = *kernels ? g_strconcat("the program of ", kernels, NULL) : g_strdup("a program");
    if (p->origin == SPOOL_BINARY || p->origin == SPOOL_IL)
        account_note(
            account, loss,
            "%s came as %s, so any printf in it is the device's own: have the host build from source, "
            "with its own cache off, or compile the kernel with glassmm/capture.cl.h",
            which, p->origin == SPOOL_BINARY ? "a binary" : "intermediate code");
    else if (p->origin == SPOOL_UNREWRITABLE)
        account_note(account, loss, "%s could not be rewritten, so its printf is the device's own: %s", which,
                     p->reason);
}

/* A dump needs a place in only one of the host's programs. */
static void note_show(capture_account *account, const capture_run *run, size_t index)
{
    const char *reason = "no program was built from source";
    for (guint i = 0; reason && i < run->contents->programs->len; i++) {
        const spool_program *p = g_ptr_array_index(run->contents->programs, i);
        if (index < p->unshown->len)
            reason = g_ptr_array_index(p->unshown, index);
    }
    const rewrite_show *show = &run->settings.shows[index];
    if (reason)
        account_note(account, CAPTURED_NOTHING, "cannot show %s at line %u: %s", show->name, show->line,
                     reason);
}

static bool passes_whole_groups(const glass_capture_filter *filter)
{
    static const glass_capture_filter any = {0};
    return memcmp(filter->global, any.global, sizeof any.global) == 0 &&
           memcmp(filter->local, any.local, sizeof any.local) == 0;
}

static void note_hidden_tiles(capture_account *account, const spool_settings *settings, const GArray *sites)
{
    for (guint i = 0; !passes_whole_groups(&settings->filter) && i < sites->len; i++) {
        const rewrite_site *site = &g_array_index(sites, rewrite_site, i);
        if (site->show >= 0 && site->per_group)
            account_note(account, CAPTURED_ALL,
                         "%s is local, so it is drawn only where the filters pass a group's first work-item: "
                         "choose with --group",
                         settings->shows[site->show].name);
    }
}

static void note_launch(capture_account *account, const spool_launch *launch, guint number)
{
    g_autofree char *which = g_strdup_printf("launch %u (%s on %s)", number, launch->kernel, launch->device);
    if (launch->outcome == SPOOL_UNFINISHED)
        account_note(account, CAPTURED_PART, "%s did not finish, so its records are lost", which);
    else if (launch->outcome == SPOOL_FAILED)
        account_note(account, CAPTURED_PART, "%s failed, so its records are lost: %s", which, launch->reason);
    else
        account_note(account, CAPTURED_PART, "%s dropped %" G_GUINT64_FORMAT " record%s: %s", which,
                     launch->dropped, launch->dropped == 1 ? "" : "s",
                     launch->reason ? launch->reason : "the buffer was full");
}

static void note_launches(capture_account *account, const capture_run *run)
{
    guint lossy = 0;
    guint64 dropped = 0;
    for (guint i = 0; i < run->launches->len; i++) {
        const spool_launch *launch = g_ptr_array_index(run->launches, i);
        dropped += launch->dropped;
        if ((launch->outcome != SPOOL_FINISHED || launch->dropped) && lossy++ < MOST_LAUNCHES_TOLD)
            note_launch(account, launch, i + 1);
    }
    if (lossy > 1)
        account_note(account, CAPTURED_PART,
                     "%u launches lost records; %" G_GUINT64_FORMAT " were dropped in all", lossy, dropped);
    if (dropped)
        account_note(account, CAPTURED_PART, "--group, --item and --line leave fewer records to keep");
    account->dropped += dropped;
}

static void note_silence(capture_account *account, const capture_run *run)
{
    const GPtrArray *programs = run->contents->programs;
    bool prints = false;
    for (guint i = 0; i < programs->len; i++)
        prints |= ((const spool_program *)programs->pdata[i])->origin == SPOOL_REWRITTEN;
    if (!programs->len)
        account_note(account, CAPTURED_ALL, "no OpenCL program was built, so there is nothing to print");
    else if (!prints)
        account_note(account, CAPTURED_ALL,
                     "the source has no printf: --show LINE:NAME:RxC draws an array without one");
    else
        account_note(account, CAPTURED_ALL, "no kernel %s was launched",
                     run->contents->launches->len ? "of that name that prints" : "that prints");
}

void account_add_run(capture_account *account, const capture_run *run)
{
    const spool_contents *contents = run->contents;
    if (!account->notes)
        account->notes = g_ptr_array_new_with_free_func(g_free);
    if (!contents->processes) {
        account_note(
            account, CAPTURED_NOTHING,
            "the layer did not load, so nothing was captured: the program must call OpenCL through a "
            "loader that honours OPENCL_LAYERS (ocl-icd 2.3 or later), and keep its environment");
        return;
    }
    note_each(account, CAPTURED_NOTHING, contents->problems);
    for (guint i = 0; i < contents->programs->len; i++) {
        const spool_program *p = g_ptr_array_index(contents->programs, i);
        note_program(account, p, run->launches->len ? CAPTURED_PART : CAPTURED_NOTHING);
        note_hidden_tiles(account, &run->settings, p->sites);
    }
    for (size_t i = 0; i < run->settings.show_count; i++)
        note_show(account, run, i);
    note_launches(account, run);
    if (!run->launches->len && account->extent == CAPTURED_ALL)
        note_silence(account, run);
}

void account_clear(capture_account *account) { g_clear_pointer(&account->notes, g_ptr_array_unref); }
