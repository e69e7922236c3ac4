"""How word vectors lie in their space."""

from collections.abc import Sequence

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.threads import serial_blas


def unit_vectors(wv: KeyedVectors, words: Sequence[str]) -> np.ndarray:
    """The unit vectors of `words`, with zeros for those outside the vocabulary."""
    rows = np.array([wv.key_to_index.get(word, -1) for word in words], np.int64)
    return normalised(wv.vectors[rows] * (rows >= 0)[:, None])


def mean_cosine(wv: KeyedVectors) -> float:
    """The mean cosine over all pairs of distinct words: near 1 if the vectors have collapsed."""
    # The cosines of all pairs add up to the square of the unit vectors' sum.
    total = normalised(wv.vectors).sum(axis=0, dtype=np.float64)
    mean = float((total**2).sum() - len(wv)) / (len(wv) * (len(wv) - 1))
    if abs(mean) < 0.005:  # It would print as -0.00.
        return 0.0
    return round(mean, 3)


def effective_dimensions(wv: KeyedVectors) -> float:
    """How many directions the unit vectors spread over.

    This is the participation ratio of the eigenvalues of their second moments: the square of their
    sum, over the sum of their squares.
    """
    unit = normalised(wv.vectors)
    with serial_blas:
        moments = (unit.T @ unit).astype(np.float64)
    return float(np.trace(moments) ** 2 / (moments**2).sum())
