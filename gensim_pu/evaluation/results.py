"""Scores as users see them, and the checks on the options that all evaluators share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_choice, check_int
from gensim_pu.evaluation.outcomes import Outcomes

COLUMNS = ("test_set", "task", "score", "interval", "coverage", "n_scored", "n_items")


@dataclass(frozen=True, repr=False)
class Result:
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

        Examples
        --------
        >>> from gensim.models import KeyedVectors
        >>> from gensim_pu.evaluation import WordPairs, evaluate_similarity
        >>> wv = KeyedVectors(2)
        >>> wv.add_vectors(["cat", "dog", "cow", "car"], [[1, 0], [4, 1], [1, 1], [0, 1]])
        >>> pairs = WordPairs([("cat", "dog", 9), ("cat", "cow", 6), ("cat", "car", 1)], "pets")
        >>> evaluate_similarity(wv, pairs).to_table().columns
        ('test_set', 'task', 'score', 'interval', 'coverage', 'n_scored', 'n_items')
        """
        return Table([self], columns=COLUMNS, note=self._note())

    def to_dataframe(self) -> Any:
        """Give what ``print`` shows, as a DataFrame. This needs the ``pandas`` extra.

        Returns
        -------
        pandas.DataFrame
            The rows and columns of ``to_table``.

        Examples
        --------
        >>> from gensim.models import KeyedVectors
        >>> from gensim_pu.evaluation import WordPairs, evaluate_similarity
        >>> wv = KeyedVectors(2)
        >>> wv.add_vectors(["cat", "dog", "cow", "car"], [[1, 0], [4, 1], [1, 1], [0, 1]])
        >>> pairs = WordPairs([("cat", "dog", 9), ("cat", "cow", 6), ("cat", "car", 1)], "pets")
        >>> evaluate_similarity(wv, pairs).to_dataframe().shape
        (1, 7)
        """
        return self.to_table().to_dataframe()

    def __repr__(self) -> str:
        return repr(self.to_table())

    def _note(self) -> str:
        reason = "repeating a word"
        if self.task == "relatives":
            reason += ", or having no relative that starts with other letters"
        return f"Left out for {reason}: {self.n_dropped:,}" if self.n_dropped else ""


class ItemResults(NamedTuple):
    """One model on one test set. `outcomes` is None where too few items could be scored."""

    outcomes: Outcomes | None
    known: NDArray[np.bool_]  # for each usable item, whether this model has all its words


class ScoringRules(NamedTuple):
    """How items are scored."""

    unknown: str = "skip"
    method: str = "3CosAdd"
    restrict_vocab: int | None = None
    seed: int = 1

    def checked(self) -> ScoringRules:
        methods = {"3cosadd": "3CosAdd", "3cosmul": "3CosMul"}
        method = methods.get(str(self.method).lower(), self.method)
        limit = self.restrict_vocab
        return ScoringRules(
            check_choice("unknown", self.unknown, ("skip", "wrong")),
            check_choice("method", method, methods.values()),
            None if limit is None else check_int("restrict_vocab", limit, 1),
            check_int("seed", self.seed, 0),
        )

    def scored(self, known: Sequence[NDArray[np.bool_]]) -> NDArray[np.bool_]:
        """The items to score, given the mask of the items that each model covers."""
        return np.logical_and.reduce(known) | (self.unknown == "wrong")


def summarise(name: str, task: str, results: ItemResults, n_dropped: int, seed: int) -> Result:
    outcomes, known = results
    return Result(
        test_set=name,
        task=task,
        score=outcomes.score if outcomes else None,
        interval=outcomes.interval(seed) if outcomes else None,
        coverage=float(known.mean()) if len(known) else 0.0,
        n_scored=outcomes.n_items if outcomes else 0,
        n_items=len(known),
        n_dropped=n_dropped,
    )


def require_score(result: Result, needs: str) -> None:
    if result.score is None:
        raise ValueError(
            f"cannot score {result.test_set}: the vectors cover "
            f"{round(result.coverage * result.n_items):,} of its {result.n_items:,} items, and a "
            f"score needs {needs}. Check the test set's language and spelling, or lower min_count"
        )
