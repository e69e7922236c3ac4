"""Arrays as gensim's KeyedVectors."""

from typing import TypeVar

import numpy as np
from gensim.models import KeyedVectors

Keyed = TypeVar("Keyed", bound=KeyedVectors)


def make_keyed_vectors(words: list[str], counts: np.ndarray, vectors: np.ndarray) -> KeyedVectors:
    return filled(KeyedVectors(vectors.shape[1]), words, counts, vectors)


def filled(keyed: Keyed, words: list[str], counts: np.ndarray, vectors: np.ndarray) -> Keyed:
    keyed.index_to_key = list(words)
    keyed.key_to_index = {word: row for row, word in enumerate(words)}
    keyed.vectors = np.ascontiguousarray(vectors, np.float32)
    keyed.expandos["count"] = np.array(counts, np.int64)
    keyed.next_index = len(words)
    return keyed
