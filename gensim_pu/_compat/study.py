"""Upgrades what a release stored of a study."""

from collections import namedtuple
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from gensim_pu import analysis
from gensim_pu.study import saving
from gensim_pu.study.evidence import CitingRow
from gensim_pu.study.plots import Chart, PlottedTable

# The second release pickled an axis with its study's caches, which hold these names.
_CACHED = {
    *("Column", "ContextKind", "Documents", "SearchIndex", "WordParts", "_View", "_a_la_carte"),
    *("_frequencies", "_quantile_of_units", "_refits", "_views", "_word_parts", "context_space"),
    *("shuffled_bags", "unit_rows"),
}
_WordList = namedtuple("_WordList", "name words rows missing")


class _Dropped:
    """Takes the place of something that was cached, and is never read."""

    def __new__(cls, *fields: Any) -> "_Dropped":
        return super().__new__(cls)


@dataclass(frozen=True)
class Sense(CitingRow):
    """A row of what the second release's `Study.senses` returned."""

    sense: int
    group: str | None
    share: float | None
    low: float | None
    high: float | None
    count: int
    words: tuple[str, ...]
    quotation: str = ""


class Senses(PlottedTable[Sense]):
    def _chart(self) -> Chart:
        names = [f"{row.sense}: {', '.join(row.words[:3])}" for row in self]
        return self._chart_of(names, "share", "Share of uses")


_RETIRED = {"StudyCorpus": SimpleNamespace, "WordList": _WordList, "Sense": Sense, "Senses": Senses}


def find(name: str) -> Any:
    """What a pickle gets for a name from one of the released modules of `analysis.study`."""
    if name in _RETIRED:
        return _RETIRED[name]
    if name in _CACHED:
        return _Dropped
    return getattr(analysis, name)


def upgrade_axis(state: dict[str, Any]) -> dict[str, Any]:
    if "_corpus" not in state:
        return state
    return {"study": saving.to_state(state["_corpus"]), "poles": state["_poles"]}
