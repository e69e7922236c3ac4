"""GloVe's objective, minimised by the PU solver with no weight on unobserved cells."""

from __future__ import annotations

from typing import Any

import numpy as np

from gensim_pu.baselines.base import Baseline, Options, keyed_vectors, resolve, window_counts
from gensim_pu.corpus import encode
from gensim_pu.parallel import thread_pool
from gensim_pu.solver import Cells, Problem, run_epochs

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
        "regularization": 2**-11,
        "epochs": 8,
        "center": True,
        "seed": 1,
    },
    "paper": {"vector_size": 300, "center": False},
}


class GloVeModel(Baseline):
    """Fits w_i . h_j + b_i + b'_j to log Q_ij on the observed cells, with GloVe's weights.

    Vectors are w + h. `loss_history` has the objective after each epoch. The options are in
    docs/baselines.md.
    """

    def __init__(
        self,
        sentences: Any = None,
        corpus_file: Any = None,
        *,
        dictionary: Any = None,
        preset: str | None = None,
        workers: int | None = None,
        **options: Any,
    ) -> None:
        self.options, settings = resolve(self, _PRESETS, preset, options)
        self.loss_history: list[float] = []
        with thread_pool(workers) as pool:
            text = encode(sentences, corpus_file, dictionary)
            counts, vocabulary = window_counts(text, settings, pool)
            weights = np.minimum(1, counts.data / settings.x_max) ** settings.weight_exponent
            counts.data = np.log(counts.data)
            cells = Cells.from_sparse(counts, weights)
            del counts, weights
            shape = (2, len(vocabulary), settings.vector_size + 1)
            start = np.random.default_rng(settings.seed).standard_normal(shape, np.float32)
            words, contexts = start * np.float32(0.1 / settings.vector_size**0.5)
            for factors in run_epochs(
                Problem(cells, cells),  # The counts are symmetric.
                words,
                contexts,
                pool,
                rho=0.0,
                regularization=settings.regularization,
                epochs=settings.epochs,
                tol=settings.tol,
            ):
                self.loss_history.append(factors.loss)
        vectors = (factors.rows + factors.columns)[:, :-1]
        self.wv = keyed_vectors(vocabulary, vectors, cells.row_sizes > 0, settings.center)
