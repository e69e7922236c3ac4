"""The chance that more text would confirm a neighbour.

A neighbour is *confirmed* if vectors from ten times as much separate text of the same kind put it
among the nearest 1% of the vocabulary. A logistic model predicts that from the fit of the whole
text, one pair of refits on its halves, and how the two words are spread over the text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from gensim_pu._utils.linalg import nearest, normalised
from gensim_pu._utils.threads import spans, thread_pool
from gensim_pu.corpus import EncodedText, Vocabulary

TOPN = 10
# The text is cut into so many stretches, to see whether a word keeps to a few of them.
_PARTS = 30
# Words that start with so many of the same letters are often forms of one word.
_SHARED_LETTERS = 4
# A rank is estimated among this many words, so all words' ranks cost linear time.
_RIVALS = 4096
# Features of the whole fit are means over this many words.
_TYPICAL_WORDS = 500
_ROWS_AT_ONCE = 128
# In a sound fit, the halves put neighbours among the nearest 5% (e to this power) or better.
_SOUND_LOG_RANK = -3
# The weights say nothing about texts beyond those that they were fitted on.
_FITTED_OVERLAPS = 0.08, 0.55

# `python tests/benchmarks/calibration.py fit` prints these. A change to a feature, or to one of
# the constants above, needs new weights.
_WEIGHTS = {
    "constant": -6.577,
    "closeness": 1.039,
    "deviation": 0.669,
    "disagreement": -3.394,
    "mean rank": -0.264,
    "worst rank": -0.057,
    "word's count": 0.049,
    "neighbour's count": 0.091,
    "lower count": 0.204,
    "same start": 1.843,
    "vocabulary": 0.069,
    "word list": 0.377,
    "word's spread": -0.181,
    "neighbour's spread": -0.017,
    "lower spread": 0.716,
    "overlap": 0.325,
    "typical overlap": 4.105,
    "overlap by typical overlap": -1.853,
    "closeness by typical overlap": -1.186,
}


class Grade(NamedTuple):
    name: str
    least: float


GRADES = (Grade("likely", 0.7), Grade("possible", 0.4), Grade("doubtful", 0.0))


@dataclass(frozen=True, eq=False)
class Evidence:
    """Each array has a row for each of `words`. A fit has zeros for a word that it lacks.

    `unit` (n_words, vector_size) is the fit of the whole text, and `halves` are two refits of that
    shape that share no document. `parts` (n_words, n_parts) counts each word in consecutive parts
    of the text.
    """

    words: Sequence[str]
    counts: np.ndarray
    unit: np.ndarray
    halves: Sequence[np.ndarray]
    parts: np.ndarray
    workers: int | None = None

    def chances(self, asked: np.ndarray, found: np.ndarray) -> np.ndarray:
        """A chance for each entry of `found`, or 0 for -1. See `features` for the arguments."""

        def of_block(block: slice) -> np.ndarray:
            features = self.features(asked[block], found[block])
            return expit(sum(weight * features[name] for name, weight in _WEIGHTS.items()))

        with thread_pool(self.workers) as pool:
            shaped = of_block(slice(0))  # This also computes, once, what the threads share.
            blocks = pool.map(of_block, spans(len(asked), _ROWS_AT_ONCE))
            return np.concatenate([shaped, *blocks]) * (found >= 0)

    def features(self, asked: np.ndarray, found: np.ndarray) -> dict[str, np.ndarray]:
        """The inputs of the logistic model, each in the shape of `found`.

        A line of `asked` (n_queries, n_seeds) has one word's row, or the rows of a word list.
        The same line of `found` (n_queries, topn) has the rows of its neighbours.
        """
        ranks, centres = self._log_ranks(asked, found), _centres(self.unit, asked)
        # A cosine means less in fewer dimensions, so it is set against the word's other cosines.
        mean, covariance = self._moments
        variance = ((centres @ covariance) * centres).sum(axis=1, keepdims=True)
        deviation = np.sqrt(variance.clip(1e-3))  # Collapsed vectors have none.
        closeness = (_cosines(centres, self.unit, found) - (centres @ mean)[:, None]) / deviation
        own_count = np.log1p(self.counts[asked].sum(axis=1, keepdims=True))
        their_count = np.log1p(self.counts[found])
        same_start = self._starts[asked][:, None] == self._starts[found][..., None]
        own_parts = self.parts[asked].sum(axis=1)
        own_spread, their_spread = _log_spread(own_parts)[:, None], _log_spread(self.parts[found])
        # The correlation of the two words' counts over the parts.
        overlap = _cosines(_excess(own_parts), self._excesses, found)
        features: dict[str, Any] = {
            "constant": 1,
            "closeness": closeness,
            "deviation": np.log(deviation),
            "disagreement": self._disagreement,
            "mean rank": ranks.mean(axis=0),
            "worst rank": ranks.max(axis=0),
            "word's count": own_count,
            "neighbour's count": their_count,
            "lower count": np.minimum(own_count, their_count),
            "same start": same_start.any(axis=2),
            "vocabulary": np.log(len(self.words)),
            "word list": asked.shape[1] > 1,
            "word's spread": own_spread,
            "neighbour's spread": their_spread,
            "lower spread": np.minimum(own_spread, their_spread),
            "overlap": overlap,
            "typical overlap": self._typical_overlap,
            "overlap by typical overlap": overlap * self._typical_overlap,
            "closeness by typical overlap": closeness * self._typical_overlap,
        }
        return {name: np.broadcast_to(values, found.shape) for name, values in features.items()}

    def _log_ranks(self, asked: np.ndarray, found: np.ndarray) -> np.ndarray:
        """(2, n_queries, topn). A thousandth is added, since the nearest word has a rank of 0."""
        return np.log(np.array([self._rank(half, asked, found) for half in self.halves]) + 1e-3)

    def _rank(self, half: np.ndarray, asked: np.ndarray, found: np.ndarray) -> np.ndarray:
        """The share of the vocabulary that is closer in this half. A missing word gets 1/4."""
        rivals, centres = evenly_spaced(np.arange(len(half)), _RIVALS), _centres(half, asked)
        cosines, others = _cosines(centres, half, found), centres @ half[rivals].T
        # A word that was asked about is not a rival of its own neighbours.
        places = np.searchsorted(rivals, asked).clip(max=len(rivals) - 1)
        lines, members = np.nonzero(rivals[places] == asked)
        others[lines, places[lines, members]] = -1
        # The margin keeps rounding from making a neighbour its own rival.
        are_closer = (others > column[:, None] + 1e-5 for column in cosines.T)
        closer = [each.sum(axis=1, dtype=np.uint16) for each in are_closer]  # Quicker than int64.
        return np.where(cosines == 0, 0.25, np.reshape(closer, found.shape[::-1]).T / len(rivals))

    @cached_property
    def _moments(self) -> tuple[np.ndarray, np.ndarray]:
        mean = self.unit.mean(axis=0)
        return mean, self.unit.T @ self.unit / len(self.unit) - np.outer(mean, mean)

    @cached_property
    def _typical(self) -> tuple[np.ndarray, np.ndarray]:
        """Words of every frequency, and their neighbours."""
        rows = evenly_spaced(np.arange(len(self.unit)), _TYPICAL_WORDS)
        return rows, nearest(self.unit, rows, TOPN, self.workers)

    @cached_property
    def _disagreement(self) -> float:
        """0 for a sound fit. Noise has close pairs too, but its halves do not repeat them."""
        rows, found = self._typical
        return max(float(self._log_ranks(rows[:, None], found).mean()) - _SOUND_LOG_RANK, 0)

    @cached_property
    def _starts(self) -> np.ndarray:
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(w[:_SHARED_LETTERS], len(numbers)) for w in self.words])

    @cached_property
    def _excesses(self) -> np.ndarray:
        return _excess(self.parts)

    @cached_property
    def _typical_overlap(self) -> float:
        """High in a text of many topics, whose neighbours often rest on one article."""
        rows, found = self._typical
        overlaps = _cosines(self._excesses[rows], self._excesses, found) * (found >= 0)
        return float(np.clip(overlaps.mean(), *_FITTED_OVERLAPS))


def counts_by_part(text: EncodedText, words: list[str]) -> np.ndarray:
    """How often each word occurs in each of `_PARTS` equal stretches of the text."""
    rows = Vocabulary(words, np.zeros(len(words))).rows_of(text)[text.ids()]
    parts = np.array_split(rows[rows >= 0], _PARTS)
    return np.column_stack([np.bincount(p, minlength=len(words)) for p in parts]).astype(np.float32)


def evenly_spaced(rows: np.ndarray, most: int) -> np.ndarray:
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]


def _centres(unit: np.ndarray, asked: np.ndarray) -> np.ndarray:
    return normalised(unit[asked].sum(axis=1))


def _cosines(centres: np.ndarray, unit: np.ndarray, found: np.ndarray) -> np.ndarray:
    return np.einsum("ik,ijk->ij", centres, unit[found])


def _excess(parts: np.ndarray) -> np.ndarray:
    """In which parts words are commoner than on average, as unit rows."""
    return normalised(parts - parts.mean(axis=-1, keepdims=True))


def _log_spread(parts: np.ndarray) -> np.ndarray:
    """The log of the effective number of parts that a word is in (Simpson's index)."""
    return np.log((parts.sum(axis=-1) ** 2 / (parts**2).sum(axis=-1).clip(1)).clip(1))
