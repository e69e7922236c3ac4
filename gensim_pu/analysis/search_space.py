"""The settings that `tune` tries."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from gensim_pu.counts import CONTEXTS
from gensim_pu.settings import MAX_VECTOR_SIZE, MAX_WINDOW, Settings, checked

SEARCHED = ("rho", "window", "vector_size", "contexts")


def steps_from(start: Settings, ordered: bool, labelled: bool) -> dict[str, list[Any]]:
    """The default grid: values just below and above those of `start`."""
    # The held-out score sees only topic, so it would drop a context that carries grammar.
    others = ["passage", "positions"] if ordered else []
    kinds = [name for name in others if labelled or CONTEXTS[name].topical]
    return {
        "rho": [min(start.rho * factor, 1.0) for factor in (0.5, 2, 4)],
        "window": [max(start.window // 2, 1), min(start.window * 2, MAX_WINDOW)],
        "vector_size": [
            max(start.vector_size // 2, 1),
            min(start.vector_size * 2, MAX_VECTOR_SIZE),
        ],
        "contexts": [set(start.contexts) ^ {kind} for kind in kinds],
    }


def alternatives(start: Settings, grid: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    """The grid as changes of one setting each."""
    if not isinstance(grid, Mapping) or not set(grid) <= set(SEARCHED):
        raise TypeError(f"grid maps any of {list(SEARCHED)} to the values to try; got {grid!r}")
    changes = []
    for name, values in grid.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"grid[{name!r}] must be a list of values to try; got {values!r}")
        distinct = dict.fromkeys(checked(name, value) for value in values)
        changes += [{name: value} for value in distinct if value != getattr(start, name)]
    if not changes:
        raise ValueError(
            f"there is nothing to try: leave one of {list(SEARCHED)} unset, or give other values "
            "in grid"
        )
    return changes


def group_by_counts(candidates: Iterable[Settings]) -> list[list[Settings]]:
    """Groups that can be solved from the same counts, in the order of their first members."""
    groups: dict[Settings, list[Settings]] = {}
    for settings in candidates:
        groups.setdefault(replace(settings, rho=0, vector_size=1), []).append(settings)
    return list(groups.values())
