import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from gensim_pu import SubwordKeyedVectors
from gensim_pu._utils.threads import Pool
from gensim_pu.corpus import encode
from gensim_pu.settings import Settings
from gensim_pu.training.fit import Fit
from gensim_pu.training.new_words import infer_vector
from gensim_pu.training.pipeline import fit_epochs, last
from gensim_pu.training.workspace import Resources
from gensim_pu.vectors import subwords
from gensim_pu.vectors.spelling import SpellingRule, Spellings, ngrams


def fit(text, settings):
    return last(fit_epochs(text, settings.vocabulary_of(text), settings, Resources()))


@pytest.fixture(scope="module")
def sentences():
    with open(datapath("lee_background.cor"), encoding="utf-8") as lines:
        return [line.lower().split() for line in lines]


@pytest.fixture(scope="module")
def spelled(sentences):
    return fit(encode(sentences), Settings(vector_size=30, subwords=True))


@pytest.fixture(scope="module")
def plain(sentences):
    return fit(encode(sentences), Settings(vector_size=30))


def test_ngrams_mark_the_ends_and_are_bounded():
    assert len(ngrams("cats")) == 4 + 3 + 2 + 1
    assert len(set(ngrams("cats")) & set(ngrams("hats"))) == 3
    assert len(ngrams("".join(map(chr, range(100, 9000))))) < 400


def test_the_regression_equals_a_dense_solve(monkeypatch):
    monkeypatch.setattr(subwords, "_STEPS", 30)
    spellings = Spellings.of(
        ["walk", "walks", "walked", "talk", "talked", "a", "zebra"], SpellingRule()
    )
    targets = np.random.default_rng(0).standard_normal((7, 4), np.float32)
    marks = spellings.features.toarray() > 0
    at_an_end = np.array([not ngram.isalpha() for ngram in spellings.index])
    features = marks * np.log(8 / marks.sum(axis=0)) ** 2 * np.where(at_an_end, 1.4, 1)
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    kernel = features @ features.T
    expected = np.linalg.solve(kernel + subwords._RIDGE * np.eye(7), targets)
    weights, predicted = subwords.regress_on_spelling(spellings, targets, Pool())
    np.testing.assert_allclose(weights, expected, atol=1e-5)
    np.testing.assert_allclose(predicted, kernel @ expected, atol=1e-5)


def test_an_unseen_word_lands_beside_its_relatives(spelled):
    wv = spelled.keyed_vectors()
    assert "palestinianism" in wv and "palestinianism" not in wv.key_to_index
    assert wv.most_similar("palestinianism")[0][0].startswith("palestinian")
    assert np.linalg.norm(wv.get_vector("palestinianism", norm=True)) == pytest.approx(1)
    assert wv[["police", "policing"]].shape == (2, 30)


@pytest.mark.parametrize("word", ["ЖЖЖЖ", "", 10**9])
def test_a_word_that_shares_no_ngram_has_no_vector(spelled, word):
    wv = spelled.keyed_vectors()
    assert word not in wv
    with pytest.raises(KeyError):
        wv[word]


@pytest.mark.parametrize("sep_limit", [10, 10**9])
def test_subword_vectors_survive_saving(spelled, tmp_path, sep_limit):
    wv, path = spelled.keyed_vectors(), str(tmp_path / "vectors.kv")
    unseen = wv["policing"]
    wv.save(path, sep_limit=sep_limit)
    for loaded in KeyedVectors.load(path, mmap="r"), pickle.loads(pickle.dumps(wv)):
        assert type(loaded) is SubwordKeyedVectors
        np.testing.assert_array_equal(loaded.vectors, wv.vectors)
        np.testing.assert_array_equal(loaded["policing"], unseen)


def test_plain_vectors_need_no_plugin(spelled):
    wv = spelled.keyed_vectors()
    plain = wv.to_plain()
    assert b"gensim_pu" not in pickle.dumps(plain)
    assert plain.most_similar("police") == wv.most_similar("police")
    assert plain.get_vecattr("police", "count") == wv.get_vecattr("police", "count")


def test_words_that_share_nothing_still_get_vectors():
    wv = fit(encode([["a", "b"], ["b", "c"]] * 5), Settings(subwords=True)).keyed_vectors()
    assert np.isfinite(wv.get_normed_vectors()).all() and len(wv) == 3


@pytest.mark.parametrize("which", ["plain", "spelled"])
@pytest.mark.parametrize("word", ["arafat", "fire", "cricket"])
def test_a_renamed_word_is_inferred_near_its_true_vector(sentences, which, word, request):
    fitted = request.getfixturevalue(which)
    uses = [["ЖЖЖ" if t == word else t for t in s] for s in sentences if word in s]
    vector = infer_vector(fitted, "ЖЖЖ", encode(uses))
    assert word in dict(fitted.keyed_vectors().similar_by_vector(vector, topn=3))
    loaded = Fit.from_state(fitted.to_state())
    np.testing.assert_array_equal(infer_vector(loaded, "ЖЖЖ", encode(uses)), vector)


def test_inference_says_what_it_lacks(plain):
    with pytest.raises(ValueError, match="no known word"):
        infer_vector(plain, "wug", encode([["wug", "zzz", "wug"]]))
