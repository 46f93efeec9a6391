/* Oclgrind's reports, as version 21.10 words them, and the names that are read from a kernel's text. */
#include "inspect/check/grind/hazard.h"
#include "inspect/subject/opencl/code.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define LOAD                                                 \
    "\t  %2 = load float, float addrspace(3)* %p, align 4\n" \
    "\tAt line 20 (column 21) of my kernels/mm.cl:\n\t  store = vstore_like[k];\n\t\n"
#define STORE                                               \
    "\t  store float %c, float addrspace(3)* %q, align 4\n" \
    "\tAt line 15 (column 9) of my kernels/mm.cl:\n\t  As[i] = x;\n\t\n"
#define RACE(first, second)                                                              \
    "\nRead-write data race at local memory address 0x1000000000004\n\tKernel: mm\n\t\n" \
    "\tFirst entity:  Global(17,0,0) Local(1,0,0) Group(1,0,0)\n" first                  \
    "\tSecond entity: Global(16,2,0) Local(0,2,0) Group(1,0,0)\n" second
#define REPORT(headline) \
    "\n" headline "\n\tKernel: mm\n\tEntity: Global(2,0,0) Local(2,0,0) Group(0,0,0)\n" STORE

static void a_race_is_one_hazard_with_the_writer_first(void **state)
{
    (void)state;
    g_auto(hazard_log) log = hazard_log_parse(RACE(LOAD, STORE) RACE(STORE, LOAD) RACE(LOAD, STORE));
    assert_int_equal(log.reports, 3);
    assert_int_equal(log.hazards->len, 1);
    const hazard *h = &g_array_index(log.hazards, hazard, 0);
    assert_int_equal(h->space, SPACE_LOCAL);
    assert_string_equal(h->first.file, "my kernels/mm.cl");
    assert_true(h->first.writes && h->first.line == 15 && h->first.column == 9 && h->first.local_id[1] == 2);
    assert_true(!h->second.writes && h->second.line == 20 && h->second.group_id[0] == 1);
}

static void causes_come_before_consequences(void **state)
{
    (void)state;
    g_auto(hazard_log) log =
        hazard_log_parse(REPORT("Uninitialized value written to global memory address 0x3000000000000")
                             RACE(LOAD, STORE) "\nWork-group divergence detected (barrier)\n\tKernel: mm\n"
                                               "\tOnly 2 out of 4 work-items executed barrier\n" STORE);
    const hazard *h = &g_array_index(log.hazards, hazard, 0);
    assert_int_equal(log.hazards->len, 3);
    assert_true(h[0].kind == HAZARD_DIVERGENCE && h[0].arrived == 2 && h[0].size == 4);
    assert_true(h[1].kind == HAZARD_RACE && h[2].kind == HAZARD_UNSET_RESULT);
}

static void harmless_reports_are_only_counted(void **state)
{
    (void)state;
    g_auto(hazard_log) log =
        hazard_log_parse(REPORT("Uninitialized value written to local memory address 0x1000000000000") REPORT(
            "Index (2) exceeds static array size (2)") "\nOclgrind: 2 errors generated - suppressing further "
                                                       "errors\n");
    assert_true(log.hazards->len == 0 && log.reports == 2 && log.is_cut_short);
}

static void a_log_may_end_anywhere(void **state)
{
    (void)state;
    const char *whole = RACE(LOAD, STORE);
    for (size_t length = 0; length < strlen(whole); length++) {
        g_autofree char *part = g_strndup(whole, length);
        g_auto(hazard_log) log = hazard_log_parse(part);
        assert_true(log.hazards->len <= 1);
    }
}

static void an_access_is_named_by_its_array(void **state)
{
    (void)state;
    /* The code, the text at which the compiler places the access, and the name. */
    static const char *const cases[][3] = {
        {"acc += As[lr][k] * Bs[k][lc];", "Bs", "Bs"},
        {"x = 1; tile[map[i]][j] = A[i];", "= A", "tile"},
        {"if (i < M) C[i * N + j] += sum;", "+=", "C"},
        {"if (i < M)C[i] = sum;", "= sum", "C"},
        {"else Bs[y].x = 0;", "= 0", "Bs"},
        {"*(__local float4 *)(tile + i) = v;", "= v", "tile"},
        {"*(__local float4 *) out = v;", "= v", "out"},
        {"((__global float4 *)C)[i] = v;", "= v", "C"},
        {"v = *(p + 1);", "*(p", "p"},
        {"vstore4(f(a, b), 0, &Bs[k][0]);", "vstore4", "Bs"},
        {"atomic_add(&C[i], x);", "atomic_add", "C"},
        {"AT(tile, i) = 0;", "= 0", NULL},
        {"x = LOAD(i);", "LOAD", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *code = cases[i][0];
        g_autofree char *name = code_accessed_name(code, 1, (int)(strstr(code, cases[i][1]) - code) + 1);
        assert_string_equal(name ? name : "unknown", cases[i][2] ? cases[i][2] : "unknown");
    }
    assert_null(code_accessed_name("a[0] = 1;", 2, 1));
}

static void only_variables_without_a_value_are_bare(void **state)
{
    (void)state;
    g_autoptr(GArray) found = code_bare_variables("struct s { int member; };\n"
                                                  "void f(int n) {\n"
                                                  "  __local float As[T][T + 1], Bs[T];\n"
                                                  "  float a = g(x, y), b, *p, c[2] = {u, v};\n"
                                                  "  for (int i = 0; i < n; i++) { unsigned int d; }\n"
                                                  "  return a;\n"
                                                  "}");
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < found->len; i++) {
        const bare_variable *v = &g_array_index(found, bare_variable, i);
        g_string_append_printf(text, "%s%s:%d ", v->is_local ? "local " : "", v->name, v->line);
    }
    assert_string_equal(text->str, "local As:3 local Bs:3 b:4 d:5 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_race_is_one_hazard_with_the_writer_first),
        cmocka_unit_test(causes_come_before_consequences),
        cmocka_unit_test(harmless_reports_are_only_counted),
        cmocka_unit_test(a_log_may_end_anywhere),
        cmocka_unit_test(an_access_is_named_by_its_array),
        cmocka_unit_test(only_variables_without_a_value_are_bare),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
