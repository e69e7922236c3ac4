"""Pickles that the first release wrote must open and answer for good. Never write them again.

They were written with the oldest supported NumPy, SciPy, gensim and scikit-learn, since a newer
library reads an older one's pickles but not the other way round.
"""

import json
import pickle
import sys
from collections.abc import Mapping
from pathlib import Path, PurePath

import numpy as np
import pytest
import smart_open
from compatibility.samples import sentences
from gensim.corpora import Dictionary

from gensim_pu import PUModel, SubwordKeyedVectors
from gensim_pu.baselines import SparseVectors

FOLDER = Path(__file__).parent / "format_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
QUERIES = ["A1 a2 New York", "b0, B3!", "c1-c2 d4", "nothing known"]

pytestmark = pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")


def unpickle(name):
    if name == "results.pkl" and sys.platform == "win32":
        pytest.skip("it holds a PosixPath, which Python cannot open on Windows")
    with smart_open.open(name, "rb") as file:
        return pickle.load(file)


def ask_vectors(wv):
    return {
        "words": wv.index_to_key,
        "vector": wv["a1"],
        "similarity": wv.similarity("a1", "b2"),
        "nearest": wv.most_similar("a1", topn=1)[0][1],
    }


def ask_subwords(wv):
    return {
        **ask_vectors(wv),
        "is_subword": isinstance(wv, SubwordKeyedVectors),
        "unseen": wv["a1x"],
        "has": ["a1x" in wv, "zzz" in wv],
        "plain": wv.to_plain()["a1"],
    }


def ask_baseline(model):
    return {
        **ask_vectors(model.wv),
        "class": type(model).__name__,
        "options": model.options,
        "unseen": "a1x" in model.wv and model.wv["a1x"],
        "losses": getattr(model, "loss_history", None),
    }


def ask_resampling(refits, typed=()):
    return {
        **ask_vectors(refits.wv),
        "n_resamples": refits.n_resamples,
        "interval": refits.similarity("a1", "b2"),
        "neighbours": refits.neighbours("a1", topn=2).to_dicts(),
        "expansion": refits.expand(["b0", "b1"], topn=2).to_dicts(),
        "keys": [refits.similarity(word, "a1").a for word in typed],
    }


def ask_vectorizer(vectorizer):
    return {
        "rows": vectorizer.transform(QUERIES),
        "names": vectorizer.get_feature_names_out(),
        "words": vectorizer.wv_.index_to_key,
        "weights": vectorizer.word_weights_[:3],
        "parameters": {k: v for k, v in vectorizer.get_params().items() if k != "model"},
        "wrapped": vectorizer.model and vectorizer.model.wv["a1"],
    }


def ask_reader(reader, column=None):
    return {
        "tokens": list(reader),
        "texts": list(reader.texts()),
        "labels": list(reader.labels(column)),
        "files": reader.files,
    }


def ask_corpus(corpus):
    return {
        "words": corpus.words,
        "length": len(corpus),
        "first_id": corpus.dictionary[0],
        "documents": list(corpus)[:2],
    }


def ask_pair(pair):
    matrix, words = pair
    return {"words": [words, pair.words], "rows": [matrix.toarray()[0], pair.matrix.toarray()[1]]}


def ask_model(model):
    return {
        **ask_vectors(model.wv),
        "context": model.cv["a1"],
        "losses": model.loss_history,
        "comment": model.comment,
        "tokens": model.tokenize(QUERIES[0]),
        "embedded": model.embed_texts(QUERIES[:3]),
        "new_words": model.update(["b1 rare b2 b3"] * 5).new_words,
    }


def ask_unfinished(model, finish):
    """What the model holds, and what it learns when its training is taken up again."""
    names = "vector_size", "window", "min_count", "rho", "corpus_count", "train_count", "raw_vocab"
    before = {name: getattr(model, name) for name in names}
    finish(model)
    return {
        **before,
        "words": model.wv.index_to_key,
        # The vectors' last digits depend on the processor, and these do not.
        "topics": [model.wv.most_similar(word)[0][0][0] for word in ("a1", "b1", "c1", "d1")],
    }


def build_and_train(model):
    model.build_vocab(sentences())
    model.train()


def train_on_text(model):
    model.train(sentences())


def ask_bags(model):
    more = [["b1", "rare", "b2", "b3"]] * 5
    dictionary = Dictionary(more)
    return {
        **ask_vectors(model.wv),
        "contexts": model.contexts,
        "new_words": model.update(map(dictionary.doc2bow, more), dictionary=dictionary).new_words,
    }


BASELINES = "cbow", "fasttext", "glove", "lsa", "ppmi", "skipgram", "svd"
# For each file: how it is opened, what is asked of it, and the question's other arguments.
QUESTIONS = {
    "resampling_phrases.pkl": (unpickle, ask_resampling, ["A2", "New York"]),
    "resampling_own_tokenizer.pkl": (unpickle, ask_resampling, ["A2", "New"]),
    "resampling_tokens.pkl": (unpickle, ask_resampling),
    "vectorizer_trained.pkl": (unpickle, ask_vectorizer),
    "vectorizer_wrapping.pkl": (unpickle, ask_vectorizer),
    "reader_text.pkl": (unpickle, ask_reader),
    "reader_split.pkl": (unpickle, ask_reader),
    "reader_csv.pkl": (unpickle, ask_reader, "topic"),
    "subwords.pkl": (unpickle, ask_subwords),
    "subwords.kv": (SubwordKeyedVectors.load, ask_subwords),
    **{f"baseline_{name}.pkl": (unpickle, ask_baseline) for name in BASELINES},
    "sparse.kv": (SparseVectors.load, ask_vectors),
    "ppmi_corpus.pkl": (unpickle, ask_corpus),
    "ppmi_matrix.pkl": (unpickle, ask_pair),
    "factorization.pkl": (unpickle, lambda factors: factors),
    "model.pkl": (unpickle, ask_model),
    "untrained.model": (PUModel.load, ask_unfinished, build_and_train),
    "vocabulary.model": (PUModel.load, ask_unfinished, train_on_text),
    "vocabulary_with_text.model": (PUModel.load, ask_unfinished, PUModel.train),
    "frequencies.model": (PUModel.load, ask_unfinished, train_on_text),
    "bags.model": (PUModel.load, ask_bags),
    "results.pkl": (unpickle, lambda results: results),
}


def assert_matches(found, expected, where):
    """A recorded dict names keys or attributes, and "[]" is the rows. More may have been added."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            if key == "[]":
                part = list(found)
            else:
                part = found[key] if isinstance(found, Mapping) else getattr(found, key)
            assert_matches(part, value, f"{where}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for at, value in enumerate(expected):
            assert_matches(found[at], value, f"{where}[{at}]")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-4, abs=1e-5), where
    else:
        assert (found.as_posix() if isinstance(found, PurePath) else found) == expected, where


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    """The readers hold relative paths."""
    monkeypatch.chdir(FOLDER)


@pytest.mark.parametrize("name", QUESTIONS)
def test_it_opens_and_answers_as_it_did(name):
    if name.startswith("vectorizer"):
        pytest.importorskip("sklearn")
    load, ask, *arguments = QUESTIONS[name]
    assert_matches(ask(load(name), *arguments), EXPECTED[name], name)


def test_old_results_still_print_and_export():
    pytest.importorskip("pandas")
    for name, result in unpickle("results.pkl").items():
        assert " object at 0x" not in repr(result), name
        if hasattr(result, "to_dataframe"):
            assert len(result.to_dataframe()), name


def test_an_old_vectorizer_can_be_cloned_and_fitted_again():
    clone = pytest.importorskip("sklearn.base").clone
    vectorizer = clone(unpickle("vectorizer_trained.pkl"))
    rows = vectorizer.fit([" ".join(line) for line in sentences()]).transform(["a1", "a2", "b1"])
    assert np.dot(rows[0], rows[1]) > np.dot(rows[0], rows[2]) + 0.5
