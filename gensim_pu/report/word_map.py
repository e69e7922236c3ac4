"""A place on a flat map for every word."""

import numpy as np
from sklearn import config_context
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from gensim_pu._utils.linalg import best_columns, nearest, normalised
from gensim_pu._utils.threads import serial_blas, spans

LANDMARKS = 1500
_GUIDES = 5
_REACH = 0.08
_SCATTER = 0.008


def lay_out(vectors: np.ndarray, seed: int) -> np.ndarray:
    """Points in the unit square, for vectors that come commonest word first.

    t-SNE lays out the first `LANDMARKS` words, and the rest settle beside the closest of those.
    That keeps the time linear, and the noise of rare words out of the map's shape.
    """
    random = np.random.default_rng(seed)
    # One thread, because t-SNE magnifies the rounding that differs with their number.
    with serial_blas, threadpool_limits(1, "openmp"):
        normed = normalised(vectors - vectors.mean(axis=0))
        landmarks, others = normed[:LANDMARKS], normed[LANDMARKS:]
        places = _in_unit_square(_tsne(_drawn_together(landmarks), random))
        settled = [
            _beside(others[span] @ landmarks.T, places, random) for span in spans(len(others), 4096)
        ]
    return _in_unit_square(np.concatenate([places, *settled]))


def _drawn_together(normed: np.ndarray) -> np.ndarray:
    """Each word moved towards its neighbours. Without that, a small corpus maps to an even disc."""
    closest = nearest(
        normed, np.arange(len(normed)), min(_GUIDES, 1 + len(normed) // 20), workers=1
    )
    return normalised(normed + 0.3 * normed[closest].sum(axis=1))


def _tsne(normed: np.ndarray, random: np.random.Generator) -> np.ndarray:
    # The start from two principal components needs two directions in which the words differ.
    padded = np.pad(normed, ((0, 0), (0, 1)))
    padded += random.normal(0, 1e-4, padded.shape)
    perplexity = min(20, max(1, (len(normed) - 1) / 3))
    state = int(random.integers(2**32))
    # The first 250 steps exaggerate the attraction. When they do so mildly, few more are needed.
    tsne = TSNE(
        perplexity=perplexity,
        early_exaggeration=2,
        learning_rate=max(len(normed) / 5, 50),
        max_iter=300,
        angle=0.8,
        random_state=state,
    )
    with config_context(transform_output="default"):  # The user may have asked for DataFrames.
        return tsne.fit_transform(padded)


def _beside(cosines: np.ndarray, places: np.ndarray, random: np.random.Generator) -> np.ndarray:
    closest = best_columns(cosines, _GUIDES)
    guides = places[closest]
    # A mean over distant guides would put a word with two senses where it has neither.
    near = np.linalg.norm(guides - guides[:, :1], axis=2) < _REACH
    weights = near * np.exp(10 * np.take_along_axis(cosines, closest, axis=1))
    centres = (weights[..., None] * guides).sum(axis=1) / weights.sum(axis=1, keepdims=True)
    return centres + random.normal(0, _SCATTER, centres.shape)


def _in_unit_square(points: np.ndarray) -> np.ndarray:
    low, high = points.min(axis=0), points.max(axis=0)
    return 0.5 + (points - (low + high) / 2) / np.maximum(high - low, 1e-12)
