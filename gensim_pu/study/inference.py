"""Intervals from whole units, and cosines that do not shrink with the sample."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from gensim_pu._utils.messages import first_few

FEWEST_UNITS = 3
# Five units have 16 patterns of signs, so their p-value cannot fall below 0.05.
FEWEST_TO_TEST = 6
LEVEL = 0.95
# At least this share of a mean's squared length counts as signal, which bounds the correction.
_LEAST_SIGNAL = 0.05


class Estimate(NamedTuple):
    """A value with its 95% interval. What cannot be had is None."""

    value: float | None
    low: float | None
    high: float | None


def jackknife(
    sums: np.ndarray,
    statistic: Callable[[np.ndarray], np.ndarray],
    weights: np.ndarray,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> list[Estimate]:
    """Estimates with intervals from leaving out one unit at a time.

    `sums` has a row for each unit, and `weights` says how much each unit counts. `statistic` takes
    rows of totals over units, and gives one value, or one row of values, for each. It may divide
    by zero. There is no interval with fewer than `FEWEST_UNITS` units that have weight.
    """
    sums, weights = np.asarray(sums, np.float64)[weights > 0], weights[weights > 0]
    n_units, total = len(sums), sums.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        results = statistic(np.vstack([total, total - sums])).reshape(n_units + 1, -1)
        values, margins = results[0], np.full(results.shape[1], np.nan)
        if n_units >= FEWEST_UNITS:
            margins = t_quantile(weights) * np.sqrt((n_units - 1) * results[1:].var(axis=0))
        lines = np.column_stack([values, values - margins, values + margins])
    return [
        Estimate(*(float(np.clip(x, *bounds)) if np.isfinite(x) else None for x in line))
        for line in lines
    ]


def t_quantile(weights: np.ndarray) -> float:
    """Standard errors in half an interval. Unequal units count as fewer equal ones (Kish 1965)."""
    effective = float(weights.sum()) ** 2 / float(np.square(weights, dtype=np.float64).sum())
    return float(stdtrit(max(effective - 1, 1), (1 + LEVEL) / 2))


def unit_weights(counts: np.ndarray) -> np.ndarray:
    """Uses in one unit are far from independent, so four times as many count twice as much."""
    return np.sqrt(counts)


def moments(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """From each unit's sum of `counts` vectors, the rows whose totals `corrected_cosines` takes."""
    weights = unit_weights(counts)
    weighted = sums * (weights / counts)[:, None]
    return np.column_stack([weighted, np.square(weighted).sum(axis=1), weights, weights**2])


def corrected_cosines(totals: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """For each row of totals of `moments`, the mean's product with `directions` over its length.

    Noise lengthens a mean, and so shrinks its cosines, the more so the smaller the sample. The
    noise of two units is independent, so the squared length comes from products across different
    units alone. One unit gives NaN. The result is not clipped: give `jackknife` the bounds.
    """
    summed, (own, weight, squared_weights) = totals[:, :-3], totals[:, -3:].T
    squared, pairs = np.square(summed).sum(axis=1), weight**2 - squared_weights
    across = (squared - own) / np.where(pairs > 1e-6, pairs, np.nan)
    length = np.sqrt(np.maximum(across, _LEAST_SIGNAL * squared / weight**2))
    return summed @ directions.T / (weight * length)[:, None]


def cosine_estimates(
    sums: np.ndarray, counts: np.ndarray, directions: np.ndarray
) -> list[Estimate]:
    """The corrected cosine of some units' mean vector with each of `directions`, of unit length."""
    return jackknife(
        moments(sums, counts),
        lambda totals: corrected_cosines(totals, directions),
        unit_weights(counts),
        (-1, 1),
    )


def units_phrase(unit: str | None, n_units: int) -> str:
    """As in "42 units of 'president'" or "400 documents"."""
    plural = "" if n_units == 1 else "s"
    return f"{n_units:,} " + (f"document{plural}" if unit is None else f"unit{plural} of {unit!r}")


def too_few_units(unit: str | None, names: Sequence[str], fewest: int = FEWEST_UNITS) -> str:
    """The sentence for a table's note about the rows in `names`, or "" if there are none."""
    if not names:
        return ""
    return (
        f"Too few units for {first_few(list(dict.fromkeys(names)), 8)}: an interval or a test "
        f"needs evidence from at least {units_phrase(unit, fewest)}."
    )
