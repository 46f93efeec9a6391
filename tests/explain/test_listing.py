"""Which instructions explain lists, at which lines, and in which loops."""

import random
import re
import shutil
import subprocess

import pytest

SOURCE = """\
#include <string.h>
__attribute__((noinline)) static float dot(int K, int N, const float *a, const float *b)
{
    float s = 0;
    for (int k = 0; k < K; k++)
        s += a[k] * b[k * N];
    return s * 1.000001f + 0x1p-100f;
}
void mm(int M, int N, int K, const float *A, const float *B, float *C)
{
    memset(C, 0, sizeof *C * M * N);
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++)
            C[i * N + j] += dot(K, N, A + i * K, B + j);
}
long unrelated(void) { return 0x123456789abcdef; }
"""

COMPILERS = {"x86": ["gcc"], "a64": ["aarch64-linux-gnu-gcc"]}


def tool(folder, *words):
    if not shutil.which(words[0]):
        pytest.skip(f"there is no {words[0]}")
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """built(isa) is a folder with SOURCE as mm.c, mm.o and mm.so."""
    folders = {}

    def make(isa):
        if isa not in folders:
            folder = tmp_path_factory.mktemp(isa)
            (folder / "mm.c").write_text(SOURCE)
            tool(folder, *COMPILERS[isa], "-O2", "-g", "-fPIC", "-c", "mm.c")
            tool(folder, *COMPILERS[isa], "-shared", "mm.o", "-o", "mm.so")
            folders[isa] = folder
        return folders[isa]

    return make


@pytest.fixture
def read(explain, tmp_path):
    """read(text, *options) explains that text as a listing."""

    def run(text, *options, name="mm.lst", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return explain(name, "--static", *options)

    return run


def depths(report):
    return sorted(loop["depth"] for loop in report["loops"])


def spans(report):
    return [(loop["first"], loop["last"], loop["depth"]) for loop in report["loops"]]


def assert_quotes(report, text):
    lines = text.split("\n")
    for entry in report["instructions"]:
        assert entry["asm"] in " ".join(lines[entry["line"] - 1].split())


DUMPS = [
    ("x86", "objdump -d mm.o"),
    ("x86", "objdump -d -r -S -l -M intel mm.o"),
    ("x86", "objdump -d -r -w --no-show-raw-insn mm.o"),
    ("x86", "objdump -d -S -M intel --no-show-raw-insn mm.so"),
    ("x86", "objdump -d --no-addresses mm.so"),
    ("x86", "objdump -d --visualize-jumps mm.so"),
    ("x86", "llvm-objdump-19 -d -r -S -l mm.o"),
    ("x86", "llvm-objdump-19 -d -M intel --no-show-raw-insn --no-leading-addr --symbolize-operands mm.so"),
    ("a64", "aarch64-linux-gnu-objdump -d -r -S mm.o"),
    ("a64", "aarch64-linux-gnu-objdump -d --no-show-raw-insn mm.so"),
    ("a64", "llvm-objdump-19 -d --source mm.so"),
    ("a64", "llvm-objdump-19 -d --no-show-raw-insn --no-leading-addr mm.o"),
]


@pytest.mark.parametrize(("isa", "command"), DUMPS)
def test_a_disassembly_gives_the_function_its_helper_and_their_loops(built, read, isa, command):
    text = tool(built(isa), *command.split())
    report = read(text, "--function", "mm")
    assert_quotes(report, text)
    labels = {entry["label"] for entry in report["instructions"]}
    assert {"mm", "dot"} <= labels
    assert "unrelated" not in labels
    assert depths(report) == [1, 1, 2]
    assert [entry["asm"] for entry in report["instructions"] if not entry["description"]] == []


@pytest.mark.parametrize("options", ["", "/r", "/s"])
def test_gdbs_disassembly_is_read(built, read, options):
    text = tool(built("x86"), "gdb", "-nx", "-batch", "-ex", f"disassemble {options} dot", "mm.so")
    report = read(text)
    assert_quotes(report, text)
    assert report["instructions"][0]["label"] == "dot"
    assert depths(report) == [1]
    assert report["undescribed"] == 0


@pytest.mark.parametrize("command", ["objdump -d -l mm.o", "llvm-objdump-19 -d -l mm.o"])
def test_source_lines_come_from_the_listing(built, read, command):
    report = read(tool(built("x86"), *command.split()), "--function", "dot")
    in_loop = [entry for entry in report["instructions"] if entry["loop"] is not None]
    assert {entry["source_line"] for entry in in_loop if "mulss" in entry["asm"]} == {6}


def test_wrapped_bytes_belong_to_the_line_before(built, read):
    report = read(tool(built("x86"), "objdump", "-d", "mm.o"), "--function", "unrelated")
    assert [entry["asm"] for entry in report["instructions"]] == ["movabs $0x123456789abcdef,%rax", "ret"]
    assert report["undescribed"] == 0


@pytest.mark.parametrize("isa", ["x86", "a64"])
@pytest.mark.parametrize("file", ["mm.o", "mm.so"])
def test_built_code_names_what_it_calls(built, explain, isa, file):
    report = explain(built(isa) / file, "--static", "--function", "mm")
    entries = report["instructions"]
    calls = [entry["asm"].split()[1] for entry in entries if entry["asm"].startswith(("call ", "bl "))]
    assert calls == ["memset", "dot"]
    assert [entry["line"] for entry in entries] == list(range(1, len(entries) + 1))
    assert entries[0]["label"] == "mm"
    assert "nop" not in entries[-1]["asm"]
    assert depths(report) == [1, 1, 2]
    for entry in entries:
        if entry["destination"]:
            assert entry["asm"].endswith(" " + entries[entry["destination"] - 1]["label"])


@pytest.mark.parametrize("isa", ["x86", "a64"])
@pytest.mark.parametrize("flags", [[], ["-g"]], ids=["plain", "with-loc"])
def test_assembly_keeps_its_own_lines_and_spelling(built, read, isa, flags):
    text = tool(built(isa), *COMPILERS[isa], "-O2", "-S", *flags, "mm.c", "-o", "-")
    report = read(text, "--function", "mm", name="mm.s")
    assert_quotes(report, text)
    lines = text.split("\n")
    body = range(lines.index("dot:"), lines.index("unrelated:"))
    written = [number + 1 for number in body if re.match(r"\t[a-z]", lines[number])]
    assert sorted(entry["line"] for entry in report["instructions"]) == written
    assert depths(report) == [1, 1, 2]


def test_a_macros_instructions_are_spelt_out_at_its_line(read):
    text = ".macro twice r\n inc \\r\n inc \\r\n.endm\n"
    text += ".globl mm\nmm:\n1: dec %rdi # count\n twice %rax\n jnz 1b\n ret\n"
    entries = read(text, name="mm.s")["instructions"]
    assert [entry["asm"] for entry in entries] == ["dec %rdi", "inc rax", "inc rax", "jnz 1b", "ret"]
    assert (entries[0]["label"], entries[3]["destination"]) == ("1", 7)


EXPLORER = """\
blas::mm(float const*, float*, int):
        vbroadcastss    ymm1, DWORD PTR .LC0[rip]
.L3:                                    # =>This Inner Loop Header: Depth=1
        vfmadd231ps     ymm0, ymm1, YMMWORD PTR [rdi+rax]
        frobnicate      ymm0
        add     rax, 32
        jne     .L3
        jmp     blas::rest(float*, int)
.LC0:
        .long   1065353216
"""


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_bare_instructions_are_read_and_a_bad_one_stays(read, encoding, newline):
    report = read(EXPLORER.replace("\n", newline), "--function", "mm", encoding=encoding)
    assert [entry["line"] for entry in report["instructions"]] == [2, 4, 5, 6, 7, 8]
    assert [entry["line"] for entry in report["instructions"] if not entry["description"]] == [5]
    assert spans(report) == [(4, 7, 1)]


def test_gccs_intel_spellings_are_read(read):
    lines = [
        "movsx r8, r13d",
        "movsx rax, DWORD PTR 88[rsp]",
        "movsx rax, r8w",
        "vgatherdps ymm1, DWORD PTR [rcx+ymm4*4], ymm5",
        "vgatherqpd zmm1{k1}, ZMMWORD PTR [rcx+zmm4*8]",
        "vscatterdpd QWORD PTR [rcx+ymm4*8]{k1}, zmm1",
        "mov edi, OFFSET FLAT:.LC0",
    ]
    report = read("\n".join(lines))
    assert [entry["asm"] for entry in report["instructions"] if entry["description"]] == lines


@pytest.mark.parametrize("isa", ["x86", "a64"])
def test_gccs_unrolled_and_jammed_k_loop_is_listed(read, tmp_path, isa):
    (tmp_path / "mm.c").write_text(
        """void mm(int M, int N, int K, const float *restrict A, const float *restrict B, float *restrict C) {
            for (int i = 0; i < M; i++)
                for (int k = 0; k < K; k++)
                    for (int j = 0; j < N; j++)
                        C[i * N + j] += A[i * K + k] * B[k * N + j];
        }"""
    )
    flags = ["-march=haswell", "-masm=intel"] if isa == "x86" else []
    report = read(tool(tmp_path, *COMPILERS[isa], "-O3", *flags, "-S", "mm.c", "-o", "-"))
    vector = [e for e in report["instructions"] if re.match(r"vfmadd\w+ps ymm|fmla v\d+\.4s", e["asm"])]
    assert {report["loops"][entry["loop"]]["depth"] for entry in vector} == {3}
    assert report["undescribed"] == 0


def test_a_word_that_the_disassembler_did_not_know_is_decoded(read):
    report = read("  10:\t80812000 \t.inst\t0x80812000 ; undefined\n  14:\t80812000 \t.word\t0x80812000\n")
    assert [entry["asm"] for entry in report["instructions"]] == [
        "fmopa za0.s, p0/m, p1/m, z0.s, z1.s",
        ".word 0x80812000",
    ]
    assert report["undescribed"] == 1


def test_a_backward_jump_that_closes_no_cycle_is_no_loop(read):
    assert read("jmp b\na: inc rax\nret\nb: dec rax\njmp a\n")["loops"] == []


def reach(starts, edges, without=None):
    seen, pending = set(), list(starts)
    while pending:
        if (node := pending.pop()) not in seen and node != without:
            seen.add(node)
            pending += edges[node]
    return seen


def natural_loops(successors):
    """By the definition: a head dominates what cannot be reached without it."""
    nodes = range(len(successors))
    predecessors = [[source for source in nodes if node in successors[source]] for node in nodes]
    return [
        (head, {head} | reach(tails, predecessors, head))
        for head in nodes
        if (tails := set(predecessors[head]) - reach([0], successors, head))
    ]


def strong_components(successors):
    ahead = [reach(targets, successors) for targets in successors]
    cyclic = [node for node, seen in enumerate(ahead) if node in seen]
    return {frozenset(other for other in ahead[node] if node in ahead[other]) for node in cyclic}


@pytest.mark.parametrize("seed", range(12))
def test_random_branches_give_every_natural_loop_and_leave_no_cycle_out(read, seed):
    chance, count, forwards = random.Random(seed), 60, 3 if seed < 4 else 9
    jumps = {i: min(max(i + chance.randint(-9, forwards), 0), count) for i in chance.sample(range(count), 18)}
    text = "".join(f"l{i}: jne l{jumps[i]}\n" if i in jumps else f"l{i}: inc rax\n" for i in range(count))
    report = read(f"{text}l{count}: ret\n")
    successors = [[i + 1, jumps.get(i, i + 1)] for i in range(count)] + [[]]
    loops = report["loops"]
    bodies = [set() for _ in loops]
    for entry in report["instructions"]:
        index = entry["loop"]
        while index is not None:
            bodies[index].add(entry["line"] - 1)
            index = loops[index]["parent"]
    found = [(loop["head"] - 1, body) for loop, body in zip(loops, bodies, strict=True)]
    assert [loop for loop in natural_loops(successors) if loop not in found] == []
    outermost = {frozenset(body) for loop, body in zip(loops, bodies, strict=True) if loop["depth"] == 1}
    assert outermost == strong_components(successors) != set()
    for head, body in found:
        within = [[to for to in targets if to in body] for targets in successors]
        assert reach(within[head], within) == body


# The shape of gcc -O3's unroll-and-jam: the test for a short row stands before the k loop and at its end.
TWO_WAYS_IN = """\
.intel_syntax noprefix
.globl mm
mm: xor eax, eax
    test esi, esi
    {before} short_row
long_row:
    mov r10d, 2
delay:
    dec r10d
    jnz delay
work:
    movss xmm0, [rcx + 4*rax]
    mulss xmm0, [r8 + 4*rax]
    addss xmm0, [r9]
    movss [r9], xmm0
    inc eax
    cmp eax, edx
    jge done
    test eax, 1
    jz long_row
short_row:
    jmp work
done:
    ret
"""


@pytest.mark.parametrize("before", ["jz", "jnz"])
def test_a_loop_with_two_ways_in_is_one_loop_whose_passes_are_counted(explain, need, tmp_path, before):
    need("x86")
    (tmp_path / "mm.s").write_text(TWO_WAYS_IN.format(before=before))
    report = explain("mm.s", "--args", "M,N,K,A,B,C", "--type", "f32", "--update", "add", "--shape", "1x1x7")
    assert spans(report) == [(7, 22, 1), (9, 10, 2)]
    assert (report["loops"][0]["over"], report["loops"][0]["passes"]) == ("k", 7)


def test_a_jump_into_the_middle_of_a_loop_adds_no_loop(read):
    assert spans(read("jz b\na: inc rax\nb: dec rcx\njnz a\nret\n")) == [(2, 4, 1)]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", [], "holds no x86-64 or AArch64 instruction"),
        (b"Dear reader,\nthere is nothing here.\n", [], "holds no x86-64 or AArch64 instruction"),
        (b"inc rax\0\1\2", [], "binary data"),
        (b"\nmm.o:     file format elf64-littleriscv\n", [], "elf64-littleriscv"),
        (b"dot:\n inc rax\n ret\n", ["--function", "mm"], "no function 'mm': it has dot"),
        (b"nop\n" * 50001, [], "more than 50000 instructions"),
        (b"\n" * 500002, [], "more than 500000 lines"),
        (b" " * (16 << 20) + b"\n", [], "larger than 16 MiB"),
    ],
    ids=["empty", "prose", "binary", "riscv", "function", "instructions", "lines", "size"],
)
def test_a_bad_listing_is_refused_with_its_cause(glassmm, tmp_path, content, options, message):
    (tmp_path / "mm.lst").write_bytes(content)
    assert message in glassmm("explain", "mm.lst", *options, status=2).stderr


def test_the_knl_listing_has_its_loop_nest_at_its_own_lines(explain, shared):
    path = shared / "cases" / "knl_listing.s"
    report = explain(path, "--static")
    assert_quotes(report, path.read_text())
    assert spans(report) == [(87, 215, 1), (94, 210, 2), (107, 163, 3), (184, 203, 3)]


def test_a_fragment_has_its_loop(explain, shared):
    assert spans(explain(shared / "cases" / "sme_loop.lst")) == [(1, 7, 1)]


@pytest.mark.parametrize(
    "storage", [[], ["--transpose-b"], ["--layout", "col", "--transpose-a"]], ids=" ".join
)
def test_a_built_in_back_end_lists_the_kernel_that_multiplies(explain, need, storage):
    need("avx2")
    report = explain("--builtin", "avx2", "--shape", "16x16x24", *storage)
    multiplies = [entry for entry in report["instructions"] if entry["asm"].startswith("vfmadd")]
    assert sum(entry["executions"] * (entry["lanes"] or 0) for entry in multiplies) >= 16 * 16 * 24
    assert not {"getenv", "gmm_workspace_acquire"} & {entry["function"] for entry in report["instructions"]}
    assert report["undescribed"] == 0


def test_a_shared_librarys_code_is_found_where_the_loader_put_it(explain, kernel, tmp_path):
    tool(
        tmp_path,
        "gcc",
        "-O1",
        "-g",
        "-shared",
        "-fPIC",
        kernel(SOURCE.replace("1.000001f", "1")),
        "-o",
        "mm.so",
    )
    entries = explain("mm.so", "--function", "mm", "--shape", "2x3x4")["instructions"]
    assert [entry["executions"] for entry in entries if entry["label"] == "dot"] == [2 * 3]
