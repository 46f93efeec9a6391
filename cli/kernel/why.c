/* glassmm why: the terms that reached one element of C. */
#include "cli/kernel/why.h"

#include "cli/commands.h"
#include "cli/kernel/options.h"
#include "cli/progress.h"
#include "inspect/report/element.h"

#include <math.h>

enum { LARGEST_PADDING = 1 << 20, LARGEST_SCALE = 1 << 20 };

static const command_help help = {
    .operands = "FILE... --element I,J",
    .summary = "List the products that reach C[I][J] in a matmul kernel, against those that should.\n"
               "Without --shape, it looks for a small shape at which that element is wrong.",
    .examples = "Examples:\n"
                "  glassmm why mine.c --element 4,18\n"
                "  glassmm why mine.c --shape 2x2x17 --element 0,0 --json\n"
                "  glassmm why gemm.c --shape 3x5x7 --padding 1,2,3 --beta 2 --element 2,4\n\n"
                "Exit status: 0 done, also if the element is wrong; 2 the job could not be done.\n",
};

typedef struct {
    char *element, *padding, *alpha, *beta;
} question_texts;

static void question_texts_clear(question_texts *texts)
{
    g_free(texts->element);
    g_free(texts->padding);
    g_free(texts->alpha);
    g_free(texts->beta);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(question_texts, question_texts_clear)

static bool parse_counts(const char *text, size_t count, guint64 largest, size_t *out)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    if (g_strv_length(parts) != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        guint64 value;
        if (!g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, 0, largest, &value, NULL))
            return false;
        out[i] = value;
    }
    return true;
}

static bool parse_scale(const char *option, const char *text, double *value, GError **error)
{
    if (text && (!console_parse_real(text, value) || fabs(*value) > LARGEST_SCALE))
        return fail(error, "bad %s '%s': give a number from -%d to %d", option, text, LARGEST_SCALE,
                    LARGEST_SCALE);
    return true;
}

static bool parse_question(const question_texts *texts, const request *r, question *q, GError **error)
{
    size_t element[2];
    if (!texts->element)
        return fail(error, "why needs --element I,J: the row and column of C, counted from 0");
    if (!parse_counts(texts->element, 2, G_MAXINT32 - 1, element))
        return fail(error, "bad --element '%s': give the row and column, counted from 0, as in 4,18",
                    texts->element);
    if (r->shape_count > 1)
        return fail(error, "why looks at one shape: give --shape once");
    *q = (question){.row = element[0],
                    .column = element[1],
                    .has_padding = texts->padding != NULL,
                    .has_alpha = texts->alpha != NULL,
                    .has_beta = texts->beta != NULL};
    if (texts->padding && !parse_counts(texts->padding, 3, LARGEST_PADDING, q->padding))
        return fail(error, "bad --padding '%s': give up to %d elements each for A, B and C, as in 1,2,0",
                    texts->padding, LARGEST_PADDING);
    return parse_scale("--alpha", texts->alpha, &q->alpha, error) &&
           parse_scale("--beta", texts->beta, &q->beta, error);
}

static bool kernel_can_take(const subject *s, const question *q, GError **error)
{
    const convention *c = &s->convention;
    const bool given[] = {[ROLE_LDA] = q->padding[0] > 0,
                          [ROLE_LDB] = q->padding[1] > 0,
                          [ROLE_LDC] = q->padding[2] > 0,
                          [ROLE_ALPHA] = q->has_alpha,
                          [ROLE_BETA] = q->has_beta};
    for (role r = ROLE_LDA; r <= ROLE_BETA; r++) {
        if (given[r] && !convention_has(c, r))
            return fail(error, "%s takes no %s, so --%s cannot set it", s->program->function, role_name(r),
                        r <= ROLE_LDC ? "padding" : role_name(r));
    }
    if (c->type == ELEMENT_I32 && (q->alpha != floor(q->alpha) || q->beta != floor(q->beta)))
        return fail(error, "an i32 kernel needs whole numbers for --alpha and --beta");
    return true;
}

exit_status command_why(int argc, char **argv, GError **error)
{
    gboolean as_json = FALSE;
    g_auto(question_texts) texts = {0};
    const GOptionArg text = G_OPTION_ARG_STRING;
    const GOptionEntry options[] = {
        {"element", 0, 0, text, &texts.element, "The row and column of C, counted from 0", "I,J"},
        {"padding", 0, 0, text, &texts.padding, "Elements to add to lda, ldb and ldc", "A,B,C"},
        {"alpha", 0, 0, text, &texts.alpha, "The value of alpha; by default 1", "X"},
        {"beta", 0, 0, text, &texts.beta, "The value of beta; by default 0", "X"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(request) r = {0};
    question q;
    if (!kernel_parse_options(argc, argv, &help, options, &r, error) ||
        !parse_question(&texts, &r, &q, error))
        return EXIT_CANNOT;
    g_autoptr(subject) s = kernel_open(&r, error);
    if (!s || !kernel_can_take(s, &q, error))
        return EXIT_CANNOT;
    /* Holds the search for a shape to one vector length. */
    r.vl = trial_plain(s, (shape){1, 1, 1}).vl;

    progress *step = progress_begin("probing");
    g_autofree char *other_fault = NULL;
    g_autoptr(element_terms) e = why_probe(s, &q, &other_fault, error);
    progress_end(step);
    if (e && as_json)
        console_print_json(element_json(e));
    else if (e)
        element_print(stdout, e);
    if (other_fault) {
        fflush(stdout);
        console_note("the kernel has a fault that this element's terms do not show; see it:  %s",
                     other_fault);
    }
    return e ? EXIT_DONE : EXIT_CANNOT;
}
