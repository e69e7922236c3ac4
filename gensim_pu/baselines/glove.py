"""GloVe's objective, minimised by AdaGrad."""

from typing import Any

import numpy as np
from scipy import sparse

from gensim_pu._utils.threads import Pool, thread_pool
from gensim_pu.baselines._adagrad import WIDTH_MULTIPLE, descend
from gensim_pu.baselines.base import Baseline, Options, keyed_vectors
from gensim_pu.corpus import EncodedText
from gensim_pu.settings import Settings

# Words fall into this many groups, and the cells into tiles by their two groups. Tiles that share
# no row or column run side by side, so the result does not depend on the number of threads.
_GROUPS = 16

Tile = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]

_PRESETS: dict[str | None, Options] = {
    None: {
        "vector_size": 100,
        "window": 15,
        "window_weight": "harmonic",
        "min_count": 5,
        "max_final_vocab": None,
        "sample": 0,
        "x_max": 10.0,
        "weight_exponent": 0.75,
        "learning_rate": 0.1,
        "epochs": 15,
        "center": False,
        "seed": 1,
    },
    "paper": {"vector_size": 300, "learning_rate": 0.05},
}


class GloVeModel(Baseline):
    """Fits w_i . h_j + b_i + b'_j to log Q_ij on the observed cells, with GloVe's weights.

    Vectors are w + h. `loss_history` has the objective as summed during each epoch.
    The options are in docs/baselines.md.
    """

    _presets = _PRESETS
    loss_history: list[float]

    def _fit(self, text: EncodedText, workers: int) -> Any:
        settings, rate = self._settings(), self.options["learning_rate"]
        random = np.random.default_rng(settings.seed)
        with thread_pool(workers) as pool:
            counts, vocabulary = self._counts(text, pool)
            has_evidence, tiles = np.diff(counts.indptr) > 0, _tiles(counts, settings, random)
            del counts
            vectors, self.loss_history = _train(
                tiles, len(vocabulary), settings, rate, random, pool
            )
        return keyed_vectors(vocabulary, vectors, has_evidence, settings.center)


def _tiles(
    counts: sparse.csr_array, settings: Settings, random: np.random.Generator
) -> dict[tuple[int, int], Tile]:
    """Rows, columns, targets and weights, in random order."""
    tiles = {}
    for row_group in range(min(_GROUPS, counts.shape[0])):
        cells = counts[row_group::_GROUPS].tocoo()
        rows, columns = cells.row.astype(np.int32) * _GROUPS + row_group, cells.col.astype(np.int32)
        weights = np.minimum(1, cells.data / settings.x_max) ** settings.weight_exponent
        targets, column_groups = np.log(cells.data), columns % _GROUPS
        for column_group in range(_GROUPS):
            at = random.permutation(np.flatnonzero(column_groups == column_group))
            tiles[row_group, column_group] = rows[at], columns[at], targets[at], weights[at]
    return tiles


def _train(
    tiles: dict[tuple[int, int], Tile],
    n_words: int,
    settings: Settings,
    rate: float,
    random: np.random.Generator,
    pool: Pool,
) -> tuple[np.ndarray, list[float]]:
    size = settings.vector_size
    start = (random.random((2, n_words, size), np.float32) - 0.5) / size
    vectors = np.pad(start, ((0, 0), (0, 0), (0, -size % WIDTH_MULTIPLE)))
    biases, squares = np.zeros((2, n_words), np.float32), np.ones((2, n_words, 2), np.float32)

    def side_by_side(shift: int) -> float:
        apart = [tile for (i, j), tile in tiles.items() if (j - i) % _GROUPS == shift]
        return sum(pool.map(lambda t: descend(*t, vectors, biases, squares, size, rate), apart))

    losses = [sum(map(side_by_side, random.permutation(_GROUPS))) for _ in range(settings.epochs)]
    return (vectors[0] + vectors[1])[:, :size], losses
