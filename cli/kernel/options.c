/* Turns a command line that names a kernel into a request, and opens the kernel. */
#include "cli/kernel/options.h"

#include "cli/progress.h"

#include <string.h>

enum { LARGEST_MULTIPLE = 4096, LONGEST_TIMEOUT = 86400 };

typedef struct {
    char *type, *layout, *update, *multiple_of, *align, *target, *vl, *timeout;
    char **shapes, **cflags;
    gboolean transpose_a, transpose_b;
} option_texts;

static void option_texts_clear(option_texts *texts)
{
    char *singles[] = {texts->type,  texts->layout, texts->update, texts->multiple_of,
                       texts->align, texts->target, texts->vl,     texts->timeout};
    for (size_t i = 0; i < G_N_ELEMENTS(singles); i++)
        g_free(singles[i]);
    g_strfreev(texts->shapes);
    g_strfreev(texts->cflags);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(option_texts, option_texts_clear)

static GArray *list_options(const GOptionEntry *own, request *r, option_texts *texts)
{
    /* As file names, the values keep their bytes in any locale. */
    const GOptionArg flag = G_OPTION_ARG_NONE, text = G_OPTION_ARG_FILENAME,
                     list = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry shared[] = {
        {"builtin", 0, 0, text, &r->builtin, "Take libglassmm's own kernel, not a file", "BACKEND"},
        {"function", 0, 0, text, &r->function, "Which function is the kernel", "NAME"},
        {"args", 0, 0, text, &r->args,
         "Each parameter: M N K n A B C lda ldb ldc alpha beta scratch local, or a number", "ROLE,..."},
        {"type", 0, 0, text, &texts->type, "The type of the elements", "f32|f64|i32"},
        {"layout", 0, 0, text, &texts->layout, "How the matrices are stored", "row|col"},
        {"update", 0, 0, text, &texts->update, "C = A*B, C += A*B, or C = alpha*A*B + beta*C",
         "set|add|blas"},
        {"transpose-a", 0, 0, flag, &texts->transpose_a, "A is passed transposed", NULL},
        {"transpose-b", 0, 0, flag, &texts->transpose_b, "B is passed transposed", NULL},
        {"shape", 0, 0, list, &texts->shapes, "Use this size: C is MxN, and sums K terms", "MxNxK"},
        {"multiple-of", 0, 0, text, &texts->multiple_of, "The kernel takes only such sizes", "M=16,K=8"},
        {"align", 0, 0, text, &texts->align, "The kernel may assume matrices this aligned", "BYTES"},
        {"scratch-bytes", 0, 0, text, &r->scratch_bytes, "The scratch it needs, such as 4*up(M,64)*K", "E"},
        {"target", 0, 0, text, &texts->target, "x86, avx2, avx512, neon, sve, sme, sme2 or opencl", "TARGET"},
        {"vl", 0, 0, text, &texts->vl, "For SVE and SME: the vector length, 128 to 2048", "BITS"},
        {"device", 0, 0, text, &r->device, "For OpenCL: part of the device's name", "NAME"},
        {"global", 0, 0, text, &r->global, "The global size, such as up(N,16),up(M,16)", "E,..."},
        {"local", 0, 0, text, &r->local, "The local size, such as 16,16", "E,..."},
        {"local-bytes", 0, 0, text, &r->local_bytes, "The size of each __local argument", "E"},
        {"timeout", 0, 0, text, &texts->timeout, "A call that takes longer counts as hung", "SECONDS"},
        {"cc", 0, 0, text, &r->cc, "The compiler", "PROGRAM"},
        {"cflags", 0, 0, list, &texts->cflags, "More flags for it", "FLAGS"},
        {"include", 'I', 0, list, &r->includes, "Look for headers here too", "FOLDER"},
        {"define", 'D', 0, list, &r->defines, "Define a macro", "NAME[=VALUE]"},
        {G_OPTION_REMAINING, 0, 0, list, &r->files, NULL, NULL},
    };
    return console_join_options(own, shared, G_N_ELEMENTS(shared));
}

static bool awaits_value(const GOptionEntry *options, const char *word)
{
    const GOptionEntry *option = console_find_option(options, word);
    return option && option->arg != G_OPTION_ARG_NONE;
}

/* People write -DTILE=8 and -Iinclude, as for a compiler, but GOption wants two words. */
static GPtrArray *split_joined_values(int argc, char **argv, const GOptionEntry *options)
{
    GPtrArray *words = g_ptr_array_new();
    bool operands_only = false, is_value = false;
    for (int i = 0; i < argc; i++) {
        char *word = argv[i];
        bool is_option = !operands_only && !is_value;
        if (is_option && (g_str_has_prefix(word, "-I") || g_str_has_prefix(word, "-D")) && word[2]) {
            g_ptr_array_add(words, word[1] == 'I' ? "-I" : "-D");
            g_ptr_array_add(words, word + 2);
            continue;
        }
        g_ptr_array_add(words, word);
        operands_only |= is_option && g_str_equal(word, "--");
        is_value = is_option && awaits_value(options, word);
    }
    return words;
}

static bool parse_convention(const option_texts *texts, request *r, GError **error)
{
    r->transpose_a = texts->transpose_a;
    r->transpose_b = texts->transpose_b;
    for (matrix_layout layout = LAYOUT_ROW; texts->layout && layout <= LAYOUT_COLUMN; layout++) {
        if (g_str_equal(texts->layout, layout_name(layout)))
            r->layout = layout;
    }
    if (texts->layout && !r->layout)
        return fail(error, "unknown layout '%s': use row or col", texts->layout);
    for (update_rule update = UPDATE_SET; texts->update && update <= UPDATE_BLAS; update++) {
        if (g_str_equal(texts->update, update_name(update)))
            r->update = update;
    }
    if (texts->update && !r->update)
        return fail(error, "unknown update '%s': use set, add or blas", texts->update);
    r->has_type = texts->type != NULL;
    return !texts->type || element_parse(texts->type, &r->type, error);
}

static bool parse_multiples(const char *text, shape *out, GError **error)
{
    static const char letters[] = "MNK";
    size_t *sizes[] = {&out->m, &out->n, &out->k};
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    bool good = parts[0] != NULL;
    for (char **part = parts; good && *part; part++) {
        const char *item = g_strstrip(*part), *letter = item[0] ? strchr(letters, item[0]) : NULL;
        guint64 value = 0;
        good = letter && !*sizes[letter - letters] && item[1] == '=' &&
               g_ascii_string_to_unsigned(item + 2, 10, 1, LARGEST_MULTIPLE, &value, NULL);
        if (good)
            *sizes[letter - letters] = value;
    }
    return good ||
           fail(error, "bad --multiple-of '%s': give M, N or K once each, from 1 to %d, as in M=16,K=8", text,
                LARGEST_MULTIPLE);
}

static bool parse_sizes(const option_texts *texts, request *r, GError **error)
{
    r->shape_count = texts->shapes ? g_strv_length(texts->shapes) : 0;
    r->shapes = g_new0(shape, r->shape_count);
    for (size_t i = 0; i < r->shape_count; i++) {
        if (!shape_parse(texts->shapes[i], &r->shapes[i], error))
            return false;
    }
    guint64 align = 0;
    if (texts->align &&
        (!g_ascii_string_to_unsigned(texts->align, 10, 1, WINDOW_PAGE, &align, NULL) || align & (align - 1)))
        return fail(error, "bad --align '%s': give a power of two up to %d", texts->align, WINDOW_PAGE);
    r->align = align;
    return !texts->multiple_of || parse_multiples(texts->multiple_of, &r->multiple_of, error);
}

static bool parse_machine(const option_texts *texts, request *r, GError **error)
{
    r->cflags = texts->cflags ? g_strjoinv(" ", texts->cflags) : NULL;
    r->has_target = texts->target != NULL;
    if (texts->target && !target_parse(texts->target, &r->target, error))
        return false;
    if (texts->timeout &&
        (!console_parse_real(texts->timeout, &r->seconds) || r->seconds <= 0 || r->seconds > LONGEST_TIMEOUT))
        return fail(error, "bad --timeout '%s': give seconds, above 0 and up to %d", texts->timeout,
                    LONGEST_TIMEOUT);
    return !texts->vl || arm_parse_vl(texts->vl, &r->vl, error);
}

bool kernel_parse_options(int argc, char **argv, const command_help *help, const GOptionEntry *own,
                          request *out, GError **error)
{
    g_auto(option_texts) texts = {0};
    g_autoptr(GArray) options = list_options(own, out, &texts);
    const GOptionEntry *entries = &g_array_index(options, GOptionEntry, 0);
    g_autoptr(GPtrArray) words = split_joined_values(argc, argv, entries);
    g_ptr_array_add(words, NULL);
    if (!console_parse_options((int)words->len - 1, (char **)words->pdata, help, entries, error))
        return false;
    if (!out->files && !out->builtin)
        return fail(error, "%s needs a kernel's file or --builtin BACKEND; see 'glassmm %s --help'", argv[0],
                    argv[0]);
    if (out->files && out->builtin)
        return fail(error, "--builtin takes the library's own kernel, so it cannot be used with '%s'",
                    out->files[0]);
    return parse_convention(&texts, out, error) && parse_sizes(&texts, out, error) &&
           parse_machine(&texts, out, error);
}

subject *kernel_build(const request *r, GError **error)
{
    g_autoptr(progress) step = progress_begin("building the kernel");
    return subject_build(r, error);
}

bool kernel_settle(subject *s, GError **error)
{
    progress *step = progress_begin("learning the kernel's convention");
    const bool is_settled = subject_settle(s, error);
    progress_end(step);
    for (guint i = 0; is_settled && i < s->program->notes->len; i++)
        console_note("%s", (const char *)g_ptr_array_index(s->program->notes, i));
    return is_settled;
}

subject *kernel_open(const request *r, GError **error)
{
    g_autoptr(subject) s = kernel_build(r, error);
    return s && kernel_settle(s, error) ? g_steal_pointer(&s) : NULL;
}
