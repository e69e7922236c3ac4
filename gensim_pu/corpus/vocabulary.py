"""The words that get a row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gensim_pu.corpus.encoded import END, EncodedText

DROPPED = -2


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Words by falling count, ties in code point order. A word's position is its row."""

    words: list[str]
    counts: np.ndarray

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def rows_of(self, text: EncodedText) -> np.ndarray:
        """A table from the text's ids to rows, or `DROPPED`. Its last entry maps `END` to itself."""
        index = self.index
        return np.array([*(index.get(word, DROPPED) for word in text.words), END], np.int32)


def select_vocabulary(
    text: EncodedText, min_count: int = 5, max_final_vocab: int | None = None
) -> Vocabulary:
    kept = np.flatnonzero(text.counts >= max(min_count, 1)).tolist()
    counts = text.counts.tolist()
    kept.sort(key=lambda i: (-counts[i], text.words[i]))
    kept = kept[:max_final_vocab]
    return Vocabulary([text.words[i] for i in kept], text.counts[kept].astype(np.int64))
