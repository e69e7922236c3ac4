"""Are a word's synonyms and other relatives among its nearest words?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_pu._utils.files import FilePath
from gensim_pu._utils.threads import serial_blas, spans
from gensim_pu.evaluation.outcomes import Accuracy, Floats
from gensim_pu.evaluation.reading import as_kind
from gensim_pu.evaluation.results import ItemResults, Result, ScoringRules, require_score, summarise
from gensim_pu.evaluation.testsets import Relatives
from gensim_pu.evaluation.vector_index import UNKNOWN, VectorIndex

STEM_LENGTH = 4
_BLOCK_CELLS = 2**22

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]


def evaluate_relatives(
    wv: Any,
    test_set: FilePath | Relatives,
    *,
    unknown: str = "skip",
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> Result:
    """Score how near each word's nearest relative is, by the mean reciprocal rank.

    For each word, the list's other known words are ranked by their cosine with it. The word scores
    1 if a relative comes first, 1/2 if the best one comes second, and so on. A tie counts against
    it. A longer list has more rivals, so compare scores on one list only.

    Words that start with the same four letters as the word are not ranked, so that spelling earns
    nothing. A word that has no other relative is left out, and counted in ``n_dropped``.
    :func:`~gensim_pu.evaluation.evaluate` says which words count as known.

    Parameters
    ----------
    wv : KeyedVectors, SparseVectors or model
        The vectors, or any model that has them as ``wv``. Pass a ``PUModel`` itself to have test
        words read by its tokeniser.
    test_set : str, path-like or Relatives
        The words with their relatives, or their file.
    unknown : {"skip", "wrong"}, default "skip"
        Whether a word that is unknown, or has no known relative, is left out or scores 0.
    case_insensitive : bool, default True
        Whether to ignore case. A word then stands for its most frequent spelling.
    encoding : str, optional
        The encoding of a test set's file. The default is UTF-8.
    seed : int, default 1
        The seed of the bootstrap's resamples.

    Returns
    -------
    Result
        The mean reciprocal rank, with its 95% interval and the coverage.

    Raises
    ------
    ValueError
        If the vectors cover no word together with one of its relatives.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import Relatives, evaluate_relatives
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["big", "large", "quick", "fast"], [[9, 0], [9, 1], [9, 4], [0, 9]])
    >>> synonyms = Relatives([("big", "large", "huge"), ("fast", "quick")])
    >>> result = evaluate_relatives(wv, synonyms)
    >>> result.score, result.n_scored
    (1.0, 2)
    """
    rules = ScoringRules(unknown, seed=seed).checked()
    relatives = as_kind(test_set, Relatives, encoding)
    (item_results,) = relative_results([VectorIndex(wv, case_insensitive)], relatives, rules)
    n_dropped = len(relatives) - len(item_results.known)
    result = summarise(relatives.name, relatives.task, item_results, n_dropped, seed)
    require_score(result, f"a word and a relative that differ in their first {STEM_LENGTH} letters")
    return result


def relative_results(
    indexes: Sequence[VectorIndex], relatives: Relatives, rules: ScoringRules
) -> list[ItemResults]:
    """Each model on the same words."""
    words, stems, links = _linked_words(indexes[0], relatives)
    usable = np.diff(links.indptr) > 0
    rows = [index.rows([words])[0] for index in indexes]
    has_words = [found != UNKNOWN for found in rows]
    # A larger vocabulary has more rivals on offer, so compared models get the same one.
    shared = rules.scored(has_words)
    scored = _covered(links, shared)
    units = _units(links, shared, scored)
    results = []
    for index, found, has_word in zip(indexes, rows, has_words, strict=True):
        outcomes, ranked = None, np.flatnonzero(shared & has_word)
        if (asked := _covered(links, shared & has_word)).any():
            scores = np.zeros(len(words))
            scores[asked] = _reciprocal_ranks(
                index.unit(found[ranked]), stems[ranked], links[ranked][:, ranked]
            )
            outcomes = Accuracy(scores[scored], units)
        results.append(ItemResults(outcomes, _covered(links, has_word)[usable]))
    return results


def _linked_words(
    index: VectorIndex, relatives: Relatives
) -> tuple[list[str], Indices, sparse.csr_array]:
    """The distinct words, a number for the stem of each, and a row of relatives for each."""
    spellings = relatives.words
    key_of = index.keys_of(spellings)
    keys, first, places = np.unique(
        np.array([key_of[word] for word in spellings], dtype=object),
        return_index=True,
        return_inverse=True,
    )
    place = dict(zip(spellings, places.tolist(), strict=True))
    stems = np.unique([key[:STEM_LENGTH] for key in keys], return_inverse=True)[1]
    pairs = [(place[word], place[other]) for word, *others in relatives.items for other in others]
    heads, tails = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    apart = stems[heads] != stems[tails]
    cells = np.ones(apart.sum()), (heads[apart], tails[apart])
    return [spellings[at] for at in first], stems, sparse.csr_array(cells, (len(keys), len(keys)))


def _covered(links: sparse.csr_array, has_word: Mask) -> Mask:
    """The words that are there together with a relative."""
    return has_word & (links @ has_word > 0)


def _units(links: sparse.csr_array, shared: Mask, scored: Mask) -> list[int]:
    """Words that list just each other are not independent, so they get one number."""
    numbers: dict[frozenset[int], int] = {}
    units = []
    for word in np.flatnonzero(scored).tolist():
        others = links.indices[links.indptr[word] : links.indptr[word + 1]]
        units.append(numbers.setdefault(frozenset([word, *others[shared[others]]]), len(numbers)))
    return units


def _reciprocal_ranks(unit: Any, stems: Indices, links: sparse.csr_array) -> Floats:
    """One for each word that has a relative, in order."""
    asked = np.flatnonzero(np.diff(links.indptr))
    ranks = np.empty(len(asked))
    columns = unit.T.tocsr() if sparse.issparse(unit) else unit.T
    for block in spans(len(asked), max(_BLOCK_CELLS // len(stems), 1)):
        words = asked[block]
        with serial_blas:
            product = unit[words] @ columns
        cosines = product.toarray() if sparse.issparse(product) else product
        wanted = links[words]
        best = np.maximum.reduceat(cosines[wanted.nonzero()], wanted.indptr[:-1])
        as_near = (cosines >= best[:, None]) & (stems != stems[words, None])
        ranks[block] = np.count_nonzero(as_near, axis=1)
    return 1 / ranks
