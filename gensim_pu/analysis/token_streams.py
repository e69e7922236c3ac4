"""The words around each token of a stream of ids."""

import numpy as np
from scipy.sparse import csr_array

from gensim_pu.corpus import END

# A word with this share of the tokens gets half the weight. Arora et al. use 1e-3 to 1e-4.
_HALF_WEIGHT = 1e-4


def shuffled_within_sentences(ids: np.ndarray, random: np.random.Generator) -> np.ndarray:
    # Each END sorts to the whole number that closes its sentence.
    ends = ids == END
    place = np.cumsum(ends) + np.where(ends, 0, random.uniform(0.1, 0.9, len(ids)))
    return ids[np.argsort(place, kind="stable")]


def windows(
    rows: np.ndarray, positions: np.ndarray, before: int, after: int, weights: np.ndarray
) -> csr_array:
    """A line for each position, with `weights[row]` for each word near it in its sentence.

    `rows` is the stream as rows of the vocabulary, `weights` is (n_words,), and the result is
    (n_positions, n_words). Other occurrences of the word at the position are left out.
    """
    sides = []
    for offsets in (-np.arange(1, before + 1), np.arange(1, after + 1)):
        # The stream closes with END, so wrapping round also stops a window at its start.
        near = rows.take(positions[:, None] + offsets, mode="wrap")
        sides.append(np.where(np.logical_or.accumulate(near == END, axis=1), END, near))
    near = np.hstack(sides)
    used = (near >= 0) & (near != rows[positions, None])
    starts = np.append(0, np.cumsum(used.sum(axis=1)))
    return csr_array((weights[near[used]], near[used], starts), (len(positions), len(weights)))


def content_weights(counts: np.ndarray) -> np.ndarray:
    """Near 1 for rare words and near 0 for function words (Arora, Liang and Ma 2017)."""
    return (_HALF_WEIGHT / (_HALF_WEIGHT + counts / counts.sum())).astype(np.float32)
