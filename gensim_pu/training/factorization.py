"""PU factorisation of any sparse matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from gensim_pu._utils.threads import thread_pool
from gensim_pu._utils.unpickling import checked_csr
from gensim_pu.settings import Settings
from gensim_pu.solver import Cells, Problem, run_epochs, spectral_start

# Sums of squares of larger values, and the steps that follow from them, leave float32's range.
MAX_VALUE = 1e8


@dataclass(frozen=True, eq=False)
class Factorization:
    """The factors that :func:`factorize` found for a matrix.

    Cell (i, j) is estimated as ``rows[i] @ columns[j] + row_biases[i] + column_biases[j]``.

    Attributes
    ----------
    rows : numpy.ndarray of shape (n_rows, vector_size)
        A vector for each row. All four arrays are float32.
    columns : numpy.ndarray of shape (n_columns, vector_size)
        A vector for each column.
    row_biases : numpy.ndarray of shape (n_rows,)
        A bias for each row.
    column_biases : numpy.ndarray of shape (n_columns,)
        A bias for each column.
    loss_history : list of float
        The objective after each epoch.

    Examples
    --------
    >>> from scipy import sparse
    >>> from gensim_pu import factorize
    >>> fit = factorize(sparse.random(200, 50, density=0.1, random_state=0), 8)
    >>> estimate = fit.rows @ fit.columns.T + fit.row_biases[:, None] + fit.column_biases
    >>> estimate.shape
    (200, 50)
    """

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
    """Factorise any sparse matrix with the solver that trains a :class:`PUModel`.

    The stored cells are the observed ones, stored zeros included. Every other cell is a zero of
    weight ``rho``. The solver minimises the weighted squared error plus a ridge penalty.

    Parameters
    ----------
    matrix : scipy.sparse array or matrix
        Two-dimensional, with finite real values of at most 1e8 in size.
    vector_size : int, default 100
        The number of dimensions, up to 4,096.
    weights : scipy.sparse array or matrix, optional
        A matrix of the same shape, above 0 at each stored cell. By default each weighs 1.
    rho : float, default 0.0625
        The weight of each unobserved cell, from 0 to 1. With 0, only the stored cells are fitted.
    regularization : float, default 2**-11
        The ridge penalty on a row or column, for each observed cell that it has. Above 0.
    epochs : int, default 15
        The most sweeps of the solver.
    tol : float, default 1e-4
        The solver stops once an epoch lowers the objective by less than this share of it.
    seed : int, default 1
        Seeds the trace of noise in the starting factors.
    workers : int, optional
        The number of threads. The default is all cores. It does not change the result.

    Returns
    -------
    Factorization
        The vectors and biases of the rows and the columns.

    Examples
    --------
    >>> from scipy import sparse
    >>> from gensim_pu import factorize
    >>> ratings = sparse.random(200, 50, density=0.1, random_state=0)
    >>> fit = factorize(ratings, 8, rho=0.05)
    >>> fit.rows.shape, fit.columns.shape
    ((200, 8), (50, 8))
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
    """Sets each column's bias to its mean, and scales the vectors to the spread around it."""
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
    if matrix.format == "csc":  # Converting it would follow its offsets before they are checked.
        return _checked(name, matrix.T).T.tocsr()
    rows = matrix.tocsr()
    copy = checked_csr((rows.data.astype(np.float64), rows.indices, rows.indptr), rows.shape)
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
