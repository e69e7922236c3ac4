"""Vectors for whole texts, as weighted sums of their words' vectors."""

import warnings
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse import csr_array

from gensim_pu._utils.linalg import normalised
from gensim_pu.vectors.subwords import SubwordKeyedVectors


def count_words(index: Mapping[str, int], sentences: Iterable[list[str]]) -> csr_array:
    """How often each text (a row) holds each word of the vocabulary (a column)."""
    columns, counts, starts = array("q"), array("f"), array("q", [0])
    for sentence in sentences:
        bag: Counter[Any] = Counter(map(index.get, sentence))
        del bag[None]
        columns.extend(bag)
        counts.extend(bag.values())
        starts.append(len(columns))
    return csr_array((counts, columns, starts), shape=(len(starts) - 1, len(index)))


def weighted_sums(counts: csr_array, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Unit-length sums of weight * count^0.75 * vector. A text with no words gets zeros."""
    cells = counts.copy()
    cells.data = (cells.data**0.75 * weights[cells.indices]).astype(np.float32)
    return normalised(cells @ vectors)


def embed(wv: KeyedVectors, sentences: Iterable[list[str]]) -> np.ndarray:
    """One unit vector for each token list, in which rare words weigh more than common ones."""
    index, vectors = wv.key_to_index, wv.vectors
    if isinstance(wv, SubwordKeyedVectors):
        sentences = list(sentences)
        unseen = [w for w in sorted(set().union(*sentences) - index.keys()) if w in wv]
        index = index | {word: row for row, word in enumerate(unseen, len(wv))}
        vectors = np.vstack([vectors, *map(wv.get_vector, unseen)])
    counts = count_words(index, sentences)
    empty = np.flatnonzero(np.diff(counts.indptr) == 0)
    if len(empty):
        warnings.warn(
            f"{len(empty)} of {counts.shape[0]} texts have no word of the vocabulary and get a "
            f"vector of zeros; the first is at position {empty[0]}",
            stacklevel=3,
        )
    frequencies = np.ones(len(index))  # For words that only a prior or their spelling gives.
    frequencies[: len(wv)] = np.maximum(wv.expandos["count"][: len(wv)], 1)
    return weighted_sums(counts, np.log1p(wv.expandos["count"].sum() / frequencies), vectors)
