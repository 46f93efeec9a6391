"""Tarmac that glassmm writes has the form of Arm's, and gives the same labels when it is read."""

import re
import shlex
import struct

import pytest

HEX = "[0-9a-fA-F]"
# No more than Arm's own parser takes: no 0x, no comment, and no access of more than 8 bytes.
RECORD = re.compile(
    rf"\d+ ps (I[TS] \(\d+\) {HEX}{{8,16}} {HEX}{{8}} O EL0t_n : [A-Z].*"
    rf"|M[RW](?P<size>[1248]) {HEX}{{8,16}}:{HEX}{{12,16}} (?P<value>{HEX}+)"
    rf"|R \w+ ({HEX}{{2}})+(_({HEX}{{2}})+)*)"
)
CASES = [
    ("neon", "neon_unrolled_index_typo.c", ["--shape", "4x8x4"]),
    ("neon", None, ["--builtin", "neon", "--shape", "3x7x5", "--padding", "1,2,3"]),
    ("sve", "sve_tail_merges_wrong_operand.c", ["--shape", "2x3x11", "--vl", "256"]),
    ("sme", "sme_asm_d8_d15_destroyed.S", ["--shape", "5x6x3", "--vl", "128"]),
    ("sme2", "sme2_packed_scratch.c", ["--shape", "3x18x4"]),
]


def labels(steps):
    """Each label that is written, with its step, place and lane."""
    return [
        (step["step"], write["to"], lane, label)
        for step in steps
        for write in step["writes"]
        for lane, label in enumerate(write["labels"])
        if label
    ]


@pytest.mark.parametrize(("target", "file", "options"), CASES)
def test_written_trace_reads_back_with_the_same_labels(
    glassmm, trace, gallery, need, tmp_path, target, file, options
):
    need(target)
    arguments = [gallery / file, *options] if file else options
    advice = glassmm("trace", *arguments, "-o", "run.tarmac").stderr
    for line in (tmp_path / "run.tarmac").read_text().splitlines():
        record = RECORD.fullmatch(line)
        assert record, line
        assert not record["size"] or len(record["value"]) == 2 * int(record["size"])
    live, live_summary = trace(*arguments)
    read, read_summary = trace(*shlex.split(advice.partition("glassmm trace ")[2]))
    assert len(labels(live)) > 50
    assert labels(read) == labels(live)
    assert read_summary["steps"] == live_summary["steps"]


def test_records_hold_the_active_lanes_and_the_outer_product(glassmm, gallery, need):
    need("sme2")
    options = ["--shape", "2x3x1", "--vl", 128, "--fill", "index", "--format", "tarmac"]
    text = glassmm("trace", gallery / "sme2_packed_scratch.c", *options).stdout

    def words(*lanes):
        return [struct.pack(">f", lane).hex() for lane in lanes]

    after_product = text.partition(": FMOPA za0.s")[2]
    assert re.search(r"R ZA0H_S_1 (\S+)", after_product)[1] == "_".join(words(0, 6, 4, 2))
    assert re.findall(r"MW4 \S+ (\S+)", after_product) == words(1, 2, 3, 2, 4, 6)
    assert re.search(r" IS \(\d+\) .* : B\.", text)


def test_x86_has_no_tarmac(glassmm, gallery, need, tmp_path):
    need("x86")
    result = glassmm("trace", gallery / "plain_lda_for_ldb.c", "-o", "run.tarmac", status=2)
    assert "Tarmac is for Arm" in result.stderr
    assert not (tmp_path / "run.tarmac").exists()
