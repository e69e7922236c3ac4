"""Pairs of stems around a word, such as "the _ of". They tell its part of speech."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from gensim_pu.corpus import END
from gensim_pu.counts.context import ColumnKind, Context, CountSettings, Sums, sums_of
from gensim_pu.counts.positions import least_count
from gensim_pu.counts.shards import Shard, row_stream
from gensim_pu.counts.tokens import Stems, Tokens

_PLACES = {"frame before": (-2, -1), "frame around": (-1, 1), "frame after": (1, 2)}


def _columns(tokens: Tokens, settings: CountSettings) -> list[ColumnKind]:
    least = least_count(tokens.vocabulary.counts.sum())
    stems = tokens.stems("frames", least)
    pairs = {gap: _common_pairs(tokens, stems, gap, least // 2 + 1) for gap in (1, 2)}
    return [
        _frame_kind(name, len(tokens.vocabulary), stems, pairs[second - first], first, second)
        for name, (first, second) in _PLACES.items()
    ]


def _size(counts: np.ndarray, keep: np.ndarray, settings: CountSettings) -> tuple[float, float]:
    return 0.8 * counts.sum(), 0.7 * counts.sum() / least_count(counts.sum())


CONTEXT = Context(_columns, _size, topical=False, by_stem=True)


def _common_pairs(tokens: Tokens, stems: Stems, gap: int, least: int) -> np.ndarray:
    """The sorted keys of the pairs of stems that stand `gap` apart at least `least` times."""
    n = len(stems.names)
    totals, ids = sparse.csr_array((n + 1, n + 1), dtype=np.int64), np.full(gap, END)
    for chunk in row_stream(tokens.text, tokens.ids_of):
        ids = np.append(ids[-gap:], chunk)
        found = stems.of_id[ids]
        # No pair reaches across the end of a sentence.
        weights = np.ones(len(chunk), np.int64) if gap == 1 else (ids[1:-1] != END).astype(np.int64)
        totals += sparse.csr_array((weights, (found[:-gap], found[gap:])), totals.shape)
    pairs = totals[:n, :n].tocoo()
    return np.sort(_keys(pairs.row, pairs.col)[pairs.data >= least])


def _frame_kind(
    name: str, n_words: int, stems: Stems, pairs: np.ndarray, first: int, second: int
) -> ColumnKind:
    pairs = np.append(pairs, np.iinfo(np.int64).max)  # So that every search lands on a column.

    def counter(shard: Shard) -> Callable[[slice], Sums]:
        def count(rows: slice) -> Sums:
            starts = shard.first[rows.start : rows.stop + 1]
            at = shard.positions[starts[0] : starts[-1]]
            one, other = (shard.ids.take(at + place, mode="clip") for place in (first, second))
            keys = _keys(stems.of_id[one], stems.of_id[other])
            columns = np.searchsorted(pairs, keys)
            kept = pairs[columns] == keys
            if first * second > 0:
                kept &= (one if first > 0 else other) != END
            indptr = np.append(0, np.cumsum(kept))[starts - starts[0]]
            parts = np.ones(indptr[-1], np.int64), columns[kept], indptr
            return sums_of(sparse.csr_array(parts, shape=(len(starts) - 1, len(pairs))))

        return count

    return ColumnKind(name, counter, np.ones(n_words), np.ones(len(pairs)), reach=2)


def _keys(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return one.astype(np.int64) << 32 | other
