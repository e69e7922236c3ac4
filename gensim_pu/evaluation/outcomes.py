"""What a model did on each item of a test set, and the statistics that follow from it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, stats

Floats = NDArray[np.float64]

RESAMPLES = 1000
_RESAMPLES_AT_ONCE = 50


class Outcomes(ABC):
    """Results on independent units: the things that a bootstrap draws and a paired test pairs."""

    n_items: int
    unit_scores: Floats  # One for each unit. Their sum rises with the score.

    @abstractmethod
    def weighted_scores(self, weights: Floats) -> Floats:
        """One score for each row of `weights`, which says how often each unit counts."""

    @property
    def score(self) -> float:
        return float(self.weighted_scores(np.ones((1, len(self.unit_scores))))[0])

    def resampled_scores(self, seed: int) -> Floats:
        """Bootstrap scores. Models given the same items and seed face the same resamples."""
        random, n = np.random.default_rng(seed), len(self.unit_scores)
        scores = []
        for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
            draws = random.integers(n, size=(_RESAMPLES_AT_ONCE, n))
            weights = np.array([np.bincount(draw, minlength=n) for draw in draws], dtype=float)
            scores.append(self.weighted_scores(weights))
        return np.concatenate(scores)

    def interval(self, seed: int) -> tuple[float, float]:
        return interval(self.resampled_scores(seed))


class Correlation(Outcomes):
    """Spearman's correlation of a model's cosines with people's scores."""

    def __init__(self, cosines: ArrayLike, gold: ArrayLike) -> None:
        self._levels = [np.unique(values, return_inverse=True)[1] for values in (cosines, gold)]
        self.n_items = len(self._levels[0])
        self.unit_scores = -np.square(stats.rankdata(cosines) - stats.rankdata(gold))

    def weighted_scores(self, weights: Floats) -> Floats:
        x, y = (_centred_ranks(levels, weights) for levels in self._levels)
        spread = np.sqrt((weights * x * x).sum(axis=1) * (weights * y * y).sum(axis=1))
        return np.clip((weights * x * y).sum(axis=1) / np.where(spread > 0, spread, 1), -1, 1)


class Accuracy(Outcomes):
    """The mean of marks from 0 to 1. A unit is a group of questions that are not independent."""

    def __init__(self, right: ArrayLike, groups: ArrayLike) -> None:
        units = np.unique(groups, return_inverse=True)[1]
        self.n_items = len(units)
        self.unit_scores = np.bincount(units, np.asarray(right, dtype=float))  # type: ignore[assignment]
        self._sizes = np.bincount(units)

    def weighted_scores(self, weights: Floats) -> Floats:
        return (weights @ self.unit_scores) / (weights @ self._sizes)

    def interval(self, seed: int) -> tuple[float, float]:
        if np.ptp(self.unit_scores / self._sizes) > 1e-12:
            return super().interval(seed)
        # Resamples of one unit, or of units that all score the same, never vary. So those take the
        # exact binomial bounds of Clopper and Pearson, with a trial for each unit.
        right, wrong = len(self._sizes) * self.score, len(self._sizes) * (1 - self.score)
        low = stats.beta.ppf(0.025, right, wrong + 1) if right else 0
        high = stats.beta.ppf(0.975, right + 1, wrong) if wrong else 1
        return float(low), float(high)


class PairedTest(NamedTuple):
    interval: tuple[float, float]
    p_bootstrap: float
    p_wilcoxon: float


def interval(resampled: Floats) -> tuple[float, float]:
    """The central 95% of bootstrap scores."""
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def paired_test(first: Outcomes, second: Outcomes, resampled_differences: Floats) -> PairedTest:
    """Two-sided tests of whether two models score the same."""
    gains = first.unit_scores - second.unit_scores
    n_differing = np.count_nonzero(gains)
    # One unit says nothing about how a difference varies.
    bounds = interval(resampled_differences) if len(gains) > 1 else (-1.0, 1.0)
    if n_differing < 2:
        return PairedTest(bounds, 1.0, 1.0)
    # Counting resamples cannot give a p-value under 1 / RESAMPLES, which a correction for many
    # comparisons needs. So the bootstrap gives the standard error, and Student's t the tail.
    error = max(float(resampled_differences.std(ddof=1)), 1e-12)
    tail = 2 * stats.t.sf(abs(first.score - second.score) / error, len(gains) - 1)
    # No result is rarer than every differing unit falling on the same side.
    p_bootstrap = max(float(tail), 0.5 ** (int(n_differing) - 1))
    return PairedTest(bounds, p_bootstrap, float(stats.wilcoxon(gains[gains != 0]).pvalue))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction, which holds the chance of any false positive to the level tested."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1)[np.argsort(order)].tolist()


def _centred_ranks(levels: NDArray[np.intp], weights: Floats) -> Floats:
    # With item i repeated weights[i] times, tied values share the middle of the ranks they span.
    n = len(levels)
    totals = weights @ sparse.csr_array((np.ones(n), (np.arange(n), levels)))
    middles = np.cumsum(totals, axis=1) - totals / 2
    return middles[:, levels] - weights.sum(axis=1, keepdims=True) / 2
