"""Upgrades what a release pickled of a `Resampling`."""

from typing import Any

# The second release's chances, which suit the vectors that it made.
_WEIGHTS = {
    "constant": -6.577,
    "closeness": 1.039,
    "deviation": 0.669,
    "disagreement": -3.394,
    "mean rank": -0.264,
    "worst rank": -0.057,
    "word's count": 0.049,
    "neighbour's count": 0.091,
    "lower count": 0.204,
    "same start": 1.843,
    "vocabulary": 0.069,
    "word list": 0.377,
    "word's spread": -0.181,
    "neighbour's spread": -0.017,
    "lower spread": 0.716,
    "overlap": 0.325,
    "typical overlap": 4.105,
    "overlap by typical overlap": -1.853,
    "closeness by typical overlap": -1.186,
}


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """The first release kept no counts by part, so it gives no chances."""
    state = {"_parts": None, "_weights": _WEIGHTS, **state}
    if hasattr(state["_processor"], "to_state"):  # It also pickled the processor itself.
        state["_processor"] = state["_processor"].to_state()
    return state
