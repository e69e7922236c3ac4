"""What all baselines share."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from gensim.models import KeyedVectors
from scipy import sparse

from gensim_pu._utils.messages import warn
from gensim_pu._utils.threads import Pool, resolve_workers
from gensim_pu._utils.validation import check_choice, check_number, without_none
from gensim_pu.corpus import EncodedText, Source, Vocabulary, split_options
from gensim_pu.counts import window_counts
from gensim_pu.settings import Settings
from gensim_pu.vectors import make_keyed_vectors

Options = dict[str, Any]

_RANGES: dict[str, tuple[float, float]] = {
    "shift": (1, 10**9),
    "smoothing": (0, 10**9),
    "singular_exponent": (0, 2),
    "document_length": (2, 10**9),
    "learning_rate": (1e-6, 1),
}


class Baseline:
    """A model that is trained when it is made. `options` holds the settings in force."""

    # The options by preset. Those under None are the defaults, and name every option.
    _presets: ClassVar[Mapping[str | None, Options]]
    wv: Any
    options: Options

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("gensim_pu.baselines."):
            cls.__module__ = "gensim_pu.baselines"  # The name in pickles, wherever a class moves.

    def __init__(
        self,
        sentences: Any = None,
        corpus_file: Any = None,
        *,
        preset: str | None = None,
        workers: int | None = None,
        **options: Any,
    ) -> None:
        reading, options = split_options(options)
        chosen = self._presets[check_choice("preset", preset, self._presets)]
        self.options = {**self._presets[None], **chosen, **without_none(**options)}
        threads = resolve_workers(workers)
        self._check_options()
        source = Source.of(sentences, corpus_file, **reading)
        self.wv = self._fit(source.read(min_count=self._settings().min_count).text, threads)

    def __repr__(self) -> str:
        return f"{type(self).__name__}<vocab={len(self.wv)}, vector_size={self.wv.vector_size}>"

    def _check_options(self) -> None:
        unknown = self.options.keys() - self._presets[None].keys()
        if unknown:
            raise TypeError(
                f"{type(self).__name__} has no option {min(unknown)!r}; it takes "
                f"{', '.join(self._presets[None])}"
            )
        for name, limits in _RANGES.items():
            if self.options.get(name) is not None:
                check_number(name, self.options[name], *limits)
        self._settings()

    def _settings(self) -> Settings:
        """The options that are also `Settings`, except `shift`, which has another meaning there."""
        shared = self.options.keys() & vars(Settings()).keys() - {"shift"}
        return Settings(contexts=("window",), **{name: self.options[name] for name in shared})

    def _fit(self, text: EncodedText, workers: int) -> Any:
        raise NotImplementedError

    def _counts(self, text: EncodedText, pool: Pool) -> tuple[sparse.csr_array, Vocabulary]:
        settings = self._settings()
        vocabulary = settings.vocabulary_of(text)
        return window_counts(text, vocabulary, settings.counting(text.n_tokens), pool), vocabulary


def words_with_evidence(vocabulary: Vocabulary, has_evidence: np.ndarray) -> Vocabulary:
    """The other words would get a zero or arbitrary vector, so they are left out."""
    if has_evidence.sum() < 2:
        raise ValueError(
            "fewer than two words have a usable context: add text, or set sample=0 and no shift"
        )
    if not has_evidence.all():
        warn(f"words that have no usable context get no vector: {(~has_evidence).sum():,} of them")
    rows = np.flatnonzero(has_evidence)
    return Vocabulary([vocabulary.words[row] for row in rows], vocabulary.counts[rows])


def keyed_vectors(
    vocabulary: Vocabulary, vectors: np.ndarray, has_evidence: np.ndarray, center: bool
) -> KeyedVectors:
    has_evidence = has_evidence & vectors.any(axis=1)
    kept, vectors = words_with_evidence(vocabulary, has_evidence), vectors[has_evidence]
    centred = vectors - vectors.mean(axis=0)
    # Words that all share one vector would be centred to nothing.
    if center and centred.any(axis=1).all():
        vectors = centred
    return make_keyed_vectors(kept.words, kept.counts, vectors)
