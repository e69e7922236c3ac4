"""The window: the words within a few positions of a word, on either side."""

from collections.abc import Callable

import numpy as np

from gensim_pu.counts._count import count_windows
from gensim_pu.counts.context import ColumnKind, Context, CountSettings, Sums
from gensim_pu.counts.shards import Shard
from gensim_pu.counts.tokens import Stems, Tokens

# Distances are in 256ths of a word. No word is narrower than 1/16, which bounds a window's reach.
_WORD_WIDTH = 256
_NARROWEST = 16
WEIGHT_UNIT = 2.0**-20
FLOOR = 0.125


def _columns(tokens: Tokens, settings: CountSettings) -> list[ColumnKind]:
    return [near_kind("window", tokens, settings.window, settings.window_weight)]


def _size(counts: np.ndarray, keep: np.ndarray, settings: CountSettings) -> tuple[float, float]:
    return window_cells(counts, keep, settings), len(counts)


CONTEXT = Context(_columns, _size, saved=("window",))


def near_kind(
    name: str,
    tokens: Tokens,
    window: int,
    weighting: str,
    stems: Stems | None = None,
    stem_weights: np.ndarray | None = None,
    *,
    left: bool = True,
    right: bool = True,
) -> ColumnKind:
    """A pair counts p_i p_j weight(d), where d is the distance expected after subsampling.

    The columns are the vocabulary's words, or else `stems`.
    """
    column_of = tokens.as_words() if stems is None else stems.of_id
    keep = tokens.weights if stem_weights is None else stem_weights
    # The last width is that of the rare words which have no column.
    widths = np.maximum(np.rint(np.append(keep, 1) * _WORD_WIDTH), _NARROWEST).astype(np.uint16)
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
                shard.ids, first, shard.positions, column_of, widths, weights, left, right, capacity
            )

        return count

    names = None if stems is None else stems.names
    return ColumnKind(name, counter, tokens.weights * WEIGHT_UNIT, keep, reach, FLOOR, names)


def window_cells(counts: np.ndarray, keep: np.ndarray, settings: CountSettings) -> float:
    # Measured: observed cells in real text, as a share of the distinct pairs in shuffled text.
    share = 0.8 if settings.sample and settings.subsampling == "weight" else 0.45
    return share * distinct_pairs(counts * keep, 2 * settings.window)


def distinct_pairs(counts: np.ndarray, contexts_per_token: float) -> float:
    """How many pairs meet at least once if contexts are drawn by frequency, in bands of rank."""
    edges = np.unique(np.geomspace(1, len(counts) + 1, 60).round().astype(int)) - 1
    widths = np.diff(edges)
    typical = np.add.reduceat(counts, edges[:-1]) / widths
    meetings = np.outer(typical, typical) * contexts_per_token / max(counts.sum(), 1)
    return float(widths @ -np.expm1(-meetings) @ widths)
