"""A corpus as one stream of integer ids."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gensim_pu._utils.block_store import BlockStore, StoredBlock
from gensim_pu._utils.threads import spans
from gensim_pu.corpus._ids import hash_words, sum_sentence_hashes

END = -1
CHUNK_IDS = 2**20


@dataclass(frozen=True, eq=False, repr=False)
class EncodedText:
    """Ids index `words`, every distinct token however rare. `END` follows each sentence.

    The stream is kept in chunks, which may be on disk and may end inside a sentence.
    A bag of words (`ordered` is false) is a sentence that repeats each id as often as it counts.
    `n_unknown` tokens were read, but are not in the stream because a dictionary lacked them.
    """

    words: list[str]
    counts: np.ndarray
    n_sentences: int
    stored: tuple[StoredBlock, ...]
    ordered: bool = True
    n_unknown: int = 0

    @classmethod
    def from_ids(
        cls, words: list[str], ids: np.ndarray, ordered: bool = True, n_unknown: int = 0
    ) -> "EncodedText":
        ids = np.ascontiguousarray(ids, np.int32)
        # The kernels do not check their indices, and these may come from a file.
        if ids.size and (ids.min() < END or ids.max() >= len(words)):
            raise ValueError("the saved text is damaged: it has an id that no word has")
        counts = np.zeros(len(words) + 1, np.int64)
        stored = []
        for span in spans(len(ids), CHUNK_IDS):
            counts += np.bincount(ids[span] + 1, minlength=len(counts))
            stored.append(BlockStore().put(ids[span]))
        return cls(words, counts[1:], int(counts[0]), tuple(stored), ordered, n_unknown)

    @property
    def n_tokens(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def word_hashes(self) -> np.ndarray:
        return hash_words(self.words)

    @cached_property
    def fingerprint(self) -> int:
        """A sum over sentences: it ignores their order, and adds up modulo 2**64 across texts."""
        return sum_sentence_hashes(self.chunks(), self.word_hashes, self.ordered)

    def chunks(self) -> Iterator[np.ndarray]:
        return (fetch()[0] for fetch in self.stored)

    def ids(self) -> np.ndarray:
        return np.concatenate([np.empty(0, np.int32), *self.chunks()])

    def count_of(self, word: str) -> int:
        return int(self.counts[self.words.index(word)]) if word in self.words else 0

    def sentences(self) -> Iterator[list[str]]:
        words, ids, start = np.array(self.words, dtype=object), self.ids(), 0
        for stop in np.flatnonzero(ids == END).tolist():
            yield words[ids[start:stop]].tolist()
            start = stop + 1

    def has_pairs(self) -> bool:
        """Whether any sentence has two tokens."""
        if self.n_tokens > self.n_sentences:
            return True
        is_token = self.ids() != END
        return bool((is_token[1:] & is_token[:-1]).any())

    def moved_to(self, store: BlockStore) -> "EncodedText":
        return replace(self, stored=tuple(store.put(chunk) for chunk in self.chunks()))

    def restricted_to(self, known: Container[str], store: BlockStore) -> "EncodedText":
        """This text without the tokens that are not `known`."""
        keep = np.array([*(word in known for word in self.words), True])
        new_ids = np.cumsum(keep, dtype=np.int32) - np.int32(1)
        new_ids[END] = END
        return EncodedText(
            [word for word in self.words if word in known],
            self.counts[keep[:-1]],
            self.n_sentences,
            tuple(store.put(new_ids[chunk[keep[chunk]]]) for chunk in self.chunks()),
            self.ordered,
            self.n_unknown + int(self.counts[~keep[:-1]].sum()),
        )

    def followed_by(self, other: "EncodedText", store: BlockStore) -> "EncodedText":
        """Both texts as one. This one's chunks are shared, and the other's go on `store`."""
        index = dict(zip(self.words, range(len(self.words)), strict=True))
        new_ids = np.array([*(index.setdefault(w, len(index)) for w in other.words), END], np.int32)
        counts = np.pad(self.counts, (0, len(index) - len(self.words)))
        counts[new_ids[:-1]] += other.counts
        return EncodedText(
            list(index),
            counts,
            self.n_sentences + other.n_sentences,
            self.stored + tuple(store.put(new_ids[chunk]) for chunk in other.chunks()),
            self.ordered,
            self.n_unknown + other.n_unknown,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return EncodedText.from_ids, (self.words, self.ids(), self.ordered, self.n_unknown)

    def __repr__(self) -> str:
        return f"EncodedText<{self.n_tokens:,} tokens in {self.n_sentences:,} sentences>"
