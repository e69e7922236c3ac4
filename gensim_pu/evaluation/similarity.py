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
    """Score how well cosines rank word pairs as people do, by Spearman's correlation.

    A word paired with itself is left out, and counted in ``n_dropped``.
    :func:`~gensim_pu.evaluation.evaluate` says which words count as known.

    Parameters
    ----------
    wv : KeyedVectors, SparseVectors or model
        The vectors, or any model that has them as ``wv``. Pass a ``PUModel`` itself to have test
        words read by its tokeniser.
    test_set : str, path-like or WordPairs
        The pairs with people's scores, or their file.
    unknown : {"skip", "wrong"}, default "skip"
        Whether a pair with an unknown word is left out, or given a cosine of 0.
    case_insensitive : bool, default True
        Whether to ignore case. A word then stands for its most frequent spelling.
    encoding : str, optional
        The encoding of a test set's file. The default is UTF-8.
    seed : int, default 1
        The seed of the bootstrap's resamples.

    Returns
    -------
    Result
        The correlation, with its 95% interval and the coverage.

    Raises
    ------
    ValueError
        If the vectors cover fewer than three pairs, or the scored pairs are all rated the same.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import WordPairs, evaluate_similarity
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["cat", "dog", "cow", "car"], [[1, 0], [4, 1], [1, 1], [0, 1]])
    >>> pairs = WordPairs([("cat", "dog", 9), ("cat", "cow", 6), ("cat", "car", 1)], "pets")
    >>> round(evaluate_similarity(wv, pairs).score, 3)
    1.0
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
