import numpy as np

WIDTH_MULTIPLE: int

def descend(
    rows: np.ndarray,
    columns: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    vectors: np.ndarray,
    biases: np.ndarray,
    squares: np.ndarray,
    size: int,
    rate: float,
) -> float: ...
