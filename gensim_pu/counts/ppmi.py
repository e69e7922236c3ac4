"""Smoothed positive PMI, and the confidence in each cell."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.threads import Pool
from gensim_pu.counts._weigh import ppmi_cells as weigh_block
from gensim_pu.counts.counting import Counts, Plan
from gensim_pu.solver.cells import COMPACT_CELL, MAX_COMPACT_COLUMNS, Block, Cells, side_by_side

# Common columns have more cells, so they count for more in what is a typical column's sum.
_TYPICAL_POWER = 0.4


def row_factors(row_sums: np.ndarray) -> np.ndarray:
    """With `column_factors`, PMI_ij = log(Q_ij * row factor * column factor)."""
    return np.divide(1, row_sums, out=np.zeros_like(row_sums), where=row_sums > 0)


def column_factors(column_sums: np.ndarray, exponent: float) -> np.ndarray:
    smoothed = np.power(
        column_sums, exponent, out=np.zeros_like(column_sums), where=column_sums > 0
    )
    return smoothed.sum() * row_factors(smoothed)


def column_stretches(column_sums: np.ndarray, rho_exponent: float) -> np.ndarray:
    """The factor s on each column's targets, whose confidences are divided by s^2.

    Missing an observed cell then costs what it did, and missing an unobserved one s^2 times as
    much. So the absence of a common context says more, and the solver still has only one `rho`.
    """
    logs = np.log(column_sums.clip(1))
    typical = np.average(logs, weights=column_sums.clip(1e-9) ** _TYPICAL_POWER)
    return np.exp(rho_exponent / 2 * (logs - typical)).astype(np.float32)


def ppmi_of(
    counts: sparse.csr_array, row_sums: np.ndarray, by_column: np.ndarray
) -> sparse.csr_array:
    """The PPMI of some rows of counts, in float32. `by_column` comes from `column_factors`."""
    by_row = np.repeat(row_factors(row_sums), np.diff(counts.indptr))
    ppmi = counts.copy()
    ppmi.data[:] = np.log(np.maximum(counts.data * by_row * by_column[counts.indices], 1))
    ppmi.eliminate_zeros()
    return ppmi


def ppmi_cells(
    counts: Sequence[Counts],
    plan: Plan,
    pool: Pool,
    store: BlockStore | None = None,
    *,
    column_sums: Sequence[np.ndarray] | None = None,
    consume: bool = False,
) -> Cells:
    """The kinds' cells side by side, each kind with its own PPMI.

    `column_sums` takes the contexts' frequencies from another text. With `consume`, each block of
    counts is let go once it is used, so that the two are never both in memory.
    """
    store, blocks, settings = store or BlockStore(), plan.blocks, plan.settings
    column_sums = column_sums or [part.column_sums for part in counts]
    by_row = [
        (np.exp(-settings.shift - part.kind.shift) * row_factors(part.row_sums)).astype(np.float32)
        for part in counts
    ]
    by_column = [
        column_factors(sums, settings.ns_exponent).astype(np.float32) for sums in column_sums
    ]
    stretches = [column_stretches(sums, settings.rho_exponent) for sums in column_sums]
    columns = list(plan.columns.values())
    n_columns = columns[-1].stop
    if n_columns > MAX_COMPACT_COLUMNS:
        raise ValueError(
            f"the corpus has {n_columns:,} contexts, and the limit is {MAX_COMPACT_COLUMNS:,}; "
            "raise min_count, or use fewer kinds of context"
        )
    row_sizes = np.zeros(blocks[-1].stop, np.int64)

    def derive(block: int) -> Block:
        rows, parts = blocks[block], []
        for at, part in enumerate(counts):
            cells = weigh_block(
                *part.blocks[block](),
                by_row[at][rows],
                by_column[at],
                stretches[at],
                settings.observed == "positive",
                settings.x_max,
                settings.weight_exponent,
                part.kind.ppmi_scale,
                columns[at].start,
            )
            parts.append(cells)
            if consume:
                part.blocks[block] = tuple
        indptr, cells = side_by_side(parts)
        row_sizes[rows] = np.diff(indptr)
        return Block(rows, store.put(indptr, cells))

    derived = list(pool.map(derive, range(len(blocks))))
    return Cells((len(row_sizes), n_columns), derived, row_sizes, COMPACT_CELL)
