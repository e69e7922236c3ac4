"""From the sum of a word's two factors to its vector."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Projection:
    mean: np.ndarray
    matrix: np.ndarray | None

    @classmethod
    def of(cls, combined: np.ndarray, center: bool) -> "Projection":
        mean = combined.mean(axis=0, dtype=np.float64) * center
        return cls(mean.astype(np.float32), None)

    def __call__(self, combined: np.ndarray) -> np.ndarray:
        centred = combined - self.mean
        return centred if self.matrix is None else centred @ self.matrix.astype(np.float32)
