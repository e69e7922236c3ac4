import copy

import numpy as np
import pytest

from gensim_pu import PUModel


def topical_sentences(n, seed):
    """Each sentence keeps to one of four topics, whose words are a0..a11, b0..b11 and so on."""
    random = np.random.default_rng(seed)
    return [[f"{'abcd'[i % 4]}{j}" for j in random.integers(0, 12, 8)] for i in range(n)]


@pytest.fixture
def corpus():
    return [*topical_sentences(200, 0), ["a1", "Rumpelstiltskin", "a2"]]


@pytest.fixture
def more():
    return [*topical_sentences(60, 1), *[["b1", "Rumpelstiltskin", "b2", "b3"]] * 4]


@pytest.fixture
def make():
    def make(*corpus, **arguments):
        return PUModel(*corpus, **{"vector_size": 8, "workers": 1, "epochs": 3, **arguments})

    return make


@pytest.fixture
def model(make, corpus):
    return make(corpus)


@pytest.fixture
def frozen():
    """What a caller can see of a model, for comparing."""

    def frozen(model):
        wv = model.wv
        seen = [wv.index_to_key, wv.vectors.tobytes(), model.cv.vectors.tobytes()]
        counts = [model.corpus_count, model.corpus_total_words, model.train_count]
        return copy.deepcopy([*seen, *counts, model.loss_history])

    return frozen
