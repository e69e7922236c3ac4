"""One view of dense and sparse word vectors, with the rules for finding a test word."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from gensim_pu._utils.threads import serial_blas
from gensim_pu.model import processor_of
from gensim_pu.text import WordLookup
from gensim_pu.text.spelling import lower_case
from gensim_pu.vectors import vectors_of

UNKNOWN = -1
# A tokeniser drops other signs, and a score must not count "police-" as "police".
_PLAIN_WORDS = regex.compile(r"[\w'’ ]+")


class VectorIndex:
    """The vectors of a `KeyedVectors`, of sparse vectors, or of a model that has either as `wv`.

    Where case is ignored, a word stands for its first (most frequent) spelling, as in gensim.
    """

    def __init__(self, vectors: Any, case_insensitive: bool = True) -> None:
        self.processor = processor_of(vectors)
        self.wv = vectors = vectors_of(vectors, "wv", sparse=True)
        self.matrix = vectors.vectors
        self.is_sparse = sparse.issparse(self.matrix)
        self.case_insensitive = case_insensitive
        self.keys = [self.key(str(word)) for word in vectors.index_to_key]
        self.key_to_row: dict[str, int] = {}
        # For each row, the row of the first spelling of its word.
        self.canonical_rows = np.array(
            [self.key_to_row.setdefault(k, i) for i, k in enumerate(self.keys)]
        )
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
        found = {}
        for word in words:
            keys = [self.key(word, dotless=dotless) for dotless in (turkish, not turkish)]
            known = next((key for key in keys if key in self.key_to_row), None)
            if not known and self.case_insensitive and _PLAIN_WORDS.fullmatch(word):
                known = self._lookup.find(keys[0])
            found[word] = known or keys[0]
        return found

    def rows(self, items: Sequence[Sequence[str]]) -> NDArray[np.int64]:
        """The row of each word of each item, or UNKNOWN."""
        keys = self.keys_of(word for item in items for word in item)
        rows = [[self.key_to_row.get(keys[word], UNKNOWN) for word in item] for item in items]
        return np.array(rows, dtype=np.int64)

    def unit(self, rows: NDArray[np.int64]) -> Any:
        """Those rows at unit length. A zero vector stays zero, so its cosines are 0."""
        block = self.matrix[rows].astype(np.float32)
        squares = block.multiply(block) if self.is_sparse else np.square(block)
        norms = np.sqrt(np.asarray(squares.sum(axis=1)).ravel())
        if not np.isfinite(norms).all():
            word = self.keys[rows[np.argmin(np.isfinite(norms))]]
            raise ValueError(f"the vector of {word!r} is not finite: train the model again")
        scale = 1 / np.where(norms > 0, norms, 1)[:, None]
        return sparse.csr_array(block.multiply(scale)) if self.is_sparse else block * scale

    def cosines(self, rows: NDArray[np.int64], columns: NDArray[np.int64]) -> NDArray[np.float32]:
        """Every row against every column."""
        with serial_blas:
            product = self.unit(rows) @ self.unit(columns).T
        return product.toarray() if self.is_sparse else product

    def paired_cosines(self, left: NDArray[np.int64], right: NDArray[np.int64]) -> NDArray[Any]:
        """Each left row against the right row at the same place."""
        return np.asarray((self.unit(left) * self.unit(right)).sum(axis=1)).ravel()
