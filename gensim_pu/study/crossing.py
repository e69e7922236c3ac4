"""The groups of one column, each split by a second, as in `by=["period", "party"]`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu.study.columns import MAX_GROUPS, Bins, Groups
from gensim_pu.study.corpus import StudyCorpus, Where
from gensim_pu.study.inference import distinct_pairs

By = str | Sequence[str]


class Crossing(NamedTuple):
    """`cells` has a group for each of `pairs`, which are a name in `first` and a subgroup's name.

    Only pairs that have a document are there. With one column, every subgroup is None.
    """

    first: Groups
    cells: Groups
    pairs: list[tuple[Any, str | None]]

    @classmethod
    def of(cls, groups: Groups) -> "Crossing":
        return cls(groups, groups, [(name, None) for name in groups.names])

    @property
    def is_split(self) -> bool:
        return self.cells is not self.first

    def columns(self, fields: Sequence[str]) -> tuple[str, ...]:
        """A table shows "subgroup" beside "group", and only if there is a second column."""
        shown = [name for name in fields if name != "subgroup"]
        if self.is_split:
            shown.insert(shown.index("group") + 1, "subgroup")
        return tuple(shown)


def cross(corpus: StudyCorpus, by: By, bins: Bins, where: Where) -> Crossing:
    """`bins` is for the first column."""
    names: list[Any] = [by]
    if isinstance(by, list | tuple):
        names = list(by)
    if len(names) not in (1, 2):
        raise ValueError(f"{argument('by')} takes one column or two; got {len(names)}")
    first = corpus.groups(names[0], bins, where)
    if len(names) == 1:
        return Crossing.of(first)

    second = corpus.groups(names[1], None, where)
    if str(first.by).casefold() == str(second.by).casefold():
        raise ValueError(f"{argument('by')} has {first.by!r} twice; name two different columns")
    label = f"{first.by} and {second.by}"
    kept = (first.of_document >= 0) & (second.of_document >= 0)
    of_document = np.full(len(kept), -1)
    groups, subgroups, of_document[kept] = distinct_pairs(
        first.of_document[kept], second.of_document[kept]
    )
    if not 1 <= len(groups) <= MAX_GROUPS:
        raise ValueError(
            f"{label!r} make {len(groups):,} groups, and there must be from 1 to {MAX_GROUPS}; "
            f"choose other columns, or other {argument('bins')}"
        )
    pairs = [(first.names[a], second.names[b]) for a, b in zip(groups, subgroups, strict=True)]
    cells = Groups(label, [f"{a}, {b}" for a, b in pairs], of_document)
    return Crossing(first, cells, pairs)
