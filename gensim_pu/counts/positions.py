"""The stem at each of the two places before a word and the two after it. They carry grammar."""

from collections.abc import Callable

import numpy as np

from gensim_pu.counts._count import count_places
from gensim_pu.counts.context import ColumnKind, Context, CountSettings, Sums
from gensim_pu.counts.shards import Shard
from gensim_pu.counts.stems import STEMS_PER_WORD
from gensim_pu.counts.tokens import Tokens
from gensim_pu.counts.window import distinct_pairs

REACH = 2


def least_count(n_tokens: float) -> int:
    """A rarer stem's columns would cost the solver as much as any, and tie few words together."""
    return round(max(n_tokens, 1) ** 0.5 / 70) + 1


def _columns(tokens: Tokens, settings: CountSettings) -> list[ColumnKind]:
    """Each stem has a column for each of the places -1, 1, -2 and 2."""
    names, stem_of_id = tokens.stems("positions", least_count(tokens.vocabulary.counts.sum()))

    def counter(shard: Shard) -> Callable[[slice], Sums]:
        def count(rows: slice) -> Sums:
            first = shard.first[rows.start : rows.stop + 1]
            capacity = 2 * REACH * np.minimum(np.diff(first), len(names)).sum()
            return count_places(
                shard.ids, first, shard.positions, stem_of_id, len(names), REACH, capacity
            )

        return count

    # Function words matter here, so none is weighed down.
    scales = np.ones(len(tokens.vocabulary)), np.ones(2 * REACH * len(names))
    return [ColumnKind("positions", counter, *scales, REACH, stems=names)]


def _size(counts: np.ndarray, keep: np.ndarray, settings: CountSettings) -> tuple[float, float]:
    n_stems = STEMS_PER_WORD * int(np.sum(counts >= least_count(counts.sum())))
    return 2 * REACH * 0.6 * distinct_pairs(counts, 1), 2 * REACH * n_stems


CONTEXT = Context(_columns, _size, saved=("positions",), topical=False, by_stem=True)
