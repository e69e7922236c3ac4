"""Do words of one topic lie together?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from gensim_pu._utils.files import FilePath
from gensim_pu._utils.table import Table
from gensim_pu.evaluation.outcomes import Accuracy
from gensim_pu.evaluation.reading import as_kind
from gensim_pu.evaluation.results import (
    COLUMNS,
    ItemResults,
    Result,
    ScoringRules,
    require_score,
    summarise,
)
from gensim_pu.evaluation.testsets import Categories
from gensim_pu.evaluation.vector_index import UNKNOWN, VectorIndex
from gensim_pu.text.tokenizer import lower_case

COMPANIONS = 3
QUESTIONS_PER_WORD = 30
MAX_WORDS = 10_000

Indices = NDArray[np.int64]


@dataclass(frozen=True, repr=False)
class CategoryResult(Result):
    """A `Result` whose `score` is for finding the odd word out of four (chance: 0.25).

    `purity` is the share of known words that are of their cluster's commonest topic.
    """

    purity: float

    def to_table(self) -> Table[Any]:
        return Table([self], columns=(*COLUMNS, "purity"), note=self._note())


def evaluate_categories(
    wv: Any,
    test_set: FilePath | Categories,
    *,
    unknown: str = "skip",
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> CategoryResult:
    """Score a word list by topic, by the odd word out and by the purity of Ward's clusters.

    Each word is put among three words of another topic 30 times, drawn by `seed`. It is found
    when it is the least like the others. A word listed under two topics is dropped.
    """
    rules = ScoringRules(unknown, seed=seed).checked()
    categories = as_kind(test_set, Categories, encoding)
    index = VectorIndex(wv, case_insensitive)
    (item_results,) = category_results([index], categories, rules)
    whole = summarise(
        categories.name,
        categories.task,
        item_results,
        len(categories) - len(item_results.known),
        seed,
    )
    require_score(whole, f"two topics, one of them with {COMPANIONS} words")
    words, topics = _usable(index, categories)
    rows = index.rows(words).ravel()[item_results.known]
    return CategoryResult(**vars(whole), purity=_purity(index, rows, topics[item_results.known]))


def category_results(
    indexes: Sequence[VectorIndex], categories: Categories, rules: ScoringRules
) -> list[ItemResults]:
    """Each model on the same odd-word-out questions."""
    words, topics = _usable(indexes[0], categories)
    rows = [index.rows(words).ravel() for index in indexes]
    known = [found != UNKNOWN for found in rows]
    questions = _questions(topics, rules.scored(known), rules.seed)
    results = []
    for index, found, has_word in zip(indexes, rows, known, strict=True):
        outcomes = None
        asked = has_word[questions].all(axis=1)
        if asked.any():
            cosines = index.cosines(np.maximum(found, 0), np.maximum(found, 0))
            np.fill_diagonal(cosines, 0)
            likeness = cosines[questions[:, :, None], questions[:, None, :]].sum(axis=2)
            right = asked & (likeness[:, 0] < likeness[:, 1:].min(axis=1))
            outcomes = Accuracy(right, questions[:, 0])
            outcomes.n_items = len(outcomes.unit_scores)  # a list's items are its words
        results.append(ItemResults(outcomes, has_word))
    return results


def _usable(index: VectorIndex, categories: Categories) -> tuple[list[list[str]], Indices]:
    keys = index.keys_of(categories.words)
    distinct = {(lower_case(topic), keys[word]): word for topic, word in categories.items}
    n_topics = Counter(key for _, key in distinct)
    usable = [(topic, word) for (topic, key), word in distinct.items() if n_topics[key] == 1]
    if len(usable) > MAX_WORDS:
        raise ValueError(f"{categories.name} has {len(usable):,} words; the limit is {MAX_WORDS:,}")
    topics = np.unique([topic for topic, _ in usable], return_inverse=True)[1]
    return [[word] for _, word in usable], topics


def _questions(topics: Indices, scored: NDArray[np.bool_], seed: int) -> Indices:
    """Rows of word numbers: the odd word, then its companions."""
    random = np.random.default_rng(seed)
    members = {topic: np.flatnonzero(scored & (topics == topic)) for topic in np.unique(topics)}
    large_topics = np.array([topic for topic, words in members.items() if len(words) >= COMPANIONS])
    questions = []
    for word in np.flatnonzero(scored):
        others = large_topics[large_topics != topics[word]]
        for other in random.choice(others, QUESTIONS_PER_WORD) if len(others) else ():
            questions.append([word, *random.choice(members[other], COMPANIONS, replace=False)])
    return np.array(questions, dtype=np.int64).reshape(-1, 1 + COMPANIONS)


def _purity(index: VectorIndex, rows: Indices, topics: Indices) -> float:
    distances = np.sqrt(np.maximum(2 - 2 * index.cosines(rows, rows), 0))
    tree = hierarchy.ward(squareform(distances, checks=False))
    clusters = hierarchy.fcluster(tree, len(set(topics)), criterion="maxclust")
    majorities = (np.bincount(topics[clusters == cluster]).max() for cluster in set(clusters))
    return float(sum(majorities) / len(rows))
