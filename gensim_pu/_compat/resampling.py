"""Upgrades what a release pickled of a `Resampling`."""

from typing import Any


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """The first release kept no counts by part, so it gives no chances."""
    state = {"_parts": None, **state}
    if hasattr(state["_processor"], "to_state"):  # It also pickled the processor itself.
        state["_processor"] = state["_processor"].to_state()
    return state
