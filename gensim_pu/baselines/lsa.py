"""Latent semantic analysis: the SVD of the word-document matrix."""

from typing import Any

import numpy as np
from scipy import sparse

from gensim_pu._utils.threads import thread_pool
from gensim_pu.baselines.base import Baseline, Options, keyed_vectors
from gensim_pu.baselines.truncated import singular_factors, threaded
from gensim_pu.corpus import END, EncodedText, Vocabulary

_DEFAULTS: Options = {
    "vector_size": 100,
    "min_count": 5,
    "max_final_vocab": None,
    "document_length": None,
    "singular_exponent": 0.5,
    "center": True,
    "seed": 1,
}


class LSAModel(Baseline):
    """Latent semantic analysis: the SVD of the word-document matrix, with log-entropy weights.

    The model trains when it is made. A word with no usable context gets no vector, with a warning.

    Parameters
    ----------
    sentences : corpus, optional
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
        A model gives its text only, not its settings.
    corpus_file : str or path-like, optional
        In place of ``sentences``, a file with one sentence a line and spaces between its tokens.
    preset : None
        This model has no presets.
    workers : int, optional
        Threads, which never change the result. The default is every core.
    **options
        The options below, ``dictionary`` and ``phrases`` as in :class:`~gensim_pu.PUModel`, and the
        reading options of :class:`~gensim_pu.TextReader`. An unknown option is a TypeError.

    Other Parameters
    ----------------
    vector_size : int, default 100
        The number of dimensions, which is the rank of the SVD.
    min_count : int, default 5
        Words that occur less often are left out.
    max_final_vocab : int, optional
        The greatest size of the vocabulary. The most frequent words are kept.
    document_length : int, optional
        Cut the text into documents of this many tokens, which suits short lines or one long line.
        By default each sentence is a document. Not for bags of words.
    singular_exponent : float, default 0.5
        The power of the singular values that scale the vectors, from 0 to 2.
    center : bool, default True
        Whether to subtract the mean vector.
    seed : int, default 1
        Decides the start of the SVD.

    Attributes
    ----------
    wv : KeyedVectors
        The word vectors. Save them with ``wv.save``.
    options : dict
        The options in force.

    Raises
    ------
    ValueError
        If the corpus is a single document.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.baselines import LSAModel
    >>> LSAModel(datapath("lee_background.cor"), vector_size=10, min_count=20, document_length=150)
    LSAModel<vocab=430, vector_size=10>
    """

    _presets = {None: _DEFAULTS}

    def _fit(self, text: EncodedText, workers: int) -> Any:
        settings, exponent = self._settings(), float(self.options["singular_exponent"])
        vocabulary = settings.vocabulary_of(text)
        counts = _word_by_document(text, vocabulary, self.options["document_length"])
        with thread_pool(workers) as pool:
            matrix = threaded(log_entropy(counts), pool)
            vectors, _ = singular_factors(matrix, settings.vector_size, exponent, settings.seed)
        return keyed_vectors(vocabulary, vectors, vocabulary.counts > 0, settings.center)


def log_entropy(counts: sparse.csr_array) -> sparse.csr_array:
    """log(1 + count), scaled down for words that are spread evenly over the documents."""
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    shares = counts.data / counts.sum(axis=1)[rows]
    # Dividing by log(n + 1), as gensim does, leaves every word some weight.
    focus = 1 + np.bincount(rows, shares * np.log(shares)) / np.log(counts.shape[1] + 1)
    weights = (np.log1p(counts.data) * focus[rows]).astype(np.float32)
    return sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)


def _word_by_document(
    text: EncodedText, vocabulary: Vocabulary, length: float | None
) -> sparse.csr_array:
    rows = vocabulary.rows_of(text)[text.ids()]
    if length is None:
        numbers = np.cumsum(rows == END)
    elif text.ordered:
        numbers = (np.cumsum(rows != END) - 1) // length
    else:
        raise ValueError("bags of words have no order to cut by: leave out document_length")
    documents = np.unique(numbers[rows >= 0], return_inverse=True)[1]
    if documents.max() == 0:
        raise ValueError("LSA needs several documents, and this is one: pass document_length=150")
    return sparse.csr_array((np.ones(len(documents), np.float32), (rows[rows >= 0], documents)))
