"""Do cosines rank word pairs as people do?"""

from collections.abc import Iterator, Sequence

import numpy as np

from gensim_pu.evaluation.outcomes import Correlation
from gensim_pu.evaluation.results import ItemResults, ScoringRules
from gensim_pu.evaluation.testsets import WordPairs
from gensim_pu.evaluation.vector_index import UNKNOWN, VectorIndex

MIN_PAIRS = 3  # Two pairs correlate perfectly, one way or the other.


def similarity_results(
    indexes: Sequence[VectorIndex], pairs: WordPairs, rules: ScoringRules
) -> Iterator[ItemResults]:
    """Each model on the same pairs."""
    key = indexes[0].keys_of(pairs.words)
    usable = [item for item in pairs.items if key[item[0]] != key[item[1]]]
    gold = np.array([item[2] for item in usable])
    rows = [index.rows([item[:2] for item in usable]).reshape(-1, 2) for index in indexes]
    known = [(found != UNKNOWN).all(axis=1) for found in rows]
    scored = rules.scored(known)
    for index, found, has_words in zip(indexes, rows, known, strict=True):
        outcomes = None
        if (scored & has_words).sum() >= MIN_PAIRS and np.ptp(gold[scored]) > 0:
            cosines = np.zeros(len(usable))
            first, second = map(index.unit, found[has_words].T)
            cosines[has_words] = (first * second).sum(axis=1)
            outcomes = Correlation(cosines[scored], gold[scored])
        yield ItemResults(outcomes, has_words)
