"""Quotations: where a word stands in a text, alone or near another."""

from functools import cached_property

import numpy as np

from gensim_pu.corpus.encoded import END, EncodedText


class Concordance:
    def __init__(self, text: EncodedText) -> None:
        self._text, self._ids = text, text.ids()
        self._index = {word: at for at, word in enumerate(text.words)}
        self._ends = np.append(-1, np.flatnonzero(self._ids == END))

    def positions(self, word: str) -> np.ndarray:
        at, (uses, stops) = self._index[word], self._by_word
        return uses[stops[at] - self._text.counts[at] : stops[at]]

    def around(self, first: int, last: int, margin: int) -> tuple[str, str, str]:
        """The tokens from `first` to `last`, between up to `margin` more of their sentence."""
        sentence = np.searchsorted(self._ends, first)
        start = max(first - margin, self._ends[sentence - 1] + 1)
        stop = min(last + margin + 1, self._ends[sentence])
        before, inside, after = (
            " ".join(self._text.words[token] for token in self._ids[low:high].tolist())
            for low, high in ((start, first), (first, last + 1), (last + 1, stop))
        )
        return before, inside, after

    def sample(self, word: str, n: int, margin: int) -> list[tuple[str, str]]:
        """What stands before and after up to `n` evenly spaced uses of a word."""
        uses = self.positions(word)
        n = min(n, len(uses))
        chosen = (uses[(2 * k + 1) * len(uses) // (2 * n)] for k in range(n))
        return list(dict.fromkeys(self.around(at, at, margin)[::2] for at in chosen))

    def together(self, word: str, other: str, reach: int, margin: int) -> tuple[int, str | None]:
        """How many uses of `word` have `other` within `reach`, and the closest as a quotation."""
        here, there = self.positions(word), self.positions(other)
        if not len(here) or not len(there):
            return 0, None
        following = np.searchsorted(there, here)
        others = there[np.stack([following - 1, following]).clip(0, len(there) - 1)]
        same_sentence = np.searchsorted(self._ends, others) == np.searchsorted(self._ends, here)
        distances = np.where(same_sentence, abs(others - here), reach + 1)
        count = int(np.count_nonzero(distances.min(axis=0) <= reach))
        if count == 0 or not self._text.ordered:
            return count, None
        side, best = np.unravel_index(distances.argmin(), distances.shape)
        first, last = sorted([here[best], others[side, best]])
        return count, " ".join(filter(None, self.around(first, last, margin)))

    @cached_property
    def _by_word(self) -> tuple[np.ndarray, np.ndarray]:
        """Every position, sorted by its word, and where each word's positions end."""
        uses = np.argsort(self._ids, kind="stable")[self._text.n_sentences :]
        return uses, np.cumsum(self._text.counts)
