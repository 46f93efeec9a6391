"""x86 descriptions and lane diagrams, against this CPU, LLVM's comments and what compilers emit.

GLASSMM_FULL_SWEEP=1 tries every compiler, level and CPU in place of a few.
"""

import ctypes
import itertools
import os
import platform
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="it needs an x86 assembler")

SIGNATURE = ["--static", "--function", "mm", "--args", "M,N,K,A,B,C", "--type", "f32"]
REGISTER_BYTES = {"x": 16, "y": 32, "z": 64}

# N is any immediate, S one below 36, and V a register of each width.
SSE = """pshufd xmm0,xmm1,N; pshuflw xmm0,xmm1,N; pshufhw xmm0,xmm1,N; shufps xmm0,xmm1,N; shufpd xmm0,xmm1,N
    blendps xmm0,xmm1,N; blendpd xmm0,xmm1,N; pblendw xmm0,[rsi],N; insertps xmm0,xmm1,N
    palignr xmm0,xmm1,S; psrldq xmm0,S; pslldq xmm0,S; unpcklps xmm0,xmm1; unpckhpd xmm0,xmm1
    punpckhwd xmm0,xmm1; movhlps xmm0,xmm1; movlhps xmm0,xmm1; movhps xmm0,[rsi]; movlpd xmm0,[rsi]
    movss xmm0,xmm1; movsd xmm0,xmm1; movddup xmm0,[rsi]; pinsrb xmm0,eax,N; pinsrw xmm0,eax,N
    pinsrq xmm0,rax,N; pextrd eax,xmm1,N; pextrb eax,xmm1,N; extractps eax,xmm1,N; insertps xmm0,[rsi],N"""
ANY_WIDTH = """vpshufd V0,V1,N; vpshuflw V0,V1,N; vpshufhw V0,V1,N; vpermilps V0,V1,N; vpermilpd V0,V1,N
    vshufps V0,V1,V2,N; vshufpd V0,V1,V2,N; vpalignr V0,V1,V2,S; vpsrldq V0,V1,S; vpslldq V0,V1,S
    vunpcklps V0,V1,V2; vunpckhps V0,V1,[rsi]; vunpcklpd V0,V1,V2; vunpckhpd V0,V1,V2; vpunpcklbw V0,V1,V2
    vpunpckhbw V0,V1,V2; vpunpcklwd V0,V1,V2; vpunpckhwd V0,V1,V2; vpunpckldq V0,V1,V2; vpunpckhdq V0,V1,V2
    vpunpcklqdq V0,V1,V2; vpunpckhqdq V0,V1,V2; vmovsldup V0,V1; vmovshdup V0,V1; vmovddup V0,V1"""
AVX2 = """vpermq ymm0,ymm1,N; vpermpd ymm0,ymm1,N; vperm2f128 ymm0,ymm1,ymm2,N; vperm2i128 ymm0,ymm1,[rsi],N
    vblendps ymm0,ymm1,ymm2,N; vblendpd ymm0,ymm1,ymm2,N; vpblendd ymm0,ymm1,ymm2,N; vpblendw ymm0,ymm1,ymm2,N
    vinsertf128 ymm0,ymm1,xmm2,N; vinserti128 ymm0,ymm1,[rsi],N; vextractf128 xmm0,ymm1,N
    vextracti128 xmm0,ymm1,N; vinsertps xmm0,xmm1,xmm2,N; vpinsrd xmm0,xmm1,[rsi],N; vmovhlps xmm0,xmm1,xmm2
    vmovlhps xmm0,xmm1,xmm2; vmovhpd xmm0,xmm1,[rsi]; vmovlps xmm0,xmm1,[rsi]; vmovss xmm0,xmm1,xmm2"""
AVX512 = """vpermq zmm0,zmm1,N; vpermpd zmm0,zmm1,N; vshufi64x2 zmm0,zmm1,zmm2,N; vshuff32x4 zmm0,zmm1,[rsi],N
    vshufi32x4 ymm0,ymm1,ymm2,N; vshuff64x2 zmm0{k1},zmm1,zmm2,N; valignd zmm0,zmm1,zmm2,N
    valignq zmm0,zmm1,zmm2,N; valignq ymm0,ymm1,ymm2,N; vshufps zmm0{k1}{z},zmm1,zmm2,N"""
# LLVM has no comment for these, or one that ignores the broadcast.
AVX512_UNCOMMENTED = """vinserti64x4 zmm0,zmm1,ymm2,N; vinsertf32x4 zmm0{k1},zmm1,xmm2,N
    vinsertf32x8 zmm0,zmm1,[rsi],N; vinserti64x2 ymm0,ymm1,xmm2,N; vextracti64x4 ymm0,zmm1,N
    vextractf32x4 xmm0,zmm1,N; vshufi32x4 zmm0,zmm1,[rsi]{1to16},N; vunpckhpd zmm0,zmm1,[rsi]{1to8}"""


def instances(forms, widths="x"):
    """Each form, with seeded immediates."""
    rng = random.Random(6)
    return [
        form.strip()
        .replace("V", f"{width}mm")
        .replace("N", str(rng.randrange(256)))
        .replace("S", str(rng.randrange(36)))
        for form, width in itertools.product(re.split("[;\n]", forms), widths)
        for _ in range(8 if form[-1] in "NS" else 1)
    ]


def assembly(functions):
    bodies = (f".globl {name}\n.type {name},@function\n{name}:\n{body}\nret\n" for name, body in functions)
    return ".intel_syntax noprefix\n" + "".join(bodies) + '.section .note.GNU-stack,"",@progbits\n'


@pytest.fixture
def describe(explain, kernel):
    """describe(lines) is the JSON of each instruction."""

    def run(lines):
        found = explain(kernel(assembly([("mm", "\n".join(lines))]), "mm.s"), *SIGNATURE)["instructions"]
        assert len(found) == len(lines) + 1
        return found[:-1]

    return run


def drawn(diagram):
    """For each byte of the result, the operand and byte that it comes from, or None for zero."""
    result = []
    for row in diagram.splitlines()[1::2]:
        bits, _, *cells = row.replace("|", "").split()
        size = int(bits) // 8
        for cell in cells:
            name, _, lane = cell.removesuffix("]").partition("[")
            result += [(name, int(lane) * size + byte) if lane else None for byte in range(size)]
    return result


def commented(comment):
    """The same from LLVM's `xmm0 = xmm1[2,3],zero,mem[0]`."""
    lanes = []
    for name, numbers in re.findall(r"(\w+)(?:\[([\d,]+)\])?", comment.partition(" = ")[2]):
        source = "memory" if name == "mem" else name
        lanes += [(source, int(lane)) for lane in numbers.split(",")] if numbers else [None]
    size = REGISTER_BYTES[comment[0]] // len(lanes)
    return [lane and (lane[0], lane[1] * size + byte) for lane in lanes for byte in range(size)]


def executed(lines, width, folder):
    """What each line gives when registers 0 to 2 and memory hold the bytes 1, 2 ... and rax those of 2."""
    size = REGISTER_BYTES[width]
    prologue = "".join(f"vmovups {width}mm{i},[rdi+{size * i}]\n" for i in range(3))
    prologue += f"mov rax,[rdi+{2 * size}]\nlea rsi,[rdi+{3 * size}]\n" + "kxnorq k1,k1,k1\n" * (width == "z")
    functions = [
        (
            f"f{i}",
            f"{prologue}{line}\n" + ("mov [rdi],rax" if " eax," in line else f"vmovups [rdi],{width}mm0"),
        )
        for i, line in enumerate(lines)
    ]
    (folder / "run.s").write_text(assembly(functions))
    subprocess.run(["cc", "-shared", "-o", "run.so", "run.s"], cwd=folder, check=True)
    library = ctypes.CDLL(str(folder / "run.so"))
    for name, _ in functions:
        data = ctypes.create_string_buffer(bytes(i % 255 + 1 for i in range(4 * size)))
        library[name](data)
        yield list(data.raw)


@pytest.mark.parametrize(
    ("target", "width", "lines"),
    [
        ("avx2", "y", instances(f"{SSE};{AVX2}") + instances(ANY_WIDTH, "xy")),
        ("avx512", "z", instances(f"{ANY_WIDTH};{AVX512};{AVX512_UNCOMMENTED}", "z")),
    ],
    ids=["avx2", "avx512"],
)
def test_diagrams_show_what_the_cpu_does(describe, need, tmp_path, target, width, lines):
    need(target)
    places = {"memory": 3, "eax": 2, "rax": 2} | {f"{w}mm{i}": i for w in "xyz" for i in range(3)}
    for line, found, result in zip(lines, describe(lines), executed(lines, width, tmp_path), strict=True):
        sources = drawn(found["diagram"])
        expected = [(places[s[0]] * REGISTER_BYTES[width] + s[1]) % 255 + 1 if s else 0 for s in sources]
        destination = line.split()[1]
        assert len(expected) == REGISTER_BYTES.get(destination[0], found["element_bytes"]), line
        assert expected == result[: len(expected)], line


def test_avx512_diagrams_agree_with_llvm(describe):
    if not shutil.which("llvm-mc-19"):
        pytest.skip("there is no llvm-mc-19")
    # LLVM's comment is wrong for a palignr that shifts zeros in.
    lines = instances(f"{ANY_WIDTH};{AVX512}", "z")
    lines = [line for line in lines if "palignr" not in line or int(line.rpartition(",")[2]) <= 16]
    source = "\n".join([".intel_syntax noprefix", *lines])
    printed = subprocess.run(["llvm-mc-19"], input=source, capture_output=True, text=True, check=True).stdout
    for line, found, comment in zip(lines, describe(lines), re.findall("# (.*)", printed), strict=True):
        assert drawn(found["diagram"]) == commented(comment), line


def test_a_ternlog_formula_has_the_immediate_as_its_truth_table(describe):
    tables = range(1, 255)
    for table, found in zip(
        tables, describe([f"vpternlogd zmm0,zmm1,zmm2,{t}" for t in tables]), strict=True
    ):
        formula = found["description"].partition(" = ")[2]
        assert eval(formula, {"zmm0": 0xF0, "zmm1": 0xCC, "zmm2": 0xAA}) & 0xFF == table


WORDS = {
    "vshufi64x2 zmm1,zmm0,zmm0,14": ("shuffle", "picks 128-bit blocks 2,3,0,0"),
    "vpshufd zmm1,zmm0,238": ("shuffle", "16 32-bit integers: picks lanes 2,3,2,3 within each 128-bit block"),
    "vinserti64x4 zmm0,zmm1,ymm2,1": ("insert", "ymm2 as the high 256 bits of zmm1"),
    "vextractf32x4 xmm0,zmm1,2": ("extract", "128-bit block 2 of zmm1"),
    "vpgatherqd ymm0{k2},[zmm14*1]": ("gather", "8 32-bit integers from the 8 addresses in zmm14, where k2"),
    "vgatherdpd ymm0,[rax+xmm1*8],ymm2": (
        "gather",
        "4 doubles from rax + 8*xmm1 (32-bit indexes), where ymm2",
    ),
    "vscatterdps [rax+zmm1*4]{k1},zmm0": ("scatter", "16 floats to rax + 4*zmm1"),
    "vpmuludq zmm0,zmm1,zmm2": ("wide", "low 32 bits of 8 64-bit lanes"),
    "vpsrlq zmm0,zmm1,32": ("shift", "each of 8 64-bit integers right by 32"),
    "kxnorw k1,k0,k0": ("mask", "set all 16 bits of mask k1"),
    "vpxord zmm0,zmm1,zmm1": ("zero", "set zmm0 to zero"),
    "vpxord zmm0,zmm0,zmm1": ("arithmetic", "exclusive or"),
    "vpxord zmm0{k1},zmm1,zmm1": ("arithmetic", "where k1 is set; the rest keep"),
    "vpcmpeqd ymm0,ymm0,ymm0": ("constant", "every bit of ymm0"),
    "vpcmpud k1{k2},zmm0,zmm1,1": ("mask", "16 unsigned 32-bit integers of zmm0 with zmm1: <, where k2"),
    "vmovups zmm0{k1}{z},[rax]": ("load", "load 16 floats, where k1 is set; the rest become zero"),
    "vmaskmovpd [rax],ymm1,ymm2": ("store", "store 4 doubles, where ymm1 has its top bit set"),
    "vfmadd231ps zmm0,zmm1,[rax]{1to16}": (
        "multiply",
        "zmm0 += zmm1 * memory (one value from memory, broadcast)",
    ),
    "vfmadd132sd xmm0,xmm1,xmm2": ("multiply", "one double: xmm0 = xmm0 * xmm2 + xmm1"),
    "vfnmadd213pd ymm0,ymm1,ymm2": ("multiply", "4 doubles: ymm0 = ymm2 - ymm1 * ymm0"),
    "vpdpbusd zmm0,zmm1,zmm2": ("multiply", "4 products to each of 16 32-bit integers"),
    "vbroadcastss ymm0,[rax]": ("broadcast", "one float from memory to all 8 lanes"),
    "vcompressps [rax]{k1},zmm0": ("store", "those of 16 floats that k1 selects"),
    "vcvtpd2ps xmm0,ymm1": ("convert", "4 doubles to 4 floats"),
    "cvttsd2si rax,[rax]": ("convert", "one double to one signed 64-bit integer"),
    "vpmovzxbd zmm0,xmm1": ("convert", "16 8-bit integers to 32 bits"),
    "movsd xmm0,[rax]": ("load", "load one double"),
    "rep movsd": ("store", "rcx 32-bit values"),
    "lea rax,[rbx+rcx*4-8]": ("add", "rbx + 4*rcx - 8"),
    "add dword ptr [rbp-20],1": ("add", "add 1 to [rbp - 20]"),
    "xor eax,eax": ("zero", "set eax to zero"),
    "cmovg eax,ecx": ("arithmetic", "if greater (signed)"),
}


def test_words_give_the_element_count_mask_and_idiom(describe):
    for (line, (operation, words)), found in zip(WORDS.items(), describe(list(WORDS)), strict=True):
        assert found["operation"].startswith(operation), line
        assert words in found["description"], line


def test_details_tell_what_surprises(describe):
    details = {
        "vpgatherqd ymm0{k2},[zmm14*1]": "k2 is zero afterwards",
        "vpmuludq ymm0,ymm1,ymm2": "only the low half",
        "vpsllq ymm0,ymm1,32": "Each lane shifts on its own",
        "vmovaps ymm0,[rax]": "multiple of 32",
    }
    for words, found in zip(details.values(), describe(list(details)), strict=True):
        assert words in found["detail"]


def test_an_instruction_in_no_table_is_not_described(describe):
    lines = ["aesenc xmm0,xmm1", "paddd mm0,mm1", "rdtsc", "cmpsd"]
    assert [found["description"] for found in describe(lines)] == [None] * len(lines)


FULL_SWEEP = os.environ.get("GLASSMM_FULL_SWEEP") == "1"
COMPILERS, LEVELS = ["gcc", "clang-14", "clang-19"], ["-O0", "-O1", "-O2", "-O3", "-O3 -ffast-math"]
CPUS = ["x86-64", "nehalem", "haswell", "knl", "skylake-avx512", "icelake-server"]
FEW_BUILDS = [
    ("gcc", "-O0", "x86-64"),
    ("gcc", "-O3 -ffast-math", "icelake-server"),
    ("clang-19", "-O2", "haswell"),
]


def undescribed(explain, source, compiler, flags, *options):
    if not shutil.which(compiler):
        pytest.skip(f"there is no {compiler}")
    found = explain(source, "--cc", compiler, "--cflags", flags, *options)["instructions"]
    assert len(found) > 10
    return {each["asm"] for each in found if not each["description"]}


@pytest.mark.parametrize(
    ("compiler", "level", "cpu"),
    list(itertools.product(COMPILERS, LEVELS, CPUS)) if FULL_SWEEP else FEW_BUILDS,
)
def test_all_that_compilers_make_of_loop_nests_is_described(explain, compiler, level, cpu):
    source = Path(__file__).parent / "data" / "loop_nests.c"
    assert undescribed(explain, source, compiler, f"{level} -march={cpu}", *SIGNATURE) == set()


@pytest.mark.parametrize(
    ("compiler", "level"), list(itertools.product(COMPILERS, LEVELS)) if FULL_SWEEP else [("gcc", "-O2")]
)
def test_kernels_of_intrinsics_are_described(explain, gallery, compiler, level):
    sources = sorted(gallery.glob("avx*.c" if FULL_SWEEP else "avx512_mask*.c"))
    assert sources
    for source in sources:
        assert undescribed(explain, source, compiler, level, "--static") == set(), source.name
