"""Documents: the units that are held out, resampled or permuted."""

from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import islice

import numpy as np

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.messages import argument
from gensim_pu.corpus import END, EncodedText

RUN_TOKENS = 1000


@dataclass(frozen=True, eq=False)
class Documents:
    """A text's stream of ids in consecutive pieces, each of which belongs to one document.

    Documents are numbered from 0 and none is empty. Pieces without tokens belong to none (-1).
    """

    text: EncodedText
    piece_stops: np.ndarray
    piece_owners: np.ndarray

    def __len__(self) -> int:
        return int(self.piece_owners.max(initial=-1)) + 1

    def owners(self) -> np.ndarray:
        """The document of each position in the stream."""
        return np.repeat(self.piece_owners, np.diff(self.piece_stops, prepend=0))

    def sizes(self) -> np.ndarray:
        """The tokens in each document."""
        return np.bincount(self.owners()[self.text.ids() != END], minlength=len(self))

    def subset(self, chosen: np.ndarray) -> EncodedText:
        """The text of the documents that the mask `chosen` marks, in its original order."""
        ids = self.text.ids()
        kept = np.append(chosen, False)[self.owners()]
        # Where a line is cut and its next piece is not taken, the sentence ends there.
        broken = kept & ~np.append(kept[1:], False) & (ids != END)
        ids = np.insert(ids[kept], np.flatnonzero(broken[kept]) + 1, END)
        return EncodedText.from_ids(self.text.words, ids, self.text.ordered)

    def require(self, least: int, purpose: str) -> None:
        if len(self) < least:
            raise ValueError(
                f"{purpose} needs at least {least} documents, and the corpus has {len(self)} "
                f"({self.text.n_tokens:,} tokens). Add text, or mark smaller units with "
                + argument("documents")
            )


def split_documents(
    text: EncodedText, labels: Iterable[Hashable] | None = None, run_tokens: int = RUN_TOKENS
) -> Documents:
    """The user's documents, by one label a sentence, or else runs of about `run_tokens` tokens."""
    ids = text.ids()
    stops = np.flatnonzero(ids == END) + 1
    if labels is None and text.ordered:
        stops = _cut_long_lines(stops, run_tokens)
    tokens = np.diff(stops, prepend=0)
    tokens[ids[stops - 1] == END] -= 1
    if labels is None:
        # A piece belongs to the run in which its middle lies.
        groups = (np.cumsum(tokens) - tokens // 2 - 1) // run_tokens
    else:
        groups = _numbered(labels, len(stops))
    owners = np.full(len(stops), -1, np.int32)
    owners[tokens > 0] = np.unique(groups[tokens > 0], return_inverse=True)[1]
    return Documents(text, stops, owners)


def join_documents(first: Documents, second: Documents) -> Documents:
    """One text after the other. The second's documents are numbered after the first's."""
    later = np.where(second.piece_owners < 0, -1, second.piece_owners + len(first))
    return Documents(
        first.text.followed_by(second.text, BlockStore()),
        np.concatenate([first.piece_stops, second.piece_stops + first.piece_stops[-1]]),
        np.concatenate([first.piece_owners, later]),
    )


def _cut_long_lines(stops: np.ndarray, run_tokens: int) -> np.ndarray:
    lengths = np.diff(stops, prepend=0)
    cuts = [
        np.linspace(stop - length, stop, round(length / run_tokens) + 1)[1:-1].astype(np.int64)
        for stop, length in np.column_stack([stops, lengths])[lengths > 1.5 * run_tokens].tolist()
    ]
    return np.sort(np.concatenate([stops, *cuts]))


def _numbered(labels: Iterable[Hashable], n_sentences: int) -> np.ndarray:
    if isinstance(labels, str | bytes | Mapping | Set) or not isinstance(labels, Iterable):
        raise TypeError(
            "documents takes one label for each sentence, in order, such as a list or a pandas "
            f"column; got {type(labels).__name__}"
        )
    labels = list(islice(labels, n_sentences + 1))  # They may never end.
    if len(labels) != n_sentences:
        raise ValueError(
            f"documents needs one label for each of the corpus's {n_sentences:,} sentences. An "
            "empty sentence in a list counts, but TextReader skips empty lines and rows"
        )
    for position, label in enumerate(labels):
        if not isinstance(label, Hashable):
            raise TypeError(
                f"documents[{position}] is a {type(label).__name__}; documents takes a label for "
                "each sentence, such as a file name or a number, not the text itself"
            )
        # NaN and NaT differ from themselves, and comparing pandas.NA gives neither True nor False.
        if label is None or str(label == label) != "True":
            raise ValueError(f"documents[{position}] is {label}; every sentence needs a label")
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int64)
