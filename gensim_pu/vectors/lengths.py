"""Vectors at unit length."""

import numpy as np


def normalised(vectors: np.ndarray) -> np.ndarray:
    """Rows of unit length, in float32. A row of zeros stays one."""
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(norms > 0, norms, 1), dtype=np.float32)
