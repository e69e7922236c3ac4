"""PU factorisation of any sparse matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from gensim_pu._utils.threads import thread_pool
from gensim_pu.settings import Settings
from gensim_pu.solver import Cells, Problem, run_epochs, spectral_start

# Sums of squares of larger values, and the steps that follow from them, leave float32's range.
MAX_VALUE = 1e8


@dataclass(frozen=True, eq=False)
class Factorization:
    """Cell (i, j) is near `rows[i] @ columns[j] + row_biases[i] + column_biases[j]`."""

    rows: np.ndarray
    columns: np.ndarray
    row_biases: np.ndarray
    column_biases: np.ndarray
    loss_history: list[float]


def factorize(
    matrix: Any,
    vector_size: int = 100,
    *,
    weights: Any = None,
    rho: float = 0.0625,
    regularization: float = 2**-11,
    epochs: int = 15,
    tol: float = 1e-4,
    seed: int = 1,
    workers: int | None = None,
) -> Factorization:
    """Fits the stored cells of a SciPy sparse matrix, and zero elsewhere at the weight `rho`.

    A stored cell weighs 1, or its value in `weights`, a sparse matrix of the same shape that
    stores at least the same cells.
    """
    settings = Settings(
        vector_size=vector_size,
        rho=rho,
        regularization=regularization,
        epochs=epochs,
        tol=tol,
        seed=seed,
    )
    rho, regularization = settings.for_corpus(0).penalties
    targets = _checked("matrix", matrix)
    if targets.nnz == 0:
        raise ValueError(f"the matrix of shape {targets.shape} stores no cells, so nothing is fit")
    cell_weights = _weights_for(targets, weights)
    cells = Cells.from_sparse(targets, cell_weights)
    with thread_pool(workers) as pool:
        problem = Problem.of(cells, pool)
        rows, columns = spectral_start(
            problem, settings.vector_size, rho, regularization, settings.seed, pool
        )
        _scale_start(columns, targets, cell_weights, rho)
        history = []
        for factors in run_epochs(
            problem,
            rows,
            columns,
            pool,
            rho=rho,
            regularization=regularization,
            epochs=settings.epochs,
            tol=settings.tol,
        ):
            history.append(factors.loss)
    return Factorization(
        factors.rows[:, :-1].copy(),
        factors.columns[:, :-1].copy(),
        factors.rows[:, -1].copy(),
        factors.columns[:, -1].copy(),
        history,
    )


def _scale_start(
    columns: np.ndarray, targets: sparse.csr_array, weights: np.ndarray, rho: float
) -> None:
    """The biases take each column's mean, and the vectors the root of the scale that is left."""
    n_rows, n_columns = targets.shape
    total_weights = np.bincount(targets.indices, weights - rho, n_columns) + rho * n_rows
    totals = np.bincount(targets.indices, weights * targets.data, n_columns)
    means = totals / np.maximum(total_weights, 1e-30)
    spread = np.abs(targets.data - means[targets.indices]).mean() + 1e-6 * np.abs(means).max()
    lengths = np.linalg.norm(columns[:, :-1].astype(np.float64), axis=1)
    columns[:, :-1] *= np.sqrt(spread) / max(lengths.mean(), 1e-30)
    columns[:, -1] = means


def _checked(name: str, matrix: Any) -> sparse.csr_array:
    if not sparse.issparse(matrix) or matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise TypeError(
            f"{name} must be a 2-D SciPy sparse matrix of real numbers, such as "
            f"scipy.sparse.csr_array(dense); got {type(matrix).__name__}"
        )
    if max(matrix.shape) >= 2**31:
        raise ValueError(f"{name} has shape {matrix.shape}; the limit is 2**31 - 1 on each side")
    copy = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    copy.check_format(full_check=True)
    copy.sum_duplicates()
    if not np.all(np.abs(copy.data) <= MAX_VALUE):
        raise ValueError(
            f"{name} holds NaN, infinity or a value beyond {MAX_VALUE:g}; mend or scale it"
        )
    return copy


def _weights_for(targets: sparse.csr_array, weights: Any) -> np.ndarray:
    if weights is None:
        return np.ones(targets.nnz)
    weights = _checked("weights", weights)
    if weights.shape != targets.shape:
        raise ValueError(f"weights has shape {weights.shape}, but the matrix {targets.shape}")
    stored = targets.tocoo()
    values = np.asarray(weights[stored.row, stored.col]).ravel()
    if values.min() <= 0:
        at = values.argmin()
        raise ValueError(
            f"every stored cell needs a weight above 0, but cell ({stored.row[at]}, "
            f"{stored.col[at]}) has {values[at]:g}; weigh it, or remove it from the matrix"
        )
    return values
