/* glassmm mul: multiplies two matrices, verifies the product if asked, and delivers it. */
#include "cli/mul/mul.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/output.h"

#include <unistd.h>

static void mul_job_clear(mul_job *job)
{
    g_clear_pointer(&job->operands[0], matrix_free);
    g_clear_pointer(&job->operands[1], matrix_free);
    g_clear_pointer(&job->c, matrix_free);
    g_ptr_array_unref(job->notes);
    g_clear_pointer(&job->device, resident_free);
    g_free(job->runner);
    launcher_clear(&job->launch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mul_job, mul_job_clear)

/* As in numpy, the product has no axis where a vector had none. */
static int axes_of_product(const mul_job *job)
{
    int axes = 2;
    for (size_t i = 0; i < 2; i++)
        axes -= job->operands[i]->axes == 1 && !job->request->transpose[i];
    return axes;
}

static bool describe_call(mul_job *job, GError **error)
{
    const matrix *a = job->operands[0], *b = job->operands[1];
    shape size = {a->rows, b->columns, a->columns};
    if (!matrix_check_product_size(size, a->type, error))
        return false;
    job->c = matrix_new(a->rows, b->columns, a->type, error);
    if (!job->c) {
        g_prefix_error(error, "the product: ");
        return false;
    }
    job->c->axes = axes_of_product(job);
    job->call = (product){
        .type = a->type,
        .layout = GLASS_ROW_MAJOR,
        .trans_a = a->column_major ? GLASS_TRANS : GLASS_NO_TRANS,
        .trans_b = b->column_major ? GLASS_TRANS : GLASS_NO_TRANS,
        .size = size,
        .alpha = 1,
        .a = a->values,
        .b = b->values,
        .c = job->c->values,
    };
    product_set_dense_strides(&job->call);
    return true;
}

static bool compute(mul_job *job, GError **error)
{
    bool prepared = mul_prepare_operands(job, error);
    /* Also after a failure, which a skipped heading may explain. */
    for (guint i = 0; i < job->notes->len; i++)
        console_note("%s", (const char *)g_ptr_array_index(job->notes, i));
    if (!prepared || !describe_call(job, error) || !mul_run_backend(job, error))
        return false;
    if (job->request->verify) {
        g_autoptr(progress) step G_GNUC_UNUSED = progress_begin("verifying");
        job->verdict = reference_verify(&job->call, NULL);
    }
    return true;
}

static bool deliver(const mul_job *job, output *out, matrix_writer *write_matrix, GError **error)
{
    const mul_request *request = job->request;
    bool to_terminal = isatty(fileno(out->stream));
    if (!request->output_path && request->as_json)
        return true;
    if (!request->output_path && to_terminal) {
        mul_print_abridged(job->c);
        return true;
    }
    /* What is piped may end on the terminal, in the way of a progress line. */
    g_autoptr(progress) step =
        request->output_path && !to_terminal ? progress_begin("writing %s", out->name) : NULL;
    write_matrix(out->stream, job->c, step);
    return output_commit(out, error);
}

static bool multiply(mul_job *job, GError **error)
{
    /* What can be refused at once is tried before the long work. */
    const mul_request *request = job->request;
    const char *path = request->output_path ? request->output_path : "-";
    matrix_writer *write_matrix = matrix_writer_for(path, error);
    if (!write_matrix || !mul_select_backend(job, error))
        return false;
    g_autoptr(output) out = output_open(path, error);
    if (!out)
        return false;
    if (request->as_json && request->output_path && out->stream == stdout && !g_str_equal(path, "/dev/null"))
        return fail(error, "--json and -o %s would both write to standard output", path);

    if (!compute(job, error) || (job->verdict.correct && !deliver(job, out, write_matrix, error)))
        return false;
    if (request->as_json)
        mul_print_json(job);
    else if (request->verify || job->launch.qemu || isatty(STDERR_FILENO))
        mul_print_summary(job);
    return true;
}

exit_status command_mul(int argc, char **argv, GError **error)
{
    g_auto(mul_request) request = {0};
    g_auto(mul_job) job = {
        .request = &request,
        .verdict.correct = true,
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    if (!mul_parse_request(argc, argv, &request, error) || !multiply(&job, error))
        return EXIT_CANNOT;
    return job.verdict.correct ? EXIT_DONE : EXIT_FAULT_FOUND;
}
