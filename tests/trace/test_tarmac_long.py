"""Long Tarmac files with no known matrices: bounded memory, and sums that still name their addresses."""

import json
import os
import random
import re
import struct
import subprocess

import pytest

LDR_Q0, LDR_Q1, FMLA, FMLS = 0x3DC00000, 0x3DC00021, 0x4E21CC02, 0x4EA1CC02  # v2.4s += v0.4s * v1.4s
FMOPA = 0x80810000  # za0.s, p0/m, p0/m, z0.s, z1.s
LD1W_Z0, LD1W_Z1 = 0xA540A000, 0xA540A021
SERIES = re.compile(r"\[(0x\w+?)([+-]\d+)?k?\]\*\[(0x\w+?)([+-]\d+)?k?\](?:\{k=0\.\.(\d+)\})?")


def digits(*lanes):
    return "_".join(struct.pack(">f", lane).hex() for lane in reversed(lanes))


def step(encoding, *records):
    lines = [f"IT (1) {4 * encoding:016x} {encoding:08x} O EL3h_s : text"]
    return "".join(f"1 clk {line}\n" for line in [*lines, *records])


def load(encoding, register, address, lanes=(1, 1, 1, 1)):
    accesses = (f"MR4 {address + 4 * i:08x} {digits(lane)}" for i, lane in enumerate(lanes))
    pointer = f"1 clk R X{register[1]} {address:016x}\n"
    return step(0xD503201F) + pointer + step(encoding, *accesses, f"R {register} {digits(*lanes)}")


def outer_products(pairs):
    """Adds ones to a 4x4 tile that is never cleared."""
    yield f"1 clk R SVCR {3:016x}\n1 clk R P0 1111\n"
    yield "".join(f"1 clk R ZA0H_S_{row} {digits(0, 0, 0, 0)}\n" for row in range(4))
    for count, (a, b) in enumerate(pairs, 1):
        rows = (f"R ZA0H_S_{row} {digits(*[count] * 4)}" for row in range(4))
        yield load(LD1W_Z0, "Z0", a) + load(LD1W_Z1, "Z1", b) + step(FMOPA, *rows)


def evenly(count):
    return [(0x10000000 + 16 * k, 0x20000000 - 64 * k) for k in range(count)]


def scattered(count, places=1 << 24):
    choose = random.Random(5).randrange
    return [(0x10000000 + 16 * choose(places), 0x20000000 + 16 * choose(places)) for _ in range(count)]


def terms_named(label):
    """The count of terms that the label leaves out, and the pairs of addresses of the others."""
    omitted = re.match(r"\((\d+) earlier terms\)", label)
    pairs = [
        (int(a, 16) + int(a_step or 0) * k, int(b, 16) + int(b_step or 0) * k)
        for a, a_step, b, b_step, last in SERIES.findall(label)
        for k in range(int(last or 0) + 1)
    ]
    return int(omitted[1]) if omitted else 0, pairs


@pytest.fixture
def last_tile(build, tmp_path):
    """last_tile(pairs) is the labels of the tile's rows after the last product, and the peak memory in MB."""

    def run(pairs):
        with (tmp_path / "t.tarmac").open("w") as file:
            file.writelines(outer_products(pairs))
        command = [build / "glassmm", "trace", "t.tarmac", "--format=jsonl", f"--steps={5 * len(pairs)}.."]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as child:
            last, summary = map(json.loads, child.stdout)
            _, status, usage = os.wait4(child.pid, 0)
        assert (status, summary["summary"]["unexplained"]) == (0, 0)
        return [write["labels"] for write in last["writes"]], usage.ru_maxrss / 1024

    return run


@pytest.mark.parametrize("addresses", [evenly, scattered])
def test_memory_is_bounded_and_each_cell_keeps_its_addresses(last_tile, addresses):
    """Both files read more memory than is followed. Unbounded, the longer would take far more."""
    _, short_peak = last_tile(addresses(8_000))
    pairs = addresses(32_000)
    tile, long_peak = last_tile(pairs)
    assert long_peak < short_peak + 15
    for row in range(4):
        for column in range(4):
            omitted, named = terms_named(tile[row][column])
            assert named
            assert named == [(a + 4 * row, b + 4 * column) for a, b in pairs[omitted:]]


def test_a_short_sum_is_written_out_and_an_even_one_is_a_series(last_tile):
    assert last_tile(evenly(2))[0][0][0] == "[0x10000000]*[0x20000000] + [0x10000010]*[0x1fffffc0]"
    assert last_tile(evenly(70))[0][1][2] == "[0x10000004+16k]*[0x20000008-64k]{k=0..69}"


def test_a_series_ends_where_the_sign_changes(trace, tmp_path):
    text = f"1 clk R q2 {digits(0, 0, 0, 0)}\n"
    for (a, b), total, encoding in zip(evenly(6), [1, 2, 3, 2, 1, 0], [FMLA] * 3 + [FMLS] * 3, strict=True):
        text += load(LDR_Q0, "q0", a) + load(LDR_Q1, "q1", b) + step(encoding, f"R q2 {digits(*[total] * 4)}")
    (tmp_path / "t.tarmac").write_text(text)
    assert trace("t.tarmac")[0][-1]["writes"][0]["labels"][0] == (
        "[0x10000000+16k]*[0x20000000-64k]{k=0..2} - [0x10000030+16k]*[0x1fffff40-64k]{k=0..2}"
    )


def test_fractions_are_printed_as_printf_rounds_them(glassmm, tmp_path):
    rng = random.Random(5)
    numbers = [0.5, 0.0001, 0.00009999999, 0.99999994, 9.999999, 99999.95, 999999.5, 1.015625, 123456.5]
    numbers += [rng.uniform(-1, 1) * 10 ** rng.randint(-6, 5) for _ in range(3991)]
    numbers = struct.unpack("4000f", struct.pack("4000f", *numbers))
    loads = (load(LDR_Q0, "q0", 0x1000 + 4 * i, numbers[i : i + 4]) for i in range(0, len(numbers), 4))
    (tmp_path / "t.tarmac").write_text("".join(loads))
    for options, pattern, style in [
        (["--format=jsonl"], r'"values": \[(.*?)\]', ".9g"),
        (["--values"], r" = (.*)", ".6g"),
    ]:
        out = glassmm("trace", "t.tarmac", "--register=v0", *options).stdout
        assert ", ".join(re.findall(pattern, out)).split(", ") == [format(n, style) for n in numbers]
