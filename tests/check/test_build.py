"""How files become a program: their kinds, the choice of function and target, and what is refused."""

import subprocess

import pytest

ONE_SHAPE = ("--shape", "3x5x7")
PARAMETERS = "(int M, int N, int K, const float *A, const float *B, float *C)"
BODY = """{
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            float sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[i * K + k] * B[k * N + j];
            C[i * N + j] = sum;
        }
}
"""
MM = f"void mm{PARAMETERS} {BODY}"
FORWARD = f"void outer{PARAMETERS} {{ mm(M, N, K, A, B, C); }}\n"
MAIN = """void missing(void);
int main(void) { float x[3] = {0}; missing(); mm(1, 1, 1, x, x + 1, x + 2); return x[2]; }
"""

CHOICES = {
    "static_beside_main": ("mm.c", f"static {MM}{MAIN}", "mm"),
    "header": ("mm.h", f"#pragma once\nstatic inline {MM}", "mm"),
    "c99_inline": ("mm.c", f"inline {MM}", "mm"),
    "caller_of_inlined_helper": ("mm.c", MM + FORWARD, "outer"),
    "not_the_reference": ("mm.c", MM + MM.replace("mm", "mm_ref"), "mm"),
    "nested_namespaces": ("mm.cc", f"namespace la {{ namespace {{ {MM} }} }}", "mm"),
    "extern_c": ("mm.cpp", f'extern "C" {{ {MM} }}', "mm"),
    "instantiated_template": (
        "mm.cpp",
        f"template <class T = int> {MM.replace('float', 'T')} template void mm<float>{PARAMETERS};",
        "mm<float>",
    ),
    "openmp": (
        "mm.c",
        "#include <omp.h>\n" + MM.replace("{", "{ omp_set_num_threads(2);\n#pragma omp parallel for", 1),
        "mm",
    ),
    "awkward_name": ("""-a "b" 'c' $(d).c""", MM, "mm"),
}

REFUSALS = {
    "syntax": ("mm.c", "\nvoid mm(void) { oops }", ["mm.c:1:", "oops"]),
    "tie": ("mm.c", MM + MM.replace("mm", "tiled"), ["mm, tiled", "--function"]),
    "globals": ("mm.c", "float A, B, C; void matmul(void) { C = A * B; }", ["matmul", "globals"]),
    "template": ("mm.cpp", f"template <class T> {MM.replace('float', 'T')}", ["never instantiated"]),
    "struct": (
        "mm.c",
        "struct m { float *x; }; void mm(struct m *a, struct m *b, struct m *c) {}",
        ["parameter a", "struct"],
    ),
    "element": ("mm.c", MM.replace("float", "short"), ["points to short", "32-bit"]),
    "undefined": (
        "mm.c",
        "void missing(void);" + MM.replace("{", "{ missing();", 1),
        ["does not link", "missing"],
    ),
    "not_elf": ("mm.o", "text", ["cannot read mm.o"]),
    "other_kind": ("mm.py", "", ["mm.py", ".cpp"]),
}


@pytest.fixture(autouse=True)
def native(need):
    need("x86")


@pytest.mark.parametrize("case", CHOICES)
def test_finds_and_calls_the_kernel(check, kernel, case):
    name, source, function = CHOICES[case]
    report = check(*ONE_SHAPE, "--", kernel(source, name))
    assert (report["verdict"], report["kernel"]["function"]) == ("correct", function)


@pytest.mark.parametrize("case", REFUSALS)
def test_refusal_names_cause_and_remedy(glassmm, kernel, case):
    name, source, words = REFUSALS[case]
    message = glassmm("check", kernel(source, name), status=2).stderr
    assert [word for word in words if word not in message] == [], message


def test_missing_compiler_is_named(glassmm, kernel):
    assert "no-such-cc" in glassmm("check", kernel(MM), "--cc", "no-such-cc", status=2).stderr


def test_function_option_settles_a_tie(check, kernel):
    name = kernel(MM + MM.replace("mm", "tiled").replace("k = 0", "k = 1"))
    assert check(name, "--function", "tiled", *ONE_SHAPE)["verdict"] == "wrong"


def test_type_option_chooses_among_overloads(check, kernel):
    name = kernel(MM + MM.replace("float", "double"), "mm.cpp")
    assert check(name, "--type", "f64", *ONE_SHAPE)["verdict"] == "correct"


def test_several_files_with_includes_and_defines(check, kernel, tmp_path):
    (tmp_path / "my headers").mkdir()
    kernel(f"void mm{PARAMETERS};", "my headers/mm.h")
    files = (
        kernel("#include <mm.h>\n" + FORWARD, "outer.c"),
        kernel(MM.replace("k = 0", "k = FIRST + SECOND")),
    )
    report = check(*files, "-I", "my headers", "-D", "FIRST=1", "--cflags", "'-DSECOND=(0 - 1)'", *ONE_SHAPE)
    assert (report["verdict"], report["kernel"]["function"]) == ("correct", "outer")


@pytest.mark.parametrize(
    ("output", "flags", "extra"),
    [
        ("mm.o", ["-c"], MAIN),
        ("mm.so", ["-shared", "-fPIC", "-Wl,-soname,libother.so.1"], ""),
        ("mm.s", ["-S"], MAIN),
    ],
    ids=["object", "library", "assembly"],
)
def test_takes_what_is_already_compiled(check, kernel, tmp_path, output, flags, extra):
    subprocess.run(
        ["gcc", "-O2", "-g", *flags, kernel(MM + FORWARD + extra), "-o", output], cwd=tmp_path, check=True
    )
    report = check(output, *ONE_SHAPE)
    assert (report["verdict"], report["kernel"]["function"]) == ("correct", "outer")


@pytest.mark.parametrize(
    ("prelude", "target"),
    [
        ("#if 0\n#include <arm_neon.h>\n#endif\n// __m512\n", "x86"),
        ("#if defined __ARM_NEON\n#error\n#elif !defined __AVX2__\n#error\n#endif\n", "avx2"),
        ('__attribute__((target("avx2,fma")))', "avx2"),
        ("#ifndef __ARM_FEATURE_SVE\n#error\n#endif\n", "sve"),
    ],
    ids=["dead_code", "branches", "attribute", "arm_only"],
)
def test_target_follows_the_code(check, kernel, need, prelude, target):
    need(target)
    assert check(kernel(prelude + MM), *ONE_SHAPE)["kernel"]["target"] == target


def test_unset_sum_survives_the_optimiser(check, kernel):
    assert check(kernel(MM.replace("sum = 0", "sum")), *ONE_SHAPE)["verdict"] == "wrong"


def test_aligned_load_is_not_folded_away(check, kernel, need):
    need("avx2")
    name = kernel(f"""
        #include <xmmintrin.h>
        __attribute__((target("avx2"))) void mm{PARAMETERS} {{
            for (int i = 0; i < M; i++)
                for (int j = 0; j < N; j += 4) {{
                    __m128 sum = _mm_setzero_ps();
                    for (int k = 0; k < K; k++)
                        sum += _mm_set1_ps(A[i * K + k]) * _mm_load_ps(B + k * N + j);
                    _mm_storeu_ps(C + i * N + j, sum);
                }}
        }}""")
    finding = check(name, "--multiple-of", "N=4", "--shape", "3x8x7")["findings"][0]
    assert (finding["kind"], finding["file"], finding["line"]) == ("misaligned", "mm.c", 7)


def test_mended_listing_keeps_its_name_and_lines(glassmm, check, kernel):
    name = kernel(
        """
        .intel_syntax noprefix
        .file "old.ll"
        .globl mm
        mm:
        .cfi_startproc
        ud2
        """,
        'old "one".s',
    )
    options = ("--args", "M,N,K,A,B,C", "--type", "f32", *ONE_SHAPE)
    finding = check(name, *options)["findings"][0]
    assert (finding["file"], finding["line"]) == (name, 6)
    assert ".cfi_endproc" in glassmm("check", name, *options, status=1).stderr


def test_old_gather_sizes_are_mended(glassmm, kernel, need):
    need("avx512")
    name = kernel(
        """
        .intel_syntax noprefix
        .globl mm
        mm: ret
        vpgatherqd ymm0 {k2}, zmmword ptr [zmm14]
        vscatterdpd zmmword ptr [rax + 8*ymm1] {k1}, zmm2
        """,
        "mm.s",
    )
    result = glassmm("check", name, "--args", "M,N,K,A,B,C", "--type", "f32", *ONE_SHAPE, status=1)
    assert "mended 2 gather or scatter operands" in result.stderr


def test_streaming_attributes_are_found_through_macros(check, kernel, need):
    need("sme")
    name = kernel(f"""
        #include <arm_sme.h>
        #define SME __arm_streaming __arm_inout("za")
        static void mm{PARAMETERS} SME {{
            svbool_t rows = svwhilelt_b32(0, 1), columns = svwhilelt_b32(0, N);
            for (int i = 0; i < M; i++) {{
                svzero_za();
                for (int k = 0; k < K; k++)
                    svmopa_za32_m(0, rows, columns, svdup_f32(A[i * K + k]), svld1(columns, B + k * N));
                svst1_hor_za32(0, 0, columns, C + i * N);
            }}
        }}""")
    report = check(name, "--vl", "512", *ONE_SHAPE)
    assert (report["verdict"], report["kernel"]["target"]) == ("correct", "sme")
