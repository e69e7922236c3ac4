"""Scores as users see them, and the options that all kinds of test set share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gensim_pu._utils.table import Exportable, Table
from gensim_pu._utils.validation import check_choice, check_int
from gensim_pu.evaluation.outcomes import Mask, Outcomes

COLUMNS = ("test_set", "task", "score", "interval", "coverage", "n_scored", "n_items")
ANALOGY_METHODS = ("3CosAdd", "3CosMul")


@dataclass(frozen=True, repr=False)
class Result(Exportable):
    """The score of one set of vectors on one test set.

    Attributes
    ----------
    test_set : str
        The test set's name.
    task : {"similarity", "analogies", "categories", "relatives", "tagging"}
        The kind of test set.
    score : float or None
        Spearman's correlation for word pairs, the mean reciprocal rank for relatives, and otherwise
        the share of right answers. In a table of many results, it is None where too few items are
        covered.
    interval : (float, float) or None
        The score's 95% interval, from 1,000 bootstrap resamples of the test set.
    coverage : float
        The share of the usable items whose words all have vectors.
    n_scored : int
        The number of items behind the score.
    n_items : int
        The number of usable items: pairs, questions, listed words, or tagged tokens.
    n_dropped : int
        The number of further items that no model could use, such as a word paired with itself.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import WordPairs, evaluate_similarity
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["cat", "dog", "cow", "car"], [[1, 0], [4, 1], [1, 1], [0, 1]])
    >>> pairs = WordPairs([("cat", "dog", 9), ("cat", "cow", 6), ("cat", "car", 1)], "pets")
    >>> result = evaluate_similarity(wv, pairs)
    >>> result.test_set, result.task, result.coverage, result.n_scored
    ('pets', 'similarity', 1.0, 3)
    """

    test_set: str
    task: str
    score: float | None
    interval: tuple[float, float] | None
    coverage: float
    n_scored: int
    n_items: int
    n_dropped: int

    def to_table(self) -> Table[Any]:
        """Give what ``print`` shows, as a table.

        Returns
        -------
        Table
            A table with this result as its one row.
        """
        return Table([self], columns=COLUMNS, note=self._note())

    def _table(self) -> Table[Any]:
        return self.to_table()

    def __repr__(self) -> str:
        return repr(self.to_table())

    def _note(self) -> str:
        if not self.n_dropped:
            return ""
        return f"Left out as unusable, such as for repeating a word: {self.n_dropped:,}"


class ItemResults(NamedTuple):
    """One model on one test set. `outcomes` is None where too few items could be scored."""

    outcomes: Outcomes | None
    known: Mask  # For each usable item, whether this model has all its words.

    def summary(self, name: str, task: str, n_listed: int, seed: int) -> Result:
        """`n_listed` counts the test set's items, usable or not."""
        score, interval, n_scored = None, None, 0
        if self.outcomes is not None:
            score, interval = self.outcomes.score, self.outcomes.interval(seed)
            n_scored = self.outcomes.n_items
        n_items = len(self.known)
        coverage = int(self.known.sum()) / max(n_items, 1)
        return Result(name, task, score, interval, coverage, n_scored, n_items, n_listed - n_items)


@dataclass
class ScoringRules:
    """How items are scored. The fields are the arguments of the `evaluate` functions."""

    unknown: str = "skip"
    method: str = "3CosAdd"
    restrict_vocab: int | None = None
    seed: int = 1
    n_sentences: int = 100
    draws: int = 10

    def __post_init__(self) -> None:
        check_choice("method", self.method, ANALOGY_METHODS)
        check_choice("unknown", self.unknown, ("skip", "wrong"))
        if self.restrict_vocab is not None:
            check_int("restrict_vocab", self.restrict_vocab, 1)
        check_int("seed", self.seed, 0)
        check_int("n_sentences", self.n_sentences, 1)
        check_int("draws", self.draws, 1)

    def scored(self, known: Sequence[Mask]) -> Mask:
        """The items to score, given the mask of the items that each model covers."""
        if self.unknown == "wrong":
            return np.ones_like(known[0])
        return np.logical_and.reduce(known)
