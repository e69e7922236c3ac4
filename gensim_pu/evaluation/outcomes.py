"""What a model did on each item of a test set, and the statistics that follow from it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, stats

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

RESAMPLES = 1000  # Leaves 25 resamples beyond each end of a 95% interval.
_RESAMPLES_AT_ONCE = 50  # Bounds the memory of the weights, which are (this, n_units).
_ROUNDING = 1e-12  # Scores that are closer than this differ by rounding alone.


class Outcomes(ABC):
    """Results on independent units: the things that a bootstrap draws and a paired test pairs.

    `unit_scores`, (n_units,), has a number for each unit, whose sum rises with the score.
    """

    def __init__(self, n_items: int, unit_scores: np.ndarray) -> None:
        self.n_items = n_items
        self.unit_scores = unit_scores
        self._resampled: dict[int, Floats] = {}

    @abstractmethod
    def weighted_scores(self, weights: Floats) -> Floats:
        """A score for each row of `weights`, (n_rows, n_units): how often each unit counts."""

    @property
    def score(self) -> float:
        return float(self.weighted_scores(np.ones((1, len(self.unit_scores))))[0])

    def resampled_scores(self, seed: int) -> Floats:
        """The scores of Efron's bootstrap over the units, (RESAMPLES,).

        Models that are given the same items and seed face the same resamples.
        """
        if seed not in self._resampled:
            random, n = np.random.default_rng(seed), len(self.unit_scores)
            scores = []
            for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
                draws = random.integers(n, size=(_RESAMPLES_AT_ONCE, n))
                weights = np.array([np.bincount(draw, minlength=n) for draw in draws], dtype=float)
                scores.append(self.weighted_scores(weights))
            self._resampled[seed] = np.concatenate(scores)
        return self._resampled[seed]

    def interval(self, seed: int) -> tuple[float, float]:
        return _percentile_interval(self.resampled_scores(seed))


class Correlation(Outcomes):
    """Spearman's correlation of a model's `cosines` with people's scores, `gold`, both (n_pairs,).

    A unit is a pair. Without ties the correlation is 1 - 6 sum(d²) / (n³ - n), where d is a pair's
    error in rank, so a unit scores -d².
    """

    def __init__(self, cosines: Floats, gold: Floats) -> None:
        super().__init__(len(gold), -np.square(stats.rankdata(cosines) - stats.rankdata(gold)))
        self._levels = [np.unique(values, return_inverse=True)[1] for values in (cosines, gold)]

    def weighted_scores(self, weights: Floats) -> Floats:
        # Pearson's correlation of the ranks. It is taken for 0 where one side has only ties.
        x, y = (_centred_ranks(levels, weights) for levels in self._levels)
        spread = np.sqrt((weights * x * x).sum(axis=1) * (weights * y * y).sum(axis=1))
        return np.clip((weights * x * y).sum(axis=1) / np.where(spread > 0, spread, 1), -1, 1)


class Accuracy(Outcomes):
    """The mean of `marks` from 0 to 1, (n_questions,).

    Questions with the same label in `groups`, (n_questions,), are not independent. They are one
    unit, as in a cluster bootstrap, and the unit scores the sum of their marks.
    """

    def __init__(self, marks: np.ndarray, groups: ArrayLike) -> None:
        self._marks, self._units = marks, np.unique(groups, return_inverse=True)[1]
        self._sizes = np.bincount(self._units)
        super().__init__(len(marks), np.bincount(self._units, marks))

    def part(self, chosen: Mask) -> "Accuracy":
        return Accuracy(self._marks[chosen], self._units[chosen])

    def weighted_scores(self, weights: Floats) -> Floats:
        return (weights @ self.unit_scores) / (weights @ self._sizes)

    def interval(self, seed: int) -> tuple[float, float]:
        if np.ptp(self.unit_scores / self._sizes) > _ROUNDING:
            return super().interval(seed)
        # Resamples of one unit, or of units that all score the same, never vary. So those take the
        # exact binomial bounds of Clopper and Pearson (1934), with a trial for each unit.
        right, wrong = len(self._sizes) * self.score, len(self._sizes) * (1 - self.score)
        low, high = 0.0, 1.0
        if right:
            low = float(stats.beta.ppf(0.025, right, wrong + 1))
        if wrong:
            high = float(stats.beta.ppf(0.975, right + 1, wrong))
        return low, high


class PairedTest(NamedTuple):
    difference: float
    interval: tuple[float, float]
    p_bootstrap: float
    p_wilcoxon: float


def paired_test(first: Outcomes, second: Outcomes, seed: int) -> PairedTest:
    """Two-sided tests of whether two models score the same on the same units.

    One is a paired bootstrap, and the other the signed-rank test of Wilcoxon (1945), which leaves
    out the units on which the models agree.
    """
    difference = first.score - second.score
    gains = first.unit_scores - second.unit_scores  # (n_units,)
    if len(gains) == 1:  # One unit says nothing about how a difference varies.
        return PairedTest(difference, (-1.0, 1.0), 1.0, 1.0)
    resampled = first.resampled_scores(seed) - second.resampled_scores(seed)
    interval, n_differing = _percentile_interval(resampled), int(np.count_nonzero(gains))
    if n_differing < 2:
        return PairedTest(difference, interval, 1.0, 1.0)
    # Counting resamples cannot give a p-value under 1 / RESAMPLES, which a correction for many
    # comparisons needs. So the bootstrap gives the standard error, and Student's t the tail.
    error = max(float(resampled.std(ddof=1)), _ROUNDING)
    tail = 2 * stats.t.sf(abs(difference) / error, len(gains) - 1)
    # No result is rarer than all n differing units falling on one side, whose chance is 2 / 2^n.
    p_bootstrap = max(float(tail), 0.5 ** (n_differing - 1))
    p_wilcoxon = float(stats.wilcoxon(gains[gains != 0]).pvalue)
    return PairedTest(difference, interval, p_bootstrap, p_wilcoxon)


def holm(p_values: Sequence[float]) -> list[float]:
    """The correction of Holm (1979), which holds the chance of any false positive to the level.

    Of m p-values, the smallest is multiplied by m, the next by m - 1, and so on. None may then be
    under a smaller one's.
    """
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1)[np.argsort(order)].tolist()


def _percentile_interval(resampled: Floats) -> tuple[float, float]:
    """The central 95% of bootstrap scores."""
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def _centred_ranks(levels: Indices, weights: Floats) -> Floats:
    """Each item's rank less the mean rank, (n_rows, n), if item i is repeated weights[:, i] times.

    `levels`, (n,), numbers the distinct values in rising order.
    """
    n = len(levels)
    totals = weights @ sparse.csr_array((np.ones(n), (np.arange(n), levels)))  # (n_rows, n_levels)
    middles = np.cumsum(totals, axis=1) - totals / 2  # Ties share the middle of their ranks.
    return middles[:, levels] - weights.sum(axis=1, keepdims=True) / 2
