from types import SimpleNamespace

import pytest

from gensim_pu import TextReader, UnreadableFileError

pytest.importorskip("pypdfium2")
pytestmark = pytest.mark.filterwarnings("error")
PICTURE = "10 10 50 50 re f"


def page(*lines):
    """Each line is its text, or its text and its distance below the last line."""
    lines = [(line, 14) if isinstance(line, str) else line for line in lines]
    shown = " ".join(f"0 -{step} Td ({text}) Tj" for text, step in lines)
    return f"BT /F 12 Tf 72 720 Td {shown} ET"


@pytest.fixture
def pdf(tmp_path):
    def pdf(*pages):
        kids = " ".join(f"{5 + 2 * i} 0 R" for i in range(len(pages)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]>>",
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
            "<</Title(Minutes)>>",
        ]
        for i, content in enumerate(pages):
            fonts = "/Resources<</Font<</F 3 0 R>>>>"
            objects.append(f"<</Type/Page/Parent 2 0 R{fonts}/Contents {6 + 2 * i} 0 R>>")
            objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
        body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
        path = tmp_path / "a.pdf"
        path.write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 4 0 R>>\n%%EOF", "ascii")
        return path

    return pdf


WRAPPED = page(
    "The government is well-known, and a govern-",
    "ment that is so very well-",
    "known falls.",
    ("A second paragraph goes on", 28),
    ("1", 500),
)


def test_paragraphs_are_mended_across_lines_and_pages(pdf):
    documents = list(TextReader(pdf(WRAPPED, page("to the next page."))).documents())
    assert [document.text for document in documents] == [
        "The government is well-known, and a government that is so very well-known falls.",
        "A second paragraph goes on to the next page.",
        "1",
    ]
    assert documents[1].metadata == {"title": "Minutes", "page": 1}
    assert documents[1].location == "page 1"


def test_without_unwrapping_each_line_is_a_text(pdf):
    texts = list(TextReader(pdf(WRAPPED), unwrap=False).texts())
    assert len(texts) == 5 and texts[1] == "ment that is so very well-"


def test_a_scan_is_refused(pdf):
    with pytest.raises(ValueError, match="a.pdf has no text.*OCR"):
        list(TextReader(pdf(PICTURE)))


def test_scanned_pages_among_others_give_a_warning(pdf):
    with pytest.warns(UserWarning, match=r"no text on page\(s\) 2\."):
        assert list(TextReader(pdf(page("Hello."), PICTURE, ""))) == [["hello"]]


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "a.pdf").write_text("%PDF-1.4\n1 0 obj")
    with pytest.raises(UnreadableFileError, match="a.pdf is damaged"):
        list(TextReader(tmp_path / "a.pdf"))


@pytest.mark.parametrize(
    ("given", "lefts", "word"),
    [
        ("ذهب", [3, 2, 1], "ذهب"),
        ("بهذ", [1, 2, 3], "ذهب"),
        ("سالم", [3, 2, 2, 1], "سلام"),
        ("سالم", [4, 3, 2, 1], "سالم"),
    ],
)
def test_arabic_is_ordered_by_where_it_is_drawn(given, lefts, word):
    from gensim_pu.documents.formats.pdf import _ARABIC_WORD, _in_reading_order

    characters = SimpleNamespace(get_charbox=lambda i, loose: [lefts[i]])
    assert _in_reading_order(_ARABIC_WORD.match(given), characters) == word
