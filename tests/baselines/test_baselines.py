import os
import pickle
from functools import partial

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import LogEntropyModel, Word2Vec
from gensim.test.utils import common_texts
from scipy import sparse

from gensim_pu.baselines import (
    CBOWModel,
    FastTextModel,
    GloVeModel,
    LSAModel,
    PPMIModel,
    SkipGramModel,
    SparseVectors,
    SVDModel,
    truncated,
)
from gensim_pu.baselines._adagrad import descend
from gensim_pu.baselines.lsa import log_entropy
from gensim_pu.evaluation import Categories, evaluate_categories

TOPICS = {topic: [f"{topic * 3}{i}" for i in range(12)] for topic in "abc"}
RANDOM = np.random.default_rng(0)
# GloVe learns only from pairs that occur, so each sentence also has a word of any topic.
TEXT = [
    [*RANDOM.choice(words, 8).tolist(), str(RANDOM.choice(sum(TOPICS.values(), [])))]
    for _ in range(80)
    for words in TOPICS.values()
]
OURS = [PPMIModel, *(partial(model, vector_size=4) for model in (SVDModel, LSAModel, GloVeModel))]
GENSIMS = [
    partial(model, vector_size=8, sample=0, epochs=10, preset=preset, workers=1)
    for model in (SkipGramModel, CBOWModel, partial(FastTextModel, bucket=500))
    for preset in (None, "tuned")
]
PLAIN = {"window": 2, "window_weight": "uniform", "sample": 0, "min_count": 1}


def dense_pmi(text, words, smoothing=0.0):
    counts = np.full((len(words), len(words)), smoothing)
    for sentence in text:
        for i, word in enumerate(sentence):
            for context in sentence[max(i - 2, 0) : i] + sentence[i + 1 : i + 3]:
                counts[words.index(word), words.index(context)] += 1
    sums = counts.sum(axis=1)
    with np.errstate(divide="ignore"):
        return np.log(counts / sums[:, None] / (sums**0.75 / (sums**0.75).sum()))


@pytest.mark.parametrize("model", OURS + GENSIMS)
@pytest.mark.parametrize("bags", [False, True])
def test_every_baseline_learns_topics_from_a_one_pass_corpus(model, bags):
    dictionary = Dictionary(TEXT)
    fitted = (
        model(map(dictionary.doc2bow, TEXT), dictionary=dictionary) if bags else model(iter(TEXT))
    )
    listed = Categories([(topic, word) for topic, words in TOPICS.items() for word in words])
    assert evaluate_categories(pickle.loads(pickle.dumps(fitted)).wv, listed).score > 0.9


@pytest.mark.parametrize("model", OURS + GENSIMS[::2])
def test_bad_input_is_refused(model):
    with pytest.raises(TypeError, match="windw"):
        model(TEXT, windw=3)
    with pytest.raises(TypeError, match="dictionary="):
        model([[1, 2]])
    with pytest.raises(ValueError, match="min_count"):
        model([["a", "b"]])


@pytest.mark.parametrize("model", [SVDModel, LSAModel, GloVeModel])
@pytest.mark.parametrize("text", [common_texts, [["a", "b"], ["b", "a", "b"]]])
def test_toy_corpora_give_usable_vectors_of_the_size_asked(model, text):
    vectors = model(text, min_count=1, vector_size=50).wv.vectors
    assert vectors.shape == (len(Dictionary(text)), 50)
    assert np.isfinite(vectors).all() and vectors.any(axis=1).all()


@pytest.mark.parametrize("model", OURS[1:])
def test_workers_do_not_change_the_vectors(model, monkeypatch):
    monkeypatch.setattr(truncated, "_BLOCK_CELLS", 200)
    assert np.array_equal(model(TEXT, workers=1).wv.vectors, model(TEXT, workers=3).wv.vectors)


@pytest.mark.parametrize("shift", [1, 2])
def test_ppmi_follows_its_formula(shift):
    wv = PPMIModel(TEXT, shift=shift, **PLAIN).wv
    expected = np.maximum(dense_pmi(TEXT, wv.contexts) - np.log(shift), 0)
    assert wv.vectors.toarray() == pytest.approx(expected, abs=1e-5)
    word, cosine = wv.most_similar("aaa1", topn=1)[0]
    assert word in TOPICS["a"] and word != "aaa1"
    assert wv.similarity("aaa1", word) == pytest.approx(cosine, abs=1e-5)


@pytest.mark.parametrize("smoothing", [0.0, 0.5])
@pytest.mark.parametrize("size", [3, 30])
def test_svd_is_that_of_the_dense_matrix_with_every_cell_smoothed(smoothing, size):
    text = [*TEXT, ["rare", "aaa1"], ["seldom", "bbb1"]]
    options = {"add_contexts": False, "center": False, "singular_exponent": 1}
    wv = SVDModel(text, vector_size=size, smoothing=smoothing, **options, **PLAIN).wv
    ppmi = np.maximum(dense_pmi(text, wv.index_to_key, smoothing), 0)
    assert (ppmi[-1, -2] > 0) == (smoothing > 0)  # A pair that never occurs.
    u, values, _ = np.linalg.svd(ppmi)
    expected = u[:, :size] * values[:size]
    assert wv.vectors @ wv.vectors.T == pytest.approx(expected @ expected.T, abs=0.01)


def test_explicit_options_beat_the_preset():
    model = SVDModel(TEXT, preset="dirichlet", vector_size=5, window=3)
    assert (model.options["window"], model.options["smoothing"]) == (3, 1e-4)


def test_a_word_without_context_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="no vector: 1 of them") as caught:
        assert "alone" not in SVDModel([*TEXT, *[["alone"]] * 5], vector_size=4).wv
    assert "alone" not in str(caught[0].message)


def test_lsa_weights_are_gensims():
    bags = [Dictionary(common_texts).doc2bow(text) for text in common_texts]
    cells = [(word, at, count) for at, bag in enumerate(bags) for word, count in bag]
    words, documents, counts = np.array(cells).T
    weights = log_entropy(sparse.csr_array((counts.astype(float), (words, documents)))).toarray()
    theirs = [weight for bag in LogEntropyModel(bags, normalize=False)[bags] for _, weight in bag]
    assert weights[words, documents] == pytest.approx(theirs, abs=1e-6)


def test_lsa_asks_how_to_cut_one_long_line():
    line = [[word for words in TOPICS.values() for word in words * 10]]
    with pytest.raises(ValueError, match="document_length"):
        LSAModel(line)
    assert LSAModel(line, document_length=20).wv.most_similar("aaa1")[0][0] in TOPICS["a"]


def test_glove_lowers_its_objective():
    losses = GloVeModel(TEXT, vector_size=8).loss_history
    assert losses[-1] < losses[0] / 2
    with pytest.raises(ValueError, match="learning_rate"):
        GloVeModel(TEXT, learning_rate=1e30)


def test_a_glove_step_follows_the_gradient():
    vectors = np.random.default_rng(0).normal(size=(2, 1, 32)).astype(np.float32)
    w, h = vectors[:, 0].copy()
    biases, squares = np.float32([[0.5], [0.25]]), np.ones((2, 1, 2), np.float32)
    cell = np.int32([0]), np.int32([0]), np.float32([2]), np.float32([0.5])
    loss = descend(*cell, vectors, biases, squares, 32, 0.1)
    error = w @ h + 0.75 - 2
    step = 0.1 * 0.5 * error
    assert loss == pytest.approx(0.5 * error**2, rel=1e-5)
    for moved, own, other in zip(vectors[:, 0], (w, h), (h, w), strict=True):
        expected = own - step * other / np.sqrt(1 + np.mean((step * other) ** 2))
        assert moved == pytest.approx(expected, abs=1e-5)
    assert biases[0, 0] == pytest.approx(0.5 - step / np.sqrt(1 + step**2), abs=1e-5)


def test_gensim_at_its_defaults_is_gensim():
    ours, theirs = CBOWModel(TEXT, workers=1).wv, Word2Vec(TEXT, workers=1).wv
    assert np.array_equal(ours.vectors, theirs.vectors)


def test_gensim_is_given_all_of_a_long_sentence():
    line = [[f"w{i % 500}" for i in range(10_000)] + ["x", "y", "z"] * 300]
    wv = SkipGramModel(line, vector_size=8, sample=0, epochs=1, workers=1).wv
    assert wv.similarity("x", "y") > 0.9


def test_cbow_for_syntax_is_gensims_with_a_narrow_window_and_centred():
    ours = CBOWModel(TEXT, preset="syntax", workers=1).wv.vectors
    theirs = Word2Vec(TEXT, window=3, epochs=40, negative=10, workers=1).wv.vectors
    assert np.array_equal(ours, theirs - theirs.mean(axis=0))


def test_fasttext_centres_known_and_unseen_words_alike(tmp_path):
    make = partial(FastTextModel, TEXT, vector_size=8, bucket=500, workers=1)
    plain, centred = make().wv, make(center=True).wv
    centred.save(str(tmp_path / "centred.kv"))
    words = ["aaa1", "aaa99"]
    for wv in (centred, type(centred).load(str(tmp_path / "centred.kv"))):
        assert np.allclose(wv[words], plain[words] - plain.vectors.mean(axis=0), atol=1e-6)
    with pytest.raises(TypeError, match="add_contexts"):
        make(add_contexts=True)


@pytest.mark.parametrize("name", ["ppmi.kv", "ppmi.kv.gz"])
@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csr_matrix, sparse.coo_array])
def test_sparse_vectors_are_saved_and_loaded(tmp_path, name, kind):
    wv = PPMIModel(TEXT).wv
    SparseVectors(wv.index_to_key, kind(wv.vectors), wv.contexts).save(str(tmp_path / name))
    loaded = SparseVectors.load(tmp_path / name)
    assert (loaded.most_similar("aaa1"), loaded.contexts) == (wv.most_similar("aaa1"), wv.contexts)


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def test_loading_sparse_vectors_runs_no_code_unless_they_are_trusted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wv = PPMIModel(TEXT).wv
    wv.note = MakesFolder()
    wv.save("ppmi.kv")
    with pytest.raises(ValueError, match="mkdir.*trusted=True"):
        SparseVectors.load("ppmi.kv")
    assert not os.path.exists("ran")
    assert len(SparseVectors.load("ppmi.kv", trusted=True)) == len(wv)
    assert os.path.exists("ran")
