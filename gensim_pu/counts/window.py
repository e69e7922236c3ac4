"""Words near a word: the window, and the neighbours on each side."""

from collections.abc import Callable

import numpy as np

from gensim_pu.counts._count import count_windows
from gensim_pu.counts.context import ColumnBlock, Sums
from gensim_pu.counts.shards import Shard

# Distances are in 256ths of a word. No word is narrower than 1/16, which bounds a window's reach.
_WORD_WIDTH = 256
_NARROWEST = 16
WEIGHT_UNIT = 2.0**-20
FLOOR = 0.125


def window_kind(keep: np.ndarray, window: int, weighting: str) -> ColumnBlock:
    """A pair counts p_i p_j weight(d), where d is the distance expected after subsampling."""
    return _near_kind("window", keep, window, weighting, left=True, right=True)


def neighbour_kinds(n_words: int) -> list[ColumnBlock]:
    keep = np.ones(n_words)
    return [
        _near_kind("left", keep, 2, "harmonic", left=True, right=False),
        _near_kind("right", keep, 2, "harmonic", left=False, right=True),
    ]


def _near_kind(
    name: str, keep: np.ndarray, window: int, weighting: str, *, left: bool, right: bool
) -> ColumnBlock:
    widths = np.maximum(np.rint(keep * _WORD_WIDTH), _NARROWEST).astype(np.uint16)
    distances = 1 + np.arange((window - 1) * _WORD_WIDTH + 1) / _WORD_WIDTH
    by_distance = {
        "harmonic": 1 / distances,
        "linear": (window + 1 - distances) / window,
        "uniform": np.ones_like(distances),
    }[weighting]
    weights = np.rint(by_distance / WEIGHT_UNIT).astype(np.uint32)
    reach = (len(weights) - 1) // int(widths.min()) + 1

    def counter(shard: Shard) -> Callable[[slice], Sums]:
        def count(rows: slice) -> Sums:
            first = shard.first[rows.start : rows.stop + 1]
            capacity = np.minimum(np.diff(first) * reach * (left + right), len(keep)).sum()
            return count_windows(
                shard.ids, first, shard.positions, widths, weights, left, right, capacity
            )

        return count

    return ColumnBlock(name, counter, keep * WEIGHT_UNIT, keep, reach, FLOOR)
