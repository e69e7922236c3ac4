"""What a page takes from the corpus when quotations are asked for: passages, and the rare words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from gensim_pu._utils.files import base_name
from gensim_pu._utils.threads import spans
from gensim_pu.corpus import EncodedText
from gensim_pu.corpus.concordance import Concordance, Quotation
from gensim_pu.documents import Document
from gensim_pu.text import TextProcessor

MARGIN = 8
_A_WORD, _IN_ALL = 3, 60_000
_WORDS_AT_ONCE = 4096
_MOST_RARE_WORDS = 100_000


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
    each = min(_A_WORD, max(1, _IN_ALL // len(words)))
    concordance = Concordance(text, documents, processor)
    files: dict[str, int] = {}
    passages = []
    for batch in spans(len(words), _WORDS_AT_ONCE):
        uses = [concordance.spread(word, each) for word in words[batch]]
        found = iter(concordance.quotations(chain.from_iterable(uses), MARGIN))
        for positions in uses:
            distinct = _distinct(positions, [next(found) for _ in positions])
            passages.append([passage_of(quotation, files) for quotation in distinct])
    return Quotations(passages, list(map(base_name, files)), documents is not None)


def passage_of(quotation: Quotation, files: dict[str, int]) -> Passage:
    """`files` numbers the files that have been quoted, and gains any new one."""
    source = quotation.document or Document("")
    return Passage(_pieces(quotation), files.setdefault(source.file, len(files)), source.location)


def _distinct(positions: list[int], quotations: list[Quotation]) -> list[Quotation]:
    """Without copies, or a use that the passage before it shows already."""
    kept: dict[str, Quotation] = {}
    last = None
    for at, quotation in zip(positions, quotations, strict=True):
        if last is None or quotation.number != last[0] or at - last[1] > MARGIN:
            kept.setdefault(quotation.text, quotation)
            last = quotation.number, at
    return list(kept.values())


def _pieces(quotation: Quotation) -> tuple[str, ...]:
    cuts = [0, *chain.from_iterable(quotation.spans), len(quotation.text)]
    pieces = [quotation.text[start:stop] for start, stop in pairwise(cuts)]
    pieces[0] = "…\u00a0" * quotation.is_cut_before + pieces[0]
    pieces[-1] += "\u00a0…" * quotation.is_cut_after
    return tuple(pieces)


def rare_words(text: EncodedText, min_count: int) -> dict[int, list[str]]:
    """By count, the words under `min_count`. Where they are too many, the rarest are left out."""
    by_count: dict[int, list[str]] = defaultdict(list)
    for at in np.flatnonzero((text.counts > 0) & (text.counts < min_count)).tolist():
        by_count[text.counts.item(at)].append(text.words[at])
    listed, room = {}, _MOST_RARE_WORDS
    for count in sorted(by_count, reverse=True):
        if (room := room - len(by_count[count])) >= 0:
            listed[count] = sorted(by_count[count])
    return listed
