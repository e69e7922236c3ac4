"""Whether a word's use depends on who wrote or when, with other things held equal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gensim_pu._utils.messages import first_few, warn
from gensim_pu._utils.table import Table
from gensim_pu._utils.threads import serial_blas
from gensim_pu._utils.validation import check_int
from gensim_pu.study.bootstrap import N_DRAWS, assess_term, basis_of
from gensim_pu.study.columns import MAX_GROUPS, groups_of
from gensim_pu.study.contexts import COMMON_WORDS, ContextKind, tested_contexts
from gensim_pu.study.corpus import StudyCorpus, Where, Words
from gensim_pu.study.formula import Design, Term, designs, parse
from gensim_pu.study.inference import (
    FEWEST_TO_TEST,
    FEWEST_UNITS,
    too_few_units,
    unit_weights,
    units_phrase,
)
from gensim_pu.study.nearest import nearest_of_uses
from gensim_pu.study.plots import Chart, PlottedTable
from gensim_pu.study.uses import Uses, cell_sums, find_uses, sample_common_words, sum_uses

_USES_PER_COMMON_WORD = 50
_BINS_PER_NUMBER = 3
# In a text without structure, common words differ by noise alone. This share of their squared
# distance always counts, so that the scale of the effect is not near 0.
_LEAST_SIGNAL = 0.05


class TermEffect(NamedTuple):
    """How much a word's use depends on one term of a formula, with the other terms held equal.

    The numbers are None where too few units bear on the term, and the table's note then says so.

    Attributes
    ----------
    term : str
        A column, or an interaction such as ``party:year``. A column with many groups has one row.
    effect : float or None
        The squared distance between two groups' uses, less what noise adds. It is near 0 for the
        same use, where it may fall below 0, and near 1 for uses as unlike as those of two different
        common words. With more groups it is a mean over their pairs. For a column of numbers, it
        compares values that are two standard deviations apart.
    low, high : float or None
        The 95% interval of ``effect``.
    p_value : float or None
        The chance of so large an effect if the term did not matter. It is never under 0.0005, and
        is not corrected for other terms or words.
    """

    term: str
    effect: float | None
    low: float | None
    high: float | None
    p_value: float | None


@dataclass(frozen=True)
class GroupNeighbours:
    """The words nearest to a word as one group uses it. Nothing else is held equal.

    Attributes
    ----------
    column : str
        A column of the formula.
    group : str
        One of its values, or a range if it holds numbers.
    count : int
        The word's uses in the group. With few, the neighbours describe only those few passages.
    neighbours : tuple of str
        The nearest of the words that the group itself uses, the closest first.
    """

    column: str
    group: str
    count: int
    neighbours: tuple[str, ...]


class Regression(PlottedTable[TermEffect]):
    """A table with one :class:`TermEffect` for each term of a formula.

    Attributes
    ----------
    neighbours : Table of GroupNeighbours
        Each group's nearest words, which show what a difference consists of.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import Document, TextReader
    >>> from gensim_pu.analysis import Study
    >>> texts = TextReader(datapath("lee_background.cor")).texts()
    >>> news = [Document(text, {"home": "Australia" in text}) for text in texts]
    >>> study = Study(news, vector_size=10)
    >>> result = study.regress("minister ~ home")
    >>> len(result), len(result.neighbours)
    (1, 2)
    """

    neighbours: Table[GroupNeighbours]
    _word: str

    def _chart(self) -> Chart:
        scale = f"Difference in the use of “{self._word}” (1 = two different words)"
        return self._chart_of([row.term for row in self], "effect", scale)


def regress(
    corpus: StudyCorpus,
    formula: str,
    where: Where = None,
    topn: int = 8,
    exclude: Words | None = None,
) -> Regression:
    """Tests each term given all the others, except the interactions that contain it."""
    topn = check_int("topn", topn, 1)
    words, terms = parse(corpus, formula)
    columns = list(dict.fromkeys(f.column for term in terms for f in sorted(term.factors)))
    uses = _with_values(corpus, find_uses(corpus, words, corpus.chosen(where), exclude), columns)

    # The uses of one unit that agree in every column make one row of the regression.
    documents, patterns = np.unique(uses.documents), np.full(len(corpus.documents), -1)
    codes = [np.unique(corpus.column(c).labels[documents], return_inverse=True)[1] for c in columns]
    _, firsts, places = np.unique(codes, axis=1, return_index=True, return_inverse=True)
    patterns[documents] = places.ravel()
    kinds, typical = corpus.once(context_space)
    cells = cell_sums(corpus, uses, patterns, kinds)
    in_unit = np.bincount(uses.units)[cells.units]
    weights = cells.counts / in_unit * unit_weights(in_unit)
    with serial_blas:
        coded = designs(corpus, terms, documents[firsts][cells.groups], weights)
        means = cells.sums / cells.counts[:, None] / np.sqrt(typical)
        rows, shortfall = _assess_terms(corpus, terms, coded, means, weights, cells.units)

    if any(row.p_value is None for row in rows):
        warn(shortfall)
    summary = (
        f"{len(uses.units):,} uses in {units_phrase(corpus.unit, len(np.unique(uses.units)))}, "
        f"with 95% intervals and {N_DRAWS:,} bootstrap draws. An effect of 1 is as large as the "
        "difference between two common words."
    )
    title = f"{uses.name} ~ {' + '.join(term.name for term in terms)}"
    result = Regression(rows, title, [summary, shortfall])
    result._word = uses.name
    result.neighbours = _neighbours(corpus, uses, terms, columns, topn)
    return result


def _with_values(corpus: StudyCorpus, uses: Uses, columns: list[str]) -> Uses:
    for name in columns:
        is_known = corpus.column(name).is_known[uses.documents]
        if not is_known.any():
            raise ValueError(f"every document with {uses.name!r} lacks a value for {name!r}")
        if not is_known.all():
            warn(f"{np.sum(~is_known):,} use(s) have no value for {name!r}, and are left out")
        uses = uses.only(is_known)
    return uses


def context_space(corpus: StudyCorpus) -> tuple[list[ContextKind], float]:
    """The contexts that `changes` compares, and the squared distance of two common words there."""
    kinds = corpus.once(tested_contexts)
    words, uses = sample_common_words(corpus, COMMON_WORDS, _USES_PER_COMMON_WORD)
    # Each word's uses are dealt into two halves, whose product is free of their noise.
    halves = 2 * np.searchsorted(words, corpus.rows[uses.positions])
    halves[np.argsort(halves, kind="stable")[::2]] += 1
    counts = np.bincount(halves, minlength=2 * len(words)).clip(1)[:, None]
    means = sum_uses(corpus, uses, halves, len(counts), kinds) / counts
    means -= means.mean(axis=0)
    squared = max((means[::2] * means[1::2]).sum(), _LEAST_SIGNAL * np.square(means).sum(), 1e-12)
    return kinds, 2 * float(squared) / len(words)


def _assess_terms(
    corpus: StudyCorpus,
    terms: Sequence[Term],
    coded: Sequence[Design],
    means: np.ndarray,
    weights: np.ndarray,
    units: np.ndarray,
) -> tuple[list[TermEffect], str]:
    """The rows, and what the note must say about too few units.

    `means` is (n_cells, size), and `weights`, `units` and each of `coded` have a row for each cell.
    """
    roots = np.sqrt(weights / weights.mean())[:, None]
    rows, thin_groups = [], []
    for term, design in zip(terms, coded, strict=True):
        rivals = {
            other.name: roots * each.values
            for other, each in zip(terms, coded, strict=True)
            if not other.factors >= term.factors
        }
        values, held = roots * design.values, basis_of(np.hstack([roots, *rivals.values()]))
        n_units = np.array([len(np.unique(units[column != 0])) for column in design.values.T])
        thin = (n_units < FEWEST_UNITS) & np.array(design.groups, bool)
        if not basis_of(values, held).size and len(np.unique(units)) >= FEWEST_TO_TEST:
            raise ValueError(
                f"{term.name!r} follows from {first_few(list(rivals))} wherever the word occurs, "
                "so their effects cannot be told apart; leave one of them out of the formula"
            )
        # A thin group keeps a column of its own, so that it cannot sway the others' comparison.
        held = np.hstack([held, basis_of(values[:, thin], held)])
        random = np.random.default_rng(corpus.settings.seed)
        found = assess_term(roots * means, values[:, ~thin], held, units, random)
        thin_groups += [design.groups[at] for at in np.flatnonzero(thin & (n_units > 0))]
        if found is None:
            rows.append(TermEffect(term.name, None, None, None, None))
        else:
            # An interaction is a difference of differences, which doubles with each factor that
            # the formula also has it without. In a + a:b, it is only what b makes within a.
            n_margins = sum(term.factors - {f} == t.factors for f in term.factors for t in terms)
            sizes = (size * 2 ** max(n_margins - 1, 0) for size in found[:3])
            rows.append(TermEffect._make([term.name, *sizes, found.p_value]))
    note = too_few_units(corpus.unit, [r.term for r in rows if r.p_value is None], FEWEST_TO_TEST)
    if thin_groups:
        note = f"{too_few_units(corpus.unit, thin_groups)} Those groups are not compared. {note}"
    return rows, note.rstrip()


def _neighbours(
    corpus: StudyCorpus, uses: Uses, terms: Sequence[Term], columns: list[str], topn: int
) -> Table[GroupNeighbours]:
    as_groups = {f.column for term in terms for f in term.factors if f.form == "groups"}
    rows = []
    for column in map(corpus.column, columns):
        bins = None
        if column.name not in as_groups:
            bins = _BINS_PER_NUMBER
        elif column.numbers is not None:
            bins = MAX_GROUPS
        # Values that the word never meets make no group, and do not stretch the bins.
        met = set(column.labels[uses.documents])
        chosen = np.array([label in met for label in column.labels])
        groups = groups_of(column, bins, chosen)
        found = nearest_of_uses(corpus, uses, groups, topn)
        rows += [
            GroupNeighbours(column.name, name, *near)
            for name, near in zip(groups.names, found, strict=True)
        ]
    return Table(rows, title=f"Nearest words to {uses.name!r} in each group")
