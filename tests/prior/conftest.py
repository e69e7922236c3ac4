"""A made-up language whose words have topics: "t3w7" is word 7 of topic 3."""

import zlib

import numpy as np
import pytest

from gensim_pu.vectors import make_keyed_vectors


class World:
    n_topics = 12

    @staticmethod
    def topic(word):
        return int(word.lower()[1:].partition("w")[0])

    def words(self, stop, start=0):
        return [f"t{t}w{w}" for w in range(start, stop) for t in range(self.n_topics)]

    def sentences(self, n=1200, n_words=15, seed=0):
        random = np.random.default_rng(seed)
        return [
            [f"t{topic}w{w}" for w in random.integers(n_words, size=10)]
            for topic in random.integers(self.n_topics, size=n)
        ]

    def vector(self, word, size, noise=0.4):
        centre = np.random.default_rng([size, self.topic(word)]).standard_normal(size)
        own = np.random.default_rng([size, zlib.crc32(word.lower().encode())])
        return (centre + noise * own.standard_normal(size)).astype(np.float32)

    def keyed(self, words, size, noise=0.4):
        vectors = np.array([self.vector(word, size, noise) for word in words])
        return make_keyed_vectors(words, 100_000 // np.arange(2, len(words) + 2), vectors)

    def purity(self, wv, words, among=None):
        """The share of `words` whose nearest neighbour is of their own topic."""
        among = among or wv.index_to_key
        nearest = [wv.most_similar_to_given(w, [o for o in among if o != w]) for w in words]
        return np.mean(
            [self.topic(a) == self.topic(b) for a, b in zip(words, nearest, strict=True)]
        )


class Encoder:
    """Acts as a SentenceTransformer that knows the topics, and cuts words at hyphens."""

    class tokenizer:
        unk_token = "?"

        @staticmethod
        def tokenize(word):
            return word.split("-")

    def __init__(self):
        self.seen = []
        self.prompts = {"query": "", "document": ""}
        self.default_prompt_name = None

    def encode(self, words, prompt=None, **_):
        if prompt is None:
            prompt = self.prompts.get(self.default_prompt_name, "")
        self.seen += [prompt + word for word in words]
        names = [word.partition("-")[0] if word[0] == "t" else "t0w0" for word in words]
        return np.array([World().vector(name, 24) for name in names])

    def similarity(self, a, b):
        return a @ b.T


@pytest.fixture(scope="session")
def world():
    return World()


@pytest.fixture
def encoder():
    return Encoder()
