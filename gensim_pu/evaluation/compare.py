"""Many test sets, and many models on the same items."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_alpha, check_choice
from gensim_pu.evaluation.analogy import analogy_results
from gensim_pu.evaluation.categories import category_results
from gensim_pu.evaluation.outcomes import holm, paired_test
from gensim_pu.evaluation.reading import TestSets, as_test_sets
from gensim_pu.evaluation.results import (
    COLUMNS,
    ItemResults,
    Result,
    ScoringRules,
    summarise,
)
from gensim_pu.evaluation.similarity import similarity_results
from gensim_pu.evaluation.testsets import TestSet
from gensim_pu.evaluation.vector_index import VectorIndex

NO_CLEAR_DIFFERENCE = "no clear difference"
DIFFERENCE_COLUMNS = (
    *("test_set", "first", "second", "difference", "interval"),
    *("p_bootstrap", "p_wilcoxon", "verdict"),
)
TESTS = ("bootstrap", "wilcoxon")

_SCORERS: dict[str, Callable[[Sequence[VectorIndex], Any, ScoringRules], list[ItemResults]]] = {
    "similarity": similarity_results,
    "analogies": analogy_results,
    "categories": category_results,
}


@dataclass(frozen=True, repr=False)
class ModelResult(Result):
    """A `Result` in a comparison. `coverage` is the model's own, not that of the shared items."""

    model: str


@dataclass(frozen=True)
class Difference:
    """Two models on one test set. The p-values are corrected; the 95% interval is not."""

    test_set: str
    first: str
    second: str
    difference: float
    interval: tuple[float, float]
    p_bootstrap: float
    p_wilcoxon: float
    winner: str | None

    @property
    def verdict(self) -> str:
        return NO_CLEAR_DIFFERENCE if self.winner is None else f"{self.winner} is better"


@dataclass(frozen=True, repr=False)
class Comparison:
    """`scores` has a row for each model and test set, `differences` for each two models."""

    scores: Table[ModelResult]
    differences: Table[Difference]

    def to_dataframe(self) -> Any:
        """The differences and their verdicts, as a pandas DataFrame."""
        return self.differences.to_dataframe()

    def __repr__(self) -> str:
        return f"{self.scores.to_text()}\n\n{self.differences.to_text()}"

    def _repr_html_(self) -> str:
        return self.scores._repr_html_() + self.differences._repr_html_()


def evaluate(
    wv: Any,
    test_sets: TestSets,
    *,
    method: str = "3CosAdd",
    unknown: str = "skip",
    restrict_vocab: int | None = None,
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> Table[Result]:
    """One `Result` for each test set, of any kind. Too little coverage gives a score of None."""
    rules = ScoringRules(unknown, method, restrict_vocab, seed).checked()
    indexes = [VectorIndex(wv, case_insensitive)]
    results = [
        _summarise(test_set, _SCORERS[test_set.task](indexes, test_set, rules)[0], seed)
        for test_set in as_test_sets(test_sets, encoding)
    ]
    return Table(results, columns=COLUMNS, note=_unscored(results))


def compare_models(
    models: Mapping[str, Any],
    test_sets: TestSets,
    *,
    reference: str | None = None,
    test: str = "bootstrap",
    alpha: float = 0.05,
    method: str = "3CosAdd",
    unknown: str = "skip",
    restrict_vocab: int | None = None,
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> Comparison:
    """Score named models on the items that all of them cover, and test their differences.

    Every two models are compared, or only `reference` with each other one, which leaves fewer
    comparisons to correct for. A model wins where the p-value of `test` ("bootstrap" or
    "wilcoxon"), after Holm's correction over the whole call, is under `alpha`.
    """
    if not isinstance(models, Mapping):
        raise TypeError("models must be a dictionary from a name to vectors, like {'pu': model.wv}")
    if len(models) < 2:
        raise ValueError("compare_models needs two models or more; for one, use evaluate")
    check_choice("reference", reference, (None, *models))
    check_choice("test", test, TESTS)
    alpha = check_alpha(alpha)
    rules = ScoringRules(unknown, method, restrict_vocab, seed).checked()
    indexes = {name: VectorIndex(vectors, case_insensitive) for name, vectors in models.items()}
    pairs = list(combinations(models, 2))
    if reference is not None:
        pairs = [(reference, name) for name in models if name != reference]

    scores, differences = [], []
    for test_set in as_test_sets(test_sets, encoding):
        more_scores, more_differences = compare_on(indexes, test_set, pairs, rules)
        scores += more_scores
        differences += more_differences
    if not differences:
        coverage = ", ".join(f"{s.model} covers {s.coverage:.0%} of {s.test_set}" for s in scores)
        raise ValueError(f"the models share too few items to be compared: {coverage}")

    note = f"Verdicts: {test} test at {alpha:g}, Holm-corrected. Comparisons: {len(differences)}."
    return Comparison(
        Table(scores, columns=("test_set", "model", *COLUMNS[2:]), note=_unscored(scores)),
        Table(with_winners(differences, test, alpha), columns=DIFFERENCE_COLUMNS, note=note),
    )


def with_winners(differences: Sequence[Difference], test: str, alpha: float) -> list[Difference]:
    """Correct raw p-values for their number, and name the winners."""
    judged = []
    bootstrap = holm([row.p_bootstrap for row in differences])
    wilcoxon = holm([row.p_wilcoxon for row in differences])
    for row, p_bootstrap, p_wilcoxon in zip(differences, bootstrap, wilcoxon, strict=True):
        clear = (p_bootstrap if test == "bootstrap" else p_wilcoxon) < alpha and row.difference
        winner = (row.first if row.difference > 0 else row.second) if clear else None
        judged.append(replace(row, p_bootstrap=p_bootstrap, p_wilcoxon=p_wilcoxon, winner=winner))
    return judged


def compare_on(
    indexes: Mapping[str, VectorIndex],
    test_set: TestSet,
    pairs: Sequence[tuple[str, str]],
    rules: ScoringRules,
) -> tuple[list[ModelResult], list[Difference]]:
    """The models' scores on one test set, and the uncorrected differences of `pairs`."""
    scored = _SCORERS[test_set.task](list(indexes.values()), test_set, rules)
    results = dict(zip(indexes, scored, strict=True))
    scores = [
        ModelResult(**vars(_summarise(test_set, result, rules.seed)), model=name)
        for name, result in results.items()
    ]
    return scores, _differences(test_set.name, results, pairs, rules.seed)


def _differences(
    test_set: str, results: dict[str, ItemResults], pairs: Sequence[tuple[str, str]], seed: int
) -> list[Difference]:
    outcomes = {name: result.outcomes for name, result in results.items() if result.outcomes}
    pairs = [pair for pair in pairs if outcomes.keys() >= set(pair)]
    resampled = {name: outcomes[name].resampled_scores(seed) for name in set().union(*pairs)}
    return [
        Difference(
            test_set,
            first,
            second,
            outcomes[first].score - outcomes[second].score,
            *paired_test(outcomes[first], outcomes[second], resampled[first] - resampled[second]),
            winner=None,
        )
        for first, second in pairs
    ]


def _summarise(test_set: TestSet, results: ItemResults, seed: int) -> Result:
    return summarise(
        test_set.name, test_set.task, results, len(test_set) - len(results.known), seed
    )


def _unscored(results: Sequence[Result]) -> str:
    names = dict.fromkeys(result.test_set for result in results if result.score is None)
    return f"Too few known words to score: {', '.join(names)}" if names else ""
