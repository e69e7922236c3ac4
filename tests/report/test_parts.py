import numpy as np
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_pu import Document
from gensim_pu.analysis import Check, Finding
from gensim_pu.analysis.stability.half_samples import NeighbourArrays, RefittedVectors
from gensim_pu.corpus import encode
from gensim_pu.evaluation import Table
from gensim_pu.report import word_map
from gensim_pu.report.contents import Contents
from gensim_pu.report.page import render
from gensim_pu.report.quotations import Quoter
from gensim_pu.report.reported_model import ReportedModel
from gensim_pu.vectors import make_keyed_vectors


def test_like_words_lie_together_also_past_the_landmarks(monkeypatch):
    monkeypatch.setattr(word_map, "LANDMARKS", 120)
    random = np.random.default_rng(0)
    groups = np.arange(600) % 4
    places = word_map.lay_out(np.eye(8)[groups] + random.normal(0, 0.1, (600, 8)), seed=1)
    centres = np.array([places[:120][groups[:120] == group].mean(axis=0) for group in range(4)])
    assert (np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1) == groups).all()


@pytest.mark.parametrize("vectors", [np.eye(2), np.ones((5, 1)), np.zeros((3, 4))])
def test_degenerate_vectors_still_get_places(vectors):
    places = word_map.lay_out(vectors, seed=2**64 - 1)
    assert places.shape == (len(vectors), 2)
    assert (abs(places - 0.5) < 0.5001).all()


@settings(deadline=None, derandomize=True, max_examples=40)
@given(st.lists(st.lists(st.sampled_from("abcdef"), max_size=16), max_size=6))
def test_quotations_are_runs_of_one_sentence(sentences):
    sentences = [["a", "b"], *sentences]
    text = encode(sentences)
    for word, found in zip(text.words, Quoter(text).sample(text.words).passages, strict=True):
        assert 1 <= len(found) <= 3
        for passage in found:
            line = "".join(passage.pieces).strip("…\u00a0")
            assert passage.pieces[1::2] == (word,) * line.count(word)
            assert any(line in " ".join(sentence) for sentence in sentences)


def test_a_source_has_no_folders_and_no_secrets_of_its_address():
    files = ["/home/ann/a.txt", "box.zip/1850/b.txt", "https://example.org/c.txt?key=x/y"]
    text = encode([["a"], ["b"], ["c"]])
    documents = [Document(word, file=file) for word, file in zip("abc", files, strict=True)]
    passages = Quoter(text, documents).sample(list("abc")).passages
    assert [passage.source for [passage] in passages] == [("a.txt",), ("b.txt",), ("c.txt",)]


def test_examples_in_a_finding_keep_their_order_and_make_no_markup():
    wv = make_keyed_vectors(["a", "b"], [9, 9], np.eye(2))
    checked = Check(Table([Finding("marks", "bad", "See 'בית ספר', 'ילד' and <b>.")]), 0, 0, 2, 0.0)
    neighbours = RefittedVectors(wv.vectors, [], 1).neighbours(np.arange(2), 1)
    page = render(Contents(ReportedModel(wv, 2), checked, neighbours, 0, np.eye(2)))
    assert "<bdi>בית ספר</bdi>&#39;, &#39;<bdi>ילד</bdi>&#39; and &lt;b&gt;." in page


def test_70_000_words_fit_in_7_megabytes_even_with_random_neighbours():
    random, n = np.random.default_rng(0), 70_000
    wv = make_keyed_vectors([f"word{i}" for i in range(n)], np.full(n, 25), np.ones((n, 1)))
    neighbours = NeighbourArrays(random.integers(n, size=(n, 10)), *random.random((3, n, 10)))
    checked = Check(Table([Finding("size", "good", "")]), 0, 0, n, 0.0)
    places, chances = random.random((n, 2)), random.random((n, 10))
    page = render(Contents(ReportedModel(wv, n), checked, neighbours, 10, places, chances=chances))
    assert len(page.encode()) < 7e6


def test_the_map_ignores_a_request_for_dataframes(monkeypatch):
    monkeypatch.setattr(word_map, "LANDMARKS", 30)
    vectors = np.random.default_rng(0).normal(size=(50, 4))
    with sklearn.config_context(transform_output="pandas"):
        places = word_map.lay_out(vectors, seed=1)
    assert np.array_equal(places, word_map.lay_out(vectors, seed=1))
