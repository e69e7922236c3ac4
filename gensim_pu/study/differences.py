"""Whether one number differs between groups, or follows their order, by more than units vary."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gensim_pu._utils.threads import spans
from gensim_pu.study.columns import Groups
from gensim_pu.study.inference import FEWEST_TO_TEST, FEWEST_UNITS, share_as_large

# With the observed signs that makes 1,000, so the least p-value is 0.001.
_N_FLIPS = 999
_BLOCK_CELLS = 2_000_000


class Means(NamedTuple):
    """A mean value for each unit and group that has one, and how much it counts."""

    units: np.ndarray
    groups: np.ndarray
    values: np.ndarray
    weights: np.ndarray


def question_of(groups: Groups) -> str:
    """What a test of these groups is about."""
    if groups.numbers is None:
        return f"a difference by {groups.by!r}"
    return f"a trend with {groups.by!r}"


def spread_of(groups: Groups, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each line of `values` (n, n_groups), its weighted variance, or the size of its trend."""
    shares = weights / weights.sum()
    centred = values - (values @ shares)[:, None]
    if groups.numbers is None:
        return np.square(centred) @ shares
    return abs(centred @ (shares * (groups.numbers - shares @ groups.numbers)))


def difference_p_value(
    groups: Groups, terms: Sequence[Means], factors: Sequence[float], seed: int
) -> float | None:
    """Tests the sum of the `terms` times their `factors`. It is None with too few units.

    If groups do not matter, a unit's deviations from the pooled mean could as well have had the
    opposite sign. All of them are flipped together, so a unit may be in several groups (the wild
    cluster bootstrap of Cameron, Gelbach and Miller 2008).
    """
    n_groups = len(groups.names)
    parts, weights = [], np.zeros(n_groups)
    for term, factor in zip(terms, factors, strict=True):
        totals = np.bincount(term.groups, term.weights, n_groups)
        pooled = np.average(term.values, weights=term.weights)
        parts.append(factor * (term.values - pooled) * term.weights / totals[term.groups])
        weights += totals
    distinct, units = np.unique(np.concatenate([t.units for t in terms]), return_inverse=True)
    cells = np.concatenate([term.groups for term in terms]), units
    # Row g, summed over the units, is how far group g's mean lies from the pooled mean.
    deviations = csr_array((np.concatenate(parts), cells), (n_groups, len(distinct)))
    # Without an order, groups of one unit each cannot be told from their units.
    has_repeats = groups.numbers is not None or np.diff(deviations.indptr).max() >= FEWEST_UNITS
    if len(distinct) < FEWEST_TO_TEST or np.count_nonzero(weights) < 2 or not has_repeats:
        return None
    random = np.random.default_rng(seed)
    draws = [deviations.sum(axis=1)[:, None]]
    for block in spans(_N_FLIPS, max(_BLOCK_CELLS // len(distinct), 1)):
        signs = random.choice([-1.0, 1.0], (len(distinct), block.stop - block.start))
        draws.append(deviations @ signs)
    spreads = spread_of(groups, np.hstack(draws).T, weights)
    return float(share_as_large(spreads, spreads[0]))
