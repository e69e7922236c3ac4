"""Are a word's synonyms and other relatives among its nearest words?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from gensim_pu._utils.threads import spans
from gensim_pu.evaluation.outcomes import Accuracy, Floats, Indices, Mask
from gensim_pu.evaluation.results import ItemResults, ScoringRules
from gensim_pu.evaluation.testsets import Relatives
from gensim_pu.evaluation.vector_index import UNKNOWN, VectorIndex, dense_product

STEM_LENGTH = 4
_BLOCK_CELLS = 2**22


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
        outcomes, asked = None, _covered(links, shared & has_word)
        if asked.any():
            ranked = np.flatnonzero(shared & has_word)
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
    """One for each word that has a relative, in order.

    `unit` has a unit vector for each of n words, `stems` is (n,) and `links` is (n, n).
    """
    asked = np.flatnonzero(np.diff(links.indptr))
    ranks = np.empty(len(asked))
    columns = unit.T
    if sparse.issparse(columns):
        columns = columns.tocsr()  # Or each product would convert it again.
    for block in spans(len(asked), max(_BLOCK_CELLS // len(stems), 1)):
        words = asked[block]
        cosines = dense_product(unit[words], columns)
        wanted = links[words]
        best = np.maximum.reduceat(cosines[wanted.nonzero()], wanted.indptr[:-1])
        as_near = (cosines >= best[:, None]) & (stems != stems[words, None])
        ranks[block] = np.count_nonzero(as_near, axis=1)
    return 1 / ranks
