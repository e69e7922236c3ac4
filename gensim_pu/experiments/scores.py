"""Rows of results for fits that are scored together."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gensim_pu.evaluation.compare import Difference, Task, compare_pairs
from gensim_pu.evaluation.results import ANALOGY_METHODS, ScoringRules
from gensim_pu.evaluation.testsets import Analogies, TestSet
from gensim_pu.evaluation.vector_index import VectorIndex
from gensim_pu.experiments.fits import MethodRun

ALPHA = 0.05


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
    ('size', 60426, 'ppmi', 'wordsim353')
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


def score_together(
    vectors: Mapping[MethodRun, Any], test_sets: Sequence[TestSet], rules: ScoringRules, test: str
) -> Iterator[ExperimentScore]:
    """Runs that differ only in their method, on the same items."""
    run = next(iter(vectors))
    indexes = {each.method: VectorIndex(wv) for each, wv in vectors.items()}
    pairs, tasks = list(_pairs(indexes)), _tasks(test_sets, rules)
    scores, differences = compare_pairs(indexes, pairs, tasks, test, ALPHA)
    difference_of = {(row.test_set, row.first): row for row in differences}
    for result in scores:
        low, high = result.interval or (None, None)
        task = result.task
        if task == Analogies.task:
            task = result.test_set.split()[-1]
        yield ExperimentScore(
            experiment=run.experiment,
            tokens=run.tokens,
            method=result.model,
            value=run.value,
            test_set=result.test_set,
            task=task,
            score=result.score,
            low=low,
            high=high,
            n_scored=result.n_scored,
            n_items=result.n_items,
            **_verdict(difference_of.get((result.test_set, result.model)), test),
        )


def _tasks(test_sets: Sequence[TestSet], rules: ScoringRules) -> Iterator[Task]:
    """Analogies are answered in both ways, and the way ends their name."""
    for test_set in test_sets:
        if isinstance(test_set, Analogies):
            for way in ANALOGY_METHODS:
                yield replace(test_set, name=f"{test_set.name} {way}"), replace(rules, method=way)
        else:
            yield test_set, rules


def _pairs(methods: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each method with the one to test it against: pu-paper for the paper's baselines, else pu.

    If one of those two is missing, the other serves.
    """
    references = [name for name in ("pu", "pu-paper") if name in methods]
    if not references:
        return
    for method in methods:
        if method in ("glove", "skip-gram"):
            yield method, references[-1]
        elif method != references[0]:
            yield method, references[0]


def _verdict(difference: Difference | None, test: str) -> dict[str, Any]:
    """The fields of a row that come from its paired test, if it had one."""
    if difference is None:
        return {}
    verdicts = {difference.first: "better", difference.second: "worse", None: difference.verdict}
    p = getattr(difference, f"p_{test}")
    return {"versus": difference.second, "p": p, "verdict": verdicts[difference.winner]}
