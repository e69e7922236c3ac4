import textwrap
from pathlib import Path

import pytest
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

from gensim_pu import TextReader
from gensim_pu.documents.unwrapping import Unwrapper


@pytest.mark.parametrize(
    ("text", "elsewhere", "expected"),
    [
        ("the govern-\nment", "", "the government"),
        ("the govern- \r\n  ment", "", "the government"),
        ("well\xad\nknown", "well-known", "wellknown"),
        ("Well-\nknown", "well-known", "Well-known"),
        ("well-\nknown", "well, it is known", "well-known"),
        ("in-\nto", "in to into", "into"),
        ("co-\noperate", "co-operate cooperate co-operate", "co-operate"),
        ("mother-in-\nlaw", "mother-in-law", "mother-in-law"),
        ("inter-\nnation-\nal", "", "international"),
        ("anti-\nFrench COVID-\n19 GOVERN-\nMENT", "", "anti-French COVID-19 GOVERNMENT"),
        ("pre-\nand post-war", "this and that", "pre- and post-war"),
        ("a dash -\nhere", "", "a dash - here"),
        ("ọ̀-\nrọ̀", "", "ọ̀rọ̀"),
        ("中\n文", "", "中文"),
    ],
)
def test_the_rest_of_the_text_judges_each_hyphen(text, elsewhere, expected):
    assert Unwrapper(lambda: [text, elsewhere])(text) == expected


@given(st.text("ab1-\xad \n\r."))
def test_no_letter_is_lost(text):
    letters = [list(filter(str.isalnum, each)) for each in (text, Unwrapper(lambda: [text])(text))]
    assert letters[0] == letters[1]


@pytest.mark.parametrize(("between", "share"), [("\n\n", 1), ("\n", 0.7)])
def test_wrapped_articles_come_back(tmp_path, between, share):
    lines = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()[:50]
    articles = [" ".join(line.split()) for line in lines]
    wrapped = (textwrap.fill(article, 70, break_on_hyphens=False) for article in articles)
    (tmp_path / "a.txt").write_text(between.join(wrapped), "utf-8")
    texts = list(TextReader(tmp_path / "a.txt", unwrap=True).texts())
    assert " ".join(texts) == " ".join(articles)
    assert len(texts) <= 50 and len(set(texts) & set(articles)) >= share * 50


def test_a_paragraph_starts_at_its_first_line_and_other_files_are_evidence(tmp_path):
    (tmp_path / "a.txt").write_text("\nOne.\n\nAn e-\nmail\ncame.")
    (tmp_path / "b.txt").write_text("e-mail")
    documents = TextReader(tmp_path, unwrap=True).documents()
    assert [(d.text, d.location) for d in documents][1] == ("An e-mail came.", "line 4")


def test_a_cell_is_unwrapped_and_stays_one_text(tmp_path):
    (tmp_path / "a.csv").write_text('text\n"govern-\nment\n\nfell"\n')
    assert list(TextReader(tmp_path / "a.csv", column="text", unwrap=True)) == [
        ["government", "fell"]
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", "<TEI><text><body><p>A govern-\n  <lb/>ment\nfell</p></body></text></TEI>"),
        ("a.html", "<p>A govern-<br>ment\nfell"),
        ("a.html", "<p>A govern&shy;\nment\n\nfell"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nA <i>govern-</i>\nment fell\n"),
    ],
)
def test_line_ends_in_markup_are_unwrapped_too(tmp_path, name, content):
    pytest.importorskip("lxml")
    (tmp_path / name).write_text(content)
    assert list(TextReader(tmp_path / name, unwrap=True).texts()) == ["A government fell"]
    assert list(TextReader(tmp_path / name)) == [["a", "govern", "ment", "fell"]]
