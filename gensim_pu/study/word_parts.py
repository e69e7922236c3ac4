"""A text with its joined phrases taken apart, so that "york" is found in "new_york"."""

import re
import warnings
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from gensim_pu.corpus import END
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.text import Tokenizer, WordLookup


class WordParts:
    """`stream` holds the parts' ids, with the text's ENDs, and `positions` the token of each.

    Parts that `fold` makes equal share an id, which `index` has and `lookup` finds. `of_word`
    (n_words, n_parts) counts the parts of each of the text's words.
    """

    def __init__(self, corpus: StudyCorpus, fold: Callable[[str], str] = str) -> None:
        delimiter = "_"
        if corpus.processor and corpus.processor.phrases:
            delimiter = corpus.processor.phrases.delimiter or "_"
        self._split = re.compile(f"{re.escape(delimiter)}|[_ ]").split
        self._fold = fold
        self.index: dict[str, int] = {}
        parts = list(map(self.split, corpus.text.words))
        ids = [self.index.setdefault(part, len(self.index)) for word in parts for part in word]
        starts = np.cumsum([0, *map(len, parts)])
        shape = len(parts), len(self.index)
        self.of_word = csr_array((np.ones(len(ids), np.float32), ids, starts), shape=shape)
        self.lookup = WordLookup(self.index, corpus.processor)

        tokens = corpus.text.ids()
        sizes = np.append(np.diff(starts), 1)[tokens]
        self.positions = np.repeat(np.arange(len(tokens), dtype=np.int32), sizes)
        places = np.repeat(starts[tokens] - (sizes.cumsum() - sizes), sizes)
        self.stream = np.array([*ids, END], np.int32)[places + np.arange(len(places))]

    def split(self, word: str) -> list[str]:
        return [part for part in map(self._fold, self._split(word)) if part] or [word]


def split_typed(corpus: StudyCorpus, typed: str) -> list[str]:
    """Split as the text was, without joining phrases. The usual rules stand in for lost ones."""
    processor = corpus.lookup.processor
    tokenizer = processor.tokenizer if processor.can_split else Tokenizer()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # A few words need no spaces, in any script.
        return tokenizer(typed)
