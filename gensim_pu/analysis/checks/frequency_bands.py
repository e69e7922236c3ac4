"""What share of neighbours to expect right, for rare words and for common ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gensim_pu._utils.linalg import also_in, nearest
from gensim_pu.analysis.checks.findings import CAUTION, GOOD, SURE_ENOUGH, Finding, expectation
from gensim_pu.analysis.stability.chance import GRADES, TOPN, Evidence, evenly_spaced

_EDGES = (5, 10, 20, 50, 100, 200, 500)
_FEWEST_WORDS = 10
_MOST_WORDS = 400  # A band's mean chance then has a standard error of 0.025 at most.
# A few function words have sure neighbours in nearly any text, so it takes this share of words.
_FEWEST_FAIR = 0.05


@dataclass(frozen=True)
class Band:
    """How far to trust the neighbours of words with similar counts in the corpus.

    Attributes
    ----------
    min_count : int
        The lowest count in this band.
    max_count : int
        The highest count in this band.
    n_words : int
        The number of words in the band. The bands add up to the vocabulary.
    agreement : float
        The mean share of a word's ten nearest neighbours that refits on two separate halves of the
        text both list, beyond what random lists share.
    chance : float or None
        The mean ``chance`` of those ten :class:`~gensim_pu.analysis.Neighbour` rows, over at most
        400 of the words. None where :class:`Check` has no ``chance``.
    """

    min_count: int
    max_count: int
    n_words: int
    agreement: float
    chance: float | None = None


def bands_of(evidence: Evidence) -> list[Band]:
    counts, workers = evidence.counts, evidence.workers
    # A band ends only where it has enough words, and leaves enough for the next.
    edges = [int(counts.min())]
    for edge in _EDGES:
        below, above = np.sum((counts >= edges[-1]) & (counts < edge)), np.sum(counts >= edge)
        if min(below, above) >= _FEWEST_WORDS:
            edges.append(edge)
    edges.append(int(counts.max()) + 1)

    # In a small vocabulary even random lists overlap, so they are shorter, and that share of the
    # agreement is taken off, as in Cohen's kappa.
    topn = int(np.clip(len(counts) // 4, 1, TOPN))
    by_luck = topn / len(counts)
    bands = []
    for low, stop in pairwise(edges):
        rows = np.flatnonzero((counts >= low) & (counts < stop))
        asked = evenly_spaced(rows, _MOST_WORDS)
        shared = also_in(*(nearest(half, asked, topn, workers) for half in evidence.halves))
        agreement = max(0.0, float(shared.mean() - by_luck) / (1 - by_luck))
        found = nearest(evidence.unit, asked, TOPN, workers)  # (n_asked, TOPN)
        n_found = (found >= 0).sum(axis=1).clip(1)
        chances = evidence.chances(asked[:, None], found).sum(axis=1) / n_found
        bands.append(Band(low, stop - 1, len(rows), agreement, float(chances.mean())))
    return bands


def mean_chance(bands: Sequence[Band]) -> float:
    return float(np.average(_chances(bands), weights=[band.n_words for band in bands]))


def reliable_count(bands: Sequence[Band]) -> int | None:
    """The count from which the mean chance is `SURE_ENOUGH` or more, if it ever is.

    The next band must reach it too, since rare words that always come together can lift one band.
    """
    for at, band in enumerate(bands):
        if _chances(bands[at : at + 2]).min() >= SURE_ENOUGH:
            return band.min_count
    return None


def rare_words(bands: Sequence[Band]) -> Finding:
    chances, n_words = _chances(bands), np.array([band.n_words for band in bands])
    message = (
        f"{expectation(mean_chance(bands))} The share is {chances[0]:.0%} for the rarest words, "
        f"and {chances[-1]:.0%} for the commonest."
    )
    if n_words[chances >= GRADES[1].least].sum() < _FEWEST_FAIR * n_words.sum():
        return Finding("rare words", CAUTION, f"Most neighbours are doubtful. {message}")
    return Finding("rare words", GOOD, message)


def _chances(bands: Sequence[Band]) -> np.ndarray:
    return np.array([band.chance for band in bands])
