"""Breaks correct kernels at random. check must call wrong exactly those that a brute-force oracle does.

GLASSMM_MUTATION_SEED picks other mutants, and GLASSMM_MUTANTS more of each kind.
"""

import difflib
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parent / "data" / "mutation"
SEED = int(os.environ.get("GLASSMM_MUTATION_SEED", "1"))
COUNT = int(os.environ.get("GLASSMM_MUTANTS", "2"))
FLAGS = {"blocked": [], "masked": ["-mavx2", "-mfma"]}
# Undeclared, a mutant could pass as a correct kernel of another convention.
CONVENTION = ["--args", "M,N,K,A,lda,B,ldb,C,ldc", "--layout", "row", "--update", "set"]

# For each kind: what to look for, and what may take its place.
MUTATIONS = {
    "bound": [
        (r" < (\w+)", [r" <= \1", r" < \1 - 1", " < M", " < N", " < K"]),
        (r" <= (\w+)", [r" < \1", r" <= \1 + 1"]),
        (r"(int \w+) = 0;", [r"\1 = 1;"]),
        (r"\+= ([28])\)", [r"+= \1 + 1)", r"+= \1 - 1)"]),
    ],
    "index": [(r"(?<=[\[(])[ijk](?= [*+])|(?<=\+ )[ijk]\b", ["i", "j", "k", r"(\g<0> + 1)", r"(\g<0> ^ 1)"])],
    "stride": [(r"(?<=\* )ld[abc]", ["lda", "ldb", "ldc", "N", "K"])],
    "mask": [
        (r"N - j", ["N - j - 1", "N - j + 1", "N"]),
        (r"(?<=, )mask", ["_mm256_set1_epi32(-1)"]),
        (r", ([1-7])(?=[,)])", [r", \1 + 1", r", \1 - 1"]),
    ],
}


def mutate(source, kind):
    """Every source that differs from this one by one mutation of that kind."""
    mutants = {
        source[: site.start()] + site.expand(replacement) + source[site.end() :]
        for pattern, replacements in MUTATIONS[kind]
        for site in re.finditer(pattern, source)
        for replacement in replacements
    }
    return sorted(mutants - {source})


def build_all(sources, flags, folder):
    """Compiles the sources as the functions mm0, mm1... of all.o, and links the oracle with them."""
    # A mutant may name an index outside its loop.
    text = "enum { i, j, k };\n" + "".join(s.replace(" mm(", f" mm{n}(") for n, s in enumerate(sources))
    (folder / "all.c").write_text(text)
    subprocess.run(["cc", "-g", "-O1", *flags, "-c", "all.c"], cwd=folder, check=True)
    link = ["cc", "-O1", "-D_GNU_SOURCE", "-rdynamic", DATA / "oracle.c", "all.o", "-ldl", "-o", "oracle"]
    subprocess.run(link, cwd=folder, check=True)


@pytest.mark.parametrize("name", FLAGS)
def test_check_agrees_with_the_oracle(check, need, tmp_path, name):
    need("avx2" if FLAGS[name] else "x86")
    original = (DATA / f"{name}.c").read_text()
    chance = random.Random(f"{SEED} {name}")
    sources = [original]
    for kind in MUTATIONS:
        candidates = mutate(original, kind)
        sources += chance.sample(candidates, min(COUNT, len(candidates)))
    build_all(sources, FLAGS[name], tmp_path)

    truths, disagreements = [], []
    for number, source in enumerate(sources):
        status = subprocess.run(["./oracle", f"mm{number}"], cwd=tmp_path, check=False).returncode
        assert status != 2
        truths.append("wrong" if status else "correct")
        if check("all.o", "--function", f"mm{number}", *CONVENTION)["verdict"] != truths[-1]:
            change = difflib.unified_diff(original.splitlines(), source.splitlines(), n=0)
            disagreements.append((truths[-1], list(change)[3:]))
    assert disagreements == []
    assert truths[0] == "correct"
    assert truths.count("wrong") > len(sources) / 2
