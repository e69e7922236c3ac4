"""One view of dense and sparse word vectors, with the rules for finding a test word."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import regex
from scipy import sparse

from gensim_pu._utils.threads import serial_blas
from gensim_pu.evaluation.outcomes import Indices
from gensim_pu.model import processor_of
from gensim_pu.text import WordLookup
from gensim_pu.text.spelling import lower_case
from gensim_pu.vectors import vectors_of

UNKNOWN = -1
# A tokeniser drops other signs, and a score must not count "police-" as "police".
_PLAIN_WORDS = regex.compile(r"[\w'’ ]+(?:[-./,][\w'’ ]+)*")


class VectorIndex:
    """The vectors of a `KeyedVectors`, of sparse vectors, or of a model that has either as `wv`.

    Where case is ignored, a word stands for its first (most frequent) spelling, as in gensim's
    own scores. `WordLookup` would prefer the spelling that was typed, so it gets lower-case keys.
    """

    def __init__(self, vectors: Any, case_insensitive: bool = True) -> None:
        self.processor = processor_of(vectors)
        self.wv = vectors_of(vectors, "wv", sparse=True)
        self.is_sparse = sparse.issparse(self.wv.vectors)
        self.case_insensitive = case_insensitive
        self.keys = [self.key(str(word)) for word in self.wv.index_to_key]
        self.key_to_row: dict[str, int] = {}
        # For each row, the row of the first spelling of its word.
        first_rows = [self.key_to_row.setdefault(key, row) for row, key in enumerate(self.keys)]
        self.canonical_rows = np.array(first_rows)
        self._lookup = WordLookup(self.key_to_row, self.processor)

    def key(self, word: str, *, dotless: bool = False) -> str:
        if self.case_insensitive:
            return lower_case(word, dotless)
        return unicodedata.normalize("NFC", word)

    def keys_of(self, words: Iterable[str]) -> dict[str, str]:
        """The key under which each word of a test set is, or would be, in `key_to_row`."""
        words = set(words)
        # A capital I is a dotless one first in a Turkish or Azeri test set, and last in others.
        turkish = any("İ" in word or "ı" in word for word in words)
        return {word: self._find(word, turkish) for word in words}

    def _find(self, word: str, turkish: bool) -> str:
        key = self.key(word, dotless=turkish)
        for spelling in (key, self.key(word, dotless=not turkish)):
            if spelling in self.key_to_row:
                return spelling
        if self.case_insensitive and _PLAIN_WORDS.fullmatch(word):
            return self._lookup.find(key) or key
        return key

    def rows(self, items: Sequence[Sequence[str]]) -> Indices:
        """The row of each word of each item, or UNKNOWN."""
        keys = self.keys_of(word for item in items for word in item)
        rows = [[self.key_to_row.get(keys[word], UNKNOWN) for word in item] for item in items]
        return np.array(rows, dtype=np.intp)

    def unit(self, rows: Indices) -> Any:
        """Those rows at unit length. A zero vector stays zero, so its cosines are 0."""
        block = self.wv.vectors[rows].astype(np.float32)
        if self.is_sparse:
            block = sparse.csr_array(block)  # Unlike a sparse matrix, it multiplies cell by cell.
        norms = np.sqrt((block * block).sum(axis=1))
        if not np.isfinite(norms).all():
            word = self.keys[rows[np.argmin(np.isfinite(norms))]]
            raise ValueError(f"the vector of {word!r} is not finite: train the model again")
        return block * (1 / np.where(norms > 0, norms, 1))[:, None]

    def cosines(self, rows: Indices, columns: Indices) -> np.ndarray:
        """Every row against every column, on one thread, so that the result repeats."""
        with serial_blas:
            product = self.unit(rows) @ self.unit(columns).T
        if self.is_sparse:
            return product.toarray()
        return product
