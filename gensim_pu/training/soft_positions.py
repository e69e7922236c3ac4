"""Moves each word towards what the kinds of word beside it predict.

A rare word shares few exact neighbours with any other, but *red* _ and *blue* _ are alike once
the fit knows that *red* is like *blue*.
"""

import numpy as np
from scipy import sparse

from gensim_pu._utils.linalg import lengths, normalised, ridge_regression
from gensim_pu._utils.threads import Pool
from gensim_pu.counts.positions import REACH
from gensim_pu.solver import Cells
from gensim_pu.solver._cells import sum_by_place
from gensim_pu.solver.cells import Block
from gensim_pu.training.fit import Fit

# A neighbour is described on this many principal axes. Weaker ones tell words apart, not kinds.
N_AXES = 32
_SHRINKAGE = 0.3


def softened_words(
    fit: Fit, weight: float, cells: Cells, first_column: int, pool: Pool
) -> np.ndarray:
    """The fit's word factors, each turned by `weight`. Lengths and biases are kept.

    `cells` go by word, and the positions' columns start at `first_column`. The result takes the
    place of the factors: saved beside them, it would give away the sums of a word's neighbours.
    """
    words = fit.words.copy()
    directions = words[:, :-1]
    weights = fit.placed / lengths(directions).clip(1e-30)
    mean = (weights / weights.sum()).astype(np.float32) @ directions
    directions -= mean
    sizes = lengths(directions)[:, None]
    directions /= sizes.clip(1e-30)

    counts = fit.placed * fit.vocabulary.counts
    stems = _stem_vectors(fit, directions, counts)
    neighbours = _neighbour_sums(cells, first_column, stems, pool)
    neighbours -= (fit.placed / fit.placed.sum()).astype(np.float32) @ neighbours
    neighbours[~fit.placed] = 0
    predicted = neighbours @ ridge_regression(neighbours, directions, np.sqrt(counts), _SHRINKAGE)
    typical_length = np.sqrt(np.mean(lengths(predicted)[fit.placed] ** 2))
    # If every word has the same neighbours, the predictions are only rounding.
    predicted *= weight / max(typical_length, 1e-3)

    directions += predicted
    directions *= sizes / lengths(directions)[:, None].clip(1e-30)
    directions += mean
    words[~fit.placed] = fit.words[~fit.placed]
    return words


def _stem_vectors(fit: Fit, directions: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The mean direction of each stem's tokens, on the leading axes. Zero if it has no word."""
    stems = fit.places_of("positions", fit.vocabulary.words)
    rows = np.flatnonzero(stems >= 0)
    shape = len(fit.names_of("positions")), len(directions)
    tokens = sparse.csr_array((counts[rows].astype(np.float32), (stems[rows], rows)), shape)
    vectors = normalised(tokens @ directions)
    _, axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    return vectors @ axes[:, -N_AXES:].astype(np.float32)


def _neighbour_sums(cells: Cells, first_column: int, stems: np.ndarray, pool: Pool) -> np.ndarray:
    """For each word, side by side, the unit sum of the `stems` at each of its places."""
    sums = np.zeros((cells.shape[0], 2 * REACH, stems.shape[1]), np.float32)

    def add(block: Block) -> None:
        sum_by_place(*block.fetch(), first_column, stems, sums[block.rows])
        sums[block.rows] = normalised(sums[block.rows])

    pool.run(add, cells.blocks)
    return sums.reshape(len(sums), -1)
