"""What an update did to a model's vectors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.table import Table, format_value

_N_MOVED = 20
_N_NAMED = 10
# A rare word's vector jumps with every occurrence, which says nothing about its meaning.
_N_FREQUENT = 2000


class Move(NamedTuple):
    word: str
    cosine: float
    count_before: int
    count_after: int


@dataclass(frozen=True, repr=False)
class Changes:
    """`new_words` and `dropped_words` go by falling count.

    `moved` and `stability` are about the 2,000 most frequent words that had a vector before:
    those whose cosine with their old vector is lowest, and the mean of that cosine.
    `recounted` is false if the model lacked its earlier text, and leaned on its factors.
    """

    new_words: list[str]
    dropped_words: list[str]
    moved: Table[Move]
    stability: float
    recounted: bool

    @classmethod
    def between(cls, before: KeyedVectors, after: KeyedVectors, recounted: bool) -> "Changes":
        was, now = _corpus_words(before), _corpus_words(after)
        shared = [word for word in now if word in was][:_N_FREQUENT]
        old = before.vectors[[was[word] for word in shared]]
        new = after.vectors[[now[word] for word in shared]]
        cosines = np.einsum("ij,ij->i", normalised(old), normalised(new))
        moves = [
            Move(
                shared[at],
                float(cosines[at]),
                *(int(keyed.get_vecattr(shared[at], "count")) for keyed in (before, after)),
            )
            for at in np.argsort(cosines, kind="stable")[:_N_MOVED]
        ]
        return cls(
            [word for word in now if word not in was],
            [word for word in was if word not in now],
            Table(moves, columns=Move._fields, title="Frequent words that moved most"),
            float(cosines.mean()) if shared else 0.0,
            recounted,
        )

    def __repr__(self) -> str:
        lines = [_listed("new", self.new_words)]
        if self.dropped_words:
            lines.append(_listed("dropped", self.dropped_words))
        lines.append(f"Frequent words keep a mean cosine of {self.stability:.3f} with themselves.")
        if not self.recounted:
            lines.append("The model does not hold its earlier text; its factors stood in for it.")
        return "\n".join([*lines, self.moved[:_N_NAMED].to_text()])


def _corpus_words(keyed: KeyedVectors) -> dict[str, int]:
    """Words and their rows. Those that only a prior has count 0."""
    rows = np.flatnonzero(keyed.expandos["count"][: len(keyed)]).tolist()
    return {keyed.index_to_key[row]: row for row in rows}


def _listed(kind: str, words: list[str]) -> str:
    more = ", ..." if len(words) > _N_NAMED else ""
    named = f": {format_value(words[:_N_NAMED])}{more}" if words else "."
    return f"{len(words):,} {kind} word{'' if len(words) == 1 else 's'}{named}"
