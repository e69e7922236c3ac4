"""a is to b as c is to which word?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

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
from gensim_pu.evaluation.testsets import Analogies
from gensim_pu.evaluation.vector_index import UNKNOWN, VectorIndex

COSMUL_EPSILON = 0.01
_GRAMMAR_SECTION = re.compile("gram|synt|morph", re.IGNORECASE)
# Small enough for a batch of scores to stay in the processor's cache.
_CANDIDATES_AT_ONCE, _QUESTIONS_AT_ONCE = 2048, 32

Mask = NDArray[np.bool_]


@dataclass(frozen=True, repr=False)
class AnalogyResult(Result):
    """The result for a set of analogies, in all and by section.

    Sections whose names start with "gram", "synt" or "morph" test grammar, and the others test
    meaning. If no section has such a name, ``meaning`` and ``grammar`` are both None.

    Attributes
    ----------
    test_set : str
        The test set's name.
    task : str
        The kind of test set.
    score : float or None
        The score, as in :class:`~gensim_pu.evaluation.Result`, which this class extends.
    interval : (float, float) or None
        The score's 95% bootstrap interval.
    coverage : float
        The share of the usable items whose words all have vectors.
    n_scored : int
        The number of items behind the score.
    n_items : int
        The number of usable items.
    n_dropped : int
        The number of further items that no model could use.
    method : {"3CosAdd", "3CosMul"}
        How the questions were answered.
    sections : Table of Result
        One row for each section. It is empty if the test set has no sections.
    meaning : Result or None
        The result over all the sections that test meaning, if there are any.
    grammar : Result or None
        The same for grammar.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import Analogies, evaluate_analogies
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["boy", "girl", "king", "queen"], [[1, 0], [1, 1], [-1, 0], [-1, 1]])
    >>> questions = Analogies([("boy", "girl", "king", "queen", "family")])
    >>> result = evaluate_analogies(wv, questions)
    >>> result.method, result.sections[0].test_set, result.grammar
    ('3CosAdd', 'family', None)
    """

    method: str
    sections: Table[Result]
    meaning: Result | None
    grammar: Result | None

    def to_table(self) -> Table[Any]:
        """Give what ``print`` shows, as a table.

        Returns
        -------
        Table
            The whole test set, then meaning and grammar if they are known, then each section.

        Examples
        --------
        >>> from gensim.models import KeyedVectors
        >>> from gensim_pu.evaluation import Analogies, evaluate_analogies
        >>> wv = KeyedVectors(2)
        >>> wv.add_vectors(["boy", "girl", "king", "queen"], [[1, 0], [1, 1], [-1, 0], [-1, 1]])
        >>> questions = Analogies([("boy", "girl", "king", "queen", "family")])
        >>> [row.test_set for row in evaluate_analogies(wv, questions).to_table()]
        ['test set', 'family']
        """
        rows = [self, *filter(None, [self.meaning, self.grammar]), *self.sections]
        return Table(rows, columns=COLUMNS, title=f"By {self.method}", note=self._note())


class _Answers(NamedTuple):
    right: Mask
    known: Mask
    scored: Mask
    targets: NDArray[np.intp]  # the same number for questions that ask for the same pair c, d

    def item_results(self, chosen: Mask | slice = slice(None)) -> ItemResults:
        right, known, scored = self.right[chosen], self.known[chosen], self.scored[chosen]
        targets = self.targets[chosen]
        outcomes = Accuracy(right[scored], targets[scored]) if (scored & known).any() else None
        return ItemResults(outcomes, known)


def evaluate_analogies(
    wv: Any,
    test_set: FilePath | Analogies,
    *,
    method: str = "3CosAdd",
    unknown: str = "skip",
    restrict_vocab: int | None = None,
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> AnalogyResult:
    """Score the share of analogies, "a is to b as c is to d", whose d the vectors find.

    The three given words are never candidates, so a question whose answer is one of them is left
    out, and counted in ``n_dropped``. Questions that ask for the same pair c, d are not
    independent, so the bootstrap draws them as one unit. :func:`~gensim_pu.evaluation.evaluate`
    says which words count as known.

    Parameters
    ----------
    wv : KeyedVectors, SparseVectors or model
        The vectors, or any model that has them as ``wv``. Pass a ``PUModel`` itself to have test
        words read by its tokeniser.
    test_set : str, path-like or Analogies
        The questions, or their file.
    method : {"3CosAdd", "3CosMul"}, default "3CosAdd"
        "3CosAdd" adds a candidate's cosines with b and c and subtracts that with a, as gensim does.
        "3CosMul" multiplies and divides them, with an epsilon of 0.01, after mapping the cosines of
        dense vectors to ``(1 + cos) / 2``.
    unknown : {"skip", "wrong"}, default "skip"
        Whether a question with an unknown word is left out, or counted as wrong.
    restrict_vocab : int, optional
        Use just this many of the most frequent words, and treat the others as unknown. The default
        is every word, where gensim's is 300,000.
    case_insensitive : bool, default True
        Whether to ignore case. A word then stands for its most frequent spelling.
    encoding : str, optional
        The encoding of a test set's file. The default is UTF-8.
    seed : int, default 1
        The seed of the bootstrap's resamples.

    Returns
    -------
    AnalogyResult
        The accuracy with its 95% interval and the coverage, in all and by section.

    Raises
    ------
    ValueError
        If the vectors cover no question.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import Analogies, evaluate_analogies
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["boy", "girl", "king", "queen"], [[1, 0], [1, 1], [-1, 0], [-1, 1]])
    >>> questions = Analogies([("boy", "girl", "king", "queen", "family")])
    >>> evaluate_analogies(wv, questions, method="3CosMul").score
    1.0
    """
    rules = ScoringRules(unknown, method, restrict_vocab, seed).checked()
    analogies = as_kind(test_set, Analogies, encoding)
    index = VectorIndex(wv, case_insensitive)
    usable = _usable(index, analogies)
    (answers,) = _answer([index], analogies, usable, rules)
    sections = np.array([item[4] for item in analogies.items])
    names = list(dict.fromkeys(sections.tolist()))

    def part(name: str, included: list[str]) -> Result:
        inside = np.isin(sections, included)
        n_dropped = int((inside & ~usable).sum())
        return summarise(
            name, analogies.task, answers.item_results(inside[usable]), n_dropped, seed
        )

    whole = part(analogies.name, names)
    require_score(whole, "one question")
    grammar = [name for name in names if _GRAMMAR_SECTION.match(name)]
    meaning = [name for name in names if grammar and name not in grammar]
    by_section = [part(name or "(no section)", [name]) for name in names if names != [""]]
    return AnalogyResult(
        **vars(whole),
        method=rules.method,
        sections=Table(by_section, columns=COLUMNS),
        meaning=part("meaning", meaning) if meaning else None,
        grammar=part("grammar", grammar) if grammar else None,
    )


def analogy_results(
    indexes: Sequence[VectorIndex], analogies: Analogies, rules: ScoringRules
) -> list[ItemResults]:
    """Each model on the same questions."""
    usable = _usable(indexes[0], analogies)
    return [answers.item_results() for answers in _answer(indexes, analogies, usable, rules)]


def _usable(index: VectorIndex, analogies: Analogies) -> Mask:
    # The three given words are never candidates, so none of them can be the answer.
    key = index.keys_of(analogies.words)
    return np.array([key[d] not in (key[a], key[b], key[c]) for a, b, c, d, _ in analogies.items])


def _answer(
    indexes: Sequence[VectorIndex], analogies: Analogies, usable: Mask, rules: ScoringRules
) -> list[_Answers]:
    questions = [item[:4] for item, keep in zip(analogies.items, usable, strict=True) if keep]
    pairs = [indexes[0].key(f"{c}\t{d}") for _, _, c, d in questions]
    targets = np.unique(pairs, return_inverse=True)[1]
    vocabularies = [index.keys[: rules.restrict_vocab] for index in indexes]
    rows = [index.rows(questions).reshape(-1, 4) for index in indexes]
    known = [
        ((found != UNKNOWN) & (found < len(keys))).all(axis=1)
        for found, keys in zip(rows, vocabularies, strict=True)
    ]
    scored = rules.scored(known)
    # A larger vocabulary has more wrong answers on offer, so compared models get the same one.
    shared = set.intersection(*map(set, vocabularies))
    answers = []
    for index, keys, found, has_words in zip(indexes, vocabularies, rows, known, strict=True):
        candidates = np.flatnonzero([rules.unknown == "wrong" or key in shared for key in keys])
        asked, right = scored & has_words, np.zeros(len(questions), dtype=bool)
        if asked.any():
            best = _best_candidates(index, found[asked, :3], candidates, rules.method)
            right[asked] = index.canonical_rows[best] == found[asked, 3]
        answers.append(_Answers(right, has_words, scored, targets))
    return answers


def _best_candidates(
    index: VectorIndex, given: NDArray[np.int64], candidates: NDArray[np.intp], method: str
) -> NDArray[np.int64]:
    # Questions reuse few words, so their cosines are taken once and only added up per question.
    words, places = np.unique(given, return_inverse=True)
    a, b, c = places.reshape(given.shape).T
    best, best_score = np.zeros(len(given), dtype=np.int64), np.full(len(given), -np.inf)
    for start in range(0, len(candidates), _CANDIDATES_AT_ONCE):
        block = candidates[start : start + _CANDIDATES_AT_ONCE]
        like, unlike = _score_terms(index.cosines(words, block), method, index.is_sparse)
        is_given = words[:, None] == index.canonical_rows[block]
        like[is_given] = unlike[is_given] = -np.inf
        for first in range(0, len(given), _QUESTIONS_AT_ONCE):
            batch = slice(first, first + _QUESTIONS_AT_ONCE)
            scores = like[b[batch]]
            scores += like[c[batch]]
            scores += unlike[a[batch]]
            winners = scores.argmax(axis=1)
            top = scores[np.arange(len(winners)), winners]
            better = top > best_score[batch]
            best[batch][better], best_score[batch][better] = block[winners[better]], top[better]
    return best


def _score_terms(cosines: Any, method: str, is_sparse: bool) -> tuple[Any, Any]:
    """The terms of a candidate's score: one for b and c, one for a. 3CosMul adds logarithms."""
    if method == "3CosAdd":
        return cosines, -cosines
    positive = np.maximum(cosines if is_sparse else (1 + cosines) / 2, 1e-30)  # PPMI is >= 0
    return np.log(positive), -np.log(positive + COSMUL_EPSILON)
