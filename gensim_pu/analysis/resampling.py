"""Similarities, neighbours and word lists, with the evidence of refits on resampled documents."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from scipy.stats import t as student

from gensim_pu._utils.linalg import also_in, best_columns, nearest, normalised
from gensim_pu._utils.many_fits import map_fits
from gensim_pu._utils.threads import serial_blas, spans
from gensim_pu.analysis.documents import split_documents
from gensim_pu.analysis.geometry import unit_rows
from gensim_pu.analysis.inputs import Corpus, as_key, as_words, at_least, row_of
from gensim_pu.analysis.refits import Refitter
from gensim_pu.evaluation import Table
from gensim_pu.text.processor import TextProcessor

MAX_RESAMPLES = 10_000
_ON_SUPPORT = "One document alone can give a support of 0.5: look for 0.8 or more."


class Similarity(NamedTuple):
    """The cosine of two words, and its 95% interval."""

    a: str
    b: str
    similarity: float
    low: float
    high: float


class Neighbour(NamedTuple):
    """`support` is the share of refits that list this neighbour too. `count` is the neighbour's."""

    word: str
    neighbour: str
    similarity: float
    low: float
    high: float
    support: float
    count: int  # type: ignore[assignment]


class Candidate(NamedTuple):
    """`support` is the share of refits that propose this word too."""

    word: str
    support: float
    count: int  # type: ignore[assignment]
    similarity: float
    nearest_seed: str


class Expansion(Table[Candidate]):
    """Candidates for a word list, the best supported first.

    `seeds` are the words that were used, and `missing` those outside the vocabulary.
    """

    def __init__(self, rows: Iterable[Candidate], seeds: list[str], missing: list[str]) -> None:
        lacking = f"\nSeeds not in the vocabulary: {', '.join(map(repr, missing))}"
        note = _ON_SUPPORT + (lacking if missing else "")
        super().__init__(rows, columns=Candidate._fields, note=note)
        self.seeds = seeds
        self.missing = missing


class Resampling:
    """The vectors `wv` of a whole corpus, with refits on random halves of its documents.

    Made by `resample`. Its queries fit nothing, and it can be pickled.
    """

    def __init__(
        self,
        wv: KeyedVectors,
        refits: list[np.ndarray],
        workers: int | None,
        processor: TextProcessor | None = None,
    ) -> None:
        self.wv = wv
        self.n_resamples = len(refits)
        self._unit = normalised(wv.vectors)
        self._refits = refits
        self._workers = workers
        # Without a user's own function, which may not pickle.
        self._processor = processor and TextProcessor.from_state(processor.state())

    def __repr__(self) -> str:
        return f"Resampling<{len(self.wv):,} words, {self.n_resamples} refits>"

    def similarity(self, a: str, b: str) -> Similarity:
        """The cosine of two words in `wv`, and its 95% interval."""
        a, b = self._key(a), self._key(b)
        rows = np.array([[row_of(self.wv.key_to_index, a)], [row_of(self.wv.key_to_index, b)]])
        return Similarity(a, b, *self._intervals(*rows)[0])

    def neighbours(self, words: str | Iterable[str], topn: int = 10) -> Table[Neighbour]:
        """The `topn` nearest neighbours in `wv` of a word, or of each of several."""
        keys = [self._key(word) for word in as_words("words", words)]
        rows = np.array([row_of(self.wv.key_to_index, key) for key in keys])
        topn = at_least("topn", topn, 1)
        found = nearest(self._unit, rows, topn, self._workers)
        votes = sum(also_in(found, nearest(u, rows, topn, self._workers)) for u in self._refits)
        support = np.divide(votes, self.n_resamples)[found >= 0].tolist()
        asked, found = np.repeat(rows, (found >= 0).sum(axis=1)), found[found >= 0]
        keys = self.wv.index_to_key
        lines = zip(asked, found, self._intervals(asked, found), support, strict=True)
        return Table(
            (
                Neighbour._make([keys[i], keys[j], *ends, share, self._count(j)])
                for i, j, ends, share in lines
            ),
            columns=Neighbour._fields,
            note=_ON_SUPPORT,
        )

    def expand(
        self, seeds: str | Iterable[str], topn: int = 30, *, exclude: str | Iterable[str] = ()
    ) -> Expansion:
        """Up to `topn` words to add to a list, leaving out those in `exclude`.

        Each refit proposes the `topn` words closest to the mean of the seeds.
        """
        seeds = [self._key(seed) for seed in as_words("seeds", seeds)]
        topn = at_least("topn", topn, 1)
        index = self.wv.key_to_index
        known = [seed for seed in seeds if seed in index]
        if not known:
            raise ValueError(
                f"none of the seeds is in the vocabulary: {seeds[:10]}. Spell them as the corpus's "
                "tokens are spelled, or lower min_count"
            )
        rows = [index[seed] for seed in known]
        excluded = map(self._key, as_words("exclude", exclude, may_be_empty=True))
        barred = rows + [index[word] for word in excluded if word in index]

        def closeness(unit: np.ndarray) -> np.ndarray:
            centre = normalised(unit[rows].sum(axis=0))
            cosines = np.where(unit.any(axis=1) & centre.any(), unit @ centre, -np.inf)
            cosines[barred] = -np.inf
            return cosines

        with serial_blas:
            whole = closeness(self._unit)
            proposed = best_columns(np.array([closeness(unit) for unit in self._refits]), topn)
            support = np.bincount(proposed[proposed >= 0], minlength=len(whole)) / self.n_resamples
            best = np.lexsort((-whole, -support))[:topn]
            best = best[whole[best] > -np.inf]
            nearest_seeds = (self._unit[best] @ self._unit[rows].T).argmax(axis=1)
        keys = self.wv.index_to_key
        candidates = [
            Candidate(keys[i], float(support[i]), self._count(i), float(whole[i]), known[seed])
            for i, seed in zip(best, nearest_seeds, strict=True)
        ]
        return Expansion(candidates, known, [seed for seed in seeds if seed not in index])

    def _key(self, word: str) -> str:
        return as_key(word, self.wv.key_to_index, self._processor)

    def _count(self, row: int) -> int:
        return int(self.wv.expandos["count"][row])

    def _intervals(self, first: np.ndarray, second: np.ndarray) -> list[list[float]]:
        """Cosine, low and high for each pair of rows."""

        def cosines(unit: np.ndarray) -> np.ndarray:
            parts = [
                (unit[first[s]] * unit[second[s]]).sum(axis=1) for s in spans(len(first), 4096)
            ]
            return np.concatenate(parts).astype(np.float64).clip(-1, 1)

        whole = cosines(self._unit)
        refitted = np.array([cosines(unit) for unit in self._refits])
        n = np.count_nonzero(refitted, axis=0)  # A refit that lacks either word gives exactly 0.
        mean = refitted.sum(axis=0) / n.clip(1)
        variance = ((refitted - mean) ** 2).sum(axis=0, where=refitted != 0) / (n - 1).clip(1)
        # Halves drawn without replacement vary as much as whole corpora of this size would. They
        # also drift from a cosine that was picked for being high, so the interval spans both.
        margin = np.where(n > 1, student.ppf(0.975, (n - 1).clip(1)) * np.sqrt(variance), 2)
        low, high = np.minimum(whole, mean) - margin, np.maximum(whole, mean) + margin
        return np.column_stack([whole, low.clip(-1), high.clip(max=1)]).tolist()


def resample(
    sentences: Any = None,
    corpus_file: Any = None,
    *,
    n_resamples: int = 20,
    documents: Iterable[Hashable] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
    **settings: Any,
) -> Resampling:
    """Fit a corpus, and refit it on `n_resamples` random halves of its documents.

    A fit is repeatable, so it looks stable even where other text of the same kind would give other
    neighbours. The result's `neighbours`, `similarity` and `expand` show how far the refits agree.
    The corpus and `settings` are those of `PUModel`; a model that holds its text will do for both.
    """
    n_resamples = at_least("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    corpus = Corpus.read(sentences, corpus_file, settings, workers, client, progress)
    refitter = Refitter(split_documents(corpus.text, documents), corpus.settings)
    refitter.documents.require(4, "resampling")
    wv = corpus.vectors(workers)
    return resample_around(wv, refitter, n_resamples, workers, client, progress, corpus.processor)


def resample_around(
    wv: KeyedVectors,
    refitter: Refitter,
    n_resamples: int,
    workers: int | None,
    client: Any,
    progress: bool,
    processor: TextProcessor | None = None,
) -> Resampling:
    """Refits of the refitter's corpus for the words of `wv`, which must have their counts."""
    random = np.random.default_rng(refitter.settings.seed)
    # Both halves of each split are used, so that every document counts equally often.
    splits = [refitter.documents.deal([0.5], random)[0] for _ in range(-(-n_resamples // 2))]
    halves = [half for split in splits for half in (split, ~split)][:n_resamples]
    tasks = zip(halves, random.integers(2**32, size=n_resamples).tolist(), strict=True)
    shared = refitter, list(wv.index_to_key)
    refits = map_fits(_refit, shared, tasks, workers=workers, client=client, progress=progress)
    return Resampling(wv, list(refits), workers, processor)


def _refit(
    shared: tuple[Refitter, list[str]], task: tuple[np.ndarray, int], workers: int
) -> np.ndarray:
    (refitter, words), (half, seed) = shared, task
    settings = replace(refitter.settings, seed=seed, min_count=refitter.settings.min_count // 2)
    return unit_rows(
        replace(refitter, settings=settings).fit_part(half, workers, among=words), words
    )
