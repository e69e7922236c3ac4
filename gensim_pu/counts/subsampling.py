"""How much less a very common word counts."""

import numpy as np

from gensim_pu.counts.context import CountSettings


def keep_probabilities(counts: np.ndarray, sample: float) -> np.ndarray:
    """min(1, sqrt(t / f)). A `sample` of 0 is off, and one of 1 or more is a count."""
    if sample == 0:
        return np.ones(len(counts))
    threshold = sample if sample >= 1 else sample * counts.sum()
    return np.minimum(1, np.sqrt(threshold / np.maximum(counts, 1e-30)))


def subsampling_weights(counts: np.ndarray, settings: CountSettings) -> np.ndarray:
    """Where tokens are deleted instead, those that are left count in full."""
    return keep_probabilities(counts, settings.sample if settings.subsampling == "weight" else 0)
