#!/usr/bin/env python3
"""Counts the instructions that one product executes under QEMU, packing and planning included."""

import argparse
import itertools
import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

BUILD = Path(os.environ.get("GLASSMM_BUILD", Path(__file__).resolve().parents[2] / "build"))
PROGRAMS = BUILD / "aarch64/tests/arm"
QEMU = BUILD / "lib/glassmm/qemu-aarch64"

OBJECT = re.compile(r".*\((.*)\):\s+file format")
FUNCTION = re.compile(r"[0-9a-f]+ <(.*)>:")
INSTRUCTION = re.compile(r" *([0-9a-f]+): ([0-9a-f]{8})\s+(\S+)\s*([^<]*)")


@dataclass(eq=False)
class Instruction:
    address: int
    word: int
    name: str
    operands: str
    function: str
    object_file: str

    @cached_property
    def is_outer_product(self):
        return self.name.endswith("mopa")

    @cached_property
    def target(self):
        return self.operands.partition(",")[0]

    @cached_property
    def is_sve(self):
        """By its encoding. SME puts three of its own there, which run in either mode."""
        return self.word >> 25 & 15 == 2 and self.name not in ("rdsvl", "addsvl", "addspl")


def disassemble(file):
    listing = subprocess.check_output(["llvm-objdump-19", "-d", "--mattr=+all", file], text=True)
    function = object_file = ""
    for line in listing.splitlines():
        if found := INSTRUCTION.match(line):
            address, word, name, operands = found.groups()
            yield Instruction(int(address, 16), int(word, 16), name, operands.strip(), function, object_file)
        elif found := FUNCTION.match(line):
            function = found[1]
        elif found := OBJECT.match(line):
            object_file = found[1]


class Program:
    def __init__(self, name):
        self.path = PROGRAMS / name
        self.code = {instruction.address: instruction for instruction in disassemble(self.path)}

    def follow(self, log):
        """QEMU lists a block's addresses once, under IN:, and then logs each run as [base/START/...]."""
        blocks, trace = {}, []
        for line in log:
            if line.startswith(b"Trace"):
                trace += blocks[int(line.split(b"/", 2)[1], 16)]
            elif line.startswith(b"IN:"):
                block = []
            elif line.startswith(b"0x"):
                block.append(self.code[int(line.partition(b":")[0], 16)])
                blocks[block[0].address] = block
        return trace

    def run(self, bits, *arguments):
        """The instructions executed from product_begins to product_ends."""
        cpu = f"max,sme_fa64=off,sme-default-vector-length={bits // 8}"
        command = [QEMU, "-cpu", cpu, "-d", "in_asm,exec,nochain", "-D", "/dev/stdout", self.path, *arguments]
        with subprocess.Popen(map(str, command), stdout=subprocess.PIPE) as qemu:
            trace = self.follow(qemu.stdout)
        if qemu.returncode:
            raise SystemExit(f"{self.path.name} ended with status {qemu.returncode}")
        functions = [instruction.function for instruction in trace]
        return trace[functions.index("product_begins") : functions.index("product_ends")]


def sve_outside_streaming_mode(trace):
    streaming, found = False, []
    for instruction in trace:
        if instruction.name in ("smstart", "smstop") and instruction.operands != "za":
            streaming = instruction.name == "smstart"
        elif instruction.is_sve and not streaming:
            found.append(instruction)
    return found


class Counts(NamedTuple):
    instructions: int
    outer_products: int
    same_tile_twice_in_a_row: int
    streaming_regions: int
    loop_instructions: int
    loop_outer_products: int
    loop_loads: int


def inner_loop(trace):
    """One turn of the loop that holds the outer product which ran most often."""
    hottest = Counter(i for i in trace if i.is_outer_product).most_common(1)
    if not hottest or hottest[0][1] < 2:
        return []
    turns = [at for at, instruction in enumerate(trace) if instruction is hottest[0][0]]
    start, end = min(itertools.pairwise(turns), key=lambda turn: turn[1] - turn[0])
    return trace[start:end]


def count(trace):
    tiles = [i.target for i in trace if i.is_outer_product]
    loop = inner_loop(trace)
    return Counts(
        instructions=len(trace),
        outer_products=len(tiles),
        same_tile_twice_in_a_row=sum(first == second for first, second in itertools.pairwise(tiles)),
        streaming_regions=sum(i.name == "smstart" for i in trace),
        loop_instructions=len(loop),
        loop_outer_products=sum(i.is_outer_product for i in loop),
        loop_loads=sum(i.name.startswith("ld") for i in loop),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=["sme2", "sme", "neon"], default="sme2")
    parser.add_argument("--type", choices=["f32", "f64", "i32"], default="f32")
    parser.add_argument("--vl", type=int, choices=[128, 256, 512, 1024, 2048], default=512)
    parser.add_argument("--shape", default="512x512x512", metavar="MxNxK")
    options = parser.parse_args()
    trace = Program("multiply_once").run(options.vl, options.backend, options.type, *options.shape.split("x"))
    for name, value in count(trace)._asdict().items():
        print(f"{value:12,}  {name.replace('_', ' ')}")
    for function, value in Counter(i.function for i in trace).most_common(4):
        print(f"{value:12,}  in {function}")


if __name__ == "__main__":
    main()
