"""A score on an axis with its interval, from refits on halves and from a group's own units."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gensim_pu._utils.linalg import rotation
from gensim_pu.analysis.partial_fits import Refitter
from gensim_pu.analysis.stability.half_samples import refit_on_halves
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.differences import (
    Grouping,
    Means,
    difference_p_value,
)
from gensim_pu.study.inference import (
    FEWEST_UNITS,
    Estimate,
    jackknife,
    t_quantile,
    unit_weights,
)
from gensim_pu.study.uses import Cells, cell_sums, unit_rows, uses_at

_N_REFITS = 20


class Measure(NamedTuple):
    """The mean place of the words `added`, minus that of the words `subtracted`.

    `in_fits` and `directions` have a line for the whole fit, and then one for each refit.
    """

    in_fits: np.ndarray
    directions: np.ndarray
    added: Sequence[int] | np.ndarray
    subtracted: Sequence[int] | np.ndarray
    limit: float

    def lines(self, corpus: StudyCorpus, grouping: Grouping) -> list[tuple[Any, ...]]:
        """For each group its name, score, low, high and count, and the p-value of all."""
        sides = [
            [shifts for row in side if (shifts := _Shifts.of(corpus, row, grouping))]
            for side in (self.added, self.subtracted)
            if len(side)
        ]
        p_value = None
        if grouping.by is not None and all(sides):
            terms = [word.along(self.directions[0]) for side in sides for word in side]
            p_value = difference_p_value(grouping, terms, _factors(sides), corpus.settings.seed)
        found = []
        for group, name in enumerate(grouping.names):
            here = [[part for word in side if (part := word.only(group))] for side in sides]
            count = sum(int(word.cells.counts.sum()) for side in here for word in side)
            if grouping.by is None and not grouping.of_document.any():
                estimate = self._whole(corpus, here)
            else:
                estimate = self._shifted(corpus, here) if all(here) else Estimate(None, None, None)
            found.append((name, *estimate, count, p_value))
        return found

    def _whole(self, corpus: StudyCorpus, sides: list[list[_Shifts]]) -> Estimate:
        value, margin = self.in_fits[0], _refit_margin(corpus, self.in_fits, about_whole=True)
        if not _have_enough_units(sides):
            margin = np.nan
        return _estimate(value, margin, self.limit)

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
        in_fits = self.in_fits + self.directions @ (factors @ [word.mean for word in words])
        margin = np.nan
        if _have_enough_units(sides):
            # The group's own units are one source of error, and the vectors are another.
            # The group is part of all the uses, so the more of them it has, the less it can stray.
            value, _, high = np.array(moved, float)
            others = max(1 - weights.sum() / sum(word.pooled_weight for word in words), 0)
            margin = np.hypot((high - value) * np.sqrt(others), _refit_margin(corpus, in_fits))
        return _estimate(in_fits[0], margin, np.inf)


class _Shifts(NamedTuple):
    """One word's uses by unit and group. `cells.sums` are of their distances from all its uses."""

    cells: Cells
    pooled_weight: float = 0.0

    @classmethod
    def of(cls, corpus: StudyCorpus, row: int, grouping: Grouping) -> _Shifts | None:
        if not corpus.counts[row]:
            return None
        positions = corpus.concordance.positions(corpus.wv.index_to_key[row])
        uses = uses_at(corpus, positions, words=[row])
        cells = cell_sums(corpus, uses, grouping.of_document)
        if not len(cells.units):
            return None
        everywhere = cell_sums(corpus, uses)
        pooled = cls(everywhere).mean
        # As for the fitted vector, all the uses together have unit length.
        sums = (cells.sums - cells.counts[:, None] * pooled) / max(np.linalg.norm(pooled), 1e-6)
        return cls(cells._replace(sums=sums), float(unit_weights(everywhere.counts).sum()))

    @property
    def mean(self) -> np.ndarray:
        weights = unit_weights(self.cells.counts)
        return weights / self.cells.counts @ self.cells.sums / weights.sum()

    def only(self, group: int) -> _Shifts | None:
        inside = self.cells.groups == group
        cells = Cells(*(part[inside] for part in self.cells))
        return self._replace(cells=cells) if inside.any() else None

    def along(self, direction: np.ndarray) -> Means:
        units, groups, counts, sums = self.cells
        return Means(units, groups, sums @ direction / counts, unit_weights(counts))


def _factors(sides: list[list[_Shifts]]) -> list[float]:
    """Each word's part in the first side's mean minus the second's."""
    return [(-1) ** at / len(side) for at, side in enumerate(sides) for _ in side]


def _have_enough_units(sides: list[list[_Shifts]]) -> bool:
    return min(len(_units_of(side)) for side in sides) >= FEWEST_UNITS


def _units_of(words: list[_Shifts]) -> np.ndarray:
    return np.unique(np.concatenate([np.empty(0, int), *(word.cells.units for word in words)]))


def fits_of(corpus: StudyCorpus) -> list[np.ndarray]:
    """The unit vectors of the whole fit, and then of each refit."""
    return [corpus.once(unit_rows), *corpus.once(_refits)]


def _refits(corpus: StudyCorpus) -> list[np.ndarray]:
    """Rotated onto the whole fit, so that the vectors of uses can meet a refit's axis."""
    if len(corpus.units) < FEWEST_UNITS:
        return []
    # A prior may have given the vectors another size than the model's own.
    settings = replace(corpus.settings, vector_size=corpus.wv.vector_size)
    fitter, whole = Refitter(corpus.units, settings), corpus.once(unit_rows)
    refits = refit_on_halves(fitter, corpus.wv.index_to_key, _N_REFITS, corpus.execution)
    for at, unit in enumerate(refits):
        refits[at] = unit @ rotation(unit, whole)
    return refits


def mean_of_known(vectors: np.ndarray) -> np.ndarray:
    """A refit has zeros for the words that its half lacked."""
    return vectors.sum(axis=0) / (np.count_nonzero(vectors.any(axis=1)) or np.nan)


def products(corpus: StudyCorpus, rows: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Each word's product with the direction in each fit, or NaN where the fit lacks the word."""
    pairs = zip((unit[rows] for unit in fits_of(corpus)), directions, strict=True)
    return np.array([np.where(words.any(axis=1), words @ line, np.nan) for words, line in pairs])


def _refit_margin(corpus: StudyCorpus, in_fits: np.ndarray, about_whole: bool = False) -> float:
    """Halves drawn without replacement vary about as much as whole corpora would.

    Where they are the only source of error, their spread about their own mean covers under 90% for
    `weat`. Their spread `about_whole` errs on the wide side.
    """
    errors = in_fits[1:] - in_fits[0]
    errors = errors[np.isfinite(errors)]
    if len(errors) < _N_REFITS // 4:
        return np.nan
    # The two halves of a split mirror each other, and so count as one draw.
    quantile = max(t_quantile(np.ones(len(errors) // 2 + 1)), corpus.once(_quantile_of_units))
    spread = np.sqrt(np.square(errors).mean()) if about_whole else errors.std(ddof=1)
    return quantile * float(spread)


def _quantile_of_units(corpus: StudyCorpus) -> float:
    return t_quantile(corpus.units.sizes())


def _estimate(value: float, margin: float, limit: float) -> Estimate:
    ends = np.clip([value, value - margin, value + margin], -limit, limit)
    return Estimate(*(float(end) if np.isfinite(end) else None for end in ends))
