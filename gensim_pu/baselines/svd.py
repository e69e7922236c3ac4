"""Truncated SVD of positive PMI."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator

from gensim_pu._utils.threads import thread_pool
from gensim_pu._utils.validation import check_flag
from gensim_pu.baselines.base import Baseline, Options, keyed_vectors
from gensim_pu.baselines.ppmi import PPMI_DEFAULTS, log_factors, positive_pmi
from gensim_pu.baselines.truncated import Product, as_operator, singular_factors, threaded
from gensim_pu.corpus import EncodedText

_PRESETS: dict[str | None, Options] = {
    None: {
        "vector_size": 100,
        **PPMI_DEFAULTS,
        "smoothing": 0.0,
        "singular_exponent": 0.5,
        "add_contexts": True,
        "center": True,
    },
    "dirichlet": {
        "smoothing": 1e-4,
        "min_count": 1,
        "window": 5,
        "sample": 0,
        "ns_exponent": 1.0,
        "singular_exponent": 0.0,
        "add_contexts": False,
        "center": False,
    },
}


class SVDModel(Baseline):
    """Truncated SVD of positive PMI, with the options of Levy, Goldberg and Dagan (2015).

    The model trains when it is made. A word with no usable context gets no vector, with a warning.

    Parameters
    ----------
    sentences : corpus, optional
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
        A model gives its text only, not its settings.
    corpus_file : str or path-like, optional
        In place of ``sentences``, a file with one sentence a line and spaces between its tokens.
    preset : {"dirichlet"}, optional
        "dirichlet" is the method of Jungmaier, Kassner and Roth (2020): ``smoothing=1e-4``,
        ``min_count=1``, ``window=5``, ``sample=0``, ``ns_exponent=1``, ``singular_exponent=0``,
        ``add_contexts=False`` and ``center=False``. An explicit option wins over it.
    workers : int, optional
        Threads, which never change the result. The default is every core.
    **options
        The options below, ``dictionary`` and ``phrases`` as in :class:`~gensim_pu.PUModel`, and the
        reading options of :class:`~gensim_pu.TextReader`. An unknown option is a TypeError.

    Other Parameters
    ----------------
    vector_size : int, default 100
        The number of dimensions, which is the rank of the SVD.
    window : int, default 10
        How many words on each side count as context.
    window_weight : {"linear", "harmonic", "uniform"}, default "linear"
        How a context's weight falls with its distance.
    min_count : int, default 5
        Words that occur less often are left out.
    max_final_vocab : int, optional
        The greatest size of the vocabulary. The most frequent words are kept.
    sample : float, default 1e-4
        The threshold for subsampling frequent words. 0 turns it off.
    subsampling : {"weight", "delete"}, default "weight"
        Whether frequent words get less weight, or have tokens dropped at random.
    ns_exponent : float, default 0.75
        The power to which the contexts' counts are raised, which smooths their distribution.
    shift : float, default 1
        The matrix is ``max(PMI - log(shift), 0)``, so 1 is no shift.
    smoothing : float, default 0
        Added to every count, including those of pairs that never occur. The matrix is still not
        stored as a dense one.
    singular_exponent : float, default 0.5
        The power of the singular values that scale the vectors, from 0 to 2.
    add_contexts : bool, default True
        Whether to add each word's context vector to its word vector.
    center : bool, default True
        Whether to subtract the mean vector.
    seed : int, default 1
        Decides the start of the SVD, and which tokens ``subsampling="delete"`` drops.

    Attributes
    ----------
    wv : KeyedVectors
        The word vectors. Save them with ``wv.save``.
    options : dict
        The options in force.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.baselines import SVDModel
    >>> SVDModel(datapath("lee_background.cor"), vector_size=10, min_count=20, window=5)
    SVDModel<vocab=430, vector_size=10>
    """

    _presets = _PRESETS

    def _fit(self, text: EncodedText, workers: int) -> Any:
        settings, power = self._settings(), float(self.options["singular_exponent"])
        shift, smoothing = self.options["shift"], self.options["smoothing"]
        with thread_pool(workers) as pool:
            counts, vocabulary = self._counts(text, pool)
            by_row, by_column = log_factors(counts, settings.ns_exponent, shift, smoothing)
            observed = positive_pmi(counts, by_row, by_column, smoothing)
            has_evidence, matrix = np.diff(observed.indptr) > 0, threaded(observed, pool)
            del counts, observed
            if smoothing:
                matrix = matrix + positive_outer_sum(by_row + np.log(smoothing), by_column)
            if not has_evidence.any():
                raise ValueError("no pair of words has a positive PMI: add text, or lower shift")
            words, contexts = singular_factors(matrix, settings.vector_size, power, settings.seed)
        if check_flag("add_contexts", self.options["add_contexts"]):
            words = words + contexts
        return keyed_vectors(vocabulary, words, has_evidence, settings.center)


def positive_outer_sum(a: np.ndarray, b: np.ndarray) -> LinearOperator:
    """The dense matrix max(a_i + b_j, 0), never built: the PPMI of smoothed counts of 0."""

    def product_with(a: np.ndarray, b: np.ndarray) -> Product:
        # With b in falling order, row i is positive on a prefix, so running sums give its product.
        order = np.argsort(-b)
        lengths = np.searchsorted(-b[order], a)

        def prefix_sums(x: np.ndarray) -> np.ndarray:
            return np.pad(np.cumsum(x[order], axis=0, dtype=float), ((1, 0), (0, 0)))[lengths]

        return lambda x: (a[:, None] * prefix_sums(x) + prefix_sums(b[:, None] * x)).astype(x.dtype)

    return as_operator((len(a), len(b)), product_with(a, b), product_with(b, a))
