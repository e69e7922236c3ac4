"""The distinct uses of a word, with their shares, typical words and quotations."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gensim_pu._utils.threads import serial_blas
from gensim_pu.analysis.token_streams import content_weights, windows
from gensim_pu.study.columns import Bins
from gensim_pu.study.corpus import StudyCorpus, Where, Words
from gensim_pu.study.evidence import CitingRow, citation, excerpt_of, set_columns
from gensim_pu.study.inference import (
    FEWEST_UNITS,
    Estimate,
    t_quantile,
    too_few_units,
    units_phrase,
    weighted_mean,
)
from gensim_pu.study.plots import Chart, PlottedTable
from gensim_pu.study.sense_clusters import FEWEST_USES, find_senses
from gensim_pu.study.uses import Uses, find_uses

_N_WORDS = 6
_REACH = 5
_MARGIN = 8


@dataclass(frozen=True)
class Sense(CitingRow):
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
    """

    sense: int
    group: str | None
    share: float | None
    low: float | None
    high: float | None
    count: int
    words: tuple[str, ...]
    quotation: str = ""


class Senses(PlottedTable[Sense]):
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

    def _chart(self) -> Chart:
        names = [f"{row.sense}: {', '.join(row.words[:3])}" for row in self]
        return self._chart_of(names, "share", "Share of uses")


def senses(
    corpus: StudyCorpus, word: Words, by: str | None = None, bins: Bins = None, where: Where = None
) -> Senses:
    groups = corpus.groups_or_whole(by, bins, where)
    uses = find_uses(corpus, word, corpus.chosen(where))
    with serial_blas:
        labels, typicality = find_senses(corpus, uses)
    n_senses = int(labels.max()) + 1
    rows = []
    for sense in range(n_senses):
        words = _typical_words(corpus, uses, labels == sense)
        for group, name in enumerate(groups.names):
            inside = groups.of_document[uses.documents] == group
            share = _share(labels[inside] == sense, uses.units[inside], n_senses)
            found = np.flatnonzero(inside & (labels == sense))
            quoted = _quote(corpus, uses.positions[found], typicality[found])
            rows.append(Sense(sense + 1, name, *share, len(found), words, **quoted))
    n_units = len(set(uses.units))
    notes = []
    if len(labels) < 2 * FEWEST_USES or n_units < 2 * FEWEST_UNITS:
        fewest = units_phrase(corpus.unit, 2 * FEWEST_UNITS)
        notes.append(
            f"Too little text: telling senses apart needs {2 * FEWEST_USES} uses in {fewest}."
        )
    elif n_senses == 1:
        notes.append("Separate units agree on no distinct senses. A rare one may still be there.")
    notes.append(too_few_units(corpus.unit, [r.group or uses.name for r in rows if r.low is None]))
    title = f"Senses of {uses.name!r}: {len(labels):,} uses in {units_phrase(corpus.unit, n_units)}"
    table = Senses(rows, title, notes, groups)
    set_columns(table, Sense, hidden="group" if by is None else "")
    return table


def _share(is_hit: np.ndarray, units: np.ndarray, n_senses: int) -> Estimate:
    """Wilson's (1927) interval, for as many independent uses as the units' differences leave.

    `is_hit` and `units` are (n_uses,).
    """
    if not len(is_hit):
        return Estimate()
    units = np.unique(units, return_inverse=True)[1]
    counts = np.bincount(units)
    plain = weighted_mean(np.bincount(units, is_hit) / counts, counts)
    if plain.high is None or n_senses == 1:
        return plain
    share = float(is_hit.mean())
    variance, squared = share * (1 - share), t_quantile(counts) ** 2
    # The squared quantile over the number of uses. Where all agree, each unit counts as one use.
    if variance:
        slack = max((plain.high - share) ** 2 / variance, squared / len(is_hit))
    else:
        slack = squared / len(counts)
    middle = (share + slack / 2) / (1 + slack)
    margin = float(np.sqrt(slack * variance + slack**2 / 4)) / (1 + slack)
    return Estimate(share, min(max(middle - margin, 0), share), max(min(middle + margin, 1), share))


def _typical_words(corpus: StudyCorpus, uses: Uses, inside: np.ndarray) -> tuple[str, ...]:
    """Words that are often near these uses, and more so than near the others or anywhere."""
    near = windows(corpus.rows, uses.positions, _REACH, _REACH, np.ones(len(corpus.wv)))
    here, elsewhere = inside @ near, ~inside @ near
    expected = here.sum() * np.maximum(
        corpus.counts / corpus.counts.sum(), elsewhere / max(elsewhere.sum(), 1)
    )
    merit = here * np.log((here + 1) / (expected + 1)) * content_weights(corpus.counts) ** 0.5
    merit[uses.words] = 0
    best = np.argsort(-merit, kind="stable")[:_N_WORDS]
    return tuple(corpus.wv.index_to_key[row] for row in best if merit[row] > 0)


def _quote(corpus: StudyCorpus, positions: np.ndarray, typicality: np.ndarray) -> dict[str, Any]:
    if not len(positions):
        return {}
    quoted = corpus.concordance.quote(positions[typicality.argmax()], _MARGIN)
    return {"quotation": excerpt_of(quoted), **citation(corpus, quoted.number)}
