"""Cosines and nearest neighbours, the same on any number of threads."""

from collections.abc import Sequence

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.parallel import serial_blas, spans, thread_pool
from gensim_pu.vectors.lengths import normalised

_BLOCK_CELLS = 2**24
_GROUP = 32


def unit_rows(wv: KeyedVectors, words: Sequence[str]) -> np.ndarray:
    """The unit vectors of `words`, with zeros for those outside the vocabulary."""
    rows = np.array([wv.key_to_index.get(word, -1) for word in words], np.int64)
    return normalised(wv.vectors[rows] * (rows >= 0)[:, None])


def mean_cosine(wv: KeyedVectors) -> float:
    """The mean cosine over all pairs of distinct words: near 1 if the vectors have collapsed."""
    total = normalised(wv.vectors).sum(axis=0, dtype=np.float64)
    mean = float((total**2).sum() - len(wv)) / (len(wv) * (len(wv) - 1))
    return round(mean, 3) if abs(mean) >= 0.005 else 0.0


def nearest(unit: np.ndarray, rows: np.ndarray, topn: int, workers: int | None) -> np.ndarray:
    """For each of `rows`, the `topn` other rows closest to it, the closest first.

    A row of zeros stands for a missing word. It has no neighbours and is nobody's: -1 fills in.
    """
    has_vector = np.count_nonzero(unit, axis=1) > 0
    present = np.flatnonzero(has_vector)
    topn = min(topn, len(unit))
    # The best cosines lie in the groups with the best maxima, and maxima are far quicker to find.
    n_groups = max(-(-len(present) // _GROUP), topn)
    padding = _GROUP * n_groups - len(present)
    others = np.pad(unit[present], ((0, padding), (0, 0)))
    row_of_column = np.pad(present, (0, padding + 1), constant_values=-1)

    def search(block: slice) -> np.ndarray:
        asked = rows[block]
        cosines = unit[asked] @ others.T
        cosines[:, len(present) :] = cosines[~has_vector[asked]] = -np.inf
        lines = np.flatnonzero(has_vector[asked])
        cosines[lines, np.searchsorted(present, asked[lines])] = -np.inf
        maxima = cosines.reshape(len(asked), _GROUP, n_groups).max(axis=1)
        groups = np.sort(np.argpartition(maxima, -topn, axis=1)[:, -topn:], axis=1)
        columns = (n_groups * np.arange(_GROUP)[:, None] + groups[:, None]).reshape(len(asked), -1)
        best = best_columns(np.take_along_axis(cosines, columns, axis=1), topn)
        return row_of_column[np.where(best < 0, -1, np.take_along_axis(columns, best, axis=1))]

    with thread_pool(workers) as pool:
        height = min(max(_BLOCK_CELLS // len(others), 16), 512)
        found = list(pool.map(search, spans(len(rows), height)))
    return np.concatenate([np.empty((0, topn), np.int64), *found])


def best_columns(scores: np.ndarray, topn: int) -> np.ndarray:
    """The columns of each row's `topn` highest scores, in order, with -1 for minus infinity."""
    topn = min(topn, scores.shape[1])
    best = np.sort(np.argpartition(scores, -topn, axis=1)[:, -topn:], axis=1)
    values = np.take_along_axis(scores, best, axis=1)
    order = np.argsort(-values, axis=1, kind="stable")
    return np.take_along_axis(np.where(values > -np.inf, best, -1), order, axis=1)


def also_in(found: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which of each row's neighbours are also in the same row of `others`."""
    shift = np.arange(len(found))[:, None] * (max(found.max(), others.max()) + 2)
    return np.isin(found + shift, others + shift) & (found >= 0)


def effective_dimensions(wv: KeyedVectors) -> float:
    """How many directions the unit vectors spread over: their spectrum's participation ratio."""
    unit = normalised(wv.vectors)
    with serial_blas:
        moments = (unit.T @ unit).astype(np.float64)
    return float(np.trace(moments) ** 2 / (moments**2).sum())
