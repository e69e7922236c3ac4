import numpy as np


def spectral_start(problem, keys, vector_size, rho, seed, pool):
    random = np.random.default_rng(seed)
    size = vector_size + 1
    scale = np.float32(0.1 / np.sqrt(size))
    return [random.standard_normal((n, size), np.float32) * scale for n in problem.by_row.shape]
