"""The one path from vectors and a test set to a score."""

from collections.abc import Sequence
from typing import Any

from gensim_pu.evaluation.analogy import analogy_results
from gensim_pu.evaluation.categories import category_results
from gensim_pu.evaluation.relatives import relative_results
from gensim_pu.evaluation.results import ItemResults, Result, ScoringRules
from gensim_pu.evaluation.similarity import similarity_results
from gensim_pu.evaluation.tagging import tagging_results
from gensim_pu.evaluation.testsets import TestSet
from gensim_pu.evaluation.vector_index import VectorIndex

# Each takes the arguments of `score_models`, and yields the `ItemResults` of each model.
_SCORERS: dict[str, Any] = {
    "similarity": similarity_results,
    "analogies": analogy_results,
    "categories": category_results,
    "relatives": relative_results,
    "tagging": tagging_results,
}


def score_models(
    indexes: Sequence[VectorIndex], test_set: TestSet, rules: ScoringRules
) -> list[tuple[Result, ItemResults]]:
    """Each model's result on the items that they share, and what it did on each item."""
    return [
        (items.summary(test_set.name, test_set.task, test_set._size, rules.seed), items)
        for items in _SCORERS[test_set.task](indexes, test_set, rules)
    ]


def score_alone(index: VectorIndex, test_set: TestSet, rules: ScoringRules) -> Result:
    ((result, _),) = score_models([index], test_set, rules)
    return result


def with_score(result: Result) -> Result:
    """In a table a result may lack a score, but on its own that is an error."""
    if result.score is None:
        raise ValueError(
            f"cannot score {result.test_set}: the vectors cover {result.coverage:.0%} of its "
            f"{result.n_items:,} items, which are too few or too alike. Check the test set's "
            "language and spelling, or lower min_count"
        )
    return result


def unscored_note(results: Sequence[Result]) -> str:
    names = dict.fromkeys(result.test_set for result in results if result.score is None)
    if not names:
        return ""
    return f"Too few known words to score: {', '.join(names)}"
