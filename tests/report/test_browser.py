"""The page as a reader meets it, in headless Chromium."""

import shutil

import numpy as np
import pytest

from gensim_pu.analysis import resample
from gensim_pu.report import write_report
from gensim_pu.vectors import make_keyed_vectors

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

NAMES = "chromium", "chromium-browser", "google-chrome"
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH")

# The left edge of each character of an element's text.
LETTER_POSITIONS = """element => [...element.textContent].map((_, at) => {
    const range = new Range();
    range.setStart(element.firstChild, at);
    range.setEnd(element.firstChild, at + 1);
    return range.getBoundingClientRect().left;
})"""


@pytest.fixture(scope="module")
def tab():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser.new_page(offline=True, viewport={"width": 1280, "height": 1500})
        browser.close()


@pytest.fixture
def page(tab, report):
    """The open report. No test may leave an error behind, or make the page fetch anything."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.goto(report.as_uri())
    wait_for_map(tab)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def wait_for_map(page):
    """The map replaces its labels in the frame after a move, and at that frame's end on a resize.

    Frames run their callbacks in order, so by the second one from now both have happened.
    """
    page.wait_for_selector("#labels bdi")  # The page unpacks its data after it has loaded.
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def look_up(page, typed):
    page.fill("#query", typed)
    page.press("#query", "Enter")
    wait_for_map(page)


def label(page, word):
    found = page.locator("#labels .chosen")
    expect(found).to_have_text(word)
    return found


def test_an_entry_shows_the_refits_of_the_model(page, model):
    look_up(page, "river")
    expected = resample(model, n_resamples=4, workers=1).neighbours("river")
    rows = [row.split("\t") for row in page.locator("#neighbours tbody tr").all_inner_texts()]
    assert [row[0].strip() for row in rows] == [w for w, _ in model.wv.most_similar("river")]
    for (_, count, similarity, interval, support), true in zip(rows, expected, strict=True):
        numbers = [float(number) for number in (similarity, *interval.split(" to "))]
        assert numbers == pytest.approx([true.similarity, true.low, true.high], abs=0.011)
        assert count == f"{true.count:,}"
        assert support == f"{round(4 * true.support)} of 4"
    n_holding = sum(row.support >= 0.8 for row in expected)
    assert page.locator("#neighbours .bar.stable").count() == n_holding
    assert f"{n_holding} of these neighbours hold" in page.text_content("#reliability")


def test_awkward_words_stay_text_everywhere(page, awkward):
    for word in awkward:
        look_up(page, word)
        assert page.text_content("#word") == word
        assert page.text_content("#quotations mark") == word
        label(page, word)
    page.reload()
    wait_for_map(page)
    expect(page.locator("#word")).to_have_text(awkward[-1])
    look_up(page, "<u>unknown</u>")
    expect(page.locator("#status")).to_contain_text("“<u>unknown</u>” is not among")
    assert page.title() == page.text_content("h1") == "</title><u>ספר"
    assert page.locator("bdi *, u, i, #explorer img").count() == 0


@pytest.mark.parametrize("word", ["مكتبة", "צה״ל"])
def test_right_to_left_words_run_from_the_right(page, word):
    look_up(page, word)
    for place in (page.locator("#word"), label(page, word), page.locator("td bdi").first):
        assert place.evaluate("e => getComputedStyle(e).direction") == "rtl"
        assert (np.diff(place.evaluate(LETTER_POSITIONS)) < 0).all()
    assert page.get_attribute("#quotations li", "dir") == "rtl"
    assert page.text_content("#count").startswith("occurs")
    assert page.locator("#word").bounding_box()["x"] < page.locator("#count").bounding_box()["x"]


def test_search_forgives_marks_case_and_slips(page):
    for typed, found in [(" RIVER ", "river"), ("castle", "Castle"), ("ounje", "oúnjẹ")]:
        look_up(page, typed)
        assert page.text_content("#word") == found
    look_up(page, "o\u0323ko\u0323")
    assert page.text_content("#word") == "ọkọ"
    look_up(page, "oko")
    assert set(page.locator("#status button").all_text_contents()) == {"ọkọ", "ọkọ̀", "ọkọ́"}
    look_up(page, "palcae")
    expect(page.locator("#entry")).to_be_hidden()
    page.click("#status button")
    assert page.text_content("#word") == "palace"


def test_keyboard_links_and_the_back_button(page):
    page.fill("#query", "thro")
    page.press("#query", "ArrowDown")
    page.press("#query", "Enter")
    assert page.text_content("#word") == "throne"
    neighbour = page.text_content("#neighbours button")
    page.click("#neighbours button")
    assert page.text_content("#word") == neighbour
    page.go_back()
    expect(page.locator("#word")).to_have_text("throne")


def test_the_map_zooms_moves_and_picks(page):
    whole = page.inner_html("#labels")
    page.click("#zoom-in")
    expect(page.locator("#viewport")).to_have_class("zoomed")
    wait_for_map(page)
    assert page.inner_html("#labels") != whole
    page.click("#zoom-all")
    expect(page.locator("#viewport")).not_to_have_class("zoomed")
    wait_for_map(page)
    other = page.locator("#labels bdi").last
    word = other.text_content()
    assert page.inner_html("#labels") == whole
    other.click()
    assert page.text_content("#word") == word

    look_up(page, "river")
    box, frame = label(page, "river").bounding_box(), page.locator("#viewport").bounding_box()
    # The view stops at the map's edge, so pull the word the way that has room.
    pull = -10 if box["x"] + box["width"] / 2 < frame["x"] + frame["width"] / 2 else 10
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + 5 + pull, box["y"] + 5)
    page.mouse.up()
    wait_for_map(page)
    assert label(page, "river").bounding_box()["x"] == pytest.approx(box["x"] + pull, abs=1)


def test_plots_load_and_test_sets_are_listed(page):
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 3
    scored, unscored = page.locator("#test-sets tbody tr").all_inner_texts()
    assert "<i>$pairs$</i>" in scored
    assert "0.87" in scored  # The most that eight pairs with two distinct scores can reach.
    assert "Too few" in unscored


def test_a_phone_needs_no_sideways_scrolling(page):
    size = page.viewport_size
    page.set_viewport_size({"width": 380, "height": 700})
    wait_for_map(page)
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(size)
    assert width == 380


def test_three_plain_vectors(page, tmp_path):
    vectors = np.array([[1, 0], [-0.6, 0.8], [0, 0]])
    write_report(make_keyed_vectors(["a", "b", "c"], [9, 9, 9], vectors), tmp_path / "r.html")
    page.goto((tmp_path / "r.html").as_uri())
    wait_for_map(page)
    look_up(page, "a")
    assert page.inner_text("#neighbours tbody").split() == ["b", "9", "-0.60"]
    expect(page.locator("#reliability")).to_contain_text("Not tested")
