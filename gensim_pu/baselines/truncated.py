"""The largest singular triplets of a matrix, by ARPACK, with products spread over threads."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, svds

from gensim_pu._utils.threads import Pool, balanced_spans

_BLOCK_CELLS = 1_000_000

Product = Callable[[np.ndarray], np.ndarray]


def as_operator(shape: tuple[int, int], forward: Product, backward: Product) -> LinearOperator:
    """Both products take a matrix of column vectors."""
    return LinearOperator(
        shape,
        dtype=np.float32,
        matvec=lambda x: forward(x.reshape(-1, 1)),
        rmatvec=lambda x: backward(x.reshape(-1, 1)),
        matmat=forward,
        rmatmat=backward,
    )


def threaded(matrix: sparse.csr_array, pool: Pool) -> LinearOperator:
    """Each row's sum is one thread's, so the result does not depend on their number."""

    def product_with(rows: sparse.csr_array) -> Product:
        blocks = [rows[span] for span in balanced_spans(np.diff(rows.indptr), _BLOCK_CELLS)]
        if len(blocks) == 1:
            return rows.dot
        return lambda x: np.concatenate(list(pool.map(lambda block: block @ x, blocks)))

    return as_operator(matrix.shape, product_with(matrix), product_with(matrix.T.tocsr()))


def singular_factors(
    matrix: LinearOperator, rank: int, exponent: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """U S^exponent and V S^exponent, with zero columns past the matrix's own rank."""
    smaller = min(matrix.shape)
    if smaller > 2 * rank + 1:  # ARPACK needs room for twice as many vectors as it finds.
        start = np.random.default_rng(seed).normal(size=smaller).astype(np.float32)
        u, values, vt = svds(matrix, rank, tol=1e-2, v0=start)
    elif matrix.shape[1] == smaller:
        u, values, vt = np.linalg.svd(matrix @ np.eye(smaller, dtype="f4"), full_matrices=False)
    else:  # The transpose of a wide matrix is made dense with a far smaller identity.
        v, values, ut = np.linalg.svd(matrix.T @ np.eye(smaller, dtype="f4"), full_matrices=False)
        u, vt = ut.T, v.T
    order = np.argsort(-values)[:rank]
    order = order[values[order] > 1e-5 * values.max()]  # The others are float32's rounding.
    scales, padding = values[order] ** exponent, ((0, 0), (0, rank - len(order)))
    return np.pad(u[:, order] * scales, padding), np.pad(vt[order].T * scales, padding)
