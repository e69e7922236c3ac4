"""What every kind of context provides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gensim_pu.counts.shards import Shard

# CSR arrays in SciPy's order: int64 sums, int32 columns, int64 row offsets.
Sums = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class ColumnBlock:
    """One block of columns, with counts Q_ij = sums_ij * row_scales[i] * column_scales[j].

    `counter(shard)` gives the function that counts a span of rows in that shard. Its sums are
    integers, so they add up across shards to the same bits in any order.
    """

    name: str
    counter: Callable[[Shard], Callable[[slice], Sums]]
    row_scales: np.ndarray
    column_scales: np.ndarray
    reach: int = 1
    floor: float = 0.0

    @property
    def n_columns(self) -> int:
        return len(self.column_scales)


def sums_of(matrix: sparse.csr_array) -> Sums:
    matrix.sum_duplicates()
    return matrix.data, matrix.indices.astype(np.int32, copy=False), matrix.indptr.astype(np.int64)
