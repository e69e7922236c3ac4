"""What every kind of context provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gensim_pu.corpus import Vocabulary
from gensim_pu.counts.shards import Shard
from gensim_pu.counts.tokens import Tokens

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
    rho_exponent: float
    x_max: float
    weight_exponent: float
    syntax_weight: float


@dataclass(frozen=True, eq=False)
class ColumnKind:
    """One block of columns, with counts Q_ij = sums_ij * row_scales[i] * column_scales[j].

    `counter(shard)` gives the function that counts a span of rows in that shard. Its sums are
    integers, so they add up across shards to the same bits in any order. If its columns stand for
    `stems`, each of those has the same number of columns, side by side. `shift` is added to the
    setting of that name. The plan multiplies `ppmi_scale` by `Context.scale`.
    """

    name: str
    counter: Callable[[Shard], Callable[[slice], Sums]]
    row_scales: np.ndarray
    column_scales: np.ndarray
    reach: int = 1
    floor: float = 0.0
    stems: Vocabulary | None = None
    shift: float = 0.0
    ppmi_scale: float = 1.0

    @property
    def n_columns(self) -> int:
        return len(self.column_scales)


@dataclass(frozen=True)
class Context:
    """One value of `contexts=`.

    `columns` gives its kinds of column. `size` takes each word's count and subsampling weight, and
    gives the observed cells and the columns to expect, for the memory plan.

    `saved` names the kinds whose columns stand for words or stems. Those are saved, and serve new
    words and `explain`. The others belong to one text and could reveal it, so they are solved again
    after loading. A context that goes `by_stem` also sees the words that are too rare for a row.
    """

    columns: Callable[[Tokens, CountSettings], list[ColumnKind]]
    size: Callable[[np.ndarray, np.ndarray, CountSettings], tuple[float, float]]
    saved: tuple[str, ...] = ()
    topical: bool = True
    by_stem: bool = False

    def scale(self, syntax_weight: float) -> float:
        """The factor on its PPMI. Only the ratio matters, and a cell's range forbids scaling up."""
        return (1 if self.topical else syntax_weight) / max(syntax_weight, 1)


def sums_of(matrix: sparse.csr_array) -> Sums:
    matrix.sum_duplicates()
    return matrix.data, matrix.indices.astype(np.int32, copy=False), matrix.indptr.astype(np.int64)
