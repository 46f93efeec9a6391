"""glassmm bench, beside small peers built from data/bench_peer.c. No test depends on how fast anything is."""

import json
import statistics
import subprocess
from pathlib import Path

import pytest

SHAPES = ("--shape", "3x5x7", "--shape", "20x9x17")
BRIEFLY = ("--rounds", 1, "--threads", 1)


@pytest.fixture(scope="module")
def peer(tmp_path_factory):
    """The option that adds each kind of peer."""
    folder = tmp_path_factory.mktemp("peers")
    source = Path(__file__).parent / "data/bench_peer.c"
    options = {}
    for kind in ("cblas", "fortran", "dnnl", "integer"):
        library = folder / f"lib{kind}.so"
        command = ["cc", "-O1", "-shared", "-fPIC", f"-DPEER_{kind.upper()}", source, "-o", library]
        subprocess.run(command, check=True)
        options[kind] = f"--peer={library}"
    return options


@pytest.fixture
def series(glassmm):
    """Runs one round on one thread, and returns the series of the report."""

    def run(*arguments, **options):
        return json.loads(glassmm("bench", "--json", *BRIEFLY, *arguments, **options).stdout)["series"]

    return run


@pytest.mark.parametrize("transposes", [[], ["a"], ["b"], ["a", "b"]])
def test_every_calling_convention_gives_the_right_product(series, peer, transposes):
    flags = [f"--transpose-{operand}" for operand in transposes]
    floats, integers = series("--shape=3x5x7", "--type=f32", "--type=i32", *flags, *peer.values())
    assert list(floats["rows"][0]["peers"]) == ["cblas", "fortran", "dnnl"]
    assert list(integers["rows"][0]["peers"]) == ["integer"]
    for row in floats["rows"] + integers["rows"]:
        assert (row["transpose_a"], row["transpose_b"]) == ("a" in transposes, "b" in transposes)
        assert all(entry["failure"] is None and entry["gops"] > 0 for entry in [row, *row["peers"].values()])


def test_summary_is_against_the_best_peer_on_each_shape(series, peer):
    (result,) = series(*SHAPES, "--shape=1x1x1", peer["cblas"], peer["fortran"])
    ratios = []
    for row in result["rows"]:
        speeds = {name: entry["gops"] for name, entry in row["peers"].items()}
        ratios.append(row["gops"] / max(speeds.values()))
        assert speeds[row["best_peer"]] == max(speeds.values())
        assert row["ratio_to_best"] == pytest.approx(ratios[-1])
    assert result["mean_ratio_to_best"] == pytest.approx(statistics.geometric_mean(ratios))
    assert result["worst_row"] == result["rows"][ratios.index(min(ratios))]


def test_table_has_a_row_for_each_shape_and_ends_with_the_summary(glassmm, peer):
    lines = glassmm("bench", *SHAPES, *BRIEFLY, peer["cblas"], peer["cblas"]).stdout.splitlines()
    assert lines[-4].split() == ["f32,", "1", "thread", "glassmm", "peak", "cblas", "cblas#2", "to", "best"]
    assert [line.split()[0] for line in lines[-3:]] == ["3x5x7", "20x9x17", "geometric"]
    assert lines[-1].endswith(("at 3x5x7 NN", "at 20x9x17 NN"))


def test_runs_without_a_peer(series):
    (result,) = series("--shape=8x8x8", "--type=f64")
    assert result["rows"][0]["gops"] > 0
    assert (result["type"], result["mean_ratio_to_best"], result["worst_row"]) == ("f64", None, None)


@pytest.mark.parametrize("mode", ["short", "idle"])
@pytest.mark.parametrize(("kind", "element"), [("cblas", "f32"), ("integer", "i32")])
def test_wrong_peer_gets_no_speed(series, peer, mode, kind, element):
    """An idle peer must not pass on the result that glassmm left in C."""
    (result,) = series("--shape=3x5x7", "--type", element, peer[kind], env={"PEER_MODE": mode}, status=1)
    (row,) = result["rows"]
    assert row["peers"][kind]["failure"].startswith("is wrong: C[0][0] is ")
    assert (row["peers"][kind]["gops"], row["best_peer"], row["failure"]) == (None, None, None)


@pytest.mark.parametrize(
    ("mode", "cause"), [("exit", "exited with status 7"), ("abort", "crashed (Aborted)")]
)
def test_peer_that_dies_is_back_for_the_next_shape(series, peer, mode, cause):
    (result,) = series(*SHAPES, peer["cblas"], env={"PEER_MODE": mode}, status=1)
    assert [row["peers"]["cblas"]["failure"] for row in result["rows"]] == [cause, None]


@pytest.mark.parametrize(("flags", "core"), [([], "-"), (["--keep-openblas-env"], "Haswell")])
def test_peer_is_loaded_afresh_with_each_thread_count(glassmm, peer, flags, core):
    env = {"PEER_MODE": "environment", "MKL_NUM_THREADS": "9", "OPENBLAS_CORETYPE": "Haswell"}
    arguments = ["--shape=3x5x7", "--json", *BRIEFLY, "--threads=3", *flags, peer["cblas"]]
    result = glassmm("bench", *arguments, env=env)
    assert result.stderr.splitlines() == [f"peer sees 1 1 1 1 {core}", f"peer sees 3 3 3 3 {core}"]
    assert [entry["threads"] for entry in json.loads(result.stdout)["series"]] == [1, 3]


def test_integers_fill_their_range_and_no_more(glassmm, peer):
    arguments = ["--shape=9x9x9", "--type=i32", "--range=2", "--json", *BRIEFLY, peer["integer"]]
    result = glassmm("bench", *arguments, env={"PEER_MODE": "values"})
    assert {int(word) for word in result.stderr.split()} == {-2, -1, 0, 1, 2}
    assert json.loads(result.stdout)["series"][0]["rows"][0]["range"] == 2


def test_peer_that_cannot_start_with_threads_stays_in_the_report(series, peer):
    one, two = series(*SHAPES, "--threads=2", peer["cblas"], env={"PEER_MODE": "serial"}, status=1)
    assert [row["peers"]["cblas"]["failure"] for row in one["rows"]] == [None, None]
    assert [row["peers"]["cblas"]["failure"] for row in two["rows"]] == ["exited with status 8"] * 2


def test_random_products_follow_the_seed_and_have_padded_rows(series, peer):
    def draw(seed):
        (result,) = series("--random=2", "--seed", seed, peer["fortran"])
        return [(row["shape"], row["ldc"]) for row in result["rows"]]

    products = draw(5)
    assert products == draw(5) != draw(7)
    assert all(ldc > int(shape.split("x")[1]) for shape, ldc in products)


@pytest.mark.parametrize(("flags", "rounds"), [([], 5), (["--quick"], 2), (["--quick", "--rounds=3"], 3)])
def test_number_of_rounds(glassmm, flags, rounds):
    assert json.loads(glassmm("bench", "--shape=2x2x2", "--json", *flags).stdout)["rounds"] == rounds


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--peer=./absent.so"], "absent.so cannot be loaded"),
        (["--peer=libm.so.6"], "libm.so.6 has none of cblas_sgemm"),
        (["--peer="], "--peer needs the name"),
        (["--shape=4x4"], "4x4"),
        (["--shape=100000x100000x100000"], "too large to time"),
        (["--shape=1000000x1000000x1"], "half of the memory"),
        (["--threads=0"], "bad --threads '0'"),
        (["--rounds=many"], "bad --rounds 'many'"),
        (["--type=f16"], "f16"),
        (["--backend=abacus"], "abacus"),
        (["--transpose-b"], "apply to --shape"),
        (["--seed=3"], "--seed applies to --random"),
        (["--range=100"], "--range applies to --type i32"),
        (["--type=i32", "--range=0"], "bad --range '0'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_timed(glassmm, arguments, cause):
    result = glassmm("bench", *arguments, status=2)
    assert cause in result.stderr
    assert result.stdout == ""
