"""Quotations: where a word stands in a text, alone or near another."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex

from gensim_pu.corpus.encoded import END, EncodedText
from gensim_pu.corpus.token_spans import TokenSpans
from gensim_pu.documents import Document
from gensim_pu.text import TextProcessor

Span = tuple[int, int]

# A sentence is cut this many tokens from the match, as some texts have no punctuation.
_SENTENCE_MARGIN = 40
# A full stop after an initial or a short title, as in "Mr. Clay", ends no sentence.
_SENTENCE_END = regex.compile(
    r"""(?: (?: \.(?<!\b\p{Lu}\p{Ll}{0,2}\.) | [!?] ) [\p{Pe}\p{Pf}"']*+ \s++ (?!\p{Ll})
          | [\p{Sentence_Terminal}--[.!?]]++ [\p{Pe}\p{Pf}]*+ \s*+
        )""",
    regex.VERBOSE | regex.V1,
)
_CLOSING_SIGNS = re.compile(r"[^\w\s]{0,4}(?!\S)|")


class Quotation(NamedTuple):
    """A piece of a document. `span` is the use that was asked for, and `spans` are all the marks.

    `span` is None if that token cannot be found in the text. `number` is the document's position
    in the corpus, and `document` is None where tokens are quoted.
    """

    text: str
    span: Span | None
    spans: tuple[Span, ...]
    number: int
    document: Document | None
    is_cut_before: bool
    is_cut_after: bool

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before the use, the use, and the text after. Without a span, all is before."""
        start, stop = self.span or (len(self.text), len(self.text))
        return self.text[:start], self.text[start:stop], self.text[stop:]


def evenly_spaced(items: np.ndarray, n: int) -> np.ndarray:
    """The middle items of `n` equal stretches, or all the items if they are fewer."""
    n = min(n, len(items))
    return items[(2 * np.arange(n) + 1) * len(items) // (2 * max(n, 1))]


class Concordance:
    """Sentence i of `text` is document i, split by `processor`. With none, tokens are quoted."""

    def __init__(
        self,
        text: EncodedText,
        documents: Sequence[Document] | None = None,
        processor: TextProcessor | None = None,
    ) -> None:
        if documents is not None and len(documents) != text.n_sentences:
            raise ValueError(
                f"the text has {text.n_sentences:,} sentences, but there are {len(documents):,} "
                "documents to quote: both must come from one reading of the same files"
            )
        self._text, self._ids = text, text.ids()
        self._documents, self._processor = documents, processor
        self._index = {word: at for at, word in enumerate(text.words)}
        self._ends = np.append(-1, np.flatnonzero(self._ids == END))

    def positions(self, word: str) -> np.ndarray:
        at, (uses, stops) = self._index[word], self._by_word
        return uses[stops[at] - self._text.counts[at] : stops[at]]

    def quotations(
        self,
        positions: Iterable[int],
        margin: int | None = None,
        lasts: Iterable[int] | None = None,
    ) -> list[Quotation]:
        """One for each position, with `margin` tokens on each side, or else with its sentence.

        A use of several tokens ends at its position in `lasts`. A use of one token has the
        same word marked wherever it is in the quotation. One call for many is much the quickest.
        """
        firsts = np.fromiter(positions, np.int64)
        ends = firsts if lasts is None else np.fromiter(lasts, np.int64)
        numbers = np.searchsorted(self._ends, firsts) - 1
        reach = min(_SENTENCE_MARGIN if margin is None else margin, len(self._ids))
        lows = np.maximum(firsts - reach, self._ends[numbers] + 1)
        highs = np.minimum(ends + reach + 1, self._ends[numbers + 1])
        cuts = lows > self._ends[numbers] + 1, highs < self._ends[numbers + 1]
        if self._documents is not None:
            self._spans.locate(numbers)
        quote = self._as_tokens if self._documents is None else self._as_written
        stream, quotations = self._ids.data, []
        columns = (a.tolist() for a in (firsts, ends, lows, highs, numbers, *cuts))
        for first, last, low, high, number, before, after in zip(*columns, strict=True):
            uses = [(first, last)]
            if first == last:
                same = [at for at, id in enumerate(stream[low:high], low) if id == stream[first]]
                uses += [(at, at) for at in same if at != first]
            text, span, spans = quote(number, low, high, (before, after), uses)
            document = None if self._documents is None else self._documents[number]
            quotations.append(Quotation(text, span, spans, number, document, before, after))
        if margin is None and self._documents is not None:
            return list(map(_cut_to_sentence, quotations))
        return quotations

    def _as_tokens(
        self, number: int, low: int, high: int, cuts: tuple[bool, bool], uses: list[Span]
    ) -> tuple[str, Span | None, tuple[Span, ...]]:
        tokens = [self._text.words[at] for at in self._ids.data[low:high]]
        starts = [0, *accumulate([len(token) + 1 for token in tokens])]
        spans = [(starts[first - low], starts[last + 1 - low] - 1) for first, last in uses]
        return " ".join(tokens), spans[0], tuple(sorted(spans))

    def _as_written(
        self, number: int, low: int, high: int, cuts: tuple[bool, bool], uses: list[Span]
    ) -> tuple[str, Span | None, tuple[Span, ...]]:
        assert self._documents is not None
        text = self._documents[number].text
        # Single items are read much faster through a memoryview than from an array.
        starts, stops, found = (
            self._spans.starts.data,
            self._spans.stops.data,
            self._spans.found.data,
        )
        start, stop = 0, len(text)
        if cuts[0]:
            start = starts[low]
        if cuts[1]:
            stop = _CLOSING_SIGNS.match(text, stops[high - 1]).end()  # type: ignore[union-attr]
        if start and text[start - 1] in '"“‘«([¿¡$£' and not text[start - 2 : start - 1].strip():
            start -= 1
        spans = [(starts[a] - start, stops[b] - start) for a, b in uses if found[a] and found[b]]
        span = spans[0] if found[uses[0][0]] and found[uses[0][1]] else None
        return text[start:stop], span, tuple(sorted(spans))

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
        return count, self.quotations([first], margin, lasts=[last])[0].text

    @cached_property
    def _by_word(self) -> tuple[np.ndarray, np.ndarray]:
        """Every position, sorted by its word, and where each word's positions end."""
        uses = np.argsort(self._ids, kind="stable")[self._text.n_sentences :]
        return uses, np.cumsum(self._text.counts)

    @cached_property
    def _spans(self) -> TokenSpans:
        return TokenSpans(self._text.words, self._ids, self._documents or [], self._processor)


def _cut_to_sentence(quotation: Quotation) -> Quotation:
    text, span, spans, number, document, is_cut_before, is_cut_after = quotation
    if span is None:
        return quotation
    breaks = [match.end() for match in _SENTENCE_END.finditer(text)]
    start = max([at for at in breaks if at <= span[0]], default=0)
    stop = min([at for at in breaks if at >= span[1]], default=len(text))
    return Quotation(
        text[start : max(span[1], len(text[:stop].rstrip()))],
        (span[0] - start, span[1] - start),
        tuple((a - start, b - start) for a, b in spans if start <= a and b <= stop),
        number,
        document,
        # A whole sentence needs no ellipsis.
        is_cut_before and start == 0,
        is_cut_after and not (breaks and breaks[-1] >= span[1]),
    )
