import numpy as np
import pytest

import gensim_pu
from gensim_pu import PUModel, TextReader
from gensim_pu.evaluation import WordPairs
from gensim_pu.training.counted import CountedText


def test_settings_stay_without_a_clear_gain_and_counts_are_reused(corpus, small, monkeypatch):
    counted, count = [], CountedText.of
    monkeypatch.setattr(CountedText, "of", lambda *args: counted.append(args[2]) or count(*args))
    found = gensim_pu.tune(corpus, **small)
    assert len(counted) < len(found.trials)
    assert {trial.vector_size for trial in found.trials} == {16}
    assert all(
        len({t.settings[k] for t in found.trials}) > 1 for k in ("rho", "window", "contexts")
    )
    assert [trial.chosen for trial in found.trials] == [True] + [False] * (len(found.trials) - 1)
    assert "stay as they are" in str(found)
    assert np.array_equal(found.model.wv.vectors, PUModel(corpus, **small).wv.vectors)


def test_a_poor_setting_is_left_behind(corpus):
    found = gensim_pu.tune(
        corpus, vector_size=1, epochs=4, grid={"vector_size": [12], "rho": [0.1]}
    )
    assert found.settings["vector_size"] == found.model.vector_size == 12
    (best,) = [trial for trial in found.trials if trial.chosen]
    assert best.gain == pytest.approx(best.score - found.trials[0].score)
    assert best.gain > best.noise


def test_on_a_test_set(corpus):
    topics = [(a, b) for a in range(8) for b in range(8)] + [(a, a) for a in range(8)] * 3
    pairs = [(f"noun{a}x{i % 3}", f"verb{b}x{i % 5}", a == b) for i, (a, b) in enumerate(topics)]
    found = gensim_pu.tune(
        corpus, test_sets=WordPairs(pairs), vector_size=1, epochs=4, grid={"vector_size": [12]}
    )
    assert found.model.vector_size == 12
    assert found.trials[1].score > 0.7
    with pytest.raises(ValueError, match="covers too little"):
        gensim_pu.tune(corpus, test_sets=WordPairs([("x", "y", 1)]), vector_size=2, epochs=1)


def test_the_model_keeps_the_readers_tokeniser(corpus_file, small):
    found = gensim_pu.tune(TextReader(corpus_file, language="tr"), grid={"rho": [0.1]}, **small)
    assert found.model.tokenize("IŞIK") == ["ışık"]


def test_bags(corpus, as_bags, small):
    bags, dictionary = as_bags(corpus)
    found = gensim_pu.tune(bags, dictionary=dictionary, rho=0.1, **small)
    assert {trial.contexts for trial in found.trials} == {found.model.contexts} == {("window",)}


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"grid": {"epochs": [1]}}, TypeError, "grid maps"),
        ({"grid": {"rho": 0.5}}, TypeError, "list of values"),
        ({"grid": {"rho": [7]}}, ValueError, "rho must be"),
        ({"grid": {}}, ValueError, "nothing to try"),
        ({"documents": [0, 1] * 1200}, ValueError, "at least 10 documents"),
        ({"test_sets": "missing.tsv"}, OSError, "missing.tsv"),
    ],
)
def test_bad_input(corpus, arguments, error, message):
    with pytest.raises(error, match=message):
        gensim_pu.tune(corpus, **arguments)
