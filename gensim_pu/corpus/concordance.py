"""Quotations: where a word stands in a text, alone or near another."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import regex

from gensim_pu.corpus.encoded import END, EncodedText
from gensim_pu.corpus.token_spans import token_spans
from gensim_pu.documents import Document
from gensim_pu.text import TextProcessor
from gensim_pu.text.spelling import bare_letters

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
        self._documents = documents
        spell = (processor or TextProcessor()).tokenizer.spell
        self._bare = cache(lambda written: bare_letters(spell(written)))
        self._spans: dict[int, np.ndarray] = {}
        self._index = {word: at for at, word in enumerate(text.words)}
        self._ends = np.append(-1, np.flatnonzero(self._ids == END))

    def positions(self, word: str) -> np.ndarray:
        at, (uses, stops) = self._index[word], self._by_word
        return uses[stops[at] - self._text.counts[at] : stops[at]]

    def quote(self, first: int, margin: int | None, last: int | None = None) -> Quotation:
        """The use at a position, with `margin` tokens on each side, or else with its sentence.

        A use of several tokens ends at `last`. A use of one token has the same word marked wherever
        it is in the quotation.
        """
        if margin is None:
            return _cut_to_sentence(self.quote(first, _SENTENCE_MARGIN, last))
        first, last = int(first), int(last or first)
        number = int(self._ends.searchsorted(first)) - 1
        before, end = self._ends[number : number + 2].tolist()
        low, high = max(first - margin, before + 1), min(last + margin + 1, end)
        is_cut_before, is_cut_after = low > before + 1, high < end

        if self._documents is None:
            document = None
            text, spans = _joined(self._tokens(low, high))
        else:
            document = self._documents[number]
            text = document.text
            if number not in self._spans:
                self._spans[number] = token_spans(text, self._tokens(before + 1, end), self._bare)
            spans = self._spans[number][low - before - 1 : high - before - 1]
        starts, stops, found = spans.T.tolist()

        start, stop = 0, len(text)
        if is_cut_before:
            start = starts[0]
        if is_cut_after:
            stop = _CLOSING_SIGNS.match(text, stops[-1]).end()  # type: ignore[union-attr]
        if start and text[start - 1] in '"“‘«([¿¡$£' and not text[start - 2 : start - 1].strip():
            start -= 1
        asked = first - low, last - low
        uses = [asked]
        if first == last:
            ids = self._ids[low:high].tolist()
            uses = [(at, at) for at, word in enumerate(ids) if word == ids[first - low]]
        marks = {
            (a, b): (starts[a] - start, stops[b] - start) for a, b in uses if found[a] and found[b]
        }
        span, marked = marks.get(asked), tuple(marks.values())
        return Quotation(
            text[start:stop], span, marked, number, document, is_cut_before, is_cut_after
        )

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
        return count, self.quote(first, margin, last).text

    @cached_property
    def _by_word(self) -> tuple[np.ndarray, np.ndarray]:
        """Every position, sorted by its word, and where each word's positions end."""
        uses = np.argsort(self._ids, kind="stable")[self._text.n_sentences :]
        return uses, np.cumsum(self._text.counts)

    def _tokens(self, start: int, stop: int) -> list[str]:
        return [self._text.words[at] for at in self._ids[start:stop].tolist()]


def _joined(tokens: list[str]) -> tuple[str, np.ndarray]:
    """The tokens with spaces between them, and their spans as `token_spans` gives them."""
    sizes = np.array(list(map(len, tokens)))
    stops = np.cumsum(sizes + 1) - 1
    return " ".join(tokens), np.column_stack([stops - sizes, stops, np.ones_like(sizes)])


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
