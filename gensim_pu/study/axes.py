"""Where words lie between two poles, and the word embedding association test."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.messages import first_few, warn
from gensim_pu._utils.threads import serial_blas
from gensim_pu.study import saving
from gensim_pu.study.axis_intervals import Measure, pole_means, products
from gensim_pu.study.columns import Bins, Groups
from gensim_pu.study.corpus import StudyCorpus, Where, Words
from gensim_pu.study.differences import question_of
from gensim_pu.study.inference import FEWEST_TO_TEST, too_few_units
from gensim_pu.study.plots import Chart, PlottedTable
from gensim_pu.study.word_lists import WordList, check_apart, find_words, missing_note

# Halfway between chance and a perfect order.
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
    """

    group: str | None
    score: float | None
    low: float | None
    high: float | None
    count: int
    p_value: float | None


class Positions(PlottedTable[Any]):
    """A table of :class:`Projection` rows, or of :class:`Association` rows from ``weat``.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import Study
    >>> study = Study(datapath("lee_background.cor"), "document", vector_size=10, min_count=30)
    >>> study.axis("israel", "australia").project(["arafat", "sydney"]).columns
    ('word', 'score', 'low', 'high', 'count')
    """

    _scale = _compared = ""

    def _chart(self) -> Chart:
        names = [getattr(row, "word", self._compared) for row in self]
        return self._chart_of(names, "score", self._scale)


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

    __module__ = "gensim_pu.analysis"  # The name in pickles, wherever this class moves.

    def __init__(self, _corpus: StudyCorpus, _poles: Sequence[WordList]) -> None:
        self._corpus, self._poles = _corpus, _poles
        positive, negative = _poles
        self.positive, self.negative = positive.words, negative.words
        self.coherence = _coherence(_corpus.normed[positive.rows], _corpus.normed[negative.rows])

    @property
    def unit(self) -> str | None:
        """The :attr:`Study.unit` of its study, which can be set here too."""
        return self._corpus.unit

    @unit.setter
    def unit(self, unit: str | None) -> None:
        self._corpus.set_unit(unit)

    def __repr__(self) -> str:
        return f"Axis {self._name}\n{self._verdict()}"

    def __getstate__(self) -> dict[str, Any]:
        return {"study": saving.to_state(self._corpus), "poles": list(map(tuple, self._poles))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        from gensim_pu._compat.study import upgrade_axis

        state = upgrade_axis(state)
        corpus = saving.from_state(state["study"], Execution())
        Axis.__init__(self, corpus, [WordList(*pole) for pole in state["poles"]])

    def project(
        self, words: Words, by: str | None = None, *, bins: Bins = None, where: Where = None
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
        self._corpus.require_unit()
        asked = find_words(self._corpus, "words", words)
        groups = self._corpus.groups_or_whole(by, bins, where)
        rows = []
        with serial_blas:
            directions = normalised(self._directions())
            cosines = products(self._corpus, asked.rows, directions)
            for at, word in enumerate(asked.words):
                measure = Measure(cosines[:, at], directions, [asked.rows[[at]]], limit=1)
                rows += [Projection(word, *line) for line in measure.lines(self._corpus, groups)]
        table = self._positions(rows, groups, "Words", [*self._poles, asked])
        table._scale = f"From {self._ends} (cosine)"
        return table

    @property
    def _name(self) -> str:
        return f"from {first_few(self.negative)} (-) to {first_few(self.positive)} (+)"

    @property
    def _ends(self) -> str:
        return " to ".join(pole.label for pole in reversed(self._poles))

    def _directions(self) -> np.ndarray:
        """A line for each fit: one pole's mean minus the other's, or NaN if it lacks a pole."""
        positive, negative = self._poles
        return pole_means(self._corpus, positive.rows) - pole_means(self._corpus, negative.rows)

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

    def _positions(
        self, rows: list[Any], groups: Groups, subject: str, lists: list[WordList]
    ) -> Positions:
        lacking = [
            " in ".join(filter(None, [getattr(row, "word", ""), row.group])) or "x and y"
            for row in rows
            if row.low is None
        ]
        notes = [self._verdict(), missing_note(*lists), too_few_units(self._corpus.unit, lacking)]
        if groups.by is not None:
            test = f"p_value tests {question_of(groups)}, and needs {FEWEST_TO_TEST} units."
            notes.insert(0, test)
        table = Positions(rows, f"{subject} on the axis {self._name}", notes, groups)
        if groups.by is None:
            table.columns = tuple(c for c in table.columns if c not in ("group", "p_value"))
        return table


def axis(corpus: StudyCorpus, **words: Words) -> Axis:
    """`words` are the positive pole and the negative, under the names of the user's arguments."""
    poles = [find_words(corpus, name, pole) for name, pole in words.items()]
    check_apart(*poles)
    made = Axis(corpus, poles)
    if made.coherence is not None and made.coherence < _COHERENT:
        warn(made._verdict())
    return made


def weat(corpus: StudyCorpus, x: Words, y: Words, a: Words, b: Words, groups: Groups) -> Positions:
    """The effect size of Caliskan, Bryson and Narayanan (2017)."""
    first, second = find_words(corpus, "x", x), find_words(corpus, "y", y)
    check_apart(first, second)
    n_x, n_y = len(first.rows), len(second.rows)
    if min(n_x, n_y) < 2:
        raise ValueError(
            "x and y each need two known words or more, as the effect size is measured by their "
            "spread; for single words, project them on an axis"
        )
    between = axis(corpus, a=a, b=b)
    with serial_blas:
        # A word's mean cosine with a, minus that with b, is its product with this direction.
        directions = between._directions()
        both = np.append(first.rows, second.rows)
        associations = np.ma.masked_invalid(products(corpus, both, directions))
        spreads = associations.std(axis=1, ddof=1)
        gaps = associations[:, :n_x].mean(axis=1) - associations[:, n_x:].mean(axis=1)
        # The effect is greatest when neither list has any spread of its own.
        limit = float(np.sqrt(len(both) * (len(both) - 1) / (n_x * n_y)))
        scaled = directions / spreads.filled(np.nan)[:, None]
        measure = Measure((gaps / spreads).filled(np.nan), scaled, [first.rows, second.rows], limit)
        rows = [Association(*line) for line in measure.lines(corpus, groups)]
    subject = f"{first_few(first.words)} against {first_few(second.words)},"
    table = between._positions(rows, groups, subject, [first, second, *between._poles])
    table._scale = f"Effect size, from {between._ends}"
    table._compared = f"{first.label} against {second.label}"
    return table


def _coherence(positive: np.ndarray, negative: np.ndarray) -> float | None:
    """`Axis.coherence`, from the poles' vectors of length 1, (n, size) and (m, size)."""
    n, m = len(positive), len(negative)
    if min(n, m) < 2:
        return None
    across = positive @ negative.T
    # Each word's mean cosine with the rest of its pole, and with the other pole less one word.
    own = [(pole @ pole.sum(axis=0) - 1) / (len(pole) - 1) for pole in (positive, negative)]
    to_negative = (across.sum(axis=1, keepdims=True) - across) / (m - 1)
    to_positive = (across.sum(axis=0, keepdims=True) - across) / (n - 1)
    return float(np.mean(own[0][:, None] - to_negative > to_positive - own[1]))
