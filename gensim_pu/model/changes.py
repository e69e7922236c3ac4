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
    """How far one word moved in an update: a row of ``Changes.moved``.

    Attributes
    ----------
    word : str
        The word.
    cosine : float
        The cosine between its old and its new vector.
    count_before : int
        Its count before the update.
    count_after : int
        Its count in all the text, the new batch included.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import PUModel
    >>> model = PUModel.from_texts(datapath("lee_background.cor"), vector_size=10)
    >>> changes = model.update(["A quokka was seen near the fire."] * 5)
    >>> move = changes.moved[0]
    >>> move.cosine < changes.stability, move.count_before <= move.count_after
    (True, True)
    """

    word: str
    cosine: float
    count_before: int
    count_after: int


@dataclass(frozen=True, repr=False)
class Changes:
    """What :meth:`PUModel.update` did to the vectors. Print it for a summary.

    A word also moves when its first few uses were unusual. To test whether its use has changed,
    see :func:`~gensim_pu.analysis.compare_corpora`.

    Attributes
    ----------
    new_words : list of str
        The words that gained a vector, by falling count.
    dropped_words : list of str
        The words that lost theirs, as ``max_final_vocab`` can cause, by falling count.
    moved : Table of Move
        Of the 2,000 most frequent words that had a vector before, the 20 whose cosine with their
        old vector is lowest, the lowest first.
    stability : float
        The mean of that cosine over the 2,000 words.
    recounted : bool
        Whether the model held its earlier text. If not, its old factors stood in for that text.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import PUModel
    >>> model = PUModel.from_texts(datapath("lee_background.cor"), vector_size=10)
    >>> changes = model.update(["A quokka was seen near the fire."] * 5)
    >>> "quokka" in changes.new_words, len(changes.moved), changes.recounted
    (True, 20, True)
    """

    new_words: list[str]
    dropped_words: list[str]
    moved: Table[Move]
    stability: float
    recounted: bool

    def __repr__(self) -> str:
        lines = [_listed("new", self.new_words)]
        if self.dropped_words:
            lines.append(_listed("dropped", self.dropped_words))
        lines.append(f"Frequent words keep a mean cosine of {self.stability:.3f} with themselves.")
        if not self.recounted:
            lines.append("The model does not hold its earlier text; its factors stood in for it.")
        return "\n".join([*lines, self.moved[:_N_NAMED].to_text()])


def changes_between(before: KeyedVectors, after: KeyedVectors, recounted: bool) -> Changes:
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
    return Changes(
        [word for word in now if word not in was],
        [word for word in was if word not in now],
        Table(moves, columns=Move._fields, title="Frequent words that moved most"),
        float(cosines.mean()) if shared else 0.0,
        recounted,
    )


def _corpus_words(keyed: KeyedVectors) -> dict[str, int]:
    """Words and their rows. Those that only a prior has count 0."""
    rows = np.flatnonzero(keyed.expandos["count"][: len(keyed)]).tolist()
    return {keyed.index_to_key[row]: row for row in rows}


def _listed(kind: str, words: list[str]) -> str:
    more = ", ..." if len(words) > _N_NAMED else ""
    named = f": {format_value(words[:_N_NAMED])}{more}" if words else "."
    return f"{len(words):,} {kind} word{'' if len(words) == 1 else 's'}{named}"
