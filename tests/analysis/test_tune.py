import pickle
from dataclasses import asdict

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.utils import RULE_DEFAULT, RULE_DISCARD

import gensim_pu
from gensim_pu import PUModel, TextReader
from gensim_pu.analysis.settings_search.space import changed, steps_from
from gensim_pu.evaluation import WordPairs
from gensim_pu.settings import Settings

PAIRS = WordPairs([("x", "y", 1)])


def test_settings_stay_without_a_clear_gain(corpus, small):
    found = gensim_pu.tune(corpus, **small)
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
        gensim_pu.tune(corpus, test_sets=PAIRS, vector_size=2, epochs=1)


def test_further_settings_are_shown_and_exported(corpus, small):
    grid = {"syntax_weight": [0.5], "subwords": [True], "min_count": [2]}
    found = pickle.loads(pickle.dumps(gensim_pu.tune(corpus, grid=grid, **small)))
    assert found.to_csv() == found.trials.to_csv()
    assert [trial.syntax_weight for trial in found.trials[:4]] == [1, 0.5, 1, 1]
    for trial in found.trials[1:4]:
        assert sum(trial.settings[name] == value for name, (value,) in grid.items()) == 1
        assert asdict(trial) in found.to_dicts()
    for name in grid:
        assert found.settings[name] == getattr(found.model, name)
        assert name in str(found) and name in repr(found.trials[0])


def test_grammar_is_weighed_only_where_it_can_be_judged_and_is_there():
    start = Settings(syntax_weight=2)
    assert steps_from(start, ordered=True, labelled=True)["syntax_weight"] == [0.5, 4]
    assert "syntax_weight" not in steps_from(start, ordered=True, labelled=False)
    topical = changed(start, contexts=["stems"])
    assert topical.syntax_weight == 1
    assert "syntax_weight" not in steps_from(topical, ordered=True, labelled=True)


def test_on_labels(corpus):
    pytest.importorskip("sklearn")
    texts = [f"Noun{topic}x{i % 3} verb{topic}x{i % 5}" for topic in range(8) for i in range(15)]
    labels = np.repeat(range(8), 15)
    found = gensim_pu.tune(
        corpus, texts=texts, labels=labels, vector_size=1, grid={"vector_size": [12]}
    )
    assert found.model.vector_size == 12
    assert found.trials[1].score > 0.9 and found.trials[1].gain > found.trials[1].noise > 0
    with pytest.raises(ValueError, match="two classes"):
        gensim_pu.tune(corpus, texts=texts[:15], labels=labels[:15])


def test_the_model_keeps_the_readers_tokeniser(corpus_file, small):
    found = gensim_pu.tune(TextReader(corpus_file, language="tr"), grid={"rho": [0.1]}, **small)
    assert found.model.tokenize("IŞIK") == ["ışık"]


def test_words_that_a_trim_rule_left_out_do_not_come_back(corpus, small):
    def rule(word, count, min_count):
        return RULE_DISCARD if word == "noun0x0" else RULE_DEFAULT

    model = PUModel(corpus, trim_rule=rule, **small)
    with pytest.raises(ValueError, match="dictionary with the words to keep"):
        gensim_pu.tune(model)
    kept = Dictionary([model.wv.index_to_key])
    found = gensim_pu.tune(corpus, dictionary=kept, grid={"rho": [0.1]}, **small)
    assert found.model.wv.index_to_key == model.wv.index_to_key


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
        ({"labels": [0, 1]}, TypeError, "both texts and labels"),
        ({"texts": ["a"], "labels": [0], "test_sets": PAIRS}, TypeError, "either test_sets"),
        ({"test_sets": PAIRS, "grid": {"min_count": [9]}}, ValueError, "cannot judge"),
        ({"contexts": ["stems"], "grid": {"syntax_weight": [2]}}, ValueError, "carries grammar"),
    ],
)
def test_bad_input(corpus, arguments, error, message):
    with pytest.raises(error, match=message):
        gensim_pu.tune(corpus, **arguments)
