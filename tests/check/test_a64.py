"""The A64 decoder against real execution under QEMU, and against all the Arm code that the project builds."""

import json
import re
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(__file__).resolve().parent / "data"
CLANG = ["clang-19", "--target=aarch64-linux-gnu"]

# inspect/event/registers.h, followed by the memory of data/a64/step.c.
MEMORY, MEMORY_BYTES = 0x10000000, 8192
STATE = np.dtype(
    [
        ("sizes", "u4", 3),
        ("modes", "u1", 4),
        ("zeroed_block_bytes", "u4"),
        ("padding", "u4"),
        ("pc", "u8"),
        ("flags", "u8"),
        ("thread_pointer", "u8"),
        ("general", "u8", 32),
        ("vector", "u1", (32, 256)),
        ("mask", "u1", (17, 32)),
        ("zt0", "u1", 64),
        ("za", "u1", (256, 256)),
        ("memory", "u1", MEMORY_BYTES),
    ]
)
REGISTER_BYTES = STATE.itemsize - MEMORY_BYTES
READ, WRITTEN, ADDRESS, GOVERNING = 1, 2, 4, 8
BANK_MEMORY, FLOW_SYSTEM_CALL = 6, 5

# The architecture zeroes Z above a NEON lane load, and the inactive lanes of a column load. QEMU 10.2 leaves
# some of those bytes as they were.
QEMU_LEAVES_UNZEROED = re.compile(r"ld\d {.*}\[|ld1. {za\d+v")


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, **options).stdout


def words_of(*files):
    listing = run("llvm-objdump-19", "-d", "--mattr=+all", *files, text=True)
    found = re.findall(r"^ *[0-9a-f]+: ([0-9a-f]{8}) +\t(?!\.)", listing, re.MULTILINE)
    return [struct.pack("<I", int(word, 16)) for word in found]


def decode(build, records, *options):
    output = run(build / "tests/check/a64_effects", *options, input=b"".join(records))
    return [json.loads(line) for line in output.splitlines()]


def as_bytes(state):
    return state.view("u1")


def live_bits(length):
    """The bits of a state that step.c loads and saves."""
    live = np.zeros(1, STATE)
    state = live[0]
    state["flags"] = 0xF0000000
    state["general"][:31] = 2**64 - 1
    state["vector"][:, :length] = state["mask"][:16, : length // 8] = state["za"][:length, :length] = 255
    state["zt0"] = state["memory"] = 255
    return as_bytes(live)


def random_state(random, length):
    """As data/a64/instructions.s describes it."""
    states = (np.frombuffer(random.bytes(STATE.itemsize), "u1") & live_bits(length)).view(STATE)
    state = states[0]
    state["sizes"] = 1, length, length
    state["modes"][:2] = 1
    middle = MEMORY + MEMORY_BYTES // 2
    state["general"][:3] = middle, random.integers(1, 9), 2**32 - 5
    offsets = random.permutation(64)[: length // 4] * 8 - 256
    vectors = state["vector"][:, :length]
    vectors[28].view("i4")[:], vectors[29].view("i8")[:] = middle + offsets, middle + offsets[::2]
    vectors[30].view("i4")[:], vectors[31].view("i8")[:] = offsets, offsets[::2]
    return as_bytes(states)


def span(operand, at, count):
    start = at - MEMORY + REGISTER_BYTES if operand["bank"] == BANK_MEMORY else at
    return slice(start, start + count)


def covered(operands, use):
    """The bytes of the state that are used in that way."""
    marks = np.zeros(STATE.itemsize, bool)
    for operand in (o for o in operands if o["use"] & use):
        for at, active in operand["lanes"]:
            marks[span(operand, at, operand["bytes"])] |= bool(active)
        if use & WRITTEN and operand["cleared"]:
            marks[span(operand, operand["end"], operand["cleared"])] = True
    return marks


def misplaced_lanes(decoded, before, after):
    """Whether some lane of a plain load or store differs from the lane of memory that it is lined up with."""
    memories = [o for o in decoded["operands"] if o["bank"] == BANK_MEMORY and o["use"] != READ | WRITTEN]
    data = [o for o in decoded["operands"] if not o["use"] & (ADDRESS | GOVERNING)]
    for memory, register in zip(memories, data, strict=False):
        source, target = (before, after) if memory["use"] == READ else (after, before)
        for (address, active), (at, _) in zip(memory["lanes"], register["lanes"], strict=False):
            size = memory["bytes"]
            if active and (source[span(memory, address, size)] != target[span(register, at, size)]).any():
                return True
    return False


@pytest.fixture(scope="module")
def execute(need, build, tmp_path_factory):
    """execute(length, words, states) is the state that each word leaves."""
    need("sme2")
    program = tmp_path_factory.mktemp("a64") / "step"
    run(*CLANG, "-fuse-ld=lld", "-static", f"-I{ROOT}", DATA / "a64/step.c", "-o", program)

    def step(length, words, states):
        cpu = f"max,sve-default-vector-length={length},sme-default-vector-length={length}"
        records = b"".join(word + state.tobytes() for word, state in zip(words, states, strict=True))
        output = run(build / "lib/glassmm/qemu-aarch64", "-cpu", cpu, program, input=records)
        return np.frombuffer(output, "u1").reshape(len(words), -1)

    return step


def test_effects_agree_with_execution(execute, build, tmp_path, length=32):
    """Only what is said to be written changes, and it depends only on what is said to be read."""
    run(
        "llvm-mc-19",
        "-triple=aarch64",
        "-mattr=+all",
        "-filetype=obj",
        "-o",
        tmp_path / "all.o",
        DATA / "a64/instructions.s",
    )
    words = words_of(tmp_path / "all.o")
    assert len(words) > 150
    random, live = np.random.default_rng(length), live_bits(length)
    befores = [random_state(random, length) for _ in words]
    decodeds = decode(build, (w + s[:REGISTER_BYTES].tobytes() for w, s in zip(words, befores, strict=True)))
    flipped = [
        state ^ live * ~covered(decoded["operands"], READ | ADDRESS | GOVERNING)
        for state, decoded in zip(befores, decodeds, strict=True)
    ]
    afters, others = execute(length, words, befores), execute(length, words, flipped)

    faults = []
    for decoded, before, after, other in zip(decodeds, befores, afters, others, strict=True):
        written = covered(decoded["operands"], WRITTEN)
        differing = (after ^ other) & live
        if QEMU_LEAVES_UNZEROED.match(decoded["text"]):
            differing[after == before] = 0
        found = {
            "incomplete": not decoded["complete"],
            "writes more": ((before ^ after) & live)[~written].any(),
            "reads more or writes less": differing[written].any(),
            "lanes do not line up": misplaced_lanes(decoded, before, after),
        }
        faults += [f"{decoded['text']}: {fault}" for fault, present in found.items() if present]
    assert faults == []


def incomplete(build, *files):
    words = sorted(set(words_of(*files)))
    assert len(words) > 100
    decodeds = decode(build, words, "--words")
    return [d["text"] for d in decodeds if not d["complete"] and d["flow"] != FLOW_SYSTEM_CALL]


def test_the_library_and_the_bare_metal_example_are_complete(need, build):
    need("neon")
    library = build / "lib/glassmm/aarch64/libglassmm.a"
    assert incomplete(build, library, build / "aarch64/examples/baremetal/matmul.elf") == []


def test_the_gallery_is_complete(need, build, gallery, tmp_path):
    need("neon")
    cases = json.loads((gallery / "cases.json").read_text())
    arm = [case for case in cases if case["target"] in ("neon", "sve", "sme", "sme2")]
    assembly = [gallery / case["file"] for case in arm if not case["file"].endswith(".c")]
    # As one file, since reading the headers of intrinsics takes most of the time.
    (tmp_path / "all.c").write_text(
        "".join(
            f'#define {c["function"]} kernel{i}\n#include "{gallery / c["file"]}"\n#undef {c["function"]}\n'
            for i, c in enumerate(arm)
            if c["file"].endswith(".c")
        )
    )
    run(*CLANG, "-O2", "-march=armv9-a+sme2", "-c", "all.c", *assembly, cwd=tmp_path)
    assert incomplete(build, *tmp_path.glob("*.o")) == []
