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
    """SVD of the word-document matrix, with log-entropy weights.

    Each sentence is a document, unless `document_length` cuts the text into runs of that many
    tokens. The other options are in docs/baselines.md.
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
    if length is not None and not text.ordered:
        raise ValueError("bags of words have no order to cut by: leave out document_length")
    rows = vocabulary.rows_of(text)[text.ids()]
    numbers = np.cumsum(rows == END) if length is None else (np.cumsum(rows != END) - 1) // length
    documents = np.unique(numbers[rows >= 0], return_inverse=True)[1]
    if documents.max() == 0:
        raise ValueError("LSA needs several documents, and this is one: pass document_length=150")
    return sparse.csr_array((np.ones(len(documents), np.float32), (rows[rows >= 0], documents)))
