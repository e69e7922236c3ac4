"""The two words on each side of a word, with the sides kept apart. They carry grammar."""

from dataclasses import replace

import numpy as np

from gensim_pu.counts.context import ColumnKind, Context, CountSettings
from gensim_pu.counts.tokens import Tokens
from gensim_pu.counts.window import distinct_pairs, near_kind


def _columns(tokens: Tokens, settings: CountSettings) -> list[ColumnKind]:
    # Function words matter here, so none is weighed down.
    tokens = replace(tokens, weights=np.ones(len(tokens.vocabulary)))
    return [
        near_kind("left", tokens, 2, "harmonic", right=False),
        near_kind("right", tokens, 2, "harmonic", left=False),
    ]


def _size(counts: np.ndarray, keep: np.ndarray, settings: CountSettings) -> tuple[float, float]:
    return 1.2 * distinct_pairs(counts, 2), 2 * len(counts)


CONTEXT = Context(_columns, _size, saved=("left", "right"), topical=False)
