"""Spelling as evidence: the character n-grams of each word."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

SHORTEST, LONGEST = 3, 6
# A longer token is spelled by its two ends, so that a stray blob of text costs no more than a word.
MAX_LETTERS = 100
_TARGET_SCALE = 3 / 8


def ngrams(word: str) -> list[str]:
    """The distinct n-grams of a word between boundary marks, in a fixed order."""
    if len(word) > MAX_LETTERS:
        word = word[: MAX_LETTERS // 2] + word[-MAX_LETTERS // 2 :]
    marked = f"\x02{word}\x03"
    lengths = range(SHORTEST, LONGEST + 1)
    return [*{marked[at : at + n]: None for n in lengths for at in range(len(marked) - n + 1)}]


@dataclass(frozen=True, eq=False)
class Spellings:
    """`marks` has a 1 where a word has an n-gram. `rarity` is log(words / words that have it)."""

    index: dict[str, int]
    marks: sparse.csr_array
    rarity: np.ndarray
    shared: np.ndarray

    @classmethod
    def of(cls, words: list[str]) -> "Spellings":
        index: dict[str, int] = {}
        columns, indptr = [], [0]
        for word in words:
            columns += [index.setdefault(ngram, len(index)) for ngram in ngrams(word)]
            indptr.append(len(columns))
        parts = np.ones(len(columns), np.float32), np.array(columns, np.int32), np.int32(indptr)
        marks = sparse.csr_array(parts, shape=(len(words), len(index)))
        marks.sort_indices()
        n_words = np.bincount(marks.indices, minlength=len(index))
        rarity = np.log((len(words) + 1) / n_words).astype(np.float32)
        return cls(index, marks, rarity, np.flatnonzero(n_words > 1))

    def targets(self) -> sparse.csr_array:
        """The block of the PU problem: one column for each n-gram that two words or more share."""
        block = self.marks[:, self.shared]
        block.sort_indices()
        block.data[:] = _TARGET_SCALE * self.rarity[self.shared][block.indices]
        return block
