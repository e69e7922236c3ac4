"""Are a word's synonyms and other relatives among its nearest words?"""

from collections.abc import Iterator, Sequence

import numpy as np

from gensim_pu._utils.threads import spans
from gensim_pu.evaluation.outcomes import Accuracy, Indices
from gensim_pu.evaluation.results import ItemResults, ScoringRules
from gensim_pu.evaluation.testsets import Relatives
from gensim_pu.evaluation.vector_index import UNKNOWN, VectorIndex

STEM_LENGTH = 4
_WORDS_AT_ONCE = 1024  # Bounds the memory of the cosines, which are (this, n_words).

Links = dict[int, list[int]]  # For each word that has relatives, their numbers.


def relative_results(
    indexes: Sequence[VectorIndex], relatives: Relatives, rules: ScoringRules
) -> Iterator[ItemResults]:
    """Each model on the same words."""
    words, stems, links = _linked_words(indexes[0], relatives)
    rows = [index.rows([words])[0] for index in indexes]
    # A larger vocabulary has more rivals on offer, so compared models get the same one.
    shared = rules.scored([found != UNKNOWN for found in rows])
    scored = _among(links, shared)
    # Words that list just each other are not independent, so they are one unit.
    groups = [frozenset([word, *others]) for word, others in scored.items()]
    unit_of = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    for index, found in zip(indexes, rows, strict=True):
        outcomes, has_word = None, found != UNKNOWN
        ranks = dict(_ranks(index, np.where(shared, found, UNKNOWN), stems, links))
        if ranks:  # A word that this model cannot rank scores 0.
            marks = np.array([1 / ranks.get(word, np.inf) for word in scored])
            outcomes = Accuracy(marks, [unit_of[group] for group in groups])
        yield ItemResults(outcomes, np.isin(list(links), list(_among(links, has_word))))


def _linked_words(index: VectorIndex, relatives: Relatives) -> tuple[list[str], Indices, Links]:
    """The distinct words, a number for the stem of each, and their relatives of other stems."""
    key_of = index.keys_of(relatives.words)
    spelling = {key_of[word]: word for word in reversed(relatives.words)}
    number = {key: at for at, key in enumerate(sorted(spelling))}
    stems = np.unique([key[:STEM_LENGTH] for key in number], return_inverse=True)[1]
    links: Links = {}
    for item in relatives.items:
        word, *others = (number[key_of[each]] for each in item)
        links.setdefault(word, []).extend(at for at in others if stems[at] != stems[word])
    links = {word: links[word] for word in sorted(links) if links[word]}
    return [spelling[key] for key in number], stems, links


def _among(links: Links, has_word: np.ndarray) -> Links:
    """The words that are there together with a relative, and those relatives."""
    kept = {word: [at for at in links[word] if has_word[at]] for word in links if has_word[word]}
    return {word: others for word, others in kept.items() if others}


def _ranks(
    index: VectorIndex, rows: Indices, stems: Indices, links: Links
) -> Iterator[tuple[int, int]]:
    """Each word that can be asked, with the rank of its nearest relative.

    `rows` and `stems` are (n_words,). A word whose row is UNKNOWN is neither asked nor ranked.
    """
    is_ranked = rows != UNKNOWN
    links, rival_stems, column = _among(links, is_ranked), stems[is_ranked], is_ranked.cumsum() - 1
    asked = list(links)
    for block in spans(len(asked), _WORDS_AT_ONCE):
        words = asked[block]
        for word, cosines in zip(words, index.cosines(rows[words], rows[is_ranked]), strict=True):
            best = cosines[column[links[word]]].max()
            yield word, int(np.count_nonzero((cosines >= best) & (rival_stems != stems[word])))
