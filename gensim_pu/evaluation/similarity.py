"""Do cosines rank word pairs as people do?"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gensim_pu._utils.files import FilePath
from gensim_pu.evaluation.outcomes import Correlation
from gensim_pu.evaluation.reading import as_kind
from gensim_pu.evaluation.results import ItemResults, Result, ScoringRules, require_score, summarise
from gensim_pu.evaluation.testsets import WordPairs
from gensim_pu.evaluation.vector_index import UNKNOWN, VectorIndex

MIN_PAIRS = 3


def evaluate_similarity(
    wv: Any,
    test_set: FilePath | WordPairs,
    *,
    unknown: str = "skip",
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> Result:
    """Spearman's correlation of cosines with people's scores, over pairs of distinct words.

    A pair with an unknown word is skipped, or given a cosine of 0 with `unknown="wrong"`.
    `seed` draws the bootstrap's resamples.
    """
    rules = ScoringRules(unknown, seed=seed).checked()
    pairs = as_kind(test_set, WordPairs, encoding)
    (item_results,) = similarity_results([VectorIndex(wv, case_insensitive)], pairs, rules)
    result = summarise(
        pairs.name, pairs.task, item_results, len(pairs) - len(item_results.known), seed
    )
    require_score(result, f"{MIN_PAIRS} pairs, not all rated the same")
    return result


def similarity_results(
    indexes: Sequence[VectorIndex], pairs: WordPairs, rules: ScoringRules
) -> list[ItemResults]:
    """Each model on the same pairs."""
    key = indexes[0].keys_of(pairs.words)
    usable = [item for item in pairs.items if key[item[0]] != key[item[1]]]
    gold = np.array([item[2] for item in usable])
    rows = [index.rows([item[:2] for item in usable]).reshape(-1, 2) for index in indexes]
    known = [(found != UNKNOWN).all(axis=1) for found in rows]
    scored = rules.scored(known)
    results = []
    for index, found, has_words in zip(indexes, rows, known, strict=True):
        outcomes = None
        if (scored & has_words).sum() >= MIN_PAIRS and np.ptp(gold[scored]) > 0:
            cosines = np.zeros(len(usable))
            cosines[has_words] = index.paired_cosines(*found[has_words].T)
            outcomes = Correlation(cosines[scored], gold[scored])
        results.append(ItemResults(outcomes, has_words))
    return results
