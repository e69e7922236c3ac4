"""How often a word must occur before its neighbours can be believed."""

from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.linalg import also_in, nearest
from gensim_pu.analysis.geometry import unit_vectors

TOPN = 10
RELIABLE_AGREEMENT = 0.2
_EDGES = (1, 5, 10, 20, 50, 100, 200, 500)
_FEWEST_WORDS = 10
_MOST_WORDS = 400


class Band(NamedTuple):
    """How stable the neighbours are for words of similar count.

    Two models are fitted on separate halves of the text. A word's count is the mean of its counts
    in the two halves.

    Attributes
    ----------
    min_count : int
        The lowest count in this band.
    max_count : int
        The highest count in this band.
    n_words : int
        The number of words in the band that both models have.
    agreement : float
        The mean share of a word's ten nearest neighbours that both models list, corrected for
        chance. From 0.2, the neighbours count as reliable.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import check
    >>> path = datapath("lee_background.cor")
    >>> result = check(path, baselines=False, vector_size=10, min_count=20)
    >>> [(band.min_count, band.max_count) for band in result.reliability[:2]]
    [(20, 49), (50, 99)]
    """

    min_count: int
    max_count: int
    n_words: int
    agreement: float


def agreement_by_count(
    first: KeyedVectors, second: KeyedVectors, workers: int | None
) -> list[Band]:
    """Compares fits on separate texts. A word's count is the mean of its counts in the two."""
    words = [word for word in first.index_to_key if word in second.key_to_index]
    topn = min(TOPN, len(words) // 4)
    if topn == 0:
        return []
    units = [unit_vectors(wv, words) for wv in (first, second)]
    counts = (
        np.array([sum(wv.get_vecattr(w, "count") for wv in (first, second)) for w in words]) // 2
    )
    chance = topn / (len(words) - 1)
    bands: list[Band] = []
    for low, high in zip(_EDGES, (*_EDGES[1:], np.inf), strict=True):
        rows = np.flatnonzero((counts >= low) & (counts < high))
        if len(rows) >= _FEWEST_WORDS:
            sample = rows[:: -(-len(rows) // _MOST_WORDS)]
            shared = also_in(*(nearest(unit, sample, topn, workers) for unit in units)).mean()
            # In a small vocabulary, even random lists of neighbours overlap.
            agreement = max(0.0, float(shared - chance) / (1 - chance))
            least = int(low if bands else counts[rows].min())
            bands.append(Band(least, int(min(high - 1, counts.max())), len(rows), agreement))
    return bands


def reliable_count(bands: list[Band]) -> int | None:
    """The count from which agreement is `RELIABLE_AGREEMENT` or more, if it ever is.

    The next band must agree too, since rare words that always come together can lift one band.
    """
    for at, band in enumerate(bands):
        if all(each.agreement >= RELIABLE_AGREEMENT for each in bands[at : at + 2]):
            return band.min_count
    return None
