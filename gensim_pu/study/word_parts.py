"""A text with its joined phrases taken apart, so that "york" is found in "new_york"."""

import re
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from gensim_pu.corpus import END, EncodedText
from gensim_pu.text import TextProcessor


class WordParts:
    """`stream` holds the parts' ids, with the text's ENDs, and `positions` the token of each.

    Parts that `fold` makes equal share an id. `of_word` counts them, with a row for each word.
    """

    def __init__(
        self, text: EncodedText, processor: TextProcessor | None, fold: Callable[[str], str] = str
    ) -> None:
        delimiter = processor.phrases.delimiter if processor and processor.phrases else "_"
        self._split = re.compile(f"{re.escape(delimiter or '_')}|[_ ]").split
        self._fold = fold
        self.index: dict[str, int] = {}
        parts = list(map(self.split, text.words))
        ids = [self.index.setdefault(part, len(self.index)) for word in parts for part in word]
        starts = np.cumsum([0, *map(len, parts)])
        shape = len(parts), len(self.index)
        self.of_word = csr_array((np.ones(len(ids), np.float32), ids, starts), shape=shape)

        tokens = text.ids()
        sizes = np.append(np.diff(starts), 1)[tokens]
        self.positions = np.repeat(np.arange(len(tokens), dtype=np.int32), sizes)
        places = np.repeat(starts[tokens] - (sizes.cumsum() - sizes), sizes)
        self.stream = np.array([*ids, END], np.int32)[places + np.arange(len(places))]

    def split(self, word: str) -> list[str]:
        return [part for part in map(self._fold, self._split(word)) if part] or [word]
