"""A64 descriptions and lane diagrams, against QEMU and what compilers emit.

GLASSMM_FULL_SWEEP=1 tries every compiler, level and built-in kernel in place of a few.
"""

import itertools
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
SIGNATURE = ["--static", "--function", "mm", "--args", "M,N,K,A,B,C", "--type", "f32"]
ARCH = ".arch armv9-a+sme2+sve2p1+sme-i16i64+i8mm+bf16\n"

PAIRINGS = ["zip1", "zip2", "uzp1", "uzp2", "trn1", "trn2"]
NEON = [
    *(f"{m} v0.{t},v1.{t},v2.{t}" for m in PAIRINGS for t in ["8b", "16b", "4h", "8h", "2s", "4s", "2d"]),
    *(f"ext v0.{n}b,v1.{n}b,v2.{n}b,#{i}" for n in (8, 16) for i in range(n)),
    *"""rev64 v0.4s,v1.4s; rev64 v0.4h,v1.4h; rev32 v0.8h,v1.8h; rev16 v0.16b,v1.16b; dup v0.4s,v1.s[3]
    dup v0.2s,v1.s[2]; dup v0.8b,v1.b[13]; dup v0.2d,v1.d[1]; mov v0.s[1],v1.s[3]; mov v0.d[1],v1.d[0]
    mov v0.h[7],v0.h[2]; zip1 v0.4s,v1.4s,v1.4s""".replace("\n", ";").split(";"),
]
SCALABLE = [
    *(f"{m} z0.{t},z1.{t},z2.{t}" for m in [*PAIRINGS, "zipq1", "zipq2", "uzpq1", "uzpq2"] for t in "bhsd"),
    *(f"rev z0.{t},z1.{t}" for t in "bhsd"),
    *(f"ext z0.b,{sources},#{i}" for sources in ("z0.b,z1.b", "{z1.b,z2.b}") for i in (0, 3, 6, 20, 40, 200)),
    *(f"extq z0.b,z0.b,z1.b,#{i}" for i in (1, 4, 14)),
    *(f"dup z0.s,z1.s[{i}]" for i in (1, 7, 8, 15)),
    "dupq z0.s,z1.s[2]",
    *(f"{m} {{z0.{t},z1.{t}}},z2.{t},z3.{t}" for m in ("zip", "uzp") for t in "bhsd"),
    *(f"{m} {{z0.{t}-z3.{t}}},{{z0.{t}-z3.{t}}}" for m in ("zip", "uzp") for t in "bhsd"),
]


@pytest.fixture
def describe(explain, kernel, need):
    """describe(lines, vl) is the JSON of each instruction."""
    need("sme2")

    def run(lines, vl=512):
        source = kernel(f"{ARCH}.globl mm\n.type mm,%function\nmm:\n" + "\n".join([*lines, "ret\n"]), "mm.s")
        found = explain(source, *SIGNATURE, "--target", "sme2", "--vl", vl)["instructions"]
        assert len(found) == len(lines) + 1
        return found[:-1]

    return run


def drawn(diagram, size):
    """The bytes of each register that is drawn, if registers 0 to 3 held 1, 2 ... modulo 255."""
    registers = {}
    rows = diagram.splitlines()
    for title, row in zip(rows[::2], rows[1::2], strict=True):
        bits, _, *cells = row.replace("|", "").split()
        width = int(bits) // 8
        for cell in cells:
            source = re.fullmatch(r"[vz](\d)\[(\d+)\]", cell)
            start = source and int(source[1]) * size + int(source[2]) * width
            lane = [(start + byte) % 255 + 1 if source else 0 for byte in range(width)]
            registers.setdefault(int(title[1]), []).extend(lane)
    return registers


def executed(lines, size, emulator, folder):
    """Registers 0 to 3 after each line, from that same start."""
    load, store = (
        "".join(f"{move} z{i},[{base},#{i},mul vl]\n" for i in range(4))
        for move, base in (("ldr", "x3"), ("str", "x1"))
    )
    body = "".join(f"{load}{line}\n{store}addvl x1,x1,#4\n" for line in lines)
    total = 4 * size * len(lines)
    (folder / "run.s").write_text(f"""{ARCH}.globl _start
        _start: ldr x3,=start; ldr x1,=results; smstart
        {body}
        smstop
        mov x0,#1; ldr x1,=results; ldr x2,={total}; mov x8,#64; svc #0 // write
        mov x0,#0; mov x8,#93; svc #0 // exit
        .data
        start: .byte {",".join(str(i % 255 + 1) for i in range(4 * size))}
        results: .zero {total}
    """)
    compiler = ["clang-19", "--target=aarch64-linux-gnu", "-nostdlib", "-static"]
    subprocess.run([*compiler, "-o", "run", "run.s"], cwd=folder, check=True)
    command = [emulator, "-cpu", f"max,sme-default-vector-length={size}", "run"]
    data = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    registers = [list(data[at : at + size]) for at in range(0, total, size)]
    return [registers[at : at + 4] for at in range(0, len(registers), 4)]


@pytest.mark.parametrize("size", [32, 64])
def test_diagrams_show_what_the_emulator_does(describe, glassmm, tmp_path, size):
    lines = NEON + SCALABLE
    emulator = json.loads(glassmm("info", "--json").stdout)["emulation"]["emulator"]["path"]
    results = executed(lines, size, emulator, tmp_path)
    for line, found, result in zip(lines, describe(lines, 8 * size), results, strict=True):
        registers = drawn(found["diagram"], size)
        assert len(registers) == (4 if "-" in line else 2 if " {" in line else 1), line
        length = size if line in SCALABLE else 8 if re.search(r"v0\.(8b|4h|2s)", line) else 16
        assert registers == {number: result[number][:length] for number in registers}, line


WORDS = {
    "sub x11,x0,x10": ("add", "subtract x10 from x0 in 64 bits"),
    "add x1,x3,w8,sxtw #2": ("add", "add w8 (sign-extended from 32 bits and shifted left by 2) to x3"),
    "subs w0,w0,#1,lsl #12": ("add", "subtract 4096 from w0 in 32 bits, and set the flags"),
    "cmp x0,x1,lsr #1": ("compare", "compare x0 with x1 (shifted right by 1)"),
    "fsub v0.4s,v1.4s,v2.4s": ("add", "subtract 4 32-bit floats in v2 from v1"),
    "msub x0,x1,x2,x3": ("multiply", "multiply x1 by x2 in 64 bits and subtract from x3"),
    "ucvtf d0,w1": ("convert", "a 32-bit integer, unsigned, to a 64-bit float"),
    "fcvt d0,s0": ("convert", "a 32-bit float to a 64-bit float"),
    "eor v0.16b,v1.16b,v1.16b": ("zero", "zero v0"),
    "eor v0.16b,v1.16b,v2.16b": ("arithmetic", "exclusive or"),
    "fmla v0.4s,v1.4s,v2.s[3]": ("multiply", "4 32-bit floats by lane 3 of v2 and add to v0"),
    "fmla z0.s,z1.s,z2.s[3]": ("multiply", "16 32-bit floats by lane 3 of each 128 bits of z2"),
    "fmad z3.s,p1/m,z4.s,z2.s": ("multiply", "in z3 by z4 and add z2, where p1 is on (others kept)"),
    "sdot v0.4s,v1.16b,v2.16b": ("multiply", "16 signed 8-bit integers and add each 4 products"),
    "ldr q0,[x0],#16": ("load", "from x0, then add 16 to x0"),
    "ld1sb z0.s,p0/z,[x1,#1,mul vl]": (
        "load",
        "(sign-extended to 32 bits) from x1 + 1/4 of a vector (16 bytes)",
    ),
    "ld1d z2.d,p0/z,[x2,z3.d,lsl #3]": ("gather", "8 64-bit values from x2 + 8*z3.d"),
    "ld1w {z0.s-z3.s},pn8/z,[x0]": ("load", "4 vectors of 16 32-bit values from x0, in the lanes that pn8"),
    "st1w {za1v.s[w12,2]},p0,[x0]": ("store", "column w12+2 of za1.s"),
    "whilelo p0.s,x1,x2": ("mask", "32-bit lanes of p0 while x1 + lane < x2 (unsigned)"),
    "cntd x0,all,mul #3": ("constant", "3 times the number of 64-bit lanes in a vector (24)"),
    "fmopa za2.s,p0/m,p1/m,z0.s,z1.s": (
        "outer",
        "16x16 tile za2.s, in the rows on in p0 and the columns on in p1",
    ),
    "smopa za0.s,p0/m,p1/m,z0.b,z1.b": ("outer", "add 4 outer products of signed 8-bit integers"),
    "smstart sm": ("mode", "enter streaming mode, with ZA as it was"),
    "msr tpidr2_el0,xzr": ("upkeep", "clear the pointer"),
}


def test_words_give_the_element_count_predicate_and_idiom(describe):
    for (line, (operation, words)), found in zip(WORDS.items(), describe(list(WORDS)), strict=True):
        assert found["operation"].startswith(operation), line
        assert words in found["description"], line


def test_a_branch_is_worded_for_what_set_its_flags(describe):
    cases = [
        ("whilelo p0.s,x0,x1", "b.any", "any lane is on"),
        ("whilelt pn8.s,x0,x1,vlx2", "b.mi", "the first lane is on"),
        ("ptest p0,p1.b", "b.eq", "no lane is on"),
        ("fcmp s0,s1", "b.mi", "less"),
        ("fcmp d0,#0.0", "b.hi", "greater or unordered"),
        ("cmp x0,x1", "b.mi", "negative"),
        ("cmp x0,x1", "b.any", "not equal"),
    ]
    found = describe([line for test, branch, _ in cases for line in (test, f"{branch} 1f; 1:")])
    assert [each["description"] for each in found[1::2]] == [f"branch if {words}" for *_, words in cases]


def test_an_instruction_in_no_table_is_counted_and_not_described(explain, kernel):
    found = explain(kernel("aese v0.16b, v1.16b\nfadd v0.4s, v0.4s, v1.4s\n", "fragment.lst"))
    assert [each["description"] for each in found["instructions"]] == [None, "add 4 32-bit floats"]
    assert found["undescribed"] == 1


FULL_SWEEP = os.environ.get("GLASSMM_FULL_SWEEP") == "1"
GCC = "aarch64-linux-gnu-gcc"
LEVELS = [f"-O{level}{math}" for level in range(4) for math in ("", " -ffast-math")]
BUILDS = itertools.product([GCC, "clang-19"], LEVELS, ["neon", "sve"])
FEW_BUILDS = [(GCC, "-O3 -ffast-math", "sve"), ("clang-19", "-O2", "neon")]
SHAPE = [] if FULL_SWEEP else ["--shape", "20x20x8"]
BUILTINS = itertools.product(["neon", "sme", "sme2"], ["f32", "f64", "i32"])


def undescribed(explanation):
    assert len(explanation["instructions"]) > 100
    return {each["asm"] for each in explanation["instructions"] if not each["description"]}


@pytest.mark.parametrize(("compiler", "level", "target"), list(BUILDS) if FULL_SWEEP else FEW_BUILDS)
def test_all_that_compilers_make_of_loop_nests_is_described(explain, need, compiler, level, target):
    need(target)
    options = ["--cc", compiler, "--cflags", level, "--target", target]
    assert undescribed(explain(HERE / "data" / "loop_nests.c", *SIGNATURE, *options)) == set()


@pytest.mark.parametrize(("backend", "element"), list(BUILTINS) if FULL_SWEEP else [("sme2", "f32")])
def test_the_library_is_described(explain, need, backend, element):
    need(backend)
    assert undescribed(explain("--builtin", backend, "--type", element, "--vl", 128, *SHAPE)) == set()
