"""Arm kernels through the command: recorded values against arithmetic, and emulators that cannot trace."""

import re

import pytest

M, N, K = 5, 7, 3


def product(i, j):
    """Of the matrices that `--fill index` makes."""
    return sum((1 + i * K + k) * (1 + k * N + j) for k in range(K))


@pytest.mark.parametrize(
    ("name", "target", "bits"),
    [
        ("neon_unrolled_index_typo.c", "neon", 128),  # right while K < 4
        ("sve_hard_coded_length.c", "sve", 2048),
        ("sme2_packed_scratch.c", "sme2", 128),
        ("sme2_packed_scratch.c", "sme2", 2048),
    ],
)
def test_stored_values_are_the_product(trace, need, gallery, name, target, bits):
    need("sme2")
    options = ("--target", target, "--vl", bits, "--shape", f"{M}x{N}x{K}", "--fill", "index")
    steps, summary = trace(gallery / name, *options)
    stored = {}
    for write in (write for step in steps for write in step["writes"] if write["to"] == "memory"):
        for value, label in zip(write["values"], write["labels"], strict=True):
            if whole := re.fullmatch(r"C\[(\d+)\]\[(\d+)\]\{k=0\.\.2\}", label or ""):
                stored[int(whole[1]), int(whole[2])] = value
    assert stored == {(i, j): product(i, j) for i in range(M) for j in range(N)}
    assert summary["unexplained"] == 0


@pytest.mark.parametrize(
    ("cases", "complaint"),
    [
        (
            "--version) echo 'qemu-aarch64 version 7.2.22'; exit;;",
            "QEMU 7.2.22, which is too old for tracing",
        ),
        ("*-plugin*) echo \"qemu: unknown option 'plugin'\" >&2; exit 1;;", "cannot load glassmm's plugin"),
    ],
)
def test_an_emulator_that_cannot_trace_is_named_with_a_remedy(
    glassmm, need, build, gallery, tmp_path, cases, complaint
):
    need("sme2")
    qemu = tmp_path / "qemu"
    qemu.write_text(f'#!/bin/sh\ncase "$*" in {cases} esac\nexec "{build}/lib/glassmm/qemu-aarch64" "$@"\n')
    qemu.chmod(0o755)
    result = glassmm(
        "trace", gallery / "neon_unrolled_index_typo.c", status=2, env={"GLASSMM_QEMU": str(qemu)}
    )
    assert complaint in result.stderr
    assert "qemu-execve-aarch64" in result.stderr
