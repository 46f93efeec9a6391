/* glassmm capture: an OpenCL printf that loses nothing. */
#include "cli/capture/options.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "inspect/report/kernel.h"

#include <unistd.h>

static bool plan_call(capture_options *o, capture_run *run, capture_call *out, GError **error)
{
    origin *kernel = &o->kernel;
    if (!origin_build(kernel, error) || !capture_kernel_ahead(run, kernel->subject->program, error) ||
        !origin_prepare(kernel, error))
        return false;
    subject *s = kernel->subject;
    const request *r = &kernel->request;
    out->trial = trial_plain(s, r->shape_count ? r->shapes[0] : capture_default_shape(s));
    scalars_apply(&kernel->scalars, &out->trial);
    if (!origin_choose_values(kernel, out->trial.size, error))
        return false;
    for (size_t id = 0; id < G_N_ELEMENTS(out->values); id++)
        out->values[id] = kernel->shown[id];
    out->wants_labels = o->style.labels || o->settings.show_count;
    if (!r->shape_count && !convention_is_fixed(&s->convention)) {
        g_autofree char *size = trial_describe(s, &out->trial);
        console_note("launching %s at %s; --shape gives another size", s->program->function, size);
    }
    return true;
}

static bool perform(capture_run *run, const capture_options *o, const capture_call *plan, const output *out,
                    capture_account *account, GError **error)
{
    /* The program's own lines stay out of the kernel's. */
    const int host_output = out->stream == stdout ? STDERR_FILENO : STDOUT_FILENO;
    g_autoptr(progress) step = o->program ? NULL : progress_begin("running the kernel");
    if (o->program ? !capture_program(run, o->program, host_output, o->kernel.request.function, error)
                   : !capture_kernel(run, o->kernel.subject, plan, error))
        return false;
    account_add_run(account, run);
    if (run->failure)
        account_note(account, o->program ? CAPTURED_ALL : CAPTURED_NOTHING, "%s", run->failure);
    else if (plan->wants_labels && run->launches->len && !run->elements)
        account_note(account, CAPTURED_ALL,
                     "nothing is labelled: that takes three launches that lose no record");
    return true;
}

static bool write_records(FILE *stream, const capture_options *o, const capture_run *run,
                          capture_account *account, GError **error)
{
    if (o->as_json)
        return capture_write_json(stream, run, account, error);
    size_t count;
    if (!capture_write_text(stream, run, &o->style, &count, error))
        return false;
    if (count == 0 && run->launches->len && account->extent == CAPTURED_ALL)
        account_note(account, CAPTURED_ALL,
                     "nothing was printed: no work-item reached a printf that the filters pass");
    return true;
}

static bool write_comparison(FILE *stream, const capture_options *o, const capture_run *one,
                             const capture_run *other, capture_account *account, bool *differs,
                             GError **error)
{
    g_auto(comparison) c = {0};
    const bool is_whole = account->extent == CAPTURED_ALL;
    if (!is_whole)
        account_note(account, CAPTURED_PART, "the devices were not compared, since records are missing");
    else if (!capture_compare(one, other, &c, error))
        return false;
    if (one->launches->len && other->launches->len) {
        const spool_launch *ours = one->launches->pdata[0], *theirs = other->launches->pdata[0];
        if (g_str_equal(ours->device, theirs->device))
            account_note(account, CAPTURED_ALL, "both runs were on %s: --device chooses the first",
                         ours->device);
    }
    if (o->as_json)
        comparison_write_json(stream, is_whole ? &c : NULL, account);
    else if (is_whole)
        comparison_write_text(stream, &c);
    *differs = c.differs;
    return true;
}

static exit_status capture(capture_options *o, output *out, capture_account *account, GError **error)
{
    capture_call plan = {0};
    g_autoptr(capture_run) run = capture_run_new(&o->settings, error);
    if (!run || (!o->program && !plan_call(o, run, &plan, error)) ||
        !perform(run, o, &plan, out, account, error))
        return EXIT_CANNOT;
    spool_settings elsewhere = o->settings;
    elsewhere.device = o->other_device;
    g_autoptr(capture_run) other = o->other_device ? capture_run_new(&elsewhere, error) : NULL;
    if (o->other_device && (!other || !perform(other, o, &plan, out, account, error)))
        return EXIT_CANNOT;
    bool differs = false;
    if (other ? !write_comparison(out->stream, o, run, other, account, &differs, error)
              : !write_records(out->stream, o, run, account, error))
        return EXIT_CANNOT;
    /* A run that captured nothing leaves an earlier file as it was. */
    if ((account->extent != CAPTURED_NOTHING || run->launches->len) && !output_commit(out, error))
        return EXIT_CANNOT;
    const int passed_on = run->exit_status || !other ? run->exit_status : other->exit_status;
    if (passed_on)
        return (exit_status)passed_on;
    if (account->extent == CAPTURED_NOTHING)
        return EXIT_CANNOT;
    return differs || account->extent == CAPTURED_PART ? EXIT_FAULT_FOUND : EXIT_DONE;
}

exit_status command_capture(int argc, char **argv, GError **error)
{
    g_auto(capture_options) o = {0};
    if (!capture_parse_options(argc, argv, &o, error))
        return EXIT_CANNOT;
    g_autoptr(output) out = output_open(o.path ? o.path : "-", error);
    if (!out)
        return EXIT_CANNOT;
    g_auto(capture_account) account = {0};
    const exit_status status = capture(&o, out, &account, error);
    /* After the lines, where a million of them cannot hide the notes. */
    fflush(stdout);
    for (guint i = 0; account.notes && i < account.notes->len; i++)
        console_note("%s", (const char *)g_ptr_array_index(account.notes, i));
    return status;
}
