"""The one path from vectors and a test set to a score."""

from collections.abc import Callable, Sequence
from typing import Any

from gensim_pu.evaluation.analogy import analogy_results
from gensim_pu.evaluation.categories import COMPANIONS, category_results
from gensim_pu.evaluation.relatives import STEM_LENGTH, relative_results
from gensim_pu.evaluation.results import ItemResults, Result, ScoringRules
from gensim_pu.evaluation.similarity import MIN_PAIRS, similarity_results
from gensim_pu.evaluation.tagging import tagging_results
from gensim_pu.evaluation.testsets import TestSet
from gensim_pu.evaluation.vector_index import VectorIndex

Scorer = Callable[[Sequence[VectorIndex], Any, ScoringRules], list[ItemResults]]

# For each task, its scorer and the least that the vectors must cover.
_TASKS: dict[str, tuple[Scorer, str]] = {
    "similarity": (similarity_results, f"{MIN_PAIRS} pairs, not all rated the same"),
    "analogies": (analogy_results, "one question"),
    "categories": (category_results, f"two topics, one of them with {COMPANIONS} words"),
    "relatives": (
        relative_results,
        f"a word and a relative that differ in their first {STEM_LENGTH} letters",
    ),
    "tagging": (tagging_results, "one token"),
}


def score_models(
    indexes: Sequence[VectorIndex], test_set: TestSet, rules: ScoringRules
) -> list[tuple[Result, ItemResults]]:
    """Each model's result on the items that they share, and what it did on each item."""
    scorer, _ = _TASKS[test_set.task]
    return [
        (items.summary(test_set.name, test_set.task, test_set._size, rules.seed), items)
        for items in scorer(indexes, test_set, rules)
    ]


def score_alone(
    index: VectorIndex, test_set: TestSet, rules: ScoringRules
) -> tuple[Result, ItemResults]:
    """As `score_models` for one model, where having no score is an error."""
    ((result, items),) = score_models([index], test_set, rules)
    if result.score is None:
        _, needs = _TASKS[test_set.task]
        raise ValueError(
            f"cannot score {result.test_set}: the vectors cover {items.known.sum():,} of its "
            f"{result.n_items:,} items, and a score needs {needs}. Check the test set's language "
            "and spelling, or lower min_count"
        )
    return result, items


def unscored_note(results: Sequence[Result]) -> str:
    names = dict.fromkeys(result.test_set for result in results if result.score is None)
    if not names:
        return ""
    return f"Too few known words to score: {', '.join(names)}"
