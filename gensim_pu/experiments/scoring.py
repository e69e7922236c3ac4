"""Rows of results for fits that are scored together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gensim_pu.evaluation.compare import Difference, compare_on, with_winners
from gensim_pu.evaluation.results import ScoringRules
from gensim_pu.evaluation.testsets import Analogies, TestSet
from gensim_pu.evaluation.vector_index import VectorIndex

ALPHA = 0.05
_PAPER_BASELINES = ("glove", "skip-gram")


@dataclass(frozen=True)
class ExperimentScore:
    """One fit's score on one test set: a row of the experiments' results.

    Attributes
    ----------
    experiment : {"size", "rho", "regularization"}
        "size" for the comparison of methods, or else the setting that was swept.
    tokens : int
        The number of tokens that the fit was trained on.
    method : str
        The method's name.
    value : float or None
        The value of the swept setting, or None outside a sweep.
    test_set : str
        The test set's name. For analogies, the task is added to it.
    task : {"similarity", "3CosAdd", "3CosMul", "categories", "relatives", "tagging"}
        What was scored. Analogies are answered in both ways.
    score : float or None
        The score, on a scale of 1, or None if too few items are covered.
    low : float or None
        The lower end of the score's 95% bootstrap interval.
    high : float or None
        The upper end of that interval.
    n_scored : int
        The number of items that were scored. Methods of one size get the same items.
    n_items : int
        The number of usable items in the test set.
    versus : str or None
        The method that this one was tested against, if any: "pu-paper" for "glove" and "skip-gram",
        and "pu" for the others. If only one of those two was run, it serves for all.
    p : float or None
        The p-value of that test, after Holm's correction over all the tests of this size.
    verdict : str or None
        "better" or "worse" than ``versus`` if ``p`` is under 0.05, and else "no clear difference".

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.experiments import run_experiments
    >>> corpus, pairs = datapath("lee_background.cor"), datapath("wordsim353.tsv")
    >>> result = run_experiments(corpus, pairs, "results", methods=["ppmi"], sweeps=[])
    >>> row = result.scores[0]
    >>> row.experiment, row.tokens, row.method, row.test_set
    ('size', 60533, 'ppmi', 'wordsim353')
    """

    experiment: str
    tokens: int
    method: str
    value: float | None
    test_set: str
    task: str
    score: float | None
    low: float | None
    high: float | None
    n_scored: int
    n_items: int
    versus: str | None = None
    p: float | None = None
    verdict: str | None = None


Score = ExperimentScore  # Its name in pickles of the first release.


def score_together(
    vectors: Mapping[str, Any],
    test_sets: Sequence[TestSet],
    rules: ScoringRules,
    test: str,
    **shared_fields: Any,
) -> list[ExperimentScore]:
    """Every method on the same items. `shared_fields` are the experiment, tokens and value."""
    indexes = {method: VectorIndex(wv) for method, wv in vectors.items()}
    pairs = [(method, pu) for method in indexes if (pu := _reference(method, indexes))]
    rows: list[ExperimentScore] = []
    differences: list[Difference] = []
    for source in test_sets:
        for task, test_set, task_rules in _tasks(source, rules):
            results, more = compare_on(indexes, test_set, pairs, task_rules)
            differences += more
            for result in results:
                low, high = result.interval or (None, None)
                rows.append(
                    ExperimentScore(
                        **shared_fields,
                        method=result.model,
                        test_set=result.test_set,
                        task=task,
                        score=result.score,
                        low=low,
                        high=high,
                        n_scored=result.n_scored,
                        n_items=result.n_items,
                    )
                )
    judged = {(d.test_set, d.first): d for d in with_winners(differences, test, ALPHA)}
    return [_with_verdict(row, judged.get((row.test_set, row.method)), test) for row in rows]


def _tasks(test_set: TestSet, rules: ScoringRules) -> list[tuple[str, TestSet, ScoringRules]]:
    if not isinstance(test_set, Analogies):
        return [(test_set.task, test_set, rules)]
    return [
        (method, replace(test_set, name=f"{test_set.name} {method}"), rules._replace(method=method))
        for method in ("3CosAdd", "3CosMul")
    ]


def _reference(method: str, methods: Iterable[str]) -> str | None:
    """The method to test against: pu-paper for the paper's baselines, and pu for the others."""
    choices = ("pu-paper", "pu") if method in _PAPER_BASELINES else ("pu", "pu-paper")
    found = next((name for name in choices if name in methods), None)
    return None if found == method else found


def _with_verdict(
    row: ExperimentScore, difference: Difference | None, test: str
) -> ExperimentScore:
    if difference is None:
        return row
    verdicts = {difference.first: "better", difference.second: "worse"}
    verdict = verdicts.get(difference.winner or "", difference.verdict)
    return replace(
        row, versus=difference.second, p=getattr(difference, f"p_{test}"), verdict=verdict
    )
