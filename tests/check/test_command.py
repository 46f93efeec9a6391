"""check as a command: its options, its text, its errors, and what it leaves behind."""

import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest

SHORT_SUM = """
    void mm(int M, int N, int K, const float *A, const float *B, float *C)
    {
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j++) {
                float sum = 0;
                for (int k = 0; k < K / STEP * STEP; k++)
                    sum += A[i * K + k] * B[k * N + j];
                C[i * N + j] = sum;
            }
    }
"""
RIGHT = SHORT_SUM.replace("K / STEP * STEP", "K")
ONE_SHAPE = ["--shape", "2x3x5"]


@pytest.fixture
def paste(build, tmp_path):
    """paste(line) gives a line to bash, as a user would, and returns its output."""

    def run(line):
        path = {"PATH": f"{build}:{os.environ['PATH']}"}
        result = subprocess.run(
            ["bash", "-c", line], cwd=tmp_path, env=os.environ | path, capture_output=True, check=False
        )
        assert result.returncode in (0, 1), result.stderr
        return result.stdout.decode()

    return run


def test_text_names_the_convention_the_fault_and_the_rule(glassmm, kernel):
    lines = glassmm("check", kernel(SHORT_SUM), "-DSTEP=4", status=1).stdout.splitlines()
    assert lines[0].startswith("mm.c: mm(M, N, K, A, B, C), f32, row-major, C = A*B, x86-64: WRONG on ")
    assert lines[2].startswith("  missing terms, shown at ")
    assert "  Correct when K % 4 == 0." in lines
    assert lines[-1].startswith("  See it:  glassmm why mm.c -D STEP=4 --shape ")


def test_json_has_every_key_and_null_for_the_unknown(check, kernel):
    report = check(
        kernel(RIGHT.replace("float sum = 0;", "float sum = 0; __builtin_trap();")),
        *ONE_SHAPE,
        "--args",
        "M,N,K,A,B,C",
        "--layout",
        "row",
        "--update",
        "set",
    )
    finding = report["findings"][0]
    assert {"kind", "shape", "element", "file", "line", "message"} <= set(finding)
    assert (finding["kind"], finding["element"], finding["vl"]) == ("crash", None, None)
    assert report["correct_when"] is None


def test_map_shows_the_wrong_elements(glassmm, kernel):
    name = kernel(RIGHT.replace("j < N", "j < (N < 9 ? N : 9)"))
    text = glassmm("check", name, "--shape", "2x11x3", status=1).stdout
    assert "      C  0       8\n      0  .........oo\n      1  .........oo\n" in text


def test_large_map_is_scaled_down(glassmm, kernel):
    name = kernel(RIGHT.replace("j < N", "j < (N < 197 ? N : 197)"))
    text = glassmm("check", name, "--shape", "30x208x3", status=1).stdout
    assert text.count("  " + "." * 49 + "xoo\n") == 15
    assert "each is 2x4 elements" in text


def test_pasted_command_shows_a_fault_that_needs_padding(check, paste, kernel):
    source = RIGHT.replace("*A,", "*A, int lda,").replace("A[i * K", "A[i * (lda > K ? K + 1 : lda)")
    finding = check(kernel(source), "--args", "M,N,K,A,lda,B,C", "--layout", "row")["findings"][0]
    shown = json.loads(paste(finding["command"] + " --json"))
    assert finding["padding"][0] > 0
    assert (shown["verdict"], shown["padding"]) == ("wrong", finding["padding"])


@pytest.mark.parametrize(
    "name",
    ['it\'s "a" $(touch made) `touch made`;.c', "-o.c", os.fsdecode(b"caf\xe9 \x1b[2J'\\.c")],
    ids=["shell", "dash", "bytes"],
)
def test_awkward_file_names_stay_text(glassmm, paste, kernel, tmp_path, name):
    kernel(SHORT_SUM, name)
    text = glassmm("check", "--cflags", "-DSTEP='(2 + 2)'", *ONE_SHAPE, "--", name, status=1).stdout
    assert "\x1b" not in text
    shown = json.loads(paste(text.split("See it:")[1].strip() + " --json"))
    assert shown["kernel"]["name"].removeprefix("./") == os.fsencode(name).decode(errors="replace")
    assert len(shown["terms"]) == 4
    assert os.listdir(tmp_path) == [name]


def test_compiler_message_is_shown_without_its_control_characters(glassmm, kernel):
    message = glassmm("check", kernel("#error broken \x1b]0;title\x07\n"), status=2).stderr
    assert "mm.c:1" in message
    assert "broken" in message
    assert not set(message) & set("\x1b\x07")


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_refused(glassmm, kernel, no_color, coloured):
    ours, theirs = pty.openpty()
    glassmm("check", kernel(RIGHT), *ONE_SHAPE, stdout=theirs, env={"TERM": "xterm", "NO_COLOR": no_color})
    text = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"correct" in text
    assert (b"\x1b[" in text) == coloured


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "needs a kernel's file"),
        (["absent.c"], "absent.c"),
        (["mm.c", "--builtin", "avx2"], "cannot be used with 'mm.c'"),
        (["--builtin", "z80"], "z80"),
        (["mm.c", "--cc", "no-such-compiler"], "no-such-compiler"),
        (["mm.c", "--function", "absent"], "absent"),
        (["mm.c", "--args", "M,N,K,A,B,Q"], "'Q'"),
        (["mm.c", "--layout", "diagonal"], "use row or col"),
        (["mm.c", "--update", "sub"], "use set, add or blas"),
        (["mm.c", "--type", "f16"], "f16"),
        (["mm.c", "--shape", "3x4"], "MxNxK"),
        (["mm.c", "--multiple-of", "M=0"], "M=16,K=8"),
        (["mm.c", "--multiple-of", "M=2,M=4"], "once each"),
        (["mm.c", "--multiple-of", "M=2,"], "--multiple-of"),
        (["mm.c", "--align", "24"], "power of two"),
        (["mm.c", "--target", "z80"], "avx512"),
        (["mm.c", "--vl", "100"], "bad vector length"),
        (["mm.c", "--timeout", "nan"], "--timeout"),
        (["mm.c", "--frobnicate"], "glassmm check --help"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(glassmm, kernel, arguments, cause):
    kernel(RIGHT)
    result = glassmm("check", *arguments, status=2)
    assert result.stdout == ""
    assert len(result.stderr.splitlines()) == 1
    assert cause in result.stderr


def test_several_kernels_or_none_ask_for_a_function(glassmm, kernel):
    both = glassmm("check", kernel(RIGHT + RIGHT.replace("mm(", "other(")), status=2).stderr
    assert all(word in both for word in ["mm", "other", "--function"])
    none = glassmm("check", kernel("int twice(int x) { return 2 * x; }\n"), status=2).stderr
    assert len(none.splitlines()) == 1


def test_ctrl_c_leaves_no_file_and_no_child(build, kernel, tmp_path):
    wait = 'FILE *f = fopen("PID", "w"); fprintf(f, "%d\\n", getpid()); fclose(f); for (;;) pause();'
    pid_file, temporary = tmp_path / "pid", tmp_path / "temporary"
    source = RIGHT.replace("float sum = 0;", "float sum = 0; " + wait.replace("PID", str(pid_file)))
    temporary.mkdir()
    command = [build / "glassmm", "check", kernel("#include <stdio.h>\n#include <unistd.h>\n" + source)]
    with subprocess.Popen(
        [*command, "--timeout", "200"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509 - no threads here
    ) as process:
        while not (pid_file.exists() and pid_file.read_text().endswith("\n")):
            assert process.poll() is None
            time.sleep(0.02)
        assert os.listdir(temporary) != []
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert os.listdir(temporary) == []
    assert ends(int(pid_file.read_text()))


def ends(pid):
    """Whether the process is gone or a zombie, once a kill has had time to arrive."""
    for _ in range(1000):
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.02)
    return False
