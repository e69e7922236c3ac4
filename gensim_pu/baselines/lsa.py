"""Latent semantic analysis: the SVD of the word-document matrix."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from gensim_pu._utils.threads import thread_pool
from gensim_pu.baselines.base import Baseline, Options, checked_number, keyed_vectors, resolve
from gensim_pu.baselines.truncated import singular_factors, threaded
from gensim_pu.corpus import END, EncodedText, Vocabulary, encode, select_vocabulary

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

    def __init__(
        self,
        sentences: Any = None,
        corpus_file: Any = None,
        *,
        dictionary: Any = None,
        encoding: str | None = None,
        workers: int | None = None,
        **options: Any,
    ) -> None:
        self.options, settings = resolve(self, {None: _DEFAULTS}, None, options)
        exponent = checked_number("singular_exponent", self.options["singular_exponent"], 0, 2)
        if (length := self.options["document_length"]) is not None:
            length = checked_number("document_length", length, 2)
        with thread_pool(workers) as pool:
            text = encode(sentences, corpus_file, dictionary, encoding=encoding)
            vocabulary = select_vocabulary(text, settings.min_count, settings.max_final_vocab)
            matrix = threaded(log_entropy(_word_by_document(text, vocabulary, length)), pool)
            vectors, _ = singular_factors(matrix, settings.vector_size, exponent, settings.seed)
        self.wv = keyed_vectors(vocabulary, vectors, vocabulary.counts > 0, settings.center)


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
