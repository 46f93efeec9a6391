"""The page in headless Chromium, against `trace --format jsonl` and what the kernels plainly compute.

One file, so that ctest starts one browser.
"""

import os
import re
from pathlib import Path

import chromium
import pytest
from selenium.webdriver.common.keys import Keys
from viewer import Viewer

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SME = [EXAMPLES / "baremetal/one_tile.c", "--shape", "3x6x3", "--vl", "128", "--fill", "index"]
DECLARED = ["--args", "M,N,K,A,B,C", "--layout", "row", "--update", "set"]
AVX2 = """
    #include <immintrin.h>
    void mm(int M, int N, int K, const float *A, const float *B, float *C)
    {
        const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j += 8) {
                __m256i on = _mm256_cmpgt_epi32(_mm256_set1_epi32(N - j), lanes);
                __m256 sum = _mm256_setzero_ps();
                for (int k = 0; k < K; k++)
                    sum = _mm256_fmadd_ps(_mm256_set1_ps(A[i * K + k]),
                                          _mm256_maskload_ps(&B[k * N + j], on), sum);
                _mm256_maskstore_ps(&C[i * N + j], on, sum);
            }
    }
"""
AVX2_CALL = [*DECLARED, "--shape", "2x11x3", "--fill", "index"]
MARKUP = "</script><!--<img src=x onerror=document.title=1>&amp;"


@pytest.fixture(scope="module")
def browser():
    try:
        driver = chromium.start(logs=True)
    except FileNotFoundError as missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(missing))
    yield driver
    driver.quit()


@pytest.fixture(scope="module")
def pages():
    """Those written so far, by their arguments: each costs a whole check."""
    return {}


@pytest.fixture
def view(browser, pages, glassmm, tmp_path):
    """view(*arguments) opens that trace's page. It must never write to the console or make a request."""
    viewer = Viewer(browser)

    def show(*arguments):
        if arguments not in pages:
            page = tmp_path / f"{len(pages)}.html"
            glassmm("trace", *arguments, "--format", "html", "-o", page)
            pages[arguments] = page
        viewer.open(pages[arguments].as_uri())
        return viewer

    yield show
    assert viewer.complaints() == []


@pytest.fixture
def avx2(need, kernel):
    need("avx2")
    return [kernel(AVX2), *AVX2_CALL]


@pytest.fixture
def sme(need):
    need("sme")
    return SME


def running(steps, mnemonic):
    return [step["step"] for step in steps if step["asm"].startswith(mnemonic)]


def products(page):
    return [term.split()[0] for term in page.terms()]


def terms_of(i, j, depth):
    return [f"A[{i}][{k}]*B[{k}][{j}]" for k in range(depth)]


def test_every_way_to_a_step_shows_the_same(view, sme):
    page = view(*sme)
    first = page.step
    forwards = [page.state()]
    for _ in range(8):
        page.press(Keys.RIGHT)
        forwards.append(page.state())
    assert page.step == first + 8
    assert len({str(pictures) for _, _, pictures in forwards}) > 3
    for expected in reversed(forwards[:-1]):
        page.press(Keys.LEFT)
        assert page.state() == expected
    page.press(Keys.END)
    page.go_to(first + 5)
    assert page.state() == forwards[5]


@pytest.mark.parametrize("target", ["avx2", "sme"])
def test_lanes_have_the_labels_of_the_json(view, trace, request, target):
    arguments = request.getfixturevalue(target)
    page, (steps, _) = view(*arguments), trace(*arguments)
    writes = [
        (step, write)
        for step in steps
        for write in step["writes"]
        if re.fullmatch(r"(z|[xy]mm)\d+(\.s)?", write["to"]) and any(write["labels"])
    ]
    assert len(writes) > 10
    for step, write in writes[:: len(writes) // 6]:
        page.go_to(step["step"])
        shown = {name.partition(".")[0]: labels for name, labels in page.labels().items()}
        assert shown[write["to"].partition(".")[0]] == write["labels"]
        assert page.text("#asm").split() == step["asm"].split()


def test_jumps_and_the_slider_lead_where_they_say(view, trace, avx2):
    page, (steps, _) = view(*avx2), trace(*avx2)
    multiplies = running(steps, "vfmadd")
    stores = [
        s["step"] for s in steps if s["asm"].startswith("vmaskmov") and s["writes"][0]["to"] == "memory"
    ]
    assert (len(multiplies), len(stores)) == (12, 4)
    page.press(Keys.HOME + Keys.LEFT)
    assert page.step == 0
    for key, expected in zip("mmMssS", [*multiplies[:2], multiplies[0], *stores[:2], stores[0]], strict=True):
        page.press(key)
        assert page.step == expected
    page.click("#next-multiply")
    assert page.step == multiplies[3]
    page.click("#next-store")
    assert page.step == stores[1]
    page.press(Keys.END + Keys.RIGHT + "m")
    assert page.step == len(steps)
    page.click("#slider")
    assert abs(page.step - len(steps) / 2) <= 2
    assert page.text("#asm").split() == steps[page.step - 1]["asm"].split()


def test_a_lane_and_an_element_tell_their_terms_and_steps(view, trace, avx2):
    page, (steps, _) = view(*avx2), trace(*avx2)
    multiplies = running(steps, "vfmadd")
    page.go_to(multiplies[1])
    page.click(".register.written .lane:nth-child(6)")
    assert products(page) == terms_of(0, 5, 2)
    assert [step for step in page.history() if step in multiplies] == multiplies[:2]

    page.click_cell("#matrix-C", 1, 9)
    assert products(page) == terms_of(1, 9, 3)
    # Each element of A and B is 1 + its index.
    assert page.text("#details .value") == f"C[1][9]{{k=0..2}} = {4 * 10 + 5 * 21 + 6 * 32}"
    page.click("#terms li:nth-child(2) button")
    assert page.step == multiplies[-2]
    page.press(Keys.ESCAPE)
    assert page.terms() == []


def test_an_outer_product_lights_its_column_its_row_and_its_block(view, sme):
    page = view(*sme)
    page.press("mmmm")
    assert page.lit("A") == [[i, 1] for i in range(3)]
    assert page.lit("B") == [[1, 4], [1, 5]]
    assert page.lit("C") == [[i, j] for i in range(3) for j in (4, 5)]


def test_a_za_cell_tells_its_terms_and_a_link_leads_back_to_it(view, trace, sme):
    page, (steps, _) = view(*sme), trace(*sme)
    outer_products = running(steps, "fmopa")
    page.go_to(outer_products[4])
    page.click_cell("#tile-0", 2, 1)
    assert products(page) == terms_of(2, 5, 2)
    assert [step for step in page.history() if step in outer_products] == outer_products[3:5]

    link, state = page.find("#link").get_property("href"), page.state()
    page.open(link)
    assert (page.step, products(page), page.state()) == (outer_products[4], terms_of(2, 5, 2), state)
    for fragment, step in [("step=7", 7), ("step=99999999&lane=9.9.9", len(steps))]:
        page.open(f"{link.partition('#')[0]}#{fragment}")
        assert (page.step, page.terms()) == (step, [])


def test_the_theme_follows_the_system_and_the_button(view, browser, avx2):
    def is_dark():
        colour = page.find("body").value_of_css_property("background-color")
        return max(map(int, re.findall(r"\d+", colour)[:3])) < 128

    def prefer(scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    prefer("dark")
    page = view(*avx2)
    dark = page.pictures()
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    assert all(now != before for now, before in zip(page.pictures(), dark, strict=True))
    prefer("light")
    page.open(browser.current_url)
    assert not is_dark()


def test_a_faulty_kernel_opens_on_its_finding(view, check):
    arguments = [EXAMPLES / "kernels/lost_tail.c", *DECLARED]
    page, finding = view(*arguments), check(*arguments)["findings"][0]
    assert page.find("#finding").is_displayed()
    assert finding["message"] in page.text("#finding")
    assert f"lost_tail.c:{finding['line']}" in page.text("#finding")
    assert page.text("#details .fault") == "ends up wrong"
    assert set(page.texts("#source .blamed .number")) == {str(finding["line"])}


def test_only_the_wrong_elements_are_crossed(view, need, kernel):
    need("avx2")
    page = view(kernel(AVX2.replace("(N - j)", "(N - j < 8 ? N - j - 1 : 8)"), "short.c"), *DECLARED)
    rows, columns = map(int, re.findall(r"\d+", page.text("#matrix-C figcaption")))
    assert columns > 1
    assert page.crossed() == [[i, columns - 1] for i in range(rows)]


def test_a_tarmac_file_is_shown_with_its_matrices_and_without(view, glassmm, sme):
    note = glassmm("trace", *sme, "-o", "run.tarmac").stderr
    page = view("run.tarmac", "--shape", "3x6x3", "--at", re.search(r"--at (\S+)", note)[1])
    assert not page.find("#finding").is_displayed()
    page.click_cell("#matrix-C", 2, 5)
    assert products(page) == terms_of(2, 5, 3)

    page = view("run.tarmac")
    assert not page.find("#product").is_displayed()
    assert page.text("#asm").lower().startswith("fmopa")
    page.press("mm")
    page.click_cell("#tile-0", 1, 2)
    assert page.text("#details .value").endswith(f" = {4 * 3 + 5 * 9 + 6 * 15}")
    assert len(page.terms()) == 3


def test_markup_in_names_and_source_stays_text(view, browser, need, kernel, tmp_path):
    need("avx2")
    # The slash of </script> parts a folder from the file.
    name, symbol = f"{MARKUP}.c", "</script><img>"
    (tmp_path / name).parent.mkdir()
    source = AVX2.replace("k++)", f"k++) /* {MARKUP} */").replace("k < K", "k < K - 1")
    declaration = f'void mm(int, int, int, const float *, const float *, float *) __asm__("\\"{symbol}\\"");'
    source = source.replace("void mm(", f"{declaration} void mm(")
    page = view(kernel(source, name), *AVX2_CALL)
    assert name.rpartition("/")[2] in page.text("#title")
    assert name.rpartition("/")[2] in browser.title
    assert MARKUP in page.text("#source")
    assert MARKUP in page.text("#finding")
    assert symbol in page.text("#listing")
    assert page.texts("img") == []
