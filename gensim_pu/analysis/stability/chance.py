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
from gensim.models import KeyedVectors
from scipy.special import expit

from gensim_pu._utils.linalg import nearest, normalised
from gensim_pu._utils.threads import spans, thread_pool
from gensim_pu.corpus import EncodedText, Vocabulary

TOPN = 10
_PARTS = 30
_SHARED_LETTERS = 4
# A rank is estimated among this many words, so all words' ranks cost linear time.
_RIVALS = 4096
_TYPICAL_WORDS = 500
_ROWS_AT_ONCE = 128
_SOUND_LOG_RANK = -3
# The weights say nothing about texts beyond those that they were fitted on.
_FITTED_OVERLAPS = 0.08, 0.55

# `python tests/benchmarks/calibration.py fit` prints both sets. The second is for refits that
# come without their text.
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
_WEIGHTS_WITHOUT_TEXT = {
    "constant": -2.896,
    "closeness": 0.45,
    "deviation": 0.487,
    "disagreement": -2.317,
    "mean rank": -0.234,
    "worst rank": -0.115,
    "word's count": 0.021,
    "neighbour's count": 0.156,
    "lower count": 0.473,
    "same start": 1.881,
    "vocabulary": -0.19,
    "word list": 0.355,
}


class Grade(NamedTuple):
    name: str
    least: float


GRADES = (Grade("likely", 0.7), Grade("possible", 0.4), Grade("doubtful", 0.0))


@dataclass(frozen=True, eq=False)
class Evidence:
    """Each array has a row for each of `words`. A fit has zeros for a word that it lacks.

    `unit` is the fit of the whole text, and `halves` are two refits that share no document.
    `parts` counts each word in consecutive parts of the text.
    """

    words: Sequence[str]
    counts: np.ndarray
    unit: np.ndarray
    halves: Sequence[np.ndarray]
    parts: np.ndarray | None
    workers: int | None = None

    @classmethod
    def of(
        cls,
        wv: KeyedVectors,
        refits: Sequence[np.ndarray],
        parts: np.ndarray | None,
        workers: int | None,
    ) -> "Evidence":
        counts = wv.expandos.get("count", np.zeros(len(wv)))
        return cls(wv.index_to_key, counts, normalised(wv.vectors), refits[:2], parts, workers)

    def chances(self, asked: np.ndarray, found: np.ndarray) -> np.ndarray:
        """For each row of `found`, or 0 for -1. See `features` for the arguments."""
        weights = _WEIGHTS_WITHOUT_TEXT if self.parts is None else _WEIGHTS

        def of_block(block: slice) -> np.ndarray:
            features = self.features(asked[block], found[block])
            return expit(sum(weight * features[name] for name, weight in weights.items()))

        with thread_pool(self.workers) as pool:
            shaped = of_block(slice(0))  # This also computes, once, what the threads share.
            blocks = pool.map(of_block, spans(len(asked), _ROWS_AT_ONCE))
            return np.concatenate([shaped, *blocks]) * (found >= 0)

    def features(self, asked: np.ndarray, found: np.ndarray) -> dict[str, np.ndarray]:
        """A line of `asked` is one word's row, or a word list's. `found` has its neighbours."""
        ranks, centres = self._log_ranks(asked, found), _centres(self.unit, asked)
        # A cosine means less in fewer dimensions, so it is set against the word's other cosines.
        mean, covariance = self._moments
        deviation = np.sqrt(
            ((centres @ covariance) * centres).sum(axis=1, keepdims=True).clip(1e-3)
        )
        closeness = (_cosines(centres, self.unit, found) - (centres @ mean)[:, None]) / deviation
        counts = (
            np.log1p(self.counts[asked].sum(axis=1, keepdims=True)),
            np.log1p(self.counts[found]),
        )
        features: dict[str, Any] = {
            "constant": 1,
            "closeness": closeness,
            "deviation": np.log(deviation),
            "disagreement": self._disagreement,
            "mean rank": ranks.mean(axis=0),
            "worst rank": ranks.max(axis=0),
            "word's count": counts[0],
            "neighbour's count": counts[1],
            "lower count": np.minimum(*counts),
            "same start": (self._starts[asked][:, None] == self._starts[found][..., None]).any(
                axis=2
            ),
            "vocabulary": np.log(len(self.words)),
            "word list": asked.shape[1] > 1,
        }
        if self.parts is not None:
            own = self.parts[asked].sum(axis=1)
            spreads = _log_spread(own)[:, None], _log_spread(self.parts[found])
            overlap, typical = _cosines(_excess(own), self._excesses, found), self._typical_overlap
            features |= {
                "word's spread": spreads[0],
                "neighbour's spread": spreads[1],
                "lower spread": np.minimum(*spreads),
                "overlap": overlap,
                "typical overlap": typical,
                "overlap by typical overlap": overlap * typical,
                "closeness by typical overlap": closeness * typical,
            }
        return {name: np.broadcast_to(values, found.shape) for name, values in features.items()}

    def _log_ranks(self, asked: np.ndarray, found: np.ndarray) -> np.ndarray:
        return np.log(np.array([self._rank(half, asked, found) for half in self.halves]) + 1e-3)

    def _rank(self, half: np.ndarray, asked: np.ndarray, found: np.ndarray) -> np.ndarray:
        """The share of the vocabulary that is closer in this half. A missing word gets 1/4."""
        rivals, centres = evenly_spaced(np.arange(len(half)), _RIVALS), _centres(half, asked)
        cosines, others = _cosines(centres, half, found), centres @ half[rivals].T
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
        assert self.parts is not None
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
