"""The options that go through ``**``, which no signature shows."""

import json
from pathlib import Path

import pytest
from compatibility.samples import SMALL, sentences, texts
from gensim.corpora import Dictionary

import gensim_pu
from gensim_pu import PUModel, analysis, baselines

CORPUS = sentences()
# For each baseline and preset, the `options` in force when none is given.
BASELINES = json.loads(Path(__file__).with_name("baseline_options.json").read_text("utf-8"))
COUNTING = {
    "preset": "paper",
    "window": 3,
    "min_count": 2,
    "max_final_vocab": 30,
    "window_weight": "uniform",
    "sample": 0,
    "subsampling": "weight",
    "seed": 2,
}
SETTINGS = {
    **COUNTING,
    "vector_size": 4,
    "contexts": ("window", "neighbours"),
    "ns_exponent": 1.0,
    "shift": 0.1,
    "observed": "cooccurring",
    "rho": 0.125,
    "regularization": 0.01,
    "x_max": 5.0,
    "weight_exponent": 0.6,
    "epochs": 2,
    "tol": 0.001,
    "center": True,
    "balance": True,
    "subwords": True,
}
# Word2Vec's arguments, at values that ask for what already happens.
HARMLESS = {
    "sg": 1,
    "hs": 0,
    "sorted_vocab": 1,
    "compute_loss": True,
    "max_vocab_size": None,
    "start_alpha": None,
    "end_alpha": None,
    "word_count": 0,
}


@pytest.fixture
def reading(tmp_path):
    """The options for reading, with a file that cannot be read without them."""
    path = tmp_path / "corpus.txt"
    path.write_text("\n".join(map(" ".join, CORPUS)), "utf-16")
    dictionary = Dictionary([[word for word in line if word != "d5"] for line in CORPUS])
    return path, {"encoding": "utf-16", "dictionary": dictionary}


@pytest.mark.parametrize("case", BASELINES)
def test_a_baseline_keeps_its_options_and_their_defaults(case):
    name, *preset = case.split()
    make, released = getattr(baselines, name), BASELINES[case]
    fixed = {"workers": 1, **({"preset": preset[0]} if preset else {})}
    if name == "FastTextModel":
        fixed["bucket"] = 50
    for given in ({}, released):
        options = make(CORPUS, **fixed, **given).options
        assert {key: options[key] for key in released} == released


@pytest.mark.parametrize("name", ["CBOWModel", "SkipGramModel", "FastTextModel"])
def test_gensims_baselines_take_gensims_options(name):
    own = {"bucket": 50, "min_n": 2} if name == "FastTextModel" else {"add_contexts": True}
    options = {"vector_size": 4, "negative": 3, "alpha": 0.05, "max_final_vocab": 20, **own}
    wv = getattr(baselines, name)(CORPUS, workers=1, **options).wv
    assert wv.vector_size == 4 and 10 < len(wv) <= 20


@pytest.mark.parametrize("name", ["cooccurrence_matrix", "ppmi_matrix", "PPMICorpus"])
def test_a_stage_takes_its_options(name, reading):
    path, options = reading
    if name != "cooccurrence_matrix":
        options["ns_exponent"] = 1.0
    words = getattr(gensim_pu, name)(corpus_file=path, **COUNTING, **options).words
    assert len(words) == 23 and "d5" not in words


def test_from_texts_takes_the_constructors_arguments():
    given = {**SETTINGS, "workers": 1, "max_memory": 2**40, "progress": False, "comment": "note"}
    model = PUModel.from_texts(texts(), **given)
    assert {name: getattr(model, name) for name in given} == given


def test_word2vecs_harmless_arguments_are_let_through():
    model = PUModel(**SMALL, **HARMLESS)
    model.build_vocab(CORPUS, **HARMLESS)
    model.train(CORPUS, **HARMLESS)
    assert (model.sg, model.hs, model.sorted_vocab, model.compute_loss) == (1, 0, 1, True)


def test_the_analyses_take_the_models_settings(reading):
    path, options = reading
    options.update(SETTINGS, workers=1)
    labels = range(len(CORPUS))
    assert "d5" not in analysis.resample(None, path, n_resamples=2, **options).wv.key_to_index
    assert analysis.check(None, path, baselines=False, documents=labels, **options).n_words == 23
    tuned = analysis.tune(None, path, grid={"window": [2]}, documents=labels, **options).model
    assert (tuned.rho, tuned.subwords, len(tuned.wv)) == (0.125, True, 23)
    assert analysis.explain(path, "a0", "a1", **options)[0].context.startswith("a")
    assert len(analysis.compare_corpora(path, path, n_permutations=19, **options)) == 23
