import numpy as np
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_pu.analysis import Check, Finding
from gensim_pu.analysis.refitted import NeighbourArrays
from gensim_pu.corpus import encode
from gensim_pu.evaluation import Table
from gensim_pu.report import word_map
from gensim_pu.report.contents import Contents, sample_quotations
from gensim_pu.report.page import least_votes, render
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
    for word, found in zip(text.words, sample_quotations(text, text.words), strict=True):
        assert 1 <= len(found) <= 3
        for before, after in found:
            line = f"{before} {word} {after}".strip()
            assert any(line in " ".join(sentence) for sentence in sentences)


@pytest.mark.parametrize(("n_resamples", "least"), [(2, 2), (3, 3), (10, 8), (11, 9)])
def test_a_neighbour_holds_from_four_refits_in_five(n_resamples, least):
    assert least_votes(n_resamples) == least


def test_70_000_words_fit_in_7_megabytes_even_with_random_neighbours():
    random, n = np.random.default_rng(0), 70_000
    wv = make_keyed_vectors([f"word{i}" for i in range(n)], np.full(n, 25), np.ones((n, 1)))
    rows, votes = (random.integers(most, size=(n, 10)) for most in (n, 11))
    neighbours = NeighbourArrays(rows, *random.random((3, n, 10)), votes)
    checked = Check(Table([Finding("size", "bad", "")]), 0, 0, n, 0.0)
    page = render(Contents(ReportedModel(wv, n), checked, neighbours, 10, random.random((n, 2))))
    assert len(page.encode()) < 7e6


def test_the_map_ignores_a_request_for_dataframes(monkeypatch):
    monkeypatch.setattr(word_map, "LANDMARKS", 30)
    vectors = np.random.default_rng(0).normal(size=(50, 4))
    with sklearn.config_context(transform_output="pandas"):
        places = word_map.lay_out(vectors, seed=1)
    assert np.array_equal(places, word_map.lay_out(vectors, seed=1))
