"""What all baselines share."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from scipy import sparse

from gensim_pu._utils.threads import Pool
from gensim_pu.corpus import EncodedText, Vocabulary, select_vocabulary
from gensim_pu.counts import Plan, count
from gensim_pu.settings import Settings

Options = dict[str, Any]


class Baseline:
    """A model that is trained when it is made. `options` holds the settings in force."""

    wv: Any
    options: Options

    def __repr__(self) -> str:
        return f"{type(self).__name__}<vocab={len(self.wv)}, vector_size={self.wv.vector_size}>"


def with_preset(
    presets: Mapping[str | None, Options], preset: str | None, given: Options
) -> Options:
    """The defaults (`presets[None]`), overridden by the preset and then by what was given."""
    if preset not in list(presets):
        raise ValueError(f"preset must be one of {list(presets)}; got {preset!r}")
    explicit = {name: value for name, value in given.items() if value is not None}
    return {**presets[None], **presets[preset], **explicit}


def resolve(
    model: Baseline, presets: Mapping[str | None, Options], preset: str | None, given: Options
) -> tuple[Options, Settings]:
    """The options in force, and those of them that `Settings` checks and our stages read."""
    if unknown := given.keys() - presets[None].keys():
        raise TypeError(
            f"{type(model).__name__} has no option {min(unknown)!r}; "
            f"it takes {', '.join(presets[None])}"
        )
    options = with_preset(presets, preset, given)
    shared = {name: value for name, value in options.items() if name in vars(Settings())}
    shared.pop("shift", None)  # Ours is the k of Levy and Goldberg, which `log_factors` applies.
    return options, Settings(contexts=("window",), **shared)


def checked_number(name: str, value: Any, minimum: float, maximum: float = 1e9) -> float:
    message = f"{name} must be a number from {minimum:g} to {maximum:g}; got {value!r}"
    if isinstance(value, bool) or not isinstance(value, int | float | np.number):
        raise TypeError(message)
    if not minimum <= value <= maximum:
        raise ValueError(message)
    return float(value)


def window_counts(
    text: EncodedText, settings: Settings, pool: Pool
) -> tuple[sparse.csr_array, Vocabulary]:
    """The vocabulary and its co-occurrence counts, with every cell however small."""
    vocabulary = select_vocabulary(text, settings.min_count, settings.max_final_vocab)
    (counts,) = count(Plan.of(text, vocabulary, settings).without_floors(), pool)
    return counts.to_sparse(), vocabulary


def words_with_evidence(vocabulary: Vocabulary, has_evidence: np.ndarray) -> Vocabulary:
    """The other words would get a zero or arbitrary vector, so they are left out."""
    if has_evidence.sum() < 2:
        raise ValueError(
            "fewer than two words have a usable context: add text, or set sample=0 and no shift"
        )
    if not has_evidence.all():
        lacking = [vocabulary.words[row] for row in np.flatnonzero(~has_evidence)]
        warnings.warn(
            f"{len(lacking):,} words have no usable context and get no vector: {lacking[:5]}",
            stacklevel=2,
        )
    rows = np.flatnonzero(has_evidence)
    return Vocabulary([vocabulary.words[row] for row in rows], vocabulary.counts[rows])


def keyed_vectors(
    vocabulary: Vocabulary, vectors: np.ndarray, has_evidence: np.ndarray, center: bool
) -> KeyedVectors:
    has_evidence = has_evidence & vectors.any(axis=1)
    kept, vectors = words_with_evidence(vocabulary, has_evidence), vectors[has_evidence]
    centred = vectors - vectors.mean(axis=0)
    wv = KeyedVectors(vectors.shape[1])
    # Words that all share one vector would be centred to nothing.
    chosen = centred if center and centred.any(axis=1).all() else vectors
    wv.add_vectors(kept.words, np.ascontiguousarray(chosen, np.float32))
    wv.expandos["count"] = kept.counts.astype(np.int64)
    return wv
