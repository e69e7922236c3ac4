"""Vectors for whole texts, as weighted sums of their words' vectors."""

import os
import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse import csr_array

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.messages import warn
from gensim_pu.corpus import as_texts
from gensim_pu.text import WordLookup
from gensim_pu.vectors.subwords import SubwordKeyedVectors


@dataclass(frozen=True, eq=False)
class WordCounts:
    """How often each text (a row of `counts`) has each word (a column).

    The columns are the rows of `wv`, and then the `unseen` words that spelling gives a vector.
    `unknown` counts the tokens that have no vector.
    """

    wv: KeyedVectors
    counts: csr_array
    unseen: list[str]
    unknown: Counter[str]

    @classmethod
    def of(
        cls, wv: KeyedVectors, sentences: Iterable[list[str]], row_of: Callable[[str], int | None]
    ) -> "WordCounts":
        unseen: list[str] = []
        unknown: Counter[str] = Counter()
        column_of: dict[str, int | None] = {}
        columns, counts, starts = array("q"), array("f"), array("q", [0])
        for sentence in sentences:
            for word, count in Counter(sentence).items():
                if word not in column_of:
                    column_of[word] = row_of(word)
                    if column_of[word] is None and word in wv:
                        column_of[word] = len(wv) + len(unseen)
                        unseen.append(word)
                column = column_of[word]
                if column is None:
                    unknown[word] += count
                else:
                    columns.append(column)
                    counts.append(count)
            starts.append(len(columns))
        shape = len(starts) - 1, len(wv) + len(unseen)
        return cls(wv, csr_array((counts, columns, starts), shape=shape), unseen, unknown)

    def idf(self, texts: Any = slice(None)) -> np.ndarray:
        """Each column's smoothed inverse document frequency among some of the texts."""
        chosen = self.counts[texts]
        holding = np.bincount(chosen.indices, minlength=chosen.shape[1])
        return np.log((1 + chosen.shape[0]) / (1 + holding)) + 1

    def sums(
        self,
        weights: np.ndarray,
        unseen_weight: float = 1.0,
        damping: Callable[[np.ndarray], np.ndarray] = lambda counts: counts**0.75,
    ) -> np.ndarray:
        """Unit-length sums of weight * damped count * vector. A text with no words gets zeros."""
        cells, vectors = self.counts.copy(), self.wv.vectors
        if self.unseen:
            vectors = np.vstack([vectors, *map(self.wv.get_vector, self.unseen)])
        weights = np.pad(weights, (0, len(vectors) - len(weights)), constant_values=unseen_weight)
        cells.data = (damping(cells.data) * weights[cells.indices]).astype(np.float32)
        return normalised(cells @ vectors)


def texts_to_embed(texts: Any) -> Iterable[Any]:
    """A lone string here is more often a query than a path, so it must look like a file too."""
    if isinstance(texts, str) and not (re.search(r"[./\\]", texts) and os.path.isfile(texts)):
        raise TypeError(
            "expected a list of texts, not one string: pass [text] for a single "
            "text, or TextReader(path) for files"
        )
    return as_texts(texts)


def embed(wv: KeyedVectors, sentences: Iterable[list[str]], lookup: WordLookup) -> np.ndarray:
    """One unit vector for each token list, in which rare words weigh more than common ones."""
    words = WordCounts.of(wv, sentences, lookup.row_of)
    empty, notes = np.flatnonzero(np.diff(words.counts.indptr) == 0), []
    if words.unknown:
        has_subwords = isinstance(wv, SubwordKeyedVectors)
        hint = "" if has_subwords else "; subwords=True gives vectors to unseen words"
        notes.append(f"{words.unknown.total():,} token(s) have no vector and were left out{hint}")
    if len(empty):
        notes.append(
            f"{len(empty)} of {words.counts.shape[0]} texts have no word of the vocabulary and "
            f"get a vector of zeros; the first is at position {empty[0]}"
        )
    if notes:
        warn(". ".join(notes))
    # A word that only a prior or its spelling gives counts as seen once.
    counts = wv.expandos["count"][: len(wv)]
    return words.sums(np.log1p(counts.sum() / np.maximum(counts, 1)), np.log1p(counts.sum()))
