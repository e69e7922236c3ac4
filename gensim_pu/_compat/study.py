"""Upgrades what a release stored of a study."""

from collections import namedtuple
from types import SimpleNamespace
from typing import Any

from gensim_pu import analysis
from gensim_pu.study import saving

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


def find(name: str) -> Any:
    """What a pickle gets for a name from one of the released modules of `analysis.study`."""
    if name == "StudyCorpus":
        return SimpleNamespace
    if name == "WordList":
        return _WordList
    if name in _CACHED:
        return _Dropped
    return getattr(analysis, name)


def upgrade_axis(state: dict[str, Any]) -> dict[str, Any]:
    if "_corpus" not in state:
        return state
    return {"study": saving.to_state(state["_corpus"]), "poles": state["_poles"]}
