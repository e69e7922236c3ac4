"""A score on an axis with its interval, from refits on halves and from a group's own units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gensim_pu._utils.linalg import rotation
from gensim_pu.analysis.partial_fits import Refitter
from gensim_pu.analysis.stability.half_samples import refit_on_halves
from gensim_pu.study.columns import Groups
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.differences import Means, difference_p_value
from gensim_pu.study.inference import FEWEST_UNITS, Estimate, jackknife, t_quantile, unit_weights
from gensim_pu.study.uses import Cells, cell_sums, find_uses, uses_at
from gensim_pu.text import UnknownWordError

# Ten splits into halves, which leave Student's t near 2.2.
_N_REFITS = 20
_FEWEST_REFITS = 5


class _Shifts(NamedTuple):
    """One word's uses by unit and group. `cells.sums` are of their distances from all its uses.

    `pooled_weight` is the weight of all its uses, chosen or not.
    """

    cells: Cells
    pooled_weight: float

    def along(self, direction: np.ndarray) -> Means:
        units, groups, counts, sums = self.cells
        return Means(units, groups, sums @ direction / counts, unit_weights(counts))


class Measure(NamedTuple):
    """The mean place of the words of the first of `sides`, minus that of any second.

    `in_fits` (n_fits,) has its value in the whole fit and then in each refit, and `directions`
    (n_fits, size) has the axis there. `sides` hold rows of `wv`. No value lies beyond `limit`.
    """

    in_fits: np.ndarray
    directions: np.ndarray
    sides: Sequence[np.ndarray]
    limit: float

    def lines(self, corpus: StudyCorpus, groups: Groups) -> list[tuple[Any, ...]]:
        """For each group its name, score, low, high and count, and the p-value of all."""
        shifts = [[_shifts_of(corpus, row, groups) for row in side] for side in self.sides]
        sides = [[word for word in side if len(word.cells.units)] for side in shifts]
        p_value = None
        if groups.by is not None and all(sides):
            terms = [word.along(self.directions[0]) for side in sides for word in side]
            p_value = difference_p_value(groups, terms, _factors(sides), corpus.settings.seed)
        is_whole = groups.by is None and not groups.of_document.any()
        found = []
        for group, name in enumerate(groups.names):
            here = [_in_group(side, group) for side in sides]
            estimate = Estimate()
            if is_whole:
                margin = _refit_margin(corpus, self.in_fits, about_whole=True)
                estimate = Estimate.around(self.in_fits[0], margin, self.limit)
            elif all(here):
                estimate = self._shifted(corpus, here)
            if min(len(_units_of(side)) for side in here) < FEWEST_UNITS:
                estimate = Estimate(estimate.value)
            count = sum(int(word.cells.counts.sum()) for side in here for word in side)
            found.append((name, *estimate, count, p_value))
        return found

    def _shifted(self, corpus: StudyCorpus, sides: list[list[_Shifts]]) -> Estimate:
        """A group's uses move the score. That is linear in them, so their number adds no bias."""
        words = [word for side in sides for word in side]
        units = _units_of(words)
        sums, weights = np.zeros((2, len(units), len(words)))
        for column, word in enumerate(words):
            means = word.along(self.directions[0])
            at = np.searchsorted(units, means.units)
            sums[at, column], weights[at, column] = means.values * means.weights, means.weights
        factors = np.array(_factors(sides))

        def shift(totals: np.ndarray) -> np.ndarray:
            # A word whose only unit is left out does not move the score.
            return totals[:, : len(words)] / totals[:, len(words) :].clip(1e-6) @ factors

        moved = jackknife(np.hstack([sums, weights]), shift, weights.sum(axis=1))[0]
        in_fits = self.in_fits + self.directions @ (factors @ [_mean(w.cells) for w in words])
        # The group's own units are one source of error, and the vectors are another.
        # The group is part of all the uses, so the more of them it has, the less it can stray.
        value, _, high = np.array(moved, float)
        others = max(1 - weights.sum() / sum(word.pooled_weight for word in words), 0)
        margin = np.hypot((high - value) * np.sqrt(others), _refit_margin(corpus, in_fits))
        return Estimate.around(in_fits[0], margin)


def _shifts_of(corpus: StudyCorpus, row: int, groups: Groups) -> _Shifts:
    try:
        uses = find_uses(corpus, corpus.wv.index_to_key[row])
    except UnknownWordError:  # The vectors are those of another text.
        uses = uses_at(corpus, np.empty(0, np.int64))
    cells, everywhere = cell_sums(corpus, uses, groups.of_document), cell_sums(corpus, uses)
    pooled = _mean(everywhere)
    # As for the fitted vector, the mean of all the uses is scaled to length 1.
    sums = (cells.sums - cells.counts[:, None] * pooled) / max(np.linalg.norm(pooled), 1e-6)
    return _Shifts(cells._replace(sums=sums), float(unit_weights(everywhere.counts).sum()))


def _mean(cells: Cells) -> np.ndarray:
    weights = unit_weights(cells.counts)
    return weights / (weights.sum() * cells.counts) @ cells.sums


def _in_group(words: list[_Shifts], group: int) -> list[_Shifts]:
    used = [word for word in words if group in word.cells.groups]
    return [word._replace(cells=word.cells.in_group(group)) for word in used]


def _factors(sides: list[list[_Shifts]]) -> list[float]:
    """Each word's part in the first side's mean minus the second's."""
    return [sign / len(side) for sign, side in zip((1, -1), sides, strict=False) for _ in side]


def _units_of(words: list[_Shifts]) -> np.ndarray:
    return np.unique(np.concatenate([np.empty(0, int), *(word.cells.units for word in words)]))


def fits_of(corpus: StudyCorpus) -> list[np.ndarray]:
    """The vectors, at length 1, of the whole fit and then of each refit. Use it through `once`.

    A refit has zeros for the words that its half lacked. It is rotated onto the whole fit, so that
    the vectors of uses can meet its axis.
    """
    if len(corpus.units) < FEWEST_UNITS:
        return [corpus.normed]
    # A prior may have given the vectors another size than the model's own.
    fitter = Refitter(corpus.units, replace(corpus.settings, vector_size=corpus.wv.vector_size))
    refits = refit_on_halves(fitter, corpus.wv.index_to_key, _N_REFITS, corpus.execution)
    for at, refit in enumerate(refits):
        refits[at] = refit @ rotation(refit, corpus.normed)
    return [corpus.normed, *refits]


def pole_means(corpus: StudyCorpus, rows: np.ndarray) -> np.ndarray:
    """The mean vector of some words in each fit, (n_fits, size), or NaN if it lacks them all."""
    vectors = np.array([fit[rows] for fit in corpus.once(fits_of)])
    n_known = np.count_nonzero(vectors.any(axis=2), axis=1)
    return vectors.sum(axis=1) / np.where(n_known > 0, n_known, np.nan)[:, None]


def products(corpus: StudyCorpus, rows: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Each word's product with each fit's direction, (n_fits, n_words), or NaN if it lacks it."""
    vectors = np.array([fit[rows] for fit in corpus.once(fits_of)])
    return np.where(vectors.any(axis=2), np.einsum("fwd,fd->fw", vectors, directions), np.nan)


def _refit_margin(corpus: StudyCorpus, in_fits: np.ndarray, about_whole: bool = False) -> float:
    """Half an interval, from a value in the whole fit and in each refit, (n_fits,).

    Halves drawn without replacement vary about as much as whole corpora would. Where they are the
    only source of error, their spread about their own mean covers under 90% for `weat`. Their
    spread `about_whole` errs on the wide side.
    """
    errors = in_fits[1:] - in_fits[0]
    errors = errors[np.isfinite(errors)]
    if len(errors) < _FEWEST_REFITS:
        return np.nan
    # The two halves of a split mirror each other, and so count as one draw.
    quantile = max(t_quantile(np.ones(len(errors) // 2 + 1)), corpus.once(_quantile_of_units))
    spread = np.sqrt(np.square(errors).mean()) if about_whole else errors.std(ddof=1)
    return quantile * float(spread)


def _quantile_of_units(corpus: StudyCorpus) -> float:
    return t_quantile(corpus.units.sizes())
