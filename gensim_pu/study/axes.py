"""Where words lie between two poles, and the word embedding association test."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.messages import first_few, warn
from gensim_pu._utils.threads import serial_blas
from gensim_pu.study.axis_intervals import Measure, fits_of, mean_of_known, products
from gensim_pu.study.columns import Bins
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.differences import (
    Grouping,
)
from gensim_pu.study.inference import (
    FEWEST_TO_TEST,
    Estimate,
    too_few_units,
)
from gensim_pu.study.plots import GroupedTable
from gensim_pu.study.uses import unit_rows
from gensim_pu.study.word_lists import WordList, check_apart, find_words, missing_note

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COHERENT = 0.75


@dataclass(frozen=True)
class Projection:
    """Where one word lies on an axis, in the whole corpus or in one group.

    Attributes
    ----------
    word : str
        The word, as the vocabulary spells it.
    group : str or None
        The group's name, which is None without ``by``.
    score : float or None
        The word's cosine with the axis, which is above 0 on the positive pole's side. A group's
        score adds how far its uses lie from all the uses. It is None if the group lacks the word.
    low, high : float or None
        The 95% interval, from whole units. It is None with fewer than three units.
    count : int
        The uses of the word.
    p_value : float or None
        The test of the word's trend if ``by`` holds numbers, and otherwise of a difference between
        the groups. All of a word's rows have the same. It is None with too few units.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import Study
    >>> study = Study(datapath("lee_background.cor"), vector_size=10, min_count=30)
    >>> (row,) = study.axis("israel", "australia").project("arafat")
    >>> row.word, 0 < row.low < row.score < row.high
    ('arafat', True)
    """

    word: str
    group: str | None
    score: float | None
    low: float | None
    high: float | None
    count: int
    p_value: float | None


@dataclass(frozen=True)
class Association:
    """How much nearer the words ``x`` are to ``a`` than the words ``y`` are, compared with ``b``.

    Attributes
    ----------
    group : str or None
        The group's name, which is None without ``by``.
    score : float or None
        The effect size of Caliskan, Bryson and Narayanan (2017), in standard deviations of the
        words' associations in the whole corpus. It is None if the group lacks ``x`` or ``y``.
    low, high : float or None
        The 95% interval, from whole units. It holds for these words, and not for other lists.
    count : int
        The uses of the words in ``x`` and ``y``.
    p_value : float or None
        As in :class:`Projection`. It compares the groups, and does not test the score against 0.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import Study
    >>> study = Study(datapath("lee_background.cor"), vector_size=10, min_count=30)
    >>> (row,) = study.weat(["arafat", "hamas"], ["sydney", "test"], "israel", "australia")
    >>> row.score > 1
    True
    """

    group: str | None
    score: float | None
    low: float | None
    high: float | None
    count: int
    p_value: float | None


class Positions(GroupedTable[Any]):
    """A table of :class:`Projection` rows, or of :class:`Association` rows from ``weat``.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import Study
    >>> study = Study(datapath("lee_background.cor"), vector_size=10, min_count=30)
    >>> study.axis("israel", "australia").project(["arafat", "sydney"]).columns
    ('word', 'score', 'low', 'high', 'count')
    """

    _scale = _compared = ""

    def _draw(self, ax: Axes | None) -> Axes:
        by_word: dict[str, list[Estimate]] = {}
        for row in self:
            point = Estimate(row.score, row.low, row.high)
            by_word.setdefault(getattr(row, "word", self._compared), []).append(point)
        return self._draw_series(ax, by_word, self._scale)


class Axis:
    """The direction from one list of words to another. :meth:`Study.axis` makes it.

    Attributes
    ----------
    positive, negative : list of str
        The words of each pole that are in the vocabulary.
    coherence : float or None
        How often a positive word scores above a negative word, on an axis made without the two.
        Chance gives 0.5, and below 0.75 there is a warning. It is None if a pole has one word.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import Study
    >>> study = Study(datapath("lee_background.cor"), vector_size=10)
    >>> study.axis(["israel", "israeli"], ["australia", "australian"]).coherence
    1.0
    """

    def __init__(self, _corpus: StudyCorpus, _poles: Sequence[WordList]) -> None:
        self._corpus, self._poles = _corpus, _poles
        positive, negative = _poles
        check_apart(positive, negative)
        self.positive, self.negative = positive.words, negative.words
        unit = _corpus.once(unit_rows)
        self.coherence = _coherence(unit[positive.rows], unit[negative.rows])
        if self.coherence is not None and self.coherence < _COHERENT:
            warn(self._verdict())

    def __repr__(self) -> str:
        return f"Axis {self._name}\n{self._verdict()}"

    def project(
        self,
        words: str | Iterable[str],
        by: str | None = None,
        *,
        bins: Bins = None,
        where: Any = None,
    ) -> Positions:
        """Say where words lie on the axis.

        The first call in a study refits the vectors on 20 halves of the units, which takes about
        as long as 15 fits. Later calls, on any axis, use the same refits.

        Parameters
        ----------
        words : str or list of str
            The words, in which ``*`` is a wildcard.
        by : str, optional
            The column whose groups are scored apart. The axis is always the whole corpus's.
        bins : int or list, optional
            For numbers, the most groups, or their lower edges. For text, the values in order.
        where : mapping or callable, optional
            The documents whose uses count, as in :meth:`TextReader.where`.

        Returns
        -------
        Positions
            A :class:`Projection` for each word and group.
        """
        corpus, asked = self._corpus, find_words(self._corpus, "words", words)
        grouping, rows = Grouping.of(corpus, by, bins, where), []
        with serial_blas:
            directions = normalised(self._directions())
            cosines = products(corpus, asked.rows, directions)
            for word, row, in_fits in zip(asked.words, asked.rows, cosines.T, strict=True):
                measure = Measure(in_fits, directions, [row], [], 1.0)
                rows += [Projection(word, *line) for line in measure.lines(corpus, grouping)]
        scale = f"From {self._ends} (cosine)"
        notes = [self._verdict(), missing_note(*self._poles, asked)]
        return _table(corpus, rows, grouping, f"Words on the axis {self._name}", scale, notes)

    @property
    def _name(self) -> str:
        return f"from {first_few(self.negative)} (-) to {first_few(self.positive)} (+)"

    @property
    def _ends(self) -> str:
        return " to ".join(pole.label for pole in reversed(self._poles))

    def _directions(self) -> np.ndarray:
        """A line for each fit: one pole's mean minus the other's, or NaN if it lacks a pole."""
        sides = [
            [mean_of_known(unit[pole.rows]) for unit in fits_of(self._corpus)]
            for pole in self._poles
        ]
        return np.array(sides[0]) - np.array(sides[1])

    def _verdict(self) -> str:
        if self.coherence is None:
            return "A pole has one word, so the axis cannot be checked; several are steadier."
        found = f"on an axis made without them, {self.coherence:.0%} of pairs of pole words"
        if self.coherence >= _COHERENT:
            return f"The axis is coherent: {found} are in the right order."
        return (
            f"The axis is not coherent: {found} are in the right order, and chance gives 50%. "
            "Choose commoner or more clearly opposed words."
        )


def axis(corpus: StudyCorpus, positive: str | Iterable[str], negative: str | Iterable[str]) -> Axis:
    poles = find_words(corpus, "positive", positive), find_words(corpus, "negative", negative)
    return Axis(corpus, poles)


def weat(
    corpus: StudyCorpus,
    x: str | Iterable[str],
    y: str | Iterable[str],
    a: str | Iterable[str],
    b: str | Iterable[str],
    by: str | None = None,
    *,
    bins: Bins = None,
    where: Any = None,
) -> Positions:
    lists = [find_words(corpus, *named) for named in zip("xyab", (x, y, a, b), strict=True)]
    first, second = lists[:2]
    check_apart(first, second)
    n_first, n_words = len(first.rows), len(first.rows) + len(second.rows)
    if n_first < 2 or n_words - n_first < 2:
        raise ValueError(
            "x and y each need two known words or more, as the effect size is measured by their "
            "spread; for single words, project them on an axis"
        )
    grouping, between = Grouping.of(corpus, by, bins, where), Axis(corpus, lists[2:])
    with serial_blas:
        # A word's mean cosine with a, minus that with b, is its product with this direction.
        directions = between._directions()
        leanings = np.ma.masked_invalid(
            products(corpus, np.append(first.rows, second.rows), directions)
        )
        spreads = leanings.std(axis=1, ddof=1)
        effects = (
            leanings[:, :n_first].mean(axis=1) - leanings[:, n_first:].mean(axis=1)
        ) / spreads
        # The effect is greatest when neither list has any spread of its own.
        limit = float(np.sqrt(n_words * (n_words - 1) / (n_first * (n_words - n_first))))
        scaled = directions / spreads.filled(np.nan)[:, None]
        measure = Measure(effects.filled(np.nan), scaled, first.rows, second.rows, limit)
        rows = [Association(*line) for line in measure.lines(corpus, grouping)]
    title = f"{first_few(first.words)} against {first_few(second.words)}, on the axis "
    notes = [between._verdict(), missing_note(*lists)]
    scale = f"Effect size, from {between._ends}"
    table = _table(corpus, rows, grouping, title + between._name, scale, notes)
    table._compared = f"{first.label} against {second.label}"
    return table


def _coherence(positive: np.ndarray, negative: np.ndarray) -> float | None:
    n, m = len(positive), len(negative)
    if min(n, m) < 2:
        return None
    across = positive @ negative.T
    # Each word's mean cosine with the rest of its pole, and with the other pole less one word.
    own = [(pole @ pole.sum(axis=0) - 1) / (len(pole) - 1) for pole in (positive, negative)]
    to_negative = (across.sum(axis=1, keepdims=True) - across) / (m - 1)
    to_positive = (across.sum(axis=0, keepdims=True) - across) / (n - 1)
    return float(np.mean(own[0][:, None] - to_negative > to_positive - own[1]))


def _table(
    corpus: StudyCorpus,
    rows: list[Any],
    grouping: Grouping,
    title: str,
    scale: str,
    notes: list[str],
) -> Positions:
    lacking = [
        " in ".join(filter(None, [getattr(row, "word", ""), row.group])) or "x and y"
        for row in rows
        if row.low is None
    ]
    hidden = ("group", "p_value") if grouping.by is None else ()
    if grouping.by is not None:
        notes = [
            f"p_value tests {grouping.question}, and needs {FEWEST_TO_TEST} units.",
            *notes,
        ]
    table = Positions(rows, title, [*notes, too_few_units(corpus.unit, lacking)], hidden)
    table._by, table._is_ordered, table._scale = grouping.by, grouping.is_ordered, scale
    return table
