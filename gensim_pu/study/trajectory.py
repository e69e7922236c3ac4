"""How a word moves, from group to group, towards other words or away from them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.messages import argument, warn
from gensim_pu._utils.threads import serial_blas
from gensim_pu._utils.validation import check_int
from gensim_pu.analysis.inputs import as_words
from gensim_pu.study.columns import Bins, Groups
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.inference import (
    Estimate,
    cosine_estimates,
    too_few_units,
    units_phrase,
)
from gensim_pu.study.nearest import nearest_of_uses
from gensim_pu.study.plots import GroupedTable
from gensim_pu.study.uses import Uses, cell_sums, find_uses, unit_rows
from gensim_pu.study.word_lists import find_words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_N_ANCHORS = 4
_CANDIDATES = 100
_ANCHORS_A_PEAK = 2


@dataclass(frozen=True)
class TrajectoryPoint:
    """How near a word is to an anchor word, as one group uses it.

    Attributes
    ----------
    group : str
        A value of the column, or a range if it holds many numbers.
    anchor : str
        The word that it is compared with, whose vector is the same in every group.
    similarity : float or None
        The cosine, corrected for the size of the sample. It is None unless two of the group's
        documents have the word.
    low, high : float or None
        The 95% interval, or None if fewer than three of the group's units have the word.
    count : int
        The word's uses in the group.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import Document, TextReader
    >>> from gensim_pu.analysis import Study
    >>> texts = TextReader(datapath("lee_background.cor")).texts()
    >>> news = [Document(text, {"home": "Australia" in text}) for text in texts]
    >>> study = Study(news, vector_size=10)
    >>> abroad, home = study.trajectory("minister", by="home", anchors=["sharon"])
    >>> abroad.count, abroad.similarity > home.similarity
    (58, True)
    """

    group: str
    anchor: str
    similarity: float | None
    low: float | None
    high: float | None
    count: int


class Trajectory(GroupedTable[TrajectoryPoint]):
    """A table with one :class:`TrajectoryPoint` for each anchor and group, the groups in order.

    Attributes
    ----------
    word : str
        The word that was followed.
    by : str
        The column that made the groups.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import Document, TextReader
    >>> from gensim_pu.analysis import Study
    >>> texts = TextReader(datapath("lee_background.cor")).texts()
    >>> news = [Document(text, {"home": "Australia" in text}) for text in texts]
    >>> study = Study(news, vector_size=10)
    >>> path = study.trajectory("minister", by="home", topn=3)
    >>> path.word, path.by, len(path)
    ('minister', 'home', 6)
    """

    word: str
    by: str

    def _draw(self, ax: Axes | None) -> Axes:
        series: dict[str, list[Estimate]] = {}
        for row in self:
            series.setdefault(row.anchor, []).append(Estimate(row.similarity, row.low, row.high))
        return self._draw_series(ax, series, f"Similarity to “{self.word}”")


def trajectory(
    corpus: StudyCorpus,
    word: Any,
    by: str,
    *,
    anchors: Any = None,
    bins: Bins = None,
    where: Any = None,
    topn: int | None = None,
) -> Trajectory:
    """Without `anchors`, it picks the `topn` words whose similarity changes most clearly."""
    if topn is not None and anchors is not None:
        raise ValueError(
            f"{argument('topn')} is the number of anchors to pick, so it cannot be given with "
            + argument("anchors")
        )
    topn = _N_ANCHORS if topn is None else check_int("topn", topn, 1)
    named = None if anchors is None else as_words("anchors", anchors)
    uses, groups = find_uses(corpus, word, where), corpus.groups(by, bins, where)
    uses = uses.only(groups.of_document[uses.documents] >= 0)
    if not len(uses.units):
        raise ValueError(f"no document with {uses.name!r} has a value for {by!r}")
    if named is None:
        directions = _candidates(corpus, uses, groups, max(_CANDIDATES, topn))
    else:
        directions = dict(_anchor(corpus, anchor) for anchor in named)
    with serial_blas:
        by_group = _similarities(corpus, uses, groups, np.array(list(directions.values())))
    paths = dict(zip(directions, zip(*by_group, strict=True), strict=True))

    counts = np.bincount(groups.of_document[uses.documents], minlength=len(groups.names)).tolist()
    rows = [
        TrajectoryPoint(name, anchor, value, low, high, count)
        for anchor in (paths if named else _clearest_moves(paths, topn))
        for name, (value, low, high), count in zip(groups.names, paths[anchor], counts, strict=True)
    ]
    shortfall = too_few_units(corpus.unit, [row.group for row in rows if row.low is None])
    if all(row.low is None for row in rows):
        warn(shortfall)
    sentences = [
        f"{len(uses.units):,} uses in {units_phrase(corpus.unit, len(np.unique(uses.units)))}. "
        "Cosines are corrected for sample size, and have 95% intervals.",
        ""
        if named
        else "The anchors were picked from the data for moving most, which overstates their moves.",
        shortfall,
    ]
    if not groups.is_ordered and len(groups.names) > 2:
        sentences.append(
            f"The groups are in alphabetical order. For another, list them in {argument('bins')}."
        )
    result = Trajectory(rows, f"{uses.name} by {by}", sentences)
    result.word, result.by = uses.name, by
    result._by, result._is_ordered = by, groups.is_ordered
    return result


def _anchor(corpus: StudyCorpus, anchor: str) -> tuple[str, np.ndarray]:
    """Its name and direction. A wildcard stands for the mean of its words."""
    vectors = corpus.once(unit_rows)[find_words(corpus, "anchors", anchor).rows]
    return anchor, normalised(vectors.sum(axis=0))


def _candidates(
    corpus: StudyCorpus, uses: Uses, groups: Groups, limit: int
) -> dict[str, np.ndarray]:
    """The words that are nearest in some group, taken from each group in turn."""
    lists = [near.words for near in nearest_of_uses(corpus, uses, groups, limit)]
    words = [*filter(None, dict.fromkeys(chain(*zip_longest(*lists))))][:limit]
    if not words:
        raise ValueError(
            f"no word stands near {uses.name!r} to follow it by; name some with "
            + argument("anchors")
        )
    return {word: corpus.once(unit_rows)[corpus.wv.key_to_index[word]] for word in words}


def _similarities(
    corpus: StudyCorpus, uses: Uses, groups: Groups, directions: np.ndarray
) -> list[list[Estimate]]:
    """For each group, an estimate for each direction."""
    cells, found = cell_sums(corpus, uses, groups.of_document), []
    for group in range(len(groups.names)):
        inside = cells.groups == group
        if np.count_nonzero(inside) != 1:
            found.append(cosine_estimates(cells.sums[inside], cells.counts[inside], directions))
            continue
        # One unit's documents still describe that unit, though they support no interval.
        own = uses.only(groups.of_document[uses.documents] == group)
        parts = cell_sums(corpus, own._replace(units=own.documents))
        estimates = cosine_estimates(parts.sums, parts.counts, directions)
        found.append([Estimate(each.value, None, None) for each in estimates])
    return found


def _clearest_moves(paths: dict[str, tuple[Estimate, ...]], topn: int) -> list[str]:
    """By the widest gap between two groups' intervals, and not all with their peak in one group."""
    gaps, peaks = {}, {}
    for word, path in paths.items():
        values, lows, highs = np.array(path, float).T
        # A group without an interval counts as having a very wide one.
        lows = np.nan_to_num(np.where(np.isnan(lows), values - 1, lows), nan=-3)
        highs = np.nan_to_num(np.where(np.isnan(highs), values + 1, highs), nan=3)
        gaps[word], peaks[word] = lows.max() - highs.min(), lows.argmax()
    seen: Counter[int] = Counter()
    ranked = []
    for word in sorted(gaps, key=lambda word: -gaps[word]):
        seen[peaks[word]] += 1
        ranked.append((seen[peaks[word]] > _ANCHORS_A_PEAK, word))
    return [word for _, word in sorted(ranked, key=lambda pair: pair[0])[:topn]]
