"""Vectors for whole texts, as weighted sums of their words' vectors."""

import warnings
from array import array
from collections import Counter
from collections.abc import Iterable

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse import csr_array


def count_words(wv: KeyedVectors, sentences: Iterable[list[str]]) -> csr_array:
    """How often each text (a row) holds each word of the vocabulary (a column)."""
    index = wv.key_to_index
    columns, counts, starts = array("q"), array("f"), array("q", [0])
    for sentence in sentences:
        bag = Counter(map(index.get, sentence))
        del bag[None]
        columns.extend(bag)
        counts.extend(bag.values())
        starts.append(len(columns))
    return csr_array((counts, columns, starts), shape=(len(starts) - 1, len(wv)))


def weighted_sums(counts: csr_array, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Unit-length sums of weight * count^0.75 * vector. A text with no words gets zeros."""
    cells = counts.copy()
    cells.data = (cells.data**0.75 * weights[cells.indices]).astype(np.float32)
    return unit_rows(cells @ vectors)


def unit_rows(rows: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1), dtype=np.float32)


def embed(wv: KeyedVectors, sentences: Iterable[list[str]]) -> np.ndarray:
    """One unit vector for each token list, in which rare words weigh more than common ones."""
    counts = count_words(wv, sentences)
    empty = np.flatnonzero(np.diff(counts.indptr) == 0)
    if len(empty):
        warnings.warn(
            f"{len(empty)} of {counts.shape[0]} texts have no word of the vocabulary and get a "
            f"vector of zeros; the first is at position {empty[0]}",
            stacklevel=3,
        )
    return weighted_sums(counts, _rarity(wv), wv.vectors)


def _rarity(wv: KeyedVectors) -> np.ndarray:
    frequencies = np.maximum(wv.expandos["count"][: len(wv)], 1)
    return np.log1p(frequencies.sum() / frequencies)
