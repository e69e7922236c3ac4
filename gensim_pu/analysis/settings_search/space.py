"""The settings that `tune` tries."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from gensim_pu.settings import MAX_VECTOR_SIZE, MAX_WINDOW, Settings, checked

# A trial always shows these, and the others only where they are searched.
ALWAYS_SHOWN = ("rho", "window", "vector_size", "contexts")
SEARCHED = (*ALWAYS_SHOWN, "syntax_weight", "subwords", "min_count")


def steps_from(start: Settings, ordered: bool, labelled: bool) -> dict[str, list[Any]]:
    """The default grid: the steps from `start` that gain on some corpus and task."""
    steps: dict[str, list[Any]] = {
        "rho": [min(start.rho * 3, 1.0)],
        "window": [max(start.window // 2, 1), min(start.window * 3, MAX_WINDOW)],
        "vector_size": [min(start.vector_size * 2, MAX_VECTOR_SIZE)],
    }
    if not ordered:
        return steps
    contexts = set(start.contexts)
    passages = contexts & {"passage", "keywords"} or {"keywords"}
    steps["contexts"] = [contexts ^ passages]
    # The held-out score sees only topic, so it would drop whatever carries grammar.
    if labelled:
        steps["contexts"] += [contexts ^ {"frames"}, contexts ^ {*passages, "frames"}]
    if labelled and start.has_grammar:
        weight = start.syntax_weight
        steps["syntax_weight"] = [max(weight / 4, 0.1), min(weight * 2, 10)]
    return steps


def changed(start: Settings, **changes: Any) -> Settings:
    settings = replace(start, **changes)
    if settings.has_grammar:
        return settings
    return replace(settings, syntax_weight=1)  # A model refuses a weight for contexts it lacks.


def alternatives(start: Settings, grid: Mapping[str, Any], ordered: bool) -> list[dict[str, Any]]:
    """The grid as changes of one setting each."""
    if not isinstance(grid, Mapping) or not set(grid) <= set(SEARCHED):
        raise TypeError(f"grid maps any of {list(SEARCHED)} to the values to try; got {grid!r}")
    changes = []
    for name, values in grid.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"grid[{name!r}] must be a list of values to try; got {values!r}")
        distinct = dict.fromkeys(checked(name, value) for value in values)
        changes += [{name: value} for value in distinct if value != getattr(start, name)]
    if "syntax_weight" in grid and not start.has_grammar:
        raise ValueError(
            f"{start.contexts} has no context that carries grammar, so leave syntax_weight out of "
            "grid"
        )
    if not ordered and any("contexts" in change for change in changes):
        raise ValueError("bags of words have no word order, so leave contexts out of grid")
    if not changes:
        raise ValueError(
            f"there is nothing to try: leave one of {list(ALWAYS_SHOWN)} unset, or give other "
            "values in grid"
        )
    return changes
