/* A BLAS-style wrapper. It declares what it calls, as the header need not be installed. */
#include "inspect/subject/compile/builtin.h"

#include "inspect/subject/symbols.h"

/* CBLAS's values, which glassmm.h shares. */
enum { ROW_MAJOR = 101, COLUMN_MAJOR = 102, AS_STORED = 111, TRANSPOSED = 112 };

static const char wrapper[] =
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "#line 1 \"" GENERATED_SOURCE "\"\n"
    "int glass_set_backend(const char *);\n"
    "void glass_set_num_threads(size_t);\n"
    "int GEMM(int, int, int, size_t, size_t, size_t, T, const T *, size_t, const T *, size_t, T, T *, "
    "size_t);\n"
    "__attribute__((constructor)) static void choose_backend(void)\n"
    "{\n"
    "    if (glass_set_backend(BACKEND)) {\n"
    "        fputs(\"this CPU cannot run the back end \" BACKEND \"\\n\", stderr);\n"
    "        exit(2);\n"
    "    }\n"
    "    if (!getenv(\"GLASSMM_NUM_THREADS\"))\n"
    "        glass_set_num_threads(1);\n"
    "}\n"
    "void gemm(size_t M, size_t N, size_t K, T alpha, const T *A, size_t lda, const T *B, size_t ldb,\n"
    "          T beta, T *C, size_t ldc)\n"
    "{\n"
    "    GEMM(STORAGE, M, N, K, alpha, A, lda, B, ldb, beta, C, ldc);\n"
    "}\n";

static bool find_target(const request *r, target *out, GError **error)
{
    if (g_str_equal(r->builtin, "portable")) {
        *out = r->has_target ? r->target : host_isa() == ISA_X86 ? TARGET_X86 : TARGET_NEON;
        return true;
    }
    if (!target_parse(r->builtin, out, NULL) || *out <= TARGET_X86 || *out == TARGET_SVE)
        return fail(error, "there is no back end '%s': use one of portable, avx2, avx512, neon, sme, sme2",
                    r->builtin);
    if (r->has_target && r->target != *out)
        return fail(error, "the back end %s does not run on %s: leave --target out", r->builtin,
                    target_name(r->target));
    return true;
}

static void note_integer_arithmetic(const request *r, shape size, GPtrArray *notes)
{
    enum { LEAST_SIZE = 64 }; /* as in src/gemm/plan.c */
    if (r->builtin && g_str_has_prefix(r->builtin, "avx") && r->has_type && r->type == ELEMENT_I32 &&
        MIN(MIN(size.m, size.n), size.k) >= LEAST_SIZE)
        g_ptr_array_add(
            notes,
            g_strdup_printf("libglassmm may multiply %zux%zux%zu on 16- or 8-bit parts, or by "
                            "Strassen's and Winograd's identities, which a trace's labels cannot follow: "
                            "with any size under %d it multiplies term by term",
                            size.m, size.n, size.k, LEAST_SIZE));
}

void builtin_note_shape(const request *r, shape size, GPtrArray *notes)
{
    note_integer_arithmetic(r, size, notes);
    /* As in src/gemm/plan.c. A test holds the note to the instructions that run. */
    enum { LEAST_SIZE = 8, LEAST_TERMS = 32 * 32 * 32 };
    if (!r->builtin || !g_str_has_prefix(r->builtin, "sme"))
        return;
    if (MIN(MIN(size.m, size.n), size.k) < LEAST_SIZE ||
        (double)size.m * (double)size.n * (double)size.k < LEAST_TERMS)
        g_ptr_array_add(notes, g_strdup_printf("libglassmm multiplies %zux%zux%zu with NEON: SME needs each "
                                               "size to be at least %d, and M*N*K at least %d",
                                               size.m, size.n, size.k, LEAST_SIZE, LEAST_TERMS));
}

char *builtin_write(toolchain *tools, GPtrArray *notes, GError **error)
{
    static const char *const c_types[] = {
        [ELEMENT_F32] = "float", [ELEMENT_F64] = "double", [ELEMENT_I32] = "int"};
    const request *r = tools->request;
    if (!find_target(r, &tools->target, error))
        return NULL;
    for (size_t i = 0; i < r->shape_count; i++)
        builtin_note_shape(r, r->shapes[i], notes);
    element_type type = r->has_type ? r->type : ELEMENT_F32;
    g_autofree char *path = workdir_file(tools->folder, "builtin.c");
    g_autofree char *text = g_strdup_printf(
        "#define T %s\n#define GEMM glass_gemm_%s\n#define BACKEND \"%s\"\n#define STORAGE %d, %d, %d\n%s",
        c_types[type], element_name(type), r->builtin, r->layout == LAYOUT_COLUMN ? COLUMN_MAJOR : ROW_MAJOR,
        r->transpose_a ? TRANSPOSED : AS_STORED, r->transpose_b ? TRANSPOSED : AS_STORED, wrapper);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error)
               ? g_steal_pointer(&path)
               : NULL;
}
