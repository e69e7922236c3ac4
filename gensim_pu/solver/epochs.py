"""Alternates between the two sides of the PU objective."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gensim_pu._utils.block_store import BlockStore, release_freed_memory
from gensim_pu._utils.threads import Pool
from gensim_pu.solver.cells import Cells
from gensim_pu.solver.half_step import FixedSide, improve_rows, ridges_of

# Any multiple of the exact step below 2 lowers the objective. Overshooting converges
# faster, since the other side moves next.
RELAXATION = 1.5
_LARGE_FACTORS_BYTES = 2**26


@dataclass(frozen=True)
class Problem:
    """The same observed cells, by row and by column."""

    by_row: Cells
    by_column: Cells

    @classmethod
    def of(cls, cells: Cells, pool: Pool, store: BlockStore | None = None) -> "Problem":
        return cls(cells, cells.transposed(pool, store or BlockStore()))


@dataclass(frozen=True)
class Factors:
    """Each array's row is (vector, bias). `loss` is the objective at these factors."""

    rows: np.ndarray
    columns: np.ndarray
    loss: float
    finished: bool


def run_epochs(
    problem: Problem,
    rows: np.ndarray,
    columns: np.ndarray,
    pool: Pool,
    *,
    rho: float,
    regularization: float,
    epochs: int,
    tol: float,
) -> Iterator[Factors]:
    """Yields fresh arrays after each epoch, until one gains less than `tol` of the objective."""

    def half(cells: Cells, moving: np.ndarray, fixed: np.ndarray) -> tuple[np.ndarray, float]:
        side = FixedSide.of(fixed, pool)
        if moving.nbytes + fixed.nbytes > _LARGE_FACTORS_BYTES:
            release_freed_memory()
        return improve_rows(cells, moving, side, rho, regularization, pool, relaxation=RELAXATION)

    row_ridges = ridges_of(problem.by_row, regularization).astype(np.float64)
    latest = Factors(rows, columns, np.inf, finished=False)
    for epoch in range(1, epochs + 1):
        rows, _ = half(problem.by_row, rows, columns)
        columns, loss = half(problem.by_column, columns, rows)
        loss = float(loss) + float(row_ridges @ np.einsum("ij,ij->i", rows, rows))
        if not np.isfinite(loss):
            raise ValueError("the objective overflowed float32; scale the matrix's values down")
        loss = max(loss, 0.0)
        if loss > latest.loss:  # Only rounding was left to change.
            latest = replace(latest, finished=True)
        else:
            latest = Factors(
                rows, columns, loss, epoch == epochs or latest.loss - loss < tol * loss
            )
        yield latest
        if latest.finished:
            return
