"""Making gensim's KeyedVectors, and finding them in whatever a user passes."""

from typing import Any, TypeVar

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.linalg import normalised

Keyed = TypeVar("Keyed", bound=KeyedVectors)


def make_keyed_vectors(words: list[str], counts: Any, vectors: np.ndarray) -> KeyedVectors:
    """`counts` may be None where they are unknown."""
    return filled(KeyedVectors(vectors.shape[1]), words, counts, vectors)


def filled(keyed: Keyed, words: list[str], counts: Any, vectors: np.ndarray) -> Keyed:
    keyed.index_to_key = list(words)
    keyed.key_to_index = {word: row for row, word in enumerate(words)}
    keyed.vectors = np.ascontiguousarray(vectors, np.float32)
    if counts is not None:
        keyed.expandos["count"] = np.array(counts, np.int64)
    keyed.next_index = len(words)
    return keyed


def plain_vectors(wv: KeyedVectors) -> KeyedVectors:
    """The words, vectors and counts in gensim's own class, which loads without this package."""
    return make_keyed_vectors(list(map(str, wv.index_to_key)), wv.expandos.get("count"), wv.vectors)


def mark_untrained(wv: KeyedVectors) -> KeyedVectors:
    """Lets `vectors_of` recognise these random vectors, even once they are scaled or a few set."""
    rows = np.linspace(0, len(wv.vectors) - 1, min(len(wv.vectors), 25), dtype=int)
    wv.untrained_sample = rows, normalised(wv.vectors[rows])
    return wv


def _is_untrained(model: Any, wv: Any) -> bool:
    if hasattr(wv, "untrained_sample"):
        rows, sample = wv.untrained_sample
        fits = len(rows) > 0 and rows[-1] < len(wv.vectors) and sample.shape[1] == wv.vector_size
        return fits and bool(
            np.isclose(normalised(wv.vectors[rows]), sample).all(axis=1).mean() > 0.5
        )
    # The output weights of gensim's own models stay zero until they are trained.
    outputs = [getattr(model, name, None) for name in ("syn1", "syn1neg")]
    outputs = [weights for weights in outputs if weights is not None]
    return bool(outputs) and not any(map(np.any, outputs))


def vectors_of(model: Any, name: str = "model", *, sparse: bool = False) -> Any:
    """The trained vectors of a model, or the vectors themselves. `name` is the argument's.

    With `sparse`, anything that has words and a matrix will do, as `SparseVectors` does.
    """
    wv = getattr(model, "wv", model)
    has_matrix = hasattr(wv, "index_to_key") and hasattr(wv, "vectors")
    if not (has_matrix if sparse else isinstance(wv, KeyedVectors)):
        raise TypeError(
            f"{name} takes a PUModel, another model with .wv, or KeyedVectors, not "
            f"{type(wv).__name__}. For a corpus, pass PUModel(corpus)"
        )
    if _is_untrained(model, wv) or not 0 < len(wv.index_to_key) == wv.vectors.shape[0]:
        raise ValueError(
            f"{name} has no trained vectors, at most the random ones of build_vocab: train the "
            "model first"
        )
    return wv
