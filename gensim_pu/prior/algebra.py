"""The small dense problems of a join. Callers hold BLAS to one thread."""

import numpy as np

_EIGENVALUE_FLOOR = 0.01


def principal_axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The energy along each axis and the axes as columns, strongest first."""
    energies, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    return energies[::-1].clip(0), axes[:, ::-1].astype(np.float32)


def half_whitening(centred: np.ndarray) -> np.ndarray:
    """A symmetric matrix that takes the singular values to their square roots.

    A few strong directions, mostly frequency and spelling, would otherwise decide every cosine.
    The floor rises when there are too few rows to estimate the spectrum.
    """
    if np.abs(centred).max() < 1e-6:
        raise ValueError("the prior gives every word the same direction; pass trained vectors")
    energies, axes = principal_axes(centred)
    floor = _EIGENVALUE_FLOOR + centred.shape[1] / len(centred)
    scales = (energies / energies.mean() + floor) ** -0.25
    return (axes * scales.astype(np.float32)) @ axes.T
