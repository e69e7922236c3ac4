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

Tiles = dict[tuple[int, int], tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]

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
    """GloVe, the method of Pennington, Socher and Manning (2014).

    The dot product of a word's vector and a context's, plus a bias for each, is fitted to the
    logarithm of every observed count. The two vectors of each word are then added. The optimiser is
    AdaGrad with one running sum for each vector, where the original has one for each coordinate.

    The model trains when it is made. A word with no usable context gets no vector, with a warning.

    Parameters
    ----------
    sentences : corpus, optional
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
        A model gives its text only, not its settings.
    corpus_file : str or path-like, optional
        In place of ``sentences``, a file with one sentence a line and spaces between its tokens.
    preset : {"paper"}, optional
        "paper" is GloVe as Jiang et al. (2018) ran it: ``vector_size=300`` and
        ``learning_rate=0.05``. An explicit option wins over it.
    workers : int, optional
        Threads, which never change the result. The default is every core.
    **options
        The options below, ``dictionary`` and ``phrases`` as in :class:`~gensim_pu.PUModel`, and the
        reading options of :class:`~gensim_pu.TextReader`. An unknown option is a TypeError.

    Other Parameters
    ----------------
    vector_size : int, default 100
        The number of dimensions.
    window : int, default 15
        How many words on each side count as context.
    window_weight : {"harmonic", "linear", "uniform"}, default "harmonic"
        How a context's weight falls with its distance.
    min_count : int, default 5
        Words that occur less often are left out.
    max_final_vocab : int, optional
        The greatest size of the vocabulary. The most frequent words are kept.
    sample : float, default 0
        The threshold above which frequent words get less weight. 0 turns it off.
    x_max : float, default 10
        The count from which a pair has full weight.
    weight_exponent : float, default 0.75
        A pair's weight is ``min(1, count / x_max) ** weight_exponent``.
    learning_rate : float, default 0.1
        AdaGrad's first step size, at most 1.
    epochs : int, default 15
        The number of passes over the counts.
    center : bool, default False
        Whether to subtract the mean vector.
    seed : int, default 1
        Decides the starting vectors and the order of the steps.

    Attributes
    ----------
    wv : KeyedVectors
        The word vectors. Save them with ``wv.save``.
    options : dict
        The options in force.
    loss_history : list of float
        The objective, as summed during each epoch.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.baselines import GloVeModel
    >>> model = GloVeModel(datapath("lee_background.cor"), vector_size=10, min_count=20, epochs=3)
    >>> model.wv.vectors.shape, len(model.loss_history)
    ((430, 10), 3)
    """

    _presets = _PRESETS
    loss_history: list[float]

    def _fit(self, text: EncodedText, workers: int) -> Any:
        settings = self._settings()
        random = np.random.default_rng(settings.seed)
        with thread_pool(workers) as pool:
            counts, vocabulary = self._counts(text, pool)
            has_evidence, tiles = np.diff(counts.indptr) > 0, _tiles(counts, settings, random)
            del counts
            vectors = self._train(tiles, len(vocabulary), random, pool)
        return keyed_vectors(vocabulary, vectors, has_evidence, settings.center)

    def _train(self, tiles: Tiles, n_words: int, random: np.random.Generator, pool: Pool) -> Any:
        """The sums of the word and context vectors, (n_words, vector_size)."""
        settings, rate = self._settings(), self.options["learning_rate"]
        size = settings.vector_size
        start = (random.random((2, n_words, size), np.float32) - 0.5) / size
        vectors = np.pad(start, ((0, 0), (0, 0), (0, -size % WIDTH_MULTIPLE)))
        biases, squares = np.zeros((2, n_words), np.float32), np.ones((2, n_words, 2), np.float32)

        def side_by_side(shift: int) -> float:
            apart = [tile for (i, j), tile in tiles.items() if (j - i) % _GROUPS == shift]
            return sum(pool.map(lambda t: descend(*t, vectors, biases, squares, size, rate), apart))

        orders = (random.permutation(_GROUPS) for _ in range(settings.epochs))
        self.loss_history = [sum(map(side_by_side, order)) for order in orders]
        return (vectors[0] + vectors[1])[:, :size]


def _tiles(counts: sparse.csr_array, settings: Settings, random: np.random.Generator) -> Tiles:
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
