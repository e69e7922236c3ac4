"""From a word's two factors, w and h, to its vector."""

from dataclasses import dataclass

import numpy as np

from gensim_pu._utils.linalg import lengths, normalised
from gensim_pu.settings import Settings, ramp
from gensim_pu.vectors.shaping import Shaping

# Similar w means similar contexts, and adding h also brings together words that co-occur.
# A little of h helps similarity, and more harms analogies.
CONTEXT_SHARE = 0.22


@dataclass(frozen=True, eq=False)
class Projection:
    """vector = w @ of_word + h @ of_context - mean. Rotating all factors rotates it alike."""

    of_word: np.ndarray
    of_context: np.ndarray
    mean: np.ndarray

    @classmethod
    def of(
        cls,
        words: np.ndarray,
        contexts: np.ndarray | None,
        context_gram: np.ndarray,
        counts: np.ndarray,
        settings: Settings,
        shaping: Shaping,
    ) -> "Projection":
        """`contexts` are the window's, if any. `context_gram` is H^T H over all kinds."""
        of_word = of_context = np.eye(words.shape[1])
        if settings.balance:
            # (W T, H / T) fits the cells equally well for any T. This T gives both one Gram matrix.
            word_gram = _conditioned(words.T @ words)
            root, inverse_root = _power(word_gram, 0.5), _power(word_gram, -0.5)
            square = inverse_root @ _power(root @ _conditioned(context_gram) @ root, 0.5)
            square = square @ inverse_root
            of_word, of_context = _power(square, 0.5), CONTEXT_SHARE * _power(square, -0.5)
        vectors = words @ of_word.astype(np.float32)
        if contexts is not None:
            vectors += contexts @ of_context.astype(np.float32)
        mean = np.zeros(words.shape[1], np.float32)
        if settings.center and shaping.centres_directions:
            mean = _centre(vectors, 1 / lengths(vectors).clip(1e-30))
        elif settings.center:
            mean = _centre(vectors, np.sqrt(counts))
        shape = np.eye(words.shape[1])
        if settings.balance:
            vectors -= mean
            shape = _power(
                _conditioned(vectors.T @ vectors), (spectrum_power(counts.sum()) - 1) / 2
            )
            shape /= np.trace(shape) / len(shape)
            if shaping.frequency_damping:
                axis = _frequency_axis(vectors, shape, counts)
                shape -= shaping.frequency_damping * np.outer(shape @ axis, axis)
        parts = (part @ shape for part in (of_word, of_context, mean))
        return cls(*(part.astype(np.float32) for part in parts))

    def __call__(self, words: np.ndarray, contexts: np.ndarray | None = None) -> np.ndarray:
        vectors = words @ self.of_word
        if contexts is not None:
            vectors += contexts @ self.of_context
        vectors -= self.mean
        return vectors


def spectrum_power(n_tokens: float) -> float:
    """The power that singular values are raised to: more text makes weak directions trustworthy."""
    return 1 - 0.55 * ramp(n_tokens, 7e5, 2e7)


def _centre(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted mean, or zeros if a word lies on it, since that word would have no direction."""
    mean = (weights / weights.sum()).astype(np.float32) @ vectors
    size = np.linalg.norm(mean)
    short = vectors[lengths(vectors) <= 2 * size]  # No other can be on it.
    return 0 * mean if (lengths(short - mean) <= 1e-6 * size).any() else mean


def _frequency_axis(vectors: np.ndarray, shape: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The direction of `vectors @ shape` that goes most with log frequency, or zeros."""
    logs = np.log(counts / counts.max())
    weights = (logs - logs.mean()) / lengths(vectors).clip(1e-30)
    return normalised(weights.astype(np.float32) @ vectors @ shape)


def _conditioned(gram: np.ndarray) -> np.ndarray:
    """With a floor under its eigenvalues, for corpora with fewer words than dimensions."""
    gram = gram.astype(np.float64)
    return gram + np.eye(len(gram)) * max(1e-4 * np.trace(gram) / len(gram), 1e-60)


def _power(symmetric: np.ndarray, exponent: float) -> np.ndarray:
    values, vectors = np.linalg.eigh(symmetric)
    return (vectors * values.clip(values[-1] * 1e-15) ** exponent) @ vectors.T
