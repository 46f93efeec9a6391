"""The NEON kernels' inner loops keep everything in registers. Read from the disassembly."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ARCHIVE = Path(os.environ["GLASSMM_BUILD"]) / "lib/glassmm/aarch64/libglassmm.a"

BRANCH = re.compile(r"(b|b\.\w+|[ct]bn?z) .*?0x([0-9a-f]+) <")
ENDS_A_PATH = re.compile(r"(b|br|ret)( |$)")
MULTIPLY_ADD = re.compile(r"f?mla v")
STACK_ACCESS = re.compile(r"\[sp\b|\[x29, #-")


def functions_of(listing):
    """Yields each function's name, and its instructions by address."""
    for name, body in re.findall(r"^\w+ <(\w+)>:\n((?: .*\n)+)", listing, re.MULTILINE):
        lines = re.findall(r"^ *(\w+):\s+(.*)", body, re.MULTILINE)
        yield name, {int(address, 16): " ".join(text.split()) for address, text in lines}


def successors(code, address):
    targets = [] if ENDS_A_PATH.match(code[address]) else [address + 4]
    if branch := BRANCH.match(code[address]):
        targets.append(int(branch[2], 16))
    return [target for target in targets if target in code]


def edges_of(code):
    """Returns each instruction's predecessors, and the edges that close a loop."""
    predecessors, closing = {min(code): []}, []
    path = {min(code): iter(successors(code, min(code)))}
    while path:
        here = next(reversed(path))
        target = next(path[here], None)
        if target is None:
            del path[here]
            continue
        if target in path:
            closing.append((here, target))
        elif target not in predecessors:
            path[target] = iter(successors(code, target))
        predecessors.setdefault(target, []).append(here)
    return predecessors, closing


def multiplying_loops(code):
    """The instructions of each loop that multiplies and adds, and holds no other loop that does."""
    predecessors, closing = edges_of(code)
    bodies = {}
    for last, head in closing:
        body, pending = bodies.setdefault(head, {head}), [last]
        while pending:
            if (address := pending.pop()) not in body:
                body.add(address)
                pending += predecessors[address]
    loops = [body for body in bodies.values() if any(MULTIPLY_ADD.match(code[at]) for at in body)]
    return [[code[at] for at in sorted(body)] for body in loops if not any(other < body for other in loops)]


def spills(code):
    return [text for loop in multiplying_loops(code) for text in loop if STACK_ACCESS.search(text)]


@pytest.fixture(scope="module")
def kernels():
    command = ["llvm-objdump-19", "--disassemble", "--no-show-raw-insn", ARCHIVE]
    members = re.split(
        r"^\S.*\((\S+)\):\s+file format.*$", subprocess.check_output(command, text=True), flags=re.MULTILINE
    )
    found = [
        dict(functions_of(text))
        for name, text in zip(members[1::2], members[2::2], strict=True)
        if name == "neon.c.o"
    ]
    assert len(found) == 3, "one for each element type"
    return found


def test_no_inner_loop_touches_the_stack(kernels):
    assert [
        (name, found) for kernel in kernels for name, code in kernel.items() if (found := spills(code))
    ] == []


@pytest.mark.parametrize("function", ["tile_6x4", "packed_tile_4", "dot_tiles_4x4"])
def test_the_main_loops_are_among_those_examined(kernels, function):
    for kernel in kernels:
        assert multiplying_loops(kernel[function])


def test_a_spill_is_seen_inside_a_loop_and_not_around_it():
    lines = [
        "stp d8, d9, [sp]",
        "fmla v0.4s, v1.4s, v2.4s",
        "cbz x1, 0x18 <f>",
        "cbnz x0, 0x4 <f>",
        "ldp d8, d9, [sp]",
        "ret",
        "str q0, [sp, #0x10]",
        "b 0xc <f>",
    ]
    assert spills({4 * i: text for i, text in enumerate(lines)}) == ["str q0, [sp, #0x10]"]
