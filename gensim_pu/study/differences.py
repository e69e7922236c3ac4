"""Whether one number differs between groups, or follows their order, by more than units vary."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gensim_pu._utils.messages import argument
from gensim_pu._utils.threads import spans
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.inference import FEWEST_TO_TEST, FEWEST_UNITS

_N_FLIPS = 999
_BLOCK_CELLS = 2_000_000


class Grouping(NamedTuple):
    """The chosen documents by group, with -1 for the others. Without `by` they are one group.

    `numbers` has each group's mean value, if `by` is a column of numbers.
    """

    by: str | None
    names: Sequence[str | None]
    of_document: np.ndarray
    numbers: np.ndarray | None
    is_ordered: bool = False

    @classmethod
    def of(cls, corpus: StudyCorpus, by: str | None, bins: Any, where: Any) -> "Grouping":
        if by is None:
            if bins is not None:
                raise ValueError(f"{argument('bins')} needs {argument('by')}, the column to bin")
            return cls(None, [None], np.where(corpus.chosen(where), 0, -1), None)
        groups, numbers = corpus.groups(by, bins, where), corpus.column(by).numbers
        if numbers is not None:
            known = groups.of_document >= 0
            places = groups.of_document[known]
            numbers = np.bincount(places, numbers[known]) / np.bincount(places)
        return cls(by, groups.names, groups.of_document, numbers, groups.is_ordered)

    @property
    def question(self) -> str:
        """What a test of these groups is about."""
        return ("a difference by " if self.numbers is None else "a trend with ") + repr(self.by)

    def spread(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each line of the groups' values, their weighted variance or the size of the trend."""
        shares = weights / weights.sum()
        centred = values - (values @ shares)[:, None]
        if self.numbers is None:
            return np.square(centred) @ shares
        return abs(centred @ (shares * (self.numbers - shares @ self.numbers)))


class Means(NamedTuple):
    """A mean value for each unit and group that has one, and how much it counts."""

    units: np.ndarray
    groups: np.ndarray
    values: np.ndarray
    weights: np.ndarray

    @property
    def pooled(self) -> float:
        return float(self.weights @ self.values / self.weights.sum())


def difference_p_value(
    grouping: Grouping, terms: Sequence[Means], factors: Sequence[float], seed: int
) -> float | None:
    """Tests the sum of the `terms` times their `factors`. It is None with too few units.

    If groups do not matter, a unit's deviations from the pooled mean could as well have had the
    opposite sign. All of them are flipped together, so a unit may be in several groups (the wild
    cluster bootstrap of Cameron, Gelbach and Miller 2008).
    """
    n_groups, parts = len(grouping.names), []
    weights = np.zeros(n_groups)
    for term, factor in zip(terms, factors, strict=True):
        totals = np.bincount(term.groups, term.weights, n_groups)
        parts.append(factor * (term.values - term.pooled) * term.weights / totals[term.groups])
        weights += totals
    distinct, units = np.unique(np.concatenate([t.units for t in terms]), return_inverse=True)
    groups = np.concatenate([term.groups for term in terms])
    deviations = csr_array((np.concatenate(parts), (groups, units)), (n_groups, len(distinct)))
    # Without an order, groups of one unit each cannot be told from their units.
    has_repeats = grouping.numbers is not None or np.diff(deviations.indptr).max() >= FEWEST_UNITS
    if len(distinct) < FEWEST_TO_TEST or np.count_nonzero(weights) < 2 or not has_repeats:
        return None
    random, flipped = np.random.default_rng(seed), []
    for block in spans(_N_FLIPS, max(_BLOCK_CELLS // len(distinct), 1)):
        signs = random.choice([-1.0, 1.0], (len(distinct), block.stop - block.start))
        flipped.append(grouping.spread((deviations @ signs).T, weights))
    observed = grouping.spread(deviations.sum(axis=1)[None], weights)[0]
    return rank_p_value(observed, np.concatenate(flipped))


def rank_p_value(observed: float, by_chance: np.ndarray) -> float:
    """The share of all the values, the observed one included, that are at least as great as it."""
    as_great = int(np.count_nonzero(by_chance >= observed * (1 - 1e-9)))
    return (1 + as_great) / (1 + len(by_chance))
