"""The nearest words to a word as each group uses it, without a fit for any group."""

from typing import NamedTuple

import numpy as np

from gensim_pu._utils.linalg import best_columns
from gensim_pu._utils.threads import serial_blas, spans
from gensim_pu.study.columns import Groups
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.inference import unit_weights
from gensim_pu.study.uses import Uses, sum_uses, unit_rows, uses_at

# Rarer words are not offered, since their vectors mostly repeat a few sentences.
_LEAST_COUNT = 10
_BLOCK_CELLS = 2**22


class Nearest(NamedTuple):
    """How often a group uses a word, and its nearest words there, the closest first."""

    n_uses: int
    words: tuple[str, ...]


def nearest_of_uses(corpus: StudyCorpus, uses: Uses, groups: Groups, topn: int) -> list[Nearest]:
    """One entry for each group, for `uses` taken as one word."""
    lines = _nearest(corpus, uses, np.zeros_like(uses.positions), uses.words[None], groups, topn)
    return [line[0] for line in lines]


def nearest_of_words(
    corpus: StudyCorpus, rows: np.ndarray, groups: Groups, topn: int
) -> list[list[Nearest]]:
    """For each group, one entry for each of `rows`, which are distinct rows of `wv`."""
    rows = np.asarray(rows, np.int64)
    places = np.full(len(corpus.wv) + 2, -1)  # END and DROPPED index the last two.
    places[rows] = np.arange(len(rows))
    uses = uses_at(corpus, np.flatnonzero(places[corpus.rows] >= 0))
    return _nearest(corpus, uses, places[corpus.rows[uses.positions]], rows[:, None], groups, topn)


def _nearest(
    corpus: StudyCorpus, uses: Uses, places: np.ndarray, own: np.ndarray, groups: Groups, topn: int
) -> list[list[Nearest]]:
    """Each use belongs to the word at its one of `places`, whose rows in `wv` are in `own`."""
    unit, keys = corpus.once(unit_rows), corpus.wv.index_to_key
    group_of_use, found = groups.of_document[uses.documents], []
    for group, offered in enumerate(_offered(corpus, groups)):
        inside = np.flatnonzero(group_of_use == group)
        pairs = places[inside].astype(np.int64) << 32 | uses.units[inside]
        _, cells, times = np.unique(pairs, return_inverse=True, return_counts=True)
        factors = (unit_weights(times) / times)[cells]
        sums = sum_uses(corpus, uses.only(inside), places[inside], len(own), factors=factors)
        best = np.full((len(own), min(topn, len(unit))), -1)
        used = np.flatnonzero(sums.any(axis=1))
        with serial_blas:
            for block in spans(len(used), _BLOCK_CELLS // len(unit) + 1):
                scores = np.where(offered, sums[used[block]] @ unit.T, -np.inf)
                np.put_along_axis(scores, own[used[block]], -np.inf, axis=1)
                best[used[block]] = best_columns(scores, topn)
        counts = np.bincount(places[inside], minlength=len(own)).tolist()
        words = [tuple(keys[row] for row in line if row >= 0) for line in best.tolist()]
        found.append(list(map(Nearest, counts, words)))
    return found


def _offered(corpus: StudyCorpus, groups: Groups) -> np.ndarray:
    """Marks each group's own words, so that 1800 is not described in the words of 2000."""
    present = np.zeros((len(groups.names) + 1, len(corpus.wv) + 2), bool)
    present[np.repeat(groups.of_document, np.diff(corpus.stops, prepend=0)), corpus.rows] = True
    return present[:-1, :-2] & (corpus.counts >= min(_LEAST_COUNT, np.median(corpus.counts)))
