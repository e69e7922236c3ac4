"""Bags of words, where the document is the window."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from gensim_pu.corpus import END, EncodedText
from gensim_pu.counts.context import ColumnKind, Sums, sums_of
from gensim_pu.counts.shards import Shard, row_stream
from gensim_pu.counts.window import FLOOR, WEIGHT_UNIT


def bag_lengths(text: EncodedText, rows_of: np.ndarray, n_words: int) -> np.ndarray:
    """For each word, the lengths of the bags that its tokens are in, added up."""
    totals, unfinished = np.zeros(n_words), np.empty(0, np.int32)
    for chunk in row_stream(text, rows_of):
        ids = np.concatenate([unfinished, chunk])
        lengths = np.diff(np.flatnonzero(ids == END), prepend=-1)
        ids, unfinished = np.split(ids, [lengths.sum()])
        totals += np.bincount(ids + 1, np.repeat(lengths, lengths), n_words + 1)[1:]
    return totals


def bag_kind(keep: np.ndarray, window: int) -> ColumnKind:
    """Two tokens of a bag count p_i p_j min(1, 2 window / sum of p over the bag).

    So a token gets about as much context from a long bag as it would from a window.
    """

    def counter(shard: Shard) -> Callable[[slice], Sums]:
        ids = shard.ids[shard.owned]
        bag_of = np.cumsum(ids == END, dtype=np.int32)[ids != END]
        bags = sparse.csr_array(
            (np.ones(len(bag_of), np.int64), (bag_of, ids[ids != END])),
            shape=(bag_of.max(initial=0) + 1, len(keep)),
        )
        shares = 2 * window / np.maximum(bags @ keep, 2 * window)
        weighted = bags.T.tocsr()
        weighted.data *= np.ceil(shares / WEIGHT_UNIT).astype(np.int64)[weighted.indices]

        def count(rows: slice) -> Sums:
            block = weighted[rows]
            # A token is not its own context: c (c - 1) pairs on the diagonal, not c c.
            n = block.shape[0]
            own = block.sum(axis=1), np.arange(rows.start, rows.stop), np.arange(n + 1)
            return sums_of(block @ bags - sparse.csr_array(own, shape=(n, len(keep))))

        return count

    # A bag spreads a token's weight over many pairs, so smaller counts are kept.
    return ColumnKind("window", counter, keep * WEIGHT_UNIT, keep, floor=FLOOR / 10)
