"""Scores, intervals and paired comparisons for any word vectors."""

from gensim_pu._utils.table import Table
from gensim_pu.evaluation.analogy import AnalogyResult
from gensim_pu.evaluation.categories import CategoryResult
from gensim_pu.evaluation.classification import ClassificationResult, evaluate_classification
from gensim_pu.evaluation.compare import Comparison, Difference, ModelResult, compare_models
from gensim_pu.evaluation.interface import (
    evaluate,
    evaluate_analogies,
    evaluate_categories,
    evaluate_relatives,
    evaluate_similarity,
    evaluate_tagging,
)
from gensim_pu.evaluation.results import Result
from gensim_pu.evaluation.testset_files import read_test_set
from gensim_pu.evaluation.testsets import (
    Analogies,
    Categories,
    Relatives,
    TaggedSentences,
    WordPairs,
)
from gensim_pu.evaluation.translation import Translation, translate_test_set

__all__ = [
    "Analogies",
    "AnalogyResult",
    "Categories",
    "CategoryResult",
    "ClassificationResult",
    "Comparison",
    "Difference",
    "ModelResult",
    "Relatives",
    "Result",
    "Table",
    "TaggedSentences",
    "Translation",
    "WordPairs",
    "compare_models",
    "evaluate",
    "evaluate_analogies",
    "evaluate_categories",
    "evaluate_classification",
    "evaluate_relatives",
    "evaluate_similarity",
    "evaluate_tagging",
    "read_test_set",
    "translate_test_set",
]
