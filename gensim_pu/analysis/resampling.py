"""Similarities, neighbours and word lists, with the evidence of refits on resampled documents."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.linalg import best_columns, normalised
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.messages import first_few
from gensim_pu._utils.table import Table
from gensim_pu._utils.threads import serial_blas
from gensim_pu._utils.validation import check_int
from gensim_pu.analysis.documents import split_documents
from gensim_pu.analysis.inputs import AnalysisInput, as_words
from gensim_pu.analysis.refits import Refitter
from gensim_pu.analysis.refitted import MAX_RESAMPLES, RefittedVectors, refit_on_halves
from gensim_pu.text import TextProcessor, UnknownWordError, WordLookup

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

    __module__ = "gensim_pu.analysis"  # The name in pickles, wherever this class moves.

    def __init__(
        self,
        wv: KeyedVectors,
        refits: list[np.ndarray],
        workers: int | None,
        processor: TextProcessor | None = None,
    ) -> None:
        self.wv = wv
        self.n_resamples = len(refits)
        self._vectors = RefittedVectors(normalised(wv.vectors), refits, workers)
        self._processor = processor
        self._lookup = WordLookup(wv.key_to_index, processor)

    def __repr__(self) -> str:
        return f"Resampling<{len(self.wv):,} words, {self.n_resamples} refits>"

    def __getstate__(self) -> dict[str, Any]:
        # A user's own tokeniser may not pickle, so it is left out.
        vectors, processor = self._vectors, self._processor and self._processor.to_state()
        return {
            "wv": self.wv,
            "_refits": vectors.refits,
            "_workers": vectors.workers,
            "_processor": processor,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        processor = state["_processor"]  # The first release pickled the object itself.
        if isinstance(processor, dict):
            processor = TextProcessor.from_state(processor)
        Resampling.__init__(self, state["wv"], state["_refits"], state["_workers"], processor)

    def similarity(self, a: str, b: str) -> Similarity:
        """The cosine of two words in `wv`, and its 95% interval."""
        a, b = map(self._lookup.require, (a, b))
        measures = self._vectors.intervals(self._rows([a]), self._rows([b]))
        return Similarity(a, b, *measures[0].tolist())

    def neighbours(self, words: str | Iterable[str], topn: int = 10) -> Table[Neighbour]:
        """The `topn` nearest neighbours in `wv` of a word, or of each of several."""
        asked = list(map(self._lookup.require, as_words("words", words)))
        found = self._vectors.neighbours(self._rows(asked), check_int("topn", topn, 1))
        keys, n = self.wv.index_to_key, self.n_resamples
        rows = (
            Neighbour(word, keys[row], similarity, low, high, votes / n, self._count(row))
            for word, *line in zip(asked, *(array.tolist() for array in found), strict=True)
            for row, similarity, low, high, votes in zip(*line, strict=True)
            if row >= 0
        )
        return Table(rows, columns=Neighbour._fields, note=_ON_SUPPORT)

    def expand(
        self, seeds: str | Iterable[str], topn: int = 30, *, exclude: str | Iterable[str] = ()
    ) -> Expansion:
        """Up to `topn` words to add to a list, leaving out those in `exclude`.

        Each refit proposes the `topn` words closest to the mean of the seeds.
        """
        topn = check_int("topn", topn, 1)
        known, missing = find_seeds(self._lookup, seeds)
        excluded, _ = self._lookup.find_all(as_words("exclude", exclude, may_be_empty=True))
        rows, left_out, whole_unit = (
            self._rows(known),
            self._rows(known + excluded),
            self._vectors.unit,
        )

        def closeness(unit: np.ndarray) -> np.ndarray:
            centre = normalised(unit[rows].sum(axis=0))
            cosines = np.where(unit.any(axis=1) & centre.any(), unit @ centre, -np.inf)
            cosines[left_out] = -np.inf
            return cosines

        with serial_blas:
            whole = closeness(whole_unit)
            proposed = best_columns(
                np.array([closeness(unit) for unit in self._vectors.refits]), topn
            )
            support = np.bincount(proposed[proposed >= 0], minlength=len(whole)) / self.n_resamples
            best = np.lexsort((-whole, -support))[:topn]
            best = best[whole[best] > -np.inf]
            nearest_seeds = (whole_unit[best] @ whole_unit[rows].T).argmax(axis=1)
        keys = self.wv.index_to_key
        candidates = [
            Candidate(keys[i], float(support[i]), self._count(i), float(whole[i]), known[seed])
            for i, seed in zip(best, nearest_seeds, strict=True)
        ]
        return Expansion(candidates, known, missing)

    def _rows(self, keys: list[str]) -> np.ndarray:
        return np.array([self.wv.key_to_index[key] for key in keys])

    def _count(self, row: int) -> int:
        return int(self.wv.expandos["count"][row])


def find_seeds(lookup: WordLookup, seeds: str | Iterable[str]) -> tuple[list[str], list[str]]:
    known, missing = lookup.find_all(as_words("seeds", seeds))
    if not known:
        raise UnknownWordError(
            f"none of the seeds is in the vocabulary: {first_few(missing, 10)}. Check their "
            "spelling, or lower min_count"
        )
    return known, missing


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
    n_resamples = check_int("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    execution = Execution(workers, client, progress)
    corpus = AnalysisInput.read(sentences, corpus_file, settings, progress)
    fitter = Refitter(split_documents(corpus.text, documents), corpus.settings)
    fitter.documents.require(4, "resampling")
    wv = corpus.vectors(workers)
    refits = refit_on_halves(fitter, wv.index_to_key, n_resamples, execution)
    return Resampling(wv, refits, workers, corpus.processor)
