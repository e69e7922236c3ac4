"""The passages that a page takes from the corpus, when quotations or groups are asked for."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from gensim_pu.corpus import EncodedText
from gensim_pu.corpus.concordance import Concordance, Quotation, evenly_spaced
from gensim_pu.documents import Document
from gensim_pu.study.columns import read_column
from gensim_pu.study.file_names import with_short_names
from gensim_pu.text import TextProcessor

_MARGIN = 8
_PER_WORD = 3
_IN_ALL = 60_000


class Passage(NamedTuple):
    """`pieces` are plain text and uses of the word by turns.

    `source` is the name of its file, and then its value in each of the cited columns.
    """

    pieces: tuple[str, ...]
    source: tuple[str, ...]
    location: str


@dataclass(frozen=True, eq=False)
class Quotations:
    """`passages` has a row for each word. Unless `as_written`, they are tokens without a source."""

    passages: list[list[Passage]]
    cite: list[str]
    as_written: bool


class Quoter:
    """Of the documents' metadata, its passages hold only the columns in `cite`."""

    def __init__(
        self,
        text: EncodedText,
        documents: Sequence[Document] | None = None,
        processor: TextProcessor | None = None,
        cite: Sequence[str] = (),
    ) -> None:
        self._columns = []
        self._as_written = documents is not None
        if documents is not None:
            documents = with_short_names(documents)
            self._columns = [read_column(documents, name) for name in cite]
        self.concordance = Concordance(text, documents, processor)

    def sample(self, words: list[str], n_skipped: int = 0) -> Quotations:
        """The first `n_skipped` words get none. Many words get fewer, to keep the file small."""
        each = min(_PER_WORD, max(1, _IN_ALL // len(words)))
        passages: list[list[Passage]] = [[] for _ in words[:n_skipped]]
        for word in words[n_skipped:]:
            passages.append(self.passages(self.concordance.positions(word), each))
        return Quotations(passages, [column.name for column in self._columns], self._as_written)

    def passages(self, positions: np.ndarray, n: int = _PER_WORD) -> list[Passage]:
        """Evenly spaced, without copies or a use that the passage before it shows already."""
        kept: dict[str, Quotation] = {}
        last_document, last_position = -1, 0
        for at in evenly_spaced(positions, n).tolist():
            quotation = self.concordance.quote(at, _MARGIN)
            if quotation.number != last_document or at - last_position > _MARGIN:
                kept.setdefault(quotation.text, quotation)
                last_document, last_position = quotation.number, at
        return list(map(self._passage_of, kept.values()))

    def _passage_of(self, quotation: Quotation) -> Passage:
        cuts = [0, *chain.from_iterable(quotation.spans), len(quotation.text)]
        pieces = [quotation.text[start:stop] for start, stop in pairwise(cuts)]
        if quotation.is_cut_before:
            pieces[0] = "…\u00a0" + pieces[0]
        if quotation.is_cut_after:
            pieces[-1] += "\u00a0…"
        document = quotation.document or Document("")
        values = [column.labels[quotation.number] for column in self._columns]
        source = posixpath.basename(document.file), *values
        return Passage(tuple(pieces), source, document.location)
