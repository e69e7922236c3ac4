"""Where two words stand near each other in a text."""

import numpy as np

from gensim_pu.corpus import END, EncodedText

# Frequent words hardly count towards a window's width, so it spans several times as many tokens.
_TOKENS_A_WINDOW_STEP = 4
_MARGIN = 3


class Concordance:
    def __init__(self, text: EncodedText, window: int) -> None:
        self.ordered = text.ordered
        self._words = text.words
        self._ids = text.ids()
        self._ends = np.append(-1, np.flatnonzero(self._ids == END))
        self._reach = _TOKENS_A_WINDOW_STEP * window if text.ordered else len(self._ids)

    def find(self, word: str, context: str) -> tuple[int, str | None]:
        """How many occurrences of `word` have `context` nearby, and the closest as a quotation."""
        here, there = (np.flatnonzero(self._ids == self._words.index(w)) for w in (word, context))
        if not len(here) or not len(there):
            return 0, None
        following = np.searchsorted(there, here)
        others = there[np.stack([following - 1, following]).clip(0, len(there) - 1)]
        together = self._sentence(others) == self._sentence(here)
        distances = np.where(together, abs(others - here), self._reach + 1)
        count = int(np.count_nonzero(distances.min(axis=0) <= self._reach))
        if count == 0 or not self.ordered:
            return count, None
        side, best = np.unravel_index(distances.argmin(), distances.shape)
        return count, self._quote(*sorted([here[best], others[side, best]]))

    def _sentence(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._ends, positions)

    def _quote(self, first: int, last: int) -> str:
        sentence = np.searchsorted(self._ends, first)
        start = max(first - _MARGIN, self._ends[sentence - 1] + 1)
        stop = min(last + _MARGIN + 1, self._ends[sentence])
        return " ".join(self._words[i] for i in self._ids[start:stop])
