"""A corpus as one stream of integer ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gensim_pu.parallel import spans
from gensim_pu.storage import Shelf, Shelved

END = -1
CHUNK_IDS = 2**20


@dataclass(frozen=True, eq=False)
class EncodedText:
    """Ids index `words`, every distinct token however rare. `END` follows each sentence.

    The stream is kept in chunks, which may be on disk and may end inside a sentence.
    A bag of words (`ordered` is false) is a sentence that repeats each id as often as it counts.
    """

    words: list[str]
    counts: np.ndarray
    n_sentences: int
    shelved: tuple[Shelved, ...]
    ordered: bool = True

    @classmethod
    def from_ids(cls, words: list[str], ids: np.ndarray, ordered: bool = True) -> "EncodedText":
        ids = np.ascontiguousarray(ids, np.int32)
        counts = np.bincount(ids + 1, minlength=len(words) + 1)
        shelved = tuple(Shelf().put(ids[span]) for span in spans(len(ids), CHUNK_IDS))
        return cls(words, counts[1:], int(counts[0]), shelved, ordered)

    @property
    def n_tokens(self) -> int:
        return int(self.counts.sum())

    def chunks(self) -> Iterator[np.ndarray]:
        return (fetch()[0] for fetch in self.shelved)

    def ids(self) -> np.ndarray:
        return np.concatenate([np.empty(0, np.int32), *self.chunks()])

    def __reduce__(self) -> tuple[Any, ...]:
        return EncodedText.from_ids, (self.words, self.ids(), self.ordered)
