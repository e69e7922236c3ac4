"""The page as a reader meets it, in headless Chromium."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from gensim_pu import Lexicon, PUModel, TextReader
from gensim_pu.analysis import Finding, resample
from gensim_pu.evaluation import Table
from gensim_pu.report import contents, write_report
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
LETTER_POSITIONS = """element => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), lefts = [];
    for (let node; (node = walker.nextNode()); ) {
        for (let at = 0; at < node.length; at++) {
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            lefts.push(range.getBoundingClientRect().left);
        }
    }
    return lefts;
}"""
# How far the chosen word's label is from the nearest pixel of the canvas in its colour.
LABEL_TO_DOT = """() => {
    const label = document.querySelector("#labels .chosen");
    const canvas = document.querySelector("canvas"), { width, height } = canvas;
    const [box, frame] = [label, canvas].map((element) => element.getBoundingClientRect());
    const colour = getComputedStyle(label).backgroundColor;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    let least = Infinity;
    for (let at = 0; at < width * height; at++) {
        if (!data[4 * at + 3]) continue;
        if (`rgb(${data.slice(4 * at, 4 * at + 3).join(", ")})` !== colour) continue;
        const x = frame.left + (at % width) * frame.width / width;
        const y = frame.top + Math.floor(at / width) * frame.height / height;
        least = Math.min(least, Math.hypot(x - box.x - box.width / 2, y - box.bottom));
    }
    return least;
}"""
# The text of whatever reaches past the page's sides.
CUT_OFF = """() => [...document.querySelectorAll("td, th, b, p, #viewport")].filter((element) => {
    const { left, right } = element.getBoundingClientRect();
    return left < 0 || right > document.documentElement.clientWidth;
}).map((element) => element.textContent)"""
# The words that run over from one line to the next.
CUT_WORDS = r"""() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), cut = [];
    for (let node; (node = walker.nextNode()); ) {
        if (node.parentElement.closest("script")) continue;
        for (const { 0: word, index } of node.data.matchAll(/[\p{L}\p{M}\p{N}_]+/gu)) {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + word.length);
            const boxes = [...range.getClientRects()].filter((box) => box.width);
            const tops = boxes.map((box) => box.top);
            if (Math.max(...tops) - Math.min(...tops) > 5) cut.push(word);
        }
    }
    return cut;
}"""
# Longer than the page waits for a second click.
AFTER_A_CLICK = 700


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def laptop_tab(browser):
    return browser.new_page(offline=True, viewport={"width": 1280, "height": 800})


@pytest.fixture(scope="module")
def phone_tab(browser):
    size = {"width": 320, "height": 660}
    return browser.new_page(offline=True, viewport=size, is_mobile=True, has_touch=True)


def watching(tab, report):
    """The open report. No test may leave an error behind, or make the page fetch anything."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    open_page(tab, report)
    yield tab
    tab.emulate_media(media="null", color_scheme="light", forced_colors="none")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


@pytest.fixture
def page(laptop_tab, report):
    yield from watching(laptop_tab, report)


@pytest.fixture
def letters_page(laptop_tab, letters_report):
    yield from watching(laptop_tab, letters_report)


@pytest.fixture
def phone(phone_tab, report):
    yield from watching(phone_tab, report)


def open_page(page, path, address=""):
    if address:
        page.goto("about:blank")  # Or only the address would change.
    page.goto(path.as_uri() + address)
    page.wait_for_selector("#labels bdi")  # The page unpacks its data after it has loaded.


def look_up(page, typed):
    page.fill("#query", typed)
    page.press("#query", "Enter")


def offers(page, within="#status"):
    return page.locator(f"{within} button").all_text_contents()


def is_zoomed(page):
    return page.get_attribute("#viewport", "class") == "zoomed"


def is_in_view(page, selector):
    box = page.locator(selector).last.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def cells(page, table):
    rows = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.locator(f"{table} tbody tr").evaluate_all(rows)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def label(page, word):
    found = page.locator("#labels .chosen")
    expect(found).to_have_text(word)
    return found


def test_an_entry_gives_the_chances_and_keeps_the_measures_one_click_away(page, model):
    look_up(page, "river")
    expected = resample(model, n_resamples=4, workers=1).neighbours("river")
    rows = cells(page, "#neighbours")
    assert [row[0] for row in rows] == [word for word, _ in model.wv.most_similar("river")]
    assert [row[1] for row in rows] == [f"{row.count:,}" for row in expected]
    chances = [int(row[2].partition("%")[0]) / 100 for row in rows]
    assert chances == pytest.approx([row.chance for row in expected], abs=0.006)
    assert f"Expect about {sum(chances):.0f} of these 10" in page.text_content("#reliability")

    expect(page.locator("#measures")).to_be_hidden()
    page.click("#entry summary")
    expect(page.locator("#measures")).to_be_visible()
    for (_, cosine, interval), true in zip(cells(page, "#measures"), expected, strict=True):
        numbers = [float(number) for number in (cosine, *interval.split(" to "))]
        assert numbers == pytest.approx([true.similarity, true.low, true.high], abs=0.011)


def test_terms_of_statistics_stay_in_the_technical_details(page, model, tmp_path):
    write_report(model, tmp_path / "r.html", n_resamples=2, workers=1)
    open_page(page, tmp_path / "r.html")
    terms = re.compile(r"cosine|held-out|SVD|\bloss|\bbits|t-SNE|interval|epoch|has collapsed")
    assert not terms.findall(page.inner_text("main"))
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert {"cosine", "held-out", "loss", "t-SNE"} <= set(terms.findall(page.inner_text("main")))


def test_awkward_words_stay_text_everywhere(page, awkward):
    for word in awkward:
        look_up(page, word)
        assert page.text_content("#word") == word
        assert page.text_content("#quotations mark") == word
        label(page, word)
    page.reload()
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
    assert page.get_attribute("#quotations blockquote", "dir") == "rtl"
    assert page.text_content("#count").startswith("occurs")
    assert page.locator("#word").bounding_box()["x"] < page.locator("#count").bounding_box()["x"]


def test_search_forgives_marks_case_and_slips(page):
    for typed, found in [
        (" RIVER ", "river"),
        ("castle", "Castle"),
        ("ounje", "oúnjẹ"),
        ('"king"', "king"),
        ("«lake»,", "lake"),
    ]:
        look_up(page, typed)
        assert page.text_content("#word") == found
    look_up(page, "o\u0323ko\u0323")
    assert page.text_content("#word") == "ọkọ"
    look_up(page, "oko")
    assert set(offers(page)) == {"ọkọ", "ọkọ̀", "ọkọ́"}
    look_up(page, "palcae")
    expect(page.locator("#entry")).to_be_hidden()
    page.click("#status button")
    assert page.text_content("#word") == "palace"


def test_a_search_that_finds_nothing_says_why(page):
    look_up(page, "river  bank")
    assert offers(page) == ["river", "bank"]
    assert "is split into “river”, “bank”" in page.text_content("#status")
    look_up(page, "king++")
    expect(page.locator("#entry")).to_be_hidden()
    assert offers(page)[0] == "king"


def test_a_search_says_that_a_hyphen_split_the_term(letters_page):
    look_up(letters_page, "long-term")
    assert "is split into “long”, “term”" in letters_page.text_content("#status")
    look_up(letters_page, "C++")
    assert "is cut to “C”" in letters_page.text_content("#status")


def test_a_search_splits_a_term_as_the_tokeniser_does(letters_page, letters_model):
    terms = ["2.5", "1,000", "U.S.", "ph.d.", "don't", "a_b", 'עו"ד', "and/or", "12:30", "3.x"]
    for term in [*terms, "cats,dogs", "example.com", 'a"b', "a^b", "long - term", "no. 5, please"]:
        look_up(letters_page, term)
        named = re.findall("“(.*?)”", letters_page.text_content("#status"))[1:]
        tokens = letters_model.tokenize(term)
        assert named == (tokens if len(tokens) > 1 else [])


@pytest.mark.filterwarnings("ignore:.*too small")
def test_a_search_finds_the_words_in_a_script_without_spaces(page, quick, tmp_path):
    pytest.importorskip("icu4py")
    model = PUModel.from_texts(["我们喜欢学习，他们喜欢工作。"] * 40, vector_size=2)
    write_report(model, tmp_path / "r.html", **quick)
    open_page(page, tmp_path / "r.html")
    look_up(page, "我们工作")
    assert "split into shorter words" in page.text_content("#status")
    assert offers(page) == ["我们", "工作"]


def test_a_search_mends_slips_in_each_word(page, tmp_path):
    words = ["ten", "wood", "the", "word", "tehran", "nuclear", "energy", "solar_energy", "𞤢𞤣𞤤"]
    vectors = np.random.default_rng(0).normal(size=(len(words), 3))
    write_report(make_keyed_vectors(words, range(90, 0, -10), vectors), tmp_path / "r.html")
    open_page(page, tmp_path / "r.html")
    for typed, meant in {
        "teh": ["the", "ten"],
        "hte": ["the"],
        "wrod": ["word", "wood"],
        "𞤣𞤢𞤤": ["𞤢𞤣𞤤"],
        "uncleer": ["nuclear"],
        "nuclear enrgy": ["nuclear", "energy"],
        "Nucelar-enregy": ["nuclear", "energy"],
        "sloar enrgy": ["solar_energy", "energy"],
        "nuc lear": ["nuclear"],
        "nuc*": ["nuclear"],
    }.items():
        look_up(page, typed)
        assert offers(page)[: len(meant)] == meant
    page.fill("#query", "wrod")
    expect(page.locator("#suggestions bdi")).to_have_text(["word", "wood"])


def test_an_empty_search_prompts_and_an_example_is_called_one(page):
    expect(page.locator("#status")).to_contain_text("Here is an example")
    expect(page.locator("#entry")).to_be_visible()
    prompt = "Type a word, or pick one on the map."
    for nothing in ("", "  "):
        look_up(page, "river")
        expect(page.locator("#status")).to_be_empty()
        look_up(page, nothing)
        expect(page.locator("#status")).to_have_text(prompt)
        expect(page.locator("#entry")).to_be_hidden()
    look_up(page, "xylophone")
    page.fill("#query", "")
    expect(page.locator("#status")).to_have_text(prompt)


def test_a_rare_word_is_not_told_from_an_absent_one(letters_page):
    for word in ("Piano", "xylophone"):
        look_up(letters_page, word)
        status = letters_page.text_content("#status")
        assert "seen 5 times or more, so it is too rare or absent" in status


def test_a_rare_spelling_points_to_the_common_one(letters_page, letters_model):
    look_up(letters_page, "omo")
    assert letters_page.text_content("#count") == "occurs 6 times"
    count = letters_model.wv.get_vecattr("ọmọ", "count")
    assert letters_page.text_content("#spellings .offer") == f"ọmọ {count:,}"
    letters_page.click("#spellings button")
    assert offers(letters_page, "#spellings") == ["omo"]


def test_quotations_are_as_written_with_every_use_marked(letters_page):
    page = letters_page
    look_up(page, "music")
    first = page.locator("#quotations li").first
    assert first.locator("blockquote").text_content() == "“Rain, Music!” and music, again."
    assert first.locator("mark").all_text_contents() == ["Music", "music"]
    assert first.locator("cite").text_content() == "1851.txt, line 1"
    assert page.locator("#as-tokens").count() == 0

    for word in ("תכנות", "c"):
        look_up(page, word)
        passage = page.locator("#quotations blockquote")
        text, lefts = passage.text_content(), passage.evaluate(LETTER_POSITIONS)
        assert text == "שלום ילד C++ בית תכנות"
        assert "C++" in "".join(letter for _, letter in sorted(zip(lefts, text, strict=True)))
        assert lefts[0] > lefts[text.index("C")] > lefts[-1]


def test_the_page_shows_what_the_address_says(page, report):
    open_page(page, report, "#word=River")
    assert page.text_content("#word") == "river"
    look_up(page, "xylophone")
    look_up(page, "king")
    page.reload()
    label(page, "king")
    assert is_zoomed(page)
    page.go_back()
    expect(page.locator("#status")).to_contain_text("“xylophone” is not among")
    expect(page.locator("#entry")).to_be_hidden()
    page.go_back()
    label(page, "river")
    page.click("#to-checks")
    assert page.url.endswith("#word=River")
    assert is_in_view(page, "#checks h2")

    open_page(page, report, "#word=xylophone")
    assert page.input_value("#query") == "xylophone"
    expect(page.locator("#entry")).to_be_hidden()


@pytest.mark.parametrize("screen", ["page", "phone"])
def test_the_search_and_its_answer_are_in_view(request, screen):
    page = request.getfixturevalue(screen)
    assert is_in_view(page, "#verdict") and is_in_view(page, "#query")
    page.fill("#query", "r")
    assert page.locator("#suggestions li").count() == 8
    assert is_in_view(page, "#suggestions")
    look_up(page, "river")
    assert is_in_view(page, "#query") and is_in_view(page, "#neighbours tr")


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
    def places():
        return page.locator("#labels bdi").evaluate_all("all => all.map(e => e.outerHTML).sort()")

    whole = places()
    page.click("#zoom-in")
    assert is_zoomed(page) and places() != whole
    page.click("#zoom-all")
    assert not is_zoomed(page) and places() == whole
    other = page.locator("#labels bdi").last
    word = other.text_content()
    other.click()
    expect(page.locator("#word")).to_have_text(word)

    look_up(page, "river")
    x, y = centre(label(page, "river"))
    # The view stops at the map's edge, so pull the word the way that has room.
    pull = -10 if x < centre(page.locator("#viewport"))[0] else 10
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pull, y)
    page.mouse.up()
    assert centre(label(page, "river"))[0] == pytest.approx(x + pull, abs=1)


@pytest.mark.parametrize("pause", [0, 100])
def test_a_double_click_only_zooms(page, pause):
    look_up(page, "river")
    page.click("#zoom-all")
    page.locator("#labels bdi:not(.chosen)").last.dblclick(delay=pause)
    page.wait_for_timeout(AFTER_A_CLICK)
    assert is_zoomed(page)
    assert page.text_content("#word") == "river" and page.url.endswith("#word=river")


def test_a_tap_on_the_map_leads_to_the_entry_and_a_link_leads_back(phone):
    phone.evaluate("document.getElementById('map').scrollIntoView()")
    assert not is_in_view(phone, "#word")
    other = phone.locator("#labels bdi:not(.chosen)").last
    word = other.text_content()
    other.tap()
    expect(phone.locator("#word")).to_have_text(word)
    assert is_in_view(phone, "#word") and is_in_view(phone, "#neighbours tr")
    phone.tap("#to-map")
    assert is_in_view(phone, "#viewport")
    label(phone, word)


def test_a_dot_names_its_word_and_can_be_clicked(page):
    look_up(page, "river")
    x, y = centre(label(page, "river"))
    dot = x, y + 12
    page.mouse.move(*dot)
    expect(page.locator("#tip bdi")).to_have_text("river")
    page.mouse.click(*centre(page.locator("#labels .near").last))
    expect(page.locator("#word")).not_to_have_text("river")
    page.add_style_tag(content="#labels { display: none }")
    page.mouse.click(*dot)
    expect(page.locator("#word")).to_have_text("river")


def test_fingers_zoom_the_map_and_still_scroll_the_page(phone):
    session = phone.context.new_cdp_session(phone)

    def touch(*paths):
        """Moves each finger from its first point to its second."""
        for step, places in enumerate(np.linspace(*np.swapaxes(paths, 0, 1), 6).tolist()):
            points = [{"x": x, "y": y, "id": at} for at, (x, y) in enumerate(places)]
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    phone.locator("#viewport").scroll_into_view_if_needed()
    x, y = centre(phone.locator("#viewport"))
    touch([(x, y - 20), (x, y - 90)], [(x, y + 20), (x, y + 90)])
    expect(phone.locator("#viewport")).to_have_class("zoomed")
    assert phone.evaluate("visualViewport.scale") == 1
    touch([(x, y), (x, y - 150)])
    expect(phone.locator("#map h2")).not_to_be_in_viewport()


def test_plots_and_test_sets_are_listed(page, model):
    assert page.locator("#loss circle").count() == len(model.loss_history)
    assert page.locator("#held-out dt").all_text_contents() == ["This method", "Guessing"]
    scored, unscored = page.locator("#test-sets tbody tr").all_inner_texts()
    assert "<i>$pairs$</i>" in scored
    assert "0.87" in scored  # The most that eight pairs with two distinct scores can reach.
    assert "Too few" in unscored


def test_nothing_is_cut_off_on_a_phone(phone):
    look_up(phone, "river")
    phone.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert phone.evaluate("document.documentElement.scrollWidth") == 320
    assert phone.evaluate(CUT_OFF) == []


@pytest.mark.parametrize("forced_colors", ["none", "active"])
def test_a_dark_theme_can_be_read(page, forced_colors):
    def brightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{style}")
        return np.mean([float(part) for part in re.findall(r"[\d.]+", colour)[:3]])

    page.emulate_media(color_scheme="dark", forced_colors=forced_colors)
    assert max(brightness(ground, "backgroundColor") for ground in ("body", "#viewport")) < 50
    for ink in ("h1", ".plot dt", ".ends", "#labels bdi:not(.chosen)", "#neighbours th"):
        assert brightness(ink, "color") > 150
    assert brightness("#loss circle", "fill") > 150
    assert brightness(".plot .bar.strong", "backgroundImage") > 150


def test_on_paper_the_page_is_whole_and_labels_keep_to_their_dots(page):
    pdfium = pytest.importorskip("pypdfium2")
    page.emulate_media(color_scheme="dark")
    look_up(page, "river")
    sheets = pdfium.PdfDocument(page.pdf(format="A4"))
    text = " ".join(" ".join(s.get_textpage().get_text_bounded() for s in sheets).split())
    assert all(part in text for part in ("river occurs", "Map of the words", "0.87 100% of 8"))
    assert np.median(sheets[0].render(scale=0.2).to_numpy()) == 255

    # A printer lays the page out anew on narrower paper, and no script runs after that.
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.evaluate(f"document.body.style.width = '500px'; ({LABEL_TO_DOT})()") < 5


def test_three_plain_vectors(page, tmp_path):
    vectors = np.array([[1, 0], [-0.6, 0.8], [0, 0]])
    write_report(make_keyed_vectors(["a", "b", "c"], [9, 9, 9], vectors), tmp_path / "r.html")
    open_page(page, tmp_path / "r.html")
    look_up(page, "a")
    assert page.inner_text("#neighbours tbody").split() == ["b", "9", "-0.60"]
    expect(page.locator("#reliability")).to_contain_text("Not tested")


def test_an_entry_shows_each_groups_nearest_words_and_passages(
    page, periods, topics, quick, tmp_path, monkeypatch
):
    reader, model = periods
    write_report(model, tmp_path / "all.html", reader, by="period", **quick)
    open_page(page, tmp_path / "all.html", "#word=bank")
    groups, names = page.locator("#groups > li"), ["9th <i>", "10th"]
    expect(groups.locator("h5")).to_have_text(names)
    for group, name, topic in zip(groups.all(), names, topics, strict=False):
        near = group.locator("button").all_inner_texts()
        assert len(near) == 6 and set(near) <= set(map(str.lower, topic))
        expect(group.locator(".nearest")).to_contain_text("Nearest words (not tested")
        expect(group.locator("mark")).to_have_text(["Bank"] * 3)
        assert set(group.locator("blockquote").first.inner_text().split()[:3]) <= {*topic, "…"}
        expect(group.locator("cite")).to_contain_text([f"period: {name} · periods.csv, line "] * 3)
    expect(page.locator("#quotations")).to_be_hidden()
    expect(page.locator("#disclosure")).to_contain_text("It also quotes the corpus")
    page.locator("#rates button").last.click()
    assert is_in_view(page, "#groups h5")
    groups.last.locator("button").first.click()
    expect(page.locator("#word")).to_have_text(near[0])

    look_up(page, "rare")
    expect(groups.locator(".facts")).to_contain_text(["Used once in", "Used 7 times in"])
    expect(groups.first).to_contain_text("Too few uses for nearest words")

    monkeypatch.setattr("gensim_pu.report.groups._MOST_ENTRIES", 6)
    write_report(model, tmp_path / "few.html", reader, by="period", **quick)
    open_page(page, tmp_path / "few.html", "#word=rare")
    expect(page.locator("#no-groups")).to_contain_text("Only the 3 commonest words have")
    expect(groups).to_have_count(0)
    assert [row[2] for row in cells(page, "#rates")] == ["1", "7", "8"]
    expect(page.locator("#quotations cite").first).to_contain_text("period: 10th")


def test_sizes_and_counts_add_up_and_columns_are_cited_as_text(page, periods, quick, tmp_path):
    reader, model = periods
    options = {"by": "speaker", "cite": ["speaker", "year"], **quick}
    write_report(model, tmp_path / "r.html", reader, **options)
    open_page(page, tmp_path / "r.html", "#word=bank")
    rows = cells(page, "#rates")
    assert [row[0] for row in rows] == ["</script><u>Ann", "דוד", "No value", "All"]
    sizes, uses, rates = np.array([[float(n.replace(",", "")) for n in row[1:]] for row in rows]).T
    assert sizes[:-1].sum() == sizes[-1] == model.corpus_total_words
    assert uses[:-1].sum() == uses[-1] == model.wv.get_vecattr("bank", "count")
    assert rates == pytest.approx(1e4 * uses / sizes, abs=0.5)

    citations = page.locator("#groups cite").all_text_contents()
    speakers = ["speaker: </script><u>Ann · "] * 3 + ["speaker: דוד · "] * 3 + [""] * 3
    for citation, speaker in zip(citations, speakers, strict=True):
        line = int(citation.rpartition(" ")[2])
        assert citation == f"{speaker}year: {1798 + line} · periods.csv, line {line}"
    expect(page.locator("#disclosure")).to_contain_text("these columns: speaker, year.")
    assert page.locator("u, bdi *").count() == 0


@pytest.fixture(scope="module")
def crowded_report(quick, tmp_path_factory):
    """Long words and right-to-left ones, with glosses, groups and citations in both directions."""
    words = "composer counterrevolutionaries değerlendirilebileceğini united_states_of_america"
    topics = [
        [*words.split(), "a", "musician", "commander-in-chief"],
        ["مكتبة", "مدرسة", "والمستشفيات", "كتاب", "قلم"],
    ]
    speakers = ["Featherstonehaugh-Cholmondeley", "عبد الرحمن بن خلدون"]
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("crowded")
    rows = [
        f"{speakers[at % 2]},{1900 + at},{' '.join(random.choice(topics[at % 2], 12))}"
        for at in range(600)
    ]
    (folder / "talks.csv").write_text("\n".join(["speaker,year,text", *rows]), "utf-8")
    reader = TextReader(folder / "talks.csv", column="text", word_chars="-")
    glosses = {"composer": "Orchesterkomponistin", "musician": "موسيقار", "مكتبة": "library"}
    options = {"by": "speaker", "cite": ["speaker", "year"], **quick}
    model = PUModel.from_texts(reader, vector_size=4, workers=1)
    with pytest.MonkeyPatch.context() as patch:
        with_check(patch, "good", 0.3)
        lexicon = Lexicon.from_dictionary(glosses)
        write_report(model, folder / "r.html", reader, lexicon=lexicon, **options)
    return folder / "r.html"


def with_check(monkeypatch, level, chance):
    """Makes the check of the next report come out so."""
    check_documents = contents.check_documents

    def changed(*arguments):
        checked, evidence = check_documents(*arguments)
        findings = Table([Finding("size", level, "So it is.")])
        return replace(checked, findings=findings, chance=chance, reliability=Table([])), evidence

    monkeypatch.setattr(contents, "check_documents", changed)


def test_no_word_is_cut_in_two_on_a_phone(phone, crowded_report, data_of):
    open_page(phone, crowded_report)
    phone.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert phone.locator("td.chance").count() == 10
    for typed in [*data_of(crowded_report)["words"], "counterrevolutionary compsoer"]:
        look_up(phone, typed)
        phone.fill("#query", "o")
        for neighbour in phone.locator("#neighbours button:visible").all():
            assert neighbour.bounding_box()["height"] < 30  # Not even at a hyphen.
        assert phone.evaluate(CUT_WORDS) == phone.evaluate(CUT_OFF) == []
        assert phone.evaluate("document.documentElement.scrollWidth") == 320


def test_a_word_longer_than_a_line_does_not_widen_the_page(phone, tmp_path):
    words = ["x" * 90, "y" * 90]
    wv = make_keyed_vectors(words, [9, 9], np.array([[1, 0], [1, 1]]))
    write_report(wv, tmp_path / "r.html", title="z" * 90)
    open_page(phone, tmp_path / "r.html")
    for typed in (words[0], "x" * 89):
        look_up(phone, typed)
        assert phone.evaluate(CUT_OFF) == []
        assert phone.evaluate("document.documentElement.scrollWidth") == 320


def test_right_to_left_glosses_and_citations_keep_the_page_s_order(page, crowded_report):
    def lefts(selector):
        return [each.bounding_box()["x"] for each in page.locator(selector).all()]

    open_page(page, crowded_report, "#word=مكتبة")
    expect(page.locator("#gloss")).to_have_text("library")
    assert (np.diff(lefts("#word, #gloss, #count")) > 0).all()
    group = page.locator("#groups > li:visible")
    expect(group.locator("h5")).to_have_text("عبد الرحمن بن خلدون")
    assert group.locator("blockquote[dir=rtl]").count() == 3
    assert (np.diff(lefts("#groups li li:first-child cite bdi")) > 0).all()
    assert (np.diff(lefts("#groups > li:visible .offer")[:3]) > 0).all()
    for typed, meant in {"مكبتة": "مكتبة", "lirbary": "مكتبة", "موسيقار": "musician"}.items():
        look_up(page, typed)
        assert offers(page)[0] == meant


@pytest.mark.parametrize(
    ("level", "chance", "tone"),
    [
        ("good", 0.55, "caution"),
        ("good", 0.6, "good"),
        ("good", 0.49, "caution"),
        ("good", None, "neutral"),
        ("caution", 0.9, "caution"),
        ("bad", None, "bad"),
    ],
)
def test_the_banner_is_green_only_for_sure_neighbours(
    page, model, quick, tmp_path, monkeypatch, level, chance, tone
):
    with_check(monkeypatch, level, chance)
    write_report(model, tmp_path / "r.html", **quick)
    open_page(page, tmp_path / "r.html")
    expect(page.locator(".banner")).to_have_class(f"banner {tone}")
    assert ("✓" in page.text_content(".banner")) == (tone == "good")
    assert ("Not to be trusted" in page.text_content("#reliability")) == (level == "bad")
    assert page.is_visible("#held-out") == (level != "bad")
    rest = " ".join(page.locator("#neighbours, #map, #evidence, #about").all_text_contents())
    assert ("chance" in rest.lower()) == (chance is not None)


def test_other_methods_are_a_plain_table_on_request(page, model, quick, tmp_path):
    assert page.locator("#baselines").count() == 0
    write_report(model, tmp_path / "r.html", baselines=True, **quick)
    open_page(page, tmp_path / "r.html")
    methods = [row[0] for row in cells(page, "#baselines")]
    assert methods == ["This method", "SVD", "Word2Vec", "Guessing"]
    assert page.locator("#held-out dt").all_text_contents() == ["This method", "Guessing"]


def test_glosses_stay_text_and_find_their_words(page, model, tmp_path):
    near = model.wv.most_similar("river")[0][0]
    lexicon = Lexicon.from_dictionary({"river": "mto mkubwa", near: "<b>maji"})
    write_report(model.wv, tmp_path / "glossed.html", lexicon=lexicon)
    open_page(page, tmp_path / "glossed.html")
    look_up(page, "Mto")
    page.click("#status .word")
    expect(page.locator("#gloss")).to_have_text("mto mkubwa")
    expect(page.locator("#neighbours .gloss")).to_have_text(["<b>maji"])
