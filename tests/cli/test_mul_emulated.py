"""glassmm mul on the Arm back ends under QEMU, and what mul and info say when a part is missing."""

import json
import os
import platform
import shutil
import signal
import subprocess

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(platform.machine() == "aarch64", reason="this host runs Arm code itself")
SMALL = ["mul", "--shape", "3x4x5"]


@pytest.fixture
def need(glassmm):
    """need(backend) skips where that back end cannot be emulated."""

    def check(backend):
        emulation = json.loads(glassmm("info", "--json").stdout)["emulation"]
        if backend not in emulation["backends"]:
            pytest.skip(emulation["remedy"])

    return check


@pytest.mark.parametrize("dtype", ["f4", "f8", "i4"])
@pytest.mark.parametrize("backend", ["neon", "sme", "sme2"])
def test_files_multiply_as_in_numpy(glassmm, need, tmp_path, backend, dtype):
    need("sme2" if (backend, dtype) == ("sme", "i4") else backend)
    random = np.random.default_rng(3)
    largest = 2**31 if dtype == "i4" else 100
    a, b = (random.integers(-largest, largest, shape).astype(dtype) for shape in [(70, 67), (70, 35)])
    np.save(tmp_path / "a.npy", a)
    np.save(tmp_path / "b.npy", np.asfortranarray(b) if dtype == "f8" else b)
    result = glassmm("mul", "a.npy", "b.npy", "--transpose-a", "--backend", backend, "-o", "c.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "c.npy"), a.T @ b)
    assert "emulated by QEMU" in result.stderr
    assert " ms" not in result.stderr


@pytest.mark.parametrize(
    ("backend", "vl", "reported"),
    [("neon", None, None), ("sme", 128, 128), ("sme2", None, 512), ("sme2", 2048, 2048)],
)
def test_report_names_the_emulator_and_no_time(glassmm, need, backend, vl, reported):
    need(backend)
    options = ["--shape", "125x35x70", "--backend", backend, "--json", *(["--vl", vl] if vl else [])]
    result = glassmm("mul", *options, env={"GLASSMM_VERBOSE": "1"})
    report = json.loads(result.stdout)
    assert (report["backend"], report["vl"], report["seconds"]) == (backend, reported, None)
    assert report["verification"]["verdict"] == "correct"
    assert os.access(report["emulator"]["path"], os.X_OK)
    assert f"on {backend} " in result.stderr
    assert ("outer products" in result.stderr) == (backend != "neon")


def test_empty_inner_size_gives_zeros(glassmm, need, tmp_path):
    need("neon")
    np.save(tmp_path / "a.npy", np.zeros((2, 0), "f4"))
    assert glassmm("mul", "a.npy", "a.npy", "--transpose-b", "--backend", "neon").stdout == "0,0\n0,0\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--backend sme --vl 384", "use 128, 256, 512, 1024 or 2048"),
        ("--backend sme --vl 64", "bad vector length '64'"),
        ("--backend sme --vl 4096", "bad vector length '4096'"),
        ("--backend sme --vl wide", "bad vector length 'wide'"),
        ("--backend neon --vl 256", "use it with --backend sme"),
        ("--vl 512", "use it with --backend sme"),
        ("--backend sve", "emulated, --backend neon|sme|sme2"),
    ],
)
def test_bad_request_names_its_remedy(glassmm, options, cause):
    assert cause in glassmm(*SMALL, *options.split(), status=2).stderr


def test_environment_alone_starts_no_emulator(glassmm):
    assert "emulated, --backend" in glassmm(*SMALL, env={"GLASSMM_BACKEND": "neon"}, status=2).stderr


class Installation:
    """The command under a prefix of its own, where the runner is a stand-in and so is each QEMU."""

    def __init__(self, build, prefix):
        self.prefix = prefix
        self.runner = prefix / "lib/glassmm/aarch64/product-runner"
        self.scratch = prefix / "tmp"
        for folder in (prefix / "bin", self.runner.parent, self.scratch):
            folder.mkdir(parents=True)
        self.runner.touch()
        self.command = shutil.copy(build / "glassmm", prefix / "bin")
        self.env = {"PATH": str(prefix / "bin"), "TMPDIR": str(self.scratch)}

    def add_qemu(self, place, version, action="exit 1"):
        path = self.prefix / place
        answer = f"echo qemu-aarch64 version {version}"
        path.write_text(f'#!/bin/sh\nif [ "$1" = --version ]; then {answer}; else {action}; fi\n')
        path.chmod(0o700)
        return str(path)

    def run(self, *arguments):
        command = [self.command, *arguments]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=300, check=False)

    def emulation(self):
        return json.loads(self.run("info", "--json").stdout)["emulation"]

    def refusal(self, backend, *options):
        result = self.run(*SMALL, "--backend", backend, *options)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        assert not list(self.scratch.iterdir())
        return result.stderr


@pytest.fixture
def installed(build, tmp_path):
    return Installation(build, tmp_path / "a 'prefix")


def test_missing_emulator(installed):
    assert "qemu-aarch64 is not installed: install qemu-user" in installed.refusal("neon")
    emulation = installed.emulation()
    assert (emulation["emulator"], emulation["backends"]) == (None, [])
    assert "qemu-execve-aarch64" in emulation["remedy"]


def test_emulator_without_sme2(installed):
    path = installed.add_qemu("bin/qemu-aarch64", "9.12.1")
    assert "QEMU 9.12.1, which is too old for sme2: put QEMU 10.2 or later" in installed.refusal("sme2")
    emulation = installed.emulation()
    assert emulation["emulator"] == {"path": path, "version": "9.12.1", "sme2": False}
    assert emulation["backends"] == ["neon", "sme"]
    text = installed.run("info").stdout
    assert f"QEMU 9.12.1 ({path})" in text
    assert emulation["remedy"] in text


def test_old_emulator_is_not_trusted_with_integers_on_sme(installed):
    installed.add_qemu("bin/qemu-aarch64", "7.2.22", "exit 5")
    assert "integer outer products wrong: put QEMU 10.2" in installed.refusal("sme", "--type", "i32")
    assert "exited with status 5" in installed.refusal("sme", "--type", "f32")
    assert "exited with status 5" in installed.refusal("neon", "--type", "i32")


def test_missing_arm_build(installed):
    installed.add_qemu("bin/qemu-aarch64", "10.2.0")
    installed.runner.unlink()
    assert f"{installed.runner} is missing" in installed.refusal("neon")
    emulation = installed.emulation()
    assert emulation["backends"] == []
    assert "install clang-19" in emulation["remedy"]


def test_most_capable_emulator_wins_unless_one_is_named(installed):
    linked = installed.add_qemu("lib/glassmm/qemu-aarch64", "7.2.0")
    named = installed.add_qemu("bin/qemu-aarch64", "8.0.0")
    assert installed.emulation()["emulator"]["path"] == linked
    best = installed.add_qemu("bin/qemu-execve-aarch64", "11.0.0")
    assert (installed.emulation()["emulator"]["path"], installed.emulation()["remedy"]) == (best, None)
    installed.env["GLASSMM_QEMU"] = named
    assert installed.emulation()["emulator"]["path"] == named


@pytest.mark.parametrize(("program", "cause"), [("absent", "no such program"), ("/bin/true", "is not QEMU")])
def test_wrongly_named_emulator_is_not_passed_over(installed, program, cause):
    installed.add_qemu("bin/qemu-aarch64", "10.2.0")
    installed.env["GLASSMM_QEMU"] = program
    refusal = installed.refusal("neon")
    assert cause in refusal
    assert "correct or unset GLASSMM_QEMU" in refusal


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("echo $1 $2 >&2; exit 3", "status 3: -cpu max,sme_fa64=off,sme-default-vector-length=32"),
        ("kill -ILL $$", "Illegal instruction"),
        ("exit 0", "asked for vectors of 256 bits"),
    ],
)
def test_failed_emulation_gives_no_product(installed, action, cause):
    installed.add_qemu("bin/qemu-aarch64", "10.2.0", action)
    assert cause in installed.refusal("sme2", "--vl", "256")


def test_unwritable_temporary_folder(installed):
    installed.add_qemu("bin/qemu-aarch64", "10.2.0")
    installed.env["TMPDIR"] += "/absent"
    assert "set TMPDIR" in installed.refusal("neon")


def test_interruption_leaves_no_draft_and_no_folder(installed):
    installed.add_qemu("bin/qemu-aarch64", "10.2.0", "kill -TERM $PPID; exec /bin/sleep 600")
    result = installed.run(*SMALL, "--backend", "sme2", "-o", installed.scratch / "c.npy")
    assert (result.returncode, result.stderr) == (-signal.SIGTERM, "")
    assert not list(installed.scratch.iterdir())
