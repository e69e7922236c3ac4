"""Where each token of a stream stands in its document as written.

Most tokenisers only change case and marks, and drop what is not a letter. The bare letters of the
tokens are then those of the text, and counting them places every token. Other documents are
matched word by word, in `word_matching`.
"""

import re
import sys
from collections.abc import Callable, Sequence
from functools import cache
from unicodedata import category

import numpy as np

from gensim_pu.corpus.encoded import END
from gensim_pu.corpus.word_matching import match_words
from gensim_pu.documents import Document
from gensim_pu.text import TextProcessor
from gensim_pu.text.spelling import APOSTROPHES, bare_letters

_BATCH_TOKENS = 2**15
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")


class TokenSpans:
    """`starts` and `stops` are characters of a token's document, once `locate` has seen it.

    Where `found` is false, they only say roughly where the token came from.
    """

    def __init__(
        self,
        words: list[str],
        ids: np.ndarray,
        documents: Sequence[Document],
        processor: TextProcessor | None,
    ) -> None:
        self.starts, self.stops = np.zeros((2, len(ids)), np.int32)
        self.found = np.zeros(len(ids), bool)
        self._words, self._ids, self._documents = words, ids, documents
        self._firsts = np.append(0, np.flatnonzero(ids == END) + 1)
        self._is_located = np.zeros(len(documents), bool)
        spell: Callable[[str], str] = processor.tokenizer.spell if processor else str
        self._bare = cache(lambda written: bare_letters(spell(written)))
        self._characters = _Letters(sys.maxunicode + 1, self._describe_character)
        # The last row stands for END.
        self._tokens = _Letters(len(words) + 1, self._describe_word)

    def locate(self, documents: np.ndarray) -> None:
        """Fills in the tokens of the documents at these positions."""
        new = np.unique(documents[~self._is_located[documents]])
        if not len(new):
            return
        batches = np.cumsum(self._firsts[new + 1] - self._firsts[new]) // _BATCH_TOKENS
        for batch in np.split(new, np.flatnonzero(np.diff(batches)) + 1):
            for at in batch[~self._count_letters(batch)].tolist():
                self._match_words(at)
            self._add_signs(batch)
            self._is_located[batch] = True

    def _positions(self, documents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The documents' tokens and ENDs, and which of `documents` holds each."""
        sizes = self._firsts[documents + 1] - self._firsts[documents]
        owners = np.repeat(np.arange(len(documents)), sizes)
        shifts = self._firsts[documents + 1] - sizes.cumsum()
        return np.arange(len(owners)) + shifts[owners], owners

    def _count_letters(self, documents: np.ndarray) -> np.ndarray:
        """Places tokens by their numbers of letters, and says in which documents that is right."""
        # A last letter gives every token something to point at.
        texts = [self._documents[at].text for at in documents.tolist()]
        joined = "\n".join([*texts, "a\n"]).encode("utf-32-le", "surrogatepass")
        codes = np.frombuffer(joined, np.int32).astype(np.intp)
        offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
        lengths, sums, is_mark = self._characters.of(codes)
        places = np.append(np.repeat(np.arange(len(codes)), lengths), len(codes) - 1)
        sum_before = np.append(np.int64(0), np.cumsum(sums))
        letters_before = np.searchsorted(places, offsets)

        positions, owners = self._positions(documents)
        ids = self._ids[positions]
        n_letters, wanted, _ = self._tokens.of(ids)
        ends = np.cumsum(n_letters)
        totals = np.append(0, ends[ids == END])
        ends += (letters_before - totals)[owners]
        starts = places.take(ends - n_letters, mode="clip")
        stops = np.where(n_letters > 0, places.take(ends - 1, mode="clip") + 1, starts)
        differs = sum_before[stops] - sum_before[starts] != wanted
        stops = stops.clip(max=len(codes) - 1)
        marked = np.flatnonzero(is_mark[stops])
        while len(marked):
            stops[marked] += 1
            marked = marked[is_mark[stops[marked]]]

        last = offsets[owners + 1] - 1
        self.starts[positions] = np.minimum(starts, last) - offsets[owners]
        self.stops[positions] = np.minimum(stops, last) - offsets[owners]
        self.found[positions] = n_letters > 0
        is_right = np.diff(letters_before) == np.diff(totals)
        is_right[owners[differs]] = False
        return is_right

    def _match_words(self, document: int) -> None:
        span = slice(self._firsts[document], self._firsts[document + 1] - 1)
        text = self._documents[document].text
        tokens = [self._words[at] for at in self._ids[span].tolist()]
        self.starts[span], self.stops[span], self.found[span] = match_words(
            text, tokens, self._bare
        )
        self.starts[span.stop] = self.stops[span.stop] = len(text)

    def _add_signs(self, documents: np.ndarray) -> None:
        """Takes in the signs at a token's ends, as in l' or #tag, and finds tokens of signs."""
        positions, owners = self._positions(documents)
        has_signs = self._tokens.of(self._ids[positions])[2]
        plain_text = cache(lambda at: _APOSTROPHE.sub("'", self._documents[at].text))
        signs_of = cache(_signs)
        # Single items are read and written much faster through a memoryview.
        starts, stops, found, ids = (
            a.data for a in (self.starts, self.stops, self.found, self._ids)
        )
        for at, document in zip(
            positions[has_signs].tolist(), documents[owners[has_signs]].tolist(), strict=True
        ):
            text, (before, after) = plain_text(document), signs_of(self._words[ids[at]])
            free = stops[at - 1] if ids[at - 1] != END else 0
            if after is None:
                start = text.find(before, free, starts[at])
                found[at] = start >= 0
                if found[at]:
                    starts[at], stops[at] = start, start + len(before)
                else:
                    starts[at] = stops[at] = free
            elif found[at]:
                if text.endswith(before, free, starts[at]):
                    starts[at] -= len(before)
                if text.startswith(after, stops[at]):
                    stops[at] += len(after)

    def _describe_character(self, code: int) -> tuple[str, bool]:
        letters = self._bare(chr(code))
        return letters, not letters and category(chr(code)).startswith("M")

    def _describe_word(self, at: int) -> tuple[str, bool]:
        word = self._words[at] if at < len(self._words) else ""
        return bare_letters(word), bool(word) and _signs(word) != ("", "")


class _Letters:
    """For characters or words: how many bare letters each has, a checksum of those, and a flag."""

    def __init__(self, size: int, describe: Callable[[int], tuple[str, bool]]) -> None:
        self._describe = describe
        self._lengths = np.full(size, -1, np.int32)
        self._sums, self._flags = np.zeros(size, np.int64), np.zeros(size, bool)

    def of(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        lengths = self._lengths[keys]
        if lengths.min() < 0:
            new = np.unique(keys[lengths < 0]) % len(self._lengths)
            letters, self._flags[new] = zip(*map(self._describe, new.tolist()), strict=True)
            self._lengths[new] = list(map(len, letters))
            self._sums[new] = [sum(map(_checksum, each)) for each in letters]
            lengths = self._lengths[keys]
        return lengths, self._sums[keys], self._flags[keys]


@cache
def _checksum(letter: str) -> int:
    """Scattered, so that different letters all but never have the same sum."""
    return pow(48271, ord(letter), 2**31 - 1)


def _signs(word: str) -> tuple[str, str | None]:
    """What stands before a word's first letter, and after its last, which is None without any."""
    if word.isascii() and word.isalnum():
        return "", ""
    word = _APOSTROPHE.sub("'", word)
    if not bare_letters(word):
        return word, None
    letters = [at for at, char in enumerate(word) if category(char)[0] in "LNM"]
    return word[: letters[0]], word[letters[-1] + 1 :]
