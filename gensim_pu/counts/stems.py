"""The window, with the words in it cut to their first letters. Inflected forms share a column."""

import numpy as np

from gensim_pu.counts.context import ColumnKind, Context, CountSettings
from gensim_pu.counts.subsampling import subsampling_weights
from gensim_pu.counts.tokens import Tokens
from gensim_pu.counts.window import near_kind, window_cells

# Measured in real text. Counting the rare words' stems, there are 0.5 to 0.9.
STEMS_PER_WORD = 0.75


def _columns(tokens: Tokens, settings: CountSettings) -> list[ColumnKind]:
    stems = tokens.stems("stems")
    weights = subsampling_weights(stems.names.counts, settings)
    return [near_kind("stems", tokens, settings.window, settings.window_weight, stems, weights)]


def _size(counts: np.ndarray, keep: np.ndarray, settings: CountSettings) -> tuple[float, float]:
    return window_cells(counts, keep, settings), STEMS_PER_WORD * len(counts)


CONTEXT = Context(_columns, _size, saved=("stems",), by_stem=True)
