"""Reading Tarmac: the producers' styles, damaged files, excerpts, and where the matrices come from."""

import gzip
import json
import random
import struct

import pytest

LDR_A, LDR_B, FMUL, STR_C, RET = 0xBD400000, 0xBD400021, 0x1E210802, 0xBD000042, 0xD65F03C0
LD1W, ST1W, NOP = 0xA540A1A0, 0xE540E1A0, 0xD503201F  # z0.s under p0, at x13
AT = ("--shape", "1x1x1", "--at", "A=0x1000,B=2000,C=0x3000")
LABELS = [["A[0][0]"], ["B[0][0]"], ["A[0][0]*B[0][0]"], ["A[0][0]*B[0][0]"]]


def digits(*lanes):
    return "_".join(struct.pack(">f", lane).hex() for lane in reversed(lanes))


def it(pc, encoding, cpu=""):
    return f"1 clk {cpu} IT (1) {pc:08x} {encoding:08x} O EL3h_s : text\n"


def product(style, cpu=""):
    """C = A * B at 1x1x1, with 3 * 5, as that producer writes it."""
    steps = [(LDR_A, "R", 0x1000, 0, 3), (LDR_B, "R", 0x2000, 1, 5), (FMUL, "", 0, 2, 15)]
    text = ""
    for i, (encoding, access, address, register, value) in enumerate([*steps, (STR_C, "W", 0x3000, 2, 15)]):
        pc = 0x8000 + 4 * i
        if style == "es":
            text += f"  {i} tic ES  ({pc:016x}:{encoding:08x}) O el3h_s:  text\n"
            memory = (
                f"  {'LD' if access == 'R' else 'ST'} {address:016x} {'........ ' * 3}{digits(value)}  NM\n"
            )
            written = f"  R V{register}<63:0> 00000000{digits(value)}\n"
        else:
            cpu = "cpu0" if style == "gem5" else cpu
            text += it(pc, encoding, cpu)
            memory = f"1 clk {cpu} M{access}4 {address:08x}:{address:012x} {digits(value)}\n"
            written = f"1 clk {cpu} R {'Z' if style == 'gem5' else 'q'}{register} {digits(value, 0, 0, 0)}\n"
        text += (memory if access else "") + (written if access != "W" else "")
    return text


def load(*lanes):
    """An excerpt: a load of 256 bits, with neither x13 nor p0 given."""
    accesses = "".join(f"1 clk MR4 {0x1000 + 4 * i:08x} {digits(lane)}\n" for i, lane in enumerate(lanes))
    return it(0x8000, LD1W) + accesses + f"1 clk R Z0 {digits(*lanes, *[0] * (8 - len(lanes)))}\n"


@pytest.fixture
def read(glassmm, tmp_path):
    """read(text, *options) is the steps, and what was said on stderr."""

    def run(text, *options, status=0):
        (tmp_path / "t.tarmac").write_bytes(text if isinstance(text, bytes) else text.encode())
        result = glassmm("trace", "--format", "jsonl", "t.tarmac", *options, status=status)
        return [json.loads(line) for line in result.stdout.splitlines()[:-1]], result.stderr

    return run


def written(steps, key):
    return [step["writes"][0][key] for step in steps if step["writes"]]


@pytest.mark.parametrize("style", ["fast", "gem5", "es"])
def test_every_style_gives_the_same_values_and_labels(read, style):
    steps, notes = read(product(style), *AT)
    assert (written(steps, "values"), written(steps, "labels"), notes) == ([[3], [5], [15], [15]], LABELS, "")


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("ascii", "\r")])
def test_encodings_and_line_endings_do_not_matter(read, encoding, ending):
    assert read(product("fast").replace("\n", ending).rstrip().encode(encoding)) == read(product("fast"))


def test_a_function_and_its_arguments_give_the_matrices_of_one_call(read):
    entry = "".join(f"1 clk R X{n} {v:016x}\n" for n, v in enumerate([0x1000, 0x2000, 0x3000, 1]))
    call = it(0x7000, 0x94000400) + entry + f"1 clk R X30 {0x7004:016x}\n"
    text = call + product("fast") + it(0x8010, RET) + it(0x7004, NOP)
    steps, _ = read(text, "--function", "0x8000", "--args", "A,B,C,n")
    assert (len(steps), written(steps, "labels")) == (5, LABELS)


def test_pasted_spaces_and_colours_do_not_matter(read):
    pasted = product("fast").replace(" ", "\u00a0").replace("IT", "\x1b[01;31mIT\x1b[m")
    assert read(pasted) == read(product("fast"))


def test_a_bad_instruction_keeps_its_records_from_the_one_before(read):
    steps, _ = read(it(0, 0x91000400) + f"1 clk R X0 {1:016x}\n1 clk IT (2) oops\n1 clk R X0 {2:016x}\n")
    assert written(steps, "values") == [[1], [2]]


def test_one_processor_is_followed(read):
    text = it(0x100, NOP, "cpu0") + product("fast", "cluster0.cpu1")
    assert written(read(text, "--cpu", "cpu1", *AT)[0], "labels") == LABELS
    assert "4 instructions of other processors" in read(text)[1]


def test_an_excerpt_shows_its_length_predicate_and_addresses(read):
    stores = "".join(f"1 clk MW4 {0x3000 + 4 * i:08x} {digits(v)}\n" for i, v in enumerate([1, 2, 3]))
    steps, _ = read(load(1, 2, 3) + it(0x8004, ST1W) + stores, "--shape", "1x3x3", *AT[2:])
    assert written(steps, "values")[0] == [1, 2, 3, 0, 0, 0, 0, 0]
    assert [labels[:3] for labels in written(steps, "labels")] == [["A[0][0]", "A[0][1]", "A[0][2]"]] * 2


def test_a_value_cut_at_a_shorter_vector_is_not_believed(read):
    steps, notes = read(load(*range(1, 9))[:-37])
    assert "t.tarmac:10: the last line is cut off" in notes
    assert [5, 6, 7, 8] not in written(steps, "values")


def test_bad_lines_are_counted_and_the_first_are_shown(read):
    extra = "1 clk R X1 00000000000g0000\n1 clk QQ 5\n" + "1 clk MR4 10 00\n" * 20 + "a" * 600_000 + "\n"
    steps, notes = read(it(0, NOP) + extra + "2 clk IT (2) 00008008 a00a T svc_s : ADR\n" + it(4, NOP))
    assert len(steps) == 2
    assert (
        f"t.tarmac:2: this is no hexadecimal digit\n    1 clk R X1 00000000000g0000\n{' ' * 26}^\n" in notes
    )
    assert "22 bad lines skipped: lines 2, 4, 5," in notes
    assert "1 unknown record skipped: line 3" in notes
    assert "1 AArch32 instruction skipped, as only AArch64 is decoded: line 25" in notes
    assert notes.count("^") == 4


REFUSALS = {
    "has no Tarmac records": ("", ()),
    "in its first megabyte": ("a,b\n" * 400_000 + it(0, NOP), ()),
    "pipe it through zcat": (gzip.compress(b"x"), ()),
    "is a trace of AArch32": ("1 clk IT (1) 00008008 a00a T svc_s : ADR\n", ()),
    "A=zz is no address": (it(0, NOP), ("--at", "A=zz")),
    "the address of C is not known": (it(0, NOP), ("--at", "A=1,B=2")),
    "give --shape": (it(0, NOP), AT[2:]),
    "never reaches": (it(0, NOP), ("--function", "0x40")),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(read, cause):
    text, options = REFUSALS[cause]
    assert cause in read(text, *options, status=2)[1]


@pytest.mark.parametrize("seed", range(6))
def test_damage_neither_crashes_nor_spoils_what_follows(read, seed):
    chance = random.Random(seed)
    za = "".join(f"1 clk R ZA0H_S_{row} {digits(*range(8))}\n" for row in range(8))
    whole = product("fast") + product("es") + product("gem5") + load(1, 2) + it(0x9000, 0x80812000) + za
    text = whole.encode()  # a file that starts with binary is refused
    for _ in range(150):
        part = bytearray((it(0xA000, chance.getrandbits(32)) + whole).encode())
        for _ in range(25):
            at = chance.randrange(len(part))
            part[at : at + chance.choice([0, 1, 1, 9])] = chance.choices(b"0189aef_-.x:( \n\0\xff", k=1)
        text += part
    steps, notes = read(text + b"\n" + product("fast").encode(), *(AT if seed % 2 else ("--type", "f32")))
    assert "bad lines skipped" in notes
    assert [step["pc"] for step in steps[-4:]] == ["0x8000", "0x8004", "0x8008", "0x800c"]
    assert written(steps[-4:], "values")[2] == [15]


def test_the_fvp_excerpt_has_its_published_values(trace, shared):
    steps, _ = trace(shared / "cases/fvp_excerpt.tarmac")
    assert steps[0]["writes"][0]["values"] == list(range(2, 33, 2))
    assert steps[1]["writes"][0]["values"] == pytest.approx([32.62, -14.71] + [0] * 14)
    rows = {write["to"]: write["values"] for write in steps[5]["writes"]}
    assert rows["za0h.s[0]"] == pytest.approx([94.57, 18.01] + [0] * 14)
    assert rows["za0h.s[15]"] == pytest.approx([1953.07, 999.61] + [0] * 14)  # lane 0 is written rightmost


@pytest.mark.parametrize("producer", ["fastmodel", "es-ld-st-style"])
def test_the_calculator_is_read_whole(read, shared, producer):
    steps, notes = read((shared / f"tarmac/calculator-aarch64-{producer}.tarmac").read_bytes())
    assert (len(steps), notes) == (4783, "")
