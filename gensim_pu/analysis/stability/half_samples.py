"""The vectors of a whole corpus beside its refits on halves, and what they agree on."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.stats import t as student

from gensim_pu._utils.linalg import also_in, nearest
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.threads import spans
from gensim_pu.analysis.geometry import unit_vectors
from gensim_pu.analysis.partial_fits import Refitter

MAX_RESAMPLES = 10_000


class NeighbourArrays(NamedTuple):
    """One line for each word asked about: its neighbours' `rows`, closest first, then -1.

    The other arrays are 0 where `rows` is -1.
    """

    rows: np.ndarray
    similarity: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class RefittedVectors:
    """Unit vectors with one row a word. A refit has zeros for a word that its half lacked."""

    unit: np.ndarray
    refits: list[np.ndarray]
    workers: int | None

    def neighbours(self, rows: np.ndarray, topn: int) -> NeighbourArrays:
        found = nearest(self.unit, rows, topn, self.workers)
        measures = np.zeros((*found.shape, 3))
        asked = np.repeat(rows, (found >= 0).sum(axis=1))
        measures[found >= 0] = self.intervals(asked, found[found >= 0])
        return NeighbourArrays(found, *np.moveaxis(measures, -1, 0))

    def support(self, rows: np.ndarray, found: np.ndarray) -> np.ndarray:
        """The share of refits that list each of the neighbours `found` too."""
        lists = (nearest(refit, rows, found.shape[1], self.workers) for refit in self.refits)
        return np.mean([also_in(found, listed) for listed in lists], axis=0)

    def intervals(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Cosine, low and high for each pair of rows."""

        def cosines(unit: np.ndarray) -> np.ndarray:
            blocks = spans(len(first), 1024)
            parts = [np.einsum("ij,ij->i", unit[first[s]], unit[second[s]]) for s in blocks]
            return np.concatenate([np.empty(0), *parts]).clip(-1, 1)

        whole = cosines(self.unit)
        refitted = np.array([cosines(unit) for unit in self.refits]).reshape(
            len(self.refits), len(first)
        )
        n = np.count_nonzero(refitted, axis=0)  # A refit that lacks either word gives exactly 0.
        mean = refitted.sum(axis=0) / n.clip(1)
        variance = ((refitted - mean) ** 2).sum(axis=0, where=refitted != 0) / (n - 1).clip(1)
        # Halves drawn without replacement vary as much as whole corpora of this size would. A
        # neighbour was picked for its high cosine, so the interval also spans the refits' mean.
        margin = np.where(n > 1, student.ppf(0.975, (n - 1).clip(1)) * np.sqrt(variance), 2)
        low, high = np.minimum(whole, mean) - margin, np.maximum(whole, mean) + margin
        return np.column_stack([whole, low.clip(-1), high.clip(max=1)])


def draw_halves(fitter: Refitter, n_resamples: int) -> list[tuple[np.ndarray, int]]:
    """Each refit's documents and seed. Asking for more of them leaves the first as they are."""
    random = np.random.default_rng(fitter.settings.seed)
    halves: list[tuple[np.ndarray, int]] = []
    while len(halves) < n_resamples:
        # Both halves of each split are used, so that every document counts equally often.
        split = fitter.documents.random_half(random)
        halves += [(half, int(random.integers(2**32))) for half in (split, ~split)]
    return halves[:n_resamples]


def refit_on_halves(
    fitter: Refitter, words: list[str], n_resamples: int, execution: Execution, skip: int = 0
) -> list[np.ndarray]:
    """The unit vectors of `words` in each refit, but for the first `skip`."""
    tasks = draw_halves(fitter, n_resamples)[skip:]
    return list(execution.map(_refit, (fitter, words), tasks))


def _refit(
    shared: tuple[Refitter, list[str]], task: tuple[np.ndarray, int], workers: int
) -> np.ndarray:
    (fitter, words), (half, seed) = shared, task
    settings = replace(fitter.settings, seed=seed, min_count=fitter.settings.min_count // 2)
    return unit_vectors(
        replace(fitter, settings=settings).fit_part(half, workers, among=words), words
    )
