"""How much documents speak of a concept, beside what random word lists give."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.messages import argument, first_few
from gensim_pu._utils.table import format_value
from gensim_pu._utils.threads import serial_blas, spans
from gensim_pu.study.columns import Bins
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.differences import (
    Grouping,
    Means,
    difference_p_value,
    rank_p_value,
)
from gensim_pu.study.evidence import document_fields
from gensim_pu.study.inference import (
    FEWEST_TO_TEST,
    FEWEST_UNITS,
    Estimate,
    jackknife,
    too_few_units,
    unit_weights,
    units_phrase,
)
from gensim_pu.study.plots import GroupedTable
from gensim_pu.study.uses import unit_rows
from gensim_pu.study.word_lists import (
    check_apart,
    find_words,
    matched_lists,
    missing_note,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_N_LISTS = 399
# With the plain cosine, thousands of faintly related words outweigh the concept's own, and every
# list measures the same thing, such as the age of the language.
_SHARPNESS = 4
_BLOCK_DOCUMENTS = 4096
_N_WORDS = 12


@dataclass(frozen=True)
class GroupScore:
    """How much one group speaks of a concept.

    Attributes
    ----------
    group : str
        The group's name.
    score : float or None
        1 is the average of the whole corpus, and 2 is twice as much. With ``negative`` seeds, it
        is one such score minus the other. It is None if the group has no known word.
    low, high : float or None
        The 95% interval, from whole units. It is None with fewer than three units.
    random_low, random_high : float or None
        The band that holds the group's score for 95% of the random word lists.
    n_units : int
        The units that have text in the group.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import Document, TextReader
    >>> from gensim_pu.analysis import Study
    >>> texts = TextReader(datapath("lee_background.cor")).texts()
    >>> news = [Document(text, {"home": "Australia" in text}) for text in texts]
    >>> study = Study(news, vector_size=10)
    >>> abroad, home = study.score("israel*", by="home")
    >>> home.group, home.low < home.score < home.high < 1
    ('true', True)
    """

    group: str
    score: float | None
    low: float | None
    high: float | None
    random_low: float | None
    random_high: float | None
    n_units: int


@dataclass(frozen=True)
class DocumentScore:
    """How much one document speaks of a concept.

    Attributes
    ----------
    score, random_low, random_high : float or None
        As in :class:`GroupScore`. One document has no interval.
    n_tokens : int
        Its tokens that are in the vocabulary. Short documents get the most extreme scores.
    source, text, metadata, file, location, index
        The document, as in :class:`SearchHit`.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import Study
    >>> study = Study(datapath("lee_background.cor"), vector_size=10)
    >>> "Israel" in max(study.score("israel*"), key=lambda row: row.score).text
    True
    """

    score: float | None
    random_low: float | None
    random_high: float | None
    n_tokens: int
    source: str
    text: str
    metadata: dict[str, Any]
    file: str
    location: str
    index: int


class Scores(GroupedTable[Any]):
    """A table of :class:`GroupScore` rows, or without ``by`` of :class:`DocumentScore` rows.

    Attributes
    ----------
    p_value : float or None
        The test of a trend if ``by`` holds numbers, and otherwise of a difference between the
        groups. It is small only if the pattern is beyond both what varies between units and what
        random word lists show. It is None without ``by``, or with too few units.
    words : list of str
        The words that add most to the scores. Check that they are the concept you mean.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import Study
    >>> study = Study(datapath("lee_background.cor"), vector_size=10)
    >>> "palestinian" in study.score("israel*").words
    True
    """

    p_value: float | None = None
    words: Sequence[str] = ()
    _seeds = _scale = ""

    def _draw(self, ax: Axes | None) -> Axes:
        if self._by is None:
            raise ValueError(f"a plot shows groups; score again with {argument('by')}")
        points = {self._seeds: [(row.score, row.low, row.high) for row in self]}
        band = [(None, row.random_low, row.random_high) for row in self]
        return self._draw_series(ax, points, f"Score ({self._scale})", None, ("random lists", band))


def score(
    corpus: StudyCorpus,
    seeds: str | Iterable[str],
    by: str | None = None,
    *,
    negative: str | Iterable[str] | None = None,
    bins: Bins = None,
    where: Any = None,
) -> Scores:
    grouping, lists = Grouping.of(corpus, by, bins, where), [find_words(corpus, "seeds", seeds)]
    if negative is not None:
        lists.append(find_words(corpus, "negative", negative))
        check_apart(*lists)
    notes: list[str]
    with serial_blas:
        worth = _worth(corpus, [each.rows for each in lists])
        if by is None:
            rows, p_value, notes = _document_scores(corpus, grouping, worth), None, []
        else:
            rows, p_value, notes = _group_scores(corpus, grouping, worth)
    heaviest = np.argsort(-abs(worth[:, 0]) * corpus.counts, kind="stable")[:_N_WORDS]
    words = [corpus.wv.index_to_key[row] for row in heaviest]
    scale = "1 is the corpus's average" if negative is None else "0 is the corpus's balance"
    notes = [f"{scale}. The words that count most: {format_value(words)}.", *notes]
    title = "Scores for " + " against ".join(first_few(each.words, 8) for each in lists)
    table = Scores(rows, title, [*notes, missing_note(*lists)], ("source",))
    if by is None:
        table._printed = ("score", "random_low", "random_high", "n_tokens", "source")
    table.p_value, table.words = p_value, words
    table._by, table._is_ordered = by, grouping.is_ordered
    table._seeds, table._scale = " against ".join(each.label for each in lists), scale
    return table


def _worth(corpus: StudyCorpus, poles: list[np.ndarray]) -> np.ndarray:
    """What a token of each word adds: in column 0 for the seeds, and then for the random lists."""
    unit = corpus.once(unit_rows)
    unit = normalised(unit - unit.mean(axis=0))
    seeds, shares = np.concatenate(poles), (corpus.counts / corpus.counts.sum()).astype(np.float32)
    matched = matched_lists(seeds, unit, corpus.counts, _N_LISTS, corpus.settings.seed)

    def closeness(lists: np.ndarray) -> np.ndarray:
        cells = unit @ normalised(np.array([unit[rows].sum(axis=0) for rows in lists])).T
        np.power(cells.clip(0, out=cells), _SHARPNESS, out=cells)
        cells /= (shares @ cells).clip(1e-12)
        return cells

    positive, negative = np.hsplit(np.vstack([seeds, matched]), [len(poles[0])])
    worth = closeness(positive)
    if negative.size:
        worth -= closeness(negative)
    return worth


def _frequencies(corpus: StudyCorpus) -> tuple[csr_array, np.ndarray]:
    """Each word's count in each document, and each document's total."""
    is_known = corpus.rows >= 0
    starts = np.append(0, np.cumsum(is_known)[corpus.stops - 1])
    shape = len(corpus.documents), len(corpus.wv)
    counts = csr_array((np.ones(starts[-1], np.float32), corpus.rows[is_known], starts), shape)
    counts.sum_duplicates()
    return counts, counts.sum(axis=1).astype(np.int64)


def _with_bands(scores: np.ndarray) -> list[list[float]]:
    """For each line, the seeds' score and the ends of the random lists' band."""
    band = np.quantile(scores[:, 1:], [0.025, 0.975], axis=1)
    return np.column_stack([scores[:, 0], *band]).tolist()


def _document_scores(corpus: StudyCorpus, grouping: Grouping, worth: np.ndarray) -> list[Any]:
    counts, lengths = corpus.once(_frequencies)
    chosen, rows = np.flatnonzero(grouping.of_document == 0), []
    for block in spans(len(chosen), _BLOCK_DOCUMENTS):
        numbers = chosen[block]
        scores = _with_bands(counts[numbers] @ worth / lengths[numbers, None].clip(1))
        for at, line in zip(numbers.tolist(), scores, strict=True):
            value, low, high = line if lengths[at] else (None, None, None)
            fields = document_fields(corpus, at)
            rows.append(DocumentScore(value, low, high, int(lengths[at]), **fields))
    return rows


def _group_scores(
    corpus: StudyCorpus, grouping: Grouping, worth: np.ndarray
) -> tuple[list[Any], float | None, list[str]]:
    counts, lengths = corpus.once(_frequencies)
    kept = np.flatnonzero((grouping.of_document >= 0) & (lengths > 0))
    if not len(kept):
        raise ValueError("the chosen documents have no word of the vocabulary")
    pairs = np.column_stack([corpus.units.piece_owners[kept], grouping.of_document[kept]])
    pairs, cells = np.unique(pairs, axis=0, return_inverse=True)
    (units, groups), cells, n_groups = pairs.T, cells.ravel(), len(grouping.names)
    sizes = np.bincount(cells, lengths[kept])
    values = np.bincount(cells, (counts @ worth[:, 0])[kept]) / sizes
    means = Means(units, groups, values, unit_weights(sizes))

    # A group's score is linear in its tokens, so one product gives it for every list.
    weights = np.bincount(groups, means.weights, n_groups)
    per_token = (means.weights / sizes / weights[groups])[cells].astype(np.float32)
    mixing = csr_array((per_token, (groups[cells], kept)), (n_groups, len(lengths)))
    scores = mixing @ counts @ worth

    rows = []
    for at, (name, (_, *band)) in enumerate(zip(grouping.names, _with_bands(scores), strict=True)):
        inside = groups == at
        estimate = _mean_score(values[inside], means.weights[inside], worth[:, 0].min() >= 0)
        low, high = band if inside.any() else (None, None)
        rows.append(GroupScore(str(name), *estimate, low, high, int(inside.sum())))
    notes = [too_few_units(corpus.unit, [r.group for r in rows if r.n_units < FEWEST_UNITS])]

    among_units = difference_p_value(grouping, [means], [1], corpus.settings.seed)
    if among_units is None:
        fewest = units_phrase(corpus.unit, FEWEST_TO_TEST)
        lack = f"No test of {grouping.question}: it needs {fewest}, in two groups of several."
        return rows, None, [lack, *notes]
    spreads = grouping.spread(scores.T, weights)
    among_lists = rank_p_value(spreads[0], spreads[1:])
    p_value = max(among_units, among_lists)
    test = (
        f"p = {p_value:.3f} for {grouping.question}: the greater of {among_units:.3f} across "
        f"{units_phrase(corpus.unit, len(set(units)))} and {among_lists:.3f} against {_N_LISTS} "
        "random lists like the seeds."
    )
    return rows, p_value, [test, *notes]


def _mean_score(values: np.ndarray, weights: np.ndarray, is_rate: bool) -> Estimate:
    if not len(values):
        return Estimate(None, None, None)
    sums = np.column_stack([values * weights, weights])
    mean = jackknife(sums, lambda totals: totals[:, 0] / totals[:, 1], weights)[0]
    if not is_rate or not mean.value or mean.high is None:
        return mean
    # A few units hold much of a rate, so its interval is symmetric in the logarithm.
    factor = float(np.exp(mean.high / mean.value - 1))
    return Estimate(mean.value, mean.value / factor, mean.value * factor)
