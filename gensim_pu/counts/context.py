"""What every kind of context provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gensim_pu.counts.shards import Shard

# CSR arrays in SciPy's order: int64 sums, int32 columns, int64 row offsets.
Sums = tuple[np.ndarray, np.ndarray, np.ndarray]


class CountSettings(NamedTuple):
    """The settings that decide the counts and their PPMI, under their names in `PUModel`."""

    contexts: tuple[str, ...]
    window: int
    window_weight: str
    sample: float
    subsampling: str
    seed: int
    ns_exponent: float
    shift: float
    observed: str
    x_max: float
    weight_exponent: float


@dataclass(frozen=True, eq=False)
class ColumnKind:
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


@dataclass(frozen=True)
class Context:
    """One value of `contexts=`. Its functions take each word's count and its subsampling weight.

    `columns` gives its kinds of column, and `size` the observed cells and the columns to expect,
    for the memory plan. `saved` names the kinds that have one column a word: those are saved,
    and serve new words and `explain`. The others belong to one text and could reveal it, so they
    are solved again after loading. `tune` can score a `topical` context without labels.
    """

    columns: Callable[[np.ndarray, np.ndarray, CountSettings], list[ColumnKind]]
    size: Callable[[np.ndarray, np.ndarray, CountSettings], tuple[float, float]]
    saved: tuple[str, ...] = ()
    topical: bool = True
    default: bool = True


def sums_of(matrix: sparse.csr_array) -> Sums:
    matrix.sum_duplicates()
    return matrix.data, matrix.indices.astype(np.int32, copy=False), matrix.indptr.astype(np.int64)
