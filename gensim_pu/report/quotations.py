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
from gensim_pu.study.file_names import with_short_names
from gensim_pu.text import TextProcessor

MARGIN = 8
_PER_WORD = 3
_IN_ALL = 60_000


class Passage(NamedTuple):
    """`pieces` are plain text and uses of the word by turns. `file` is a position in `files`."""

    pieces: tuple[str, ...]
    file: int
    location: str


@dataclass(frozen=True, eq=False)
class Quotations:
    """`passages` has a row for each word. Unless `as_written`, they are tokens without a source."""

    passages: list[list[Passage]]
    files: list[str]
    as_written: bool


def sample_quotations(
    text: EncodedText,
    words: list[str],
    documents: Sequence[Document] | None = None,
    processor: TextProcessor | None = None,
) -> Quotations:
    """A large vocabulary gets fewer for each word, so that the file stays small."""
    each = min(_PER_WORD, max(1, _IN_ALL // len(words)))
    if documents is not None:
        documents = with_short_names(documents)
    concordance = Concordance(text, documents, processor)
    files: dict[str, int] = {}
    passages = []
    for word in words:
        quotations = _distinct(concordance, evenly_spaced(concordance.positions(word), each))
        passages.append([passage_of(quotation, files) for quotation in quotations])
    return Quotations(passages, list(files), documents is not None)


def passage_of(quotation: Quotation, files: dict[str, int]) -> Passage:
    """`files` numbers the files that have been quoted, and gains any new one."""
    source = quotation.document or Document("")
    file = files.setdefault(posixpath.basename(source.file), len(files))
    cuts = [0, *chain.from_iterable(quotation.spans), len(quotation.text)]
    pieces = [quotation.text[start:stop] for start, stop in pairwise(cuts)]
    if quotation.is_cut_before:
        pieces[0] = "…\u00a0" + pieces[0]
    if quotation.is_cut_after:
        pieces[-1] += "\u00a0…"
    return Passage(tuple(pieces), file, source.location)


def _distinct(concordance: Concordance, positions: np.ndarray) -> list[Quotation]:
    """Without copies, or a use that the passage before it shows already."""
    kept: dict[str, Quotation] = {}
    last_document, last_position = -1, 0
    for at in positions.tolist():
        quotation = concordance.quote(at, MARGIN)
        if quotation.number != last_document or at - last_position > MARGIN:
            kept.setdefault(quotation.text, quotation)
            last_document, last_position = quotation.number, at
    return list(kept.values())
