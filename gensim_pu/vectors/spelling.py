"""Spelling as evidence: the character n-grams of each word."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

SHORTEST, LONGEST = 3, 6
# A longer token is spelled by its two ends, so that a stray blob of text costs no more than a word.
MAX_LETTERS = 100


def ngrams(word: str) -> list[str]:
    """The distinct n-grams of a word between boundary marks, in a fixed order."""
    if len(word) > MAX_LETTERS:
        word = word[: MAX_LETTERS // 2] + word[-MAX_LETTERS // 2 :]
    marked = f"\x02{word}\x03"
    lengths = range(SHORTEST, LONGEST + 1)
    return [*{marked[at : at + n]: None for n in lengths for at in range(len(marked) - n + 1)}]


@dataclass(frozen=True, eq=False)
class Spellings:
    """`features` has one unit row for each word, with its n-grams weighted by their `rarity`.

    `shared` lists the n-grams that two words or more have.
    """

    index: dict[str, int]
    features: sparse.csr_array
    rarity: np.ndarray
    shared: np.ndarray

    @classmethod
    def of(cls, words: list[str]) -> "Spellings":
        index: dict[str, int] = {}
        columns, indptr = [], [0]
        for word in words:
            columns += [index.setdefault(ngram, len(index)) for ngram in ngrams(word)]
            indptr.append(len(columns))
        indices, offsets = np.array(columns, np.int32), np.array(indptr, np.int32)
        n_words = np.bincount(indices, minlength=len(index))
        # Squared, so that a shared stem counts for far more than a shared ending.
        rarity = np.log((len(words) + 1) / n_words).astype(np.float32) ** 2
        features = sparse.csr_array((rarity[indices], indices, offsets), (len(words), len(index)))
        features.sort_indices()
        features.data /= np.repeat(np.sqrt(features.power(2).sum(axis=1)), np.diff(offsets))
        return cls(index, features, rarity, np.flatnonzero(n_words > 1))
