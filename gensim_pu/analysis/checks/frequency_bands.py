"""What share of neighbours to expect right, for rare words and for common ones."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from gensim_pu._utils.linalg import also_in, nearest
from gensim_pu._utils.table import GrownRow
from gensim_pu.analysis.stability.chance import TOPN, Evidence, evenly_spaced

RELIABLE_CHANCE = 0.5
_EDGES = (5, 10, 20, 50, 100, 200, 500)
_FEWEST_WORDS = 10
_MOST_WORDS = 400


class _BandFields(NamedTuple):
    min_count: int
    max_count: int
    n_words: int
    agreement: float


class Band(GrownRow, _BandFields):
    """How far to trust the neighbours of words with similar counts in the corpus.

    It unpacks as its first four attributes.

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
        400 of the words. None if the verdict is not to trust the vectors.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import check
    >>> path = datapath("lee_background.cor")
    >>> result = check(path, baselines=False, vector_size=10, min_count=20)
    >>> [(band.min_count, band.max_count) for band in result.reliability[:2]]
    [(20, 49), (50, 99)]
    """

    _added: ClassVar[dict[str, Any]] = {"chance": None}


def bands_of(evidence: Evidence) -> list[Band]:
    counts, workers = evidence.counts, evidence.workers
    # A band ends only where it has enough words, and leaves enough for the next.
    lows = [int(counts.min())]
    for edge in _EDGES:
        below, above = np.sum((counts >= lows[-1]) & (counts < edge)), np.sum(counts >= edge)
        if min(below, above) >= _FEWEST_WORDS:
            lows.append(edge)
    stops = [*lows[1:], int(counts.max()) + 1]
    members = [
        np.flatnonzero((counts >= a) & (counts < b)) for a, b in zip(lows, stops, strict=True)
    ]
    asked = np.concatenate([evenly_spaced(rows, _MOST_WORDS) for rows in members])
    found = nearest(evidence.unit, asked, TOPN, workers)
    chances = evidence.chances(asked[:, None], found).sum(axis=1) / (found >= 0).sum(axis=1).clip(1)
    topn = int(np.clip(len(counts) // 4, 1, TOPN))
    shared = also_in(*(nearest(half, asked, topn, workers) for half in evidence.halves))
    by_luck = topn / len(counts)  # In a small vocabulary, even random lists overlap.
    bands = []
    for low, stop, rows in zip(lows, stops, members, strict=True):
        inside = np.isin(asked, rows)
        agreement = max(0.0, float(shared[inside].mean() - by_luck) / (1 - by_luck))
        band = Band(low, stop - 1, len(rows), agreement)
        bands.append(band._replace(chance=float(chances[inside].mean())))
    return bands


def mean_chance(bands: Sequence[Band]) -> float:
    return float(np.average([b.chance for b in bands], weights=[b.n_words for b in bands]))


def reliable_count(bands: Sequence[Band]) -> int | None:
    """The count from which the mean chance is `RELIABLE_CHANCE` or more, if it ever is.

    The next band must reach it too, since rare words that always come together can lift one band.
    """
    for at, band in enumerate(bands):
        if all(each.chance >= RELIABLE_CHANCE for each in bands[at : at + 2]):
            return band.min_count
    return None
