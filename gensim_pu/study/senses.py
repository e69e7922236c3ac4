"""The distinct uses of a word, with their shares, typical words and quotations."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gensim_pu._utils.threads import serial_blas
from gensim_pu.analysis.token_streams import content_weights, windows
from gensim_pu.study.columns import Bins
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.differences import Grouping
from gensim_pu.study.evidence import DOCUMENT_COLUMNS, document_fields, excerpt_of
from gensim_pu.study.inference import (
    FEWEST_UNITS,
    Estimate,
    jackknife,
    t_quantile,
    too_few_units,
    units_phrase,
)
from gensim_pu.study.plots import GroupedTable
from gensim_pu.study.sense_clusters import FEWEST_USES, find_senses
from gensim_pu.study.uses import Uses, find_uses

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_N_WORDS = 6
_REACH = 5
_MARGIN = 8


@dataclass(frozen=True)
class Sense:
    """One sense of a word, in the whole corpus or in one group.

    Attributes
    ----------
    sense : int
        Its number, where 1 is the commonest.
    group : str or None
        The group's name, which is None without ``by``.
    share : float or None
        Its share of the word's uses. It is None if the group lacks the word.
    low, high : float or None
        The 95% interval, from whole units. It is None with fewer than three units.
    count : int
        The uses in this sense.
    words : tuple of str
        The words that are typical of the sense's contexts.
    quotation : str
        The most typical use, as written. It is empty if the group has none.
    source, text, metadata, file, location, index
        The document, as in :class:`SearchHit`. Without a quotation these are empty, or None.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import Study
    >>> study = Study(datapath("lee_background.cor"), vector_size=10)
    >>> "Qantas" in study.senses("qantas")[0].quotation
    True
    """

    sense: int
    group: str | None
    share: float | None
    low: float | None
    high: float | None
    count: int
    words: tuple[str, ...]
    quotation: str
    source: str
    text: str
    metadata: dict[str, Any]
    file: str
    location: str
    index: int | None


class Senses(GroupedTable[Sense]):
    """A table with a :class:`Sense` for each sense and group.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import Document, TextReader
    >>> from gensim_pu.analysis import Study
    >>> texts = TextReader(datapath("lee_background.cor")).texts()
    >>> news = [Document(text, {"home": "Australia" in text}) for text in texts]
    >>> study = Study(news, vector_size=10)
    >>> [row.group for row in study.senses("qantas", by="home")]
    ['false', 'true']
    """

    def _draw(self, ax: Axes | None) -> Axes:
        series: dict[str, list[Estimate]] = {}
        for row in self:
            name = f"{row.sense}: " + ", ".join(row.words[:3])
            series.setdefault(name, []).append(Estimate(row.share, row.low, row.high))
        return self._draw_series(ax, series, "Share of uses")


def senses(
    corpus: StudyCorpus,
    word: str | Iterable[str],
    by: str | None = None,
    *,
    bins: Bins = None,
    where: Any = None,
) -> Senses:
    grouping, uses = Grouping.of(corpus, by, bins, where), find_uses(corpus, word, where)
    with serial_blas:
        labels, typicality = find_senses(corpus, uses)
    groups, n_senses, rows = grouping.of_document[uses.documents], int(labels.max()) + 1, []
    for sense in range(n_senses):
        words = tuple(_typical_words(corpus, uses, labels == sense))
        for group, name in enumerate(grouping.names):
            inside = groups == group
            share, low, high = _share(labels[inside] == sense, uses.units[inside], n_senses)
            found = np.flatnonzero(inside & (labels == sense))
            quoted = _quote(corpus, uses.positions[found], typicality[found])
            rows.append(Sense(sense + 1, name, share, low, high, len(found), words, **quoted))
    n_units, notes = len(set(uses.units)), []
    if len(labels) < 2 * FEWEST_USES or n_units < 2 * FEWEST_UNITS:
        fewest = units_phrase(corpus.unit, 2 * FEWEST_UNITS)
        notes.append(
            f"Too little text: telling senses apart needs {2 * FEWEST_USES} uses in {fewest}."
        )
    elif n_senses == 1:
        notes.append("Separate units agree on no distinct senses. A rare one may still be there.")
    notes.append(too_few_units(corpus.unit, [r.group or uses.name for r in rows if r.low is None]))
    hidden = ("source", "group") if by is None else ("source",)
    title = f"Senses of {uses.name!r}: {len(labels):,} uses in {units_phrase(corpus.unit, n_units)}"
    table = Senses(rows, title, notes, hidden)
    table._by, table._is_ordered = by, grouping.is_ordered
    table._printed = (*(name for name in table.columns if name not in DOCUMENT_COLUMNS), "source")
    return table


def _share(is_hit: np.ndarray, units: np.ndarray, n_senses: int) -> Estimate:
    """Wilson's interval, for as many independent uses as the units' differences leave."""
    if not len(is_hit):
        return Estimate(None, None, None)
    units, share = np.unique(units, return_inverse=True)[1], float(is_hit.mean())
    counts = np.bincount(units)
    sums = np.column_stack([np.bincount(units, is_hit), counts])
    plain = jackknife(sums, lambda totals: totals[:, 0] / totals[:, 1], counts)[0]
    if plain.high is None or n_senses == 1:
        return plain
    # The squared quantile over the number of uses. Where all agree, each unit counts as one use.
    variance, squared = share * (1 - share), t_quantile(counts) ** 2
    if variance:
        slack = max((plain.high - share) ** 2 / variance, squared / len(is_hit))
    else:
        slack = squared / len(counts)
    middle = (share + slack / 2) / (1 + slack)
    margin = float(np.sqrt(slack * variance + slack**2 / 4)) / (1 + slack)
    return Estimate(share, min(max(middle - margin, 0), share), max(min(middle + margin, 1), share))


def _typical_words(corpus: StudyCorpus, uses: Uses, inside: np.ndarray) -> list[str]:
    """Words that are often near these uses, and more so than near the others or anywhere."""
    near = windows(corpus.rows, uses.positions, _REACH, _REACH, np.ones(len(corpus.wv)))
    here, elsewhere = inside @ near, ~inside @ near
    expected = here.sum() * np.maximum(
        corpus.counts / corpus.counts.sum(), elsewhere / max(elsewhere.sum(), 1)
    )
    merit = here * np.log((here + 1) / (expected + 1)) * content_weights(corpus.counts) ** 0.5
    merit[uses.words] = 0
    best = np.argsort(-merit, kind="stable")[:_N_WORDS]
    return [corpus.wv.index_to_key[row] for row in best if merit[row] > 0]


def _quote(corpus: StudyCorpus, positions: np.ndarray, typicality: np.ndarray) -> dict[str, Any]:
    if not len(positions):
        blank = dict.fromkeys(("quotation", "source", *DOCUMENT_COLUMNS), "")
        return {**blank, "metadata": {}, "index": None}
    (quoted,) = corpus.concordance.quotations([positions[typicality.argmax()]], _MARGIN)
    return {"quotation": excerpt_of(quoted), **document_fields(corpus, quoted.number)}
