"""Explicit vectors: a word is its row of (shifted) positive PMI."""

import numpy as np
from gensim.utils import SaveLoad
from scipy import sparse
from scipy.sparse.linalg import norm

from gensim_pu._utils.threads import thread_pool
from gensim_pu.baselines.base import Baseline, Options, words_with_evidence
from gensim_pu.corpus import EncodedText
from gensim_pu.counts.ppmi import column_factors, row_factors

PPMI_DEFAULTS: Options = {
    "window": 10,
    "window_weight": "linear",
    "min_count": 5,
    "max_final_vocab": None,
    "sample": 1e-4,
    "subsampling": "weight",
    "ns_exponent": 0.75,
    "shift": 1,
    "seed": 1,
}


class SparseVectors(SaveLoad):
    """The core of `KeyedVectors` over a sparse matrix `vectors`, with a column for each context."""

    __module__ = "gensim_pu.baselines"  # The name in pickles, wherever this class moves.

    def __init__(self, words: list[str], vectors: sparse.csr_array, contexts: list[str]) -> None:
        self.index_to_key = words
        self.key_to_index = {word: row for row, word in enumerate(words)}
        self.vectors = vectors
        self.contexts = contexts
        self.vector_size = len(contexts)
        self.norms = norm(vectors, axis=1)

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __contains__(self, word: str) -> bool:
        return word in self.key_to_index

    def __getitem__(self, word: str) -> np.ndarray:
        """The word's row, as a dense array."""
        if word not in self:
            raise KeyError(f"Key {word!r} not present")
        return self.vectors[[self.key_to_index[word]]].toarray()[0]

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words."""
        return float(self._unit(first) @ self._unit(second))

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """The nearest other words, with their cosines."""
        cosines = self.vectors @ self._unit(word) / self.norms
        order = np.argsort(-cosines, kind="stable")
        nearest = order[order != self.key_to_index[word]][:topn]
        return [(self.index_to_key[row], float(cosines[row])) for row in nearest]

    def _unit(self, word: str) -> np.ndarray:
        return self[word] / self.norms[self.key_to_index[word]]


class PPMIModel(Baseline):
    """Positive PMI as sparse vectors. `shift=k` gives max(PMI - log k, 0).

    The other options are in docs/baselines.md.
    """

    _presets = {None: PPMI_DEFAULTS}

    def _fit(self, text: EncodedText, workers: int) -> SparseVectors:
        with thread_pool(workers) as pool:
            counts, vocabulary = self._counts(text, pool)
        factors = log_factors(counts, self._settings().ns_exponent, self.options["shift"])
        matrix = positive_pmi(counts, *factors)
        has_evidence = np.diff(matrix.indptr) > 0
        kept = words_with_evidence(vocabulary, has_evidence)
        return SparseVectors(kept.words, matrix[has_evidence], vocabulary.words)


def log_factors(
    counts: sparse.csr_array, exponent: float, shift: float, smoothing: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """Shifted PMI_ij is log(Q_ij + smoothing) + the first's entry i + the second's entry j."""
    sums = counts.sum(axis=1, dtype=np.float64) + smoothing * counts.shape[1]  # Q is symmetric.
    with np.errstate(divide="ignore"):
        return np.log(row_factors(sums) / shift), np.log(column_factors(sums, exponent))


def positive_pmi(
    counts: sparse.csr_array, by_row: np.ndarray, by_column: np.ndarray, smoothing: float = 0.0
) -> sparse.csr_array:
    """PPMI, less the PPMI that each cell would have with a count of 0 (none if not smoothed)."""
    offsets = np.repeat(by_row.astype(np.float32), np.diff(counts.indptr))
    offsets += by_column.astype(np.float32)[counts.indices]
    matrix = counts.copy()
    matrix.data = np.maximum(np.log(counts.data + np.float32(smoothing)) + offsets, 0)
    if smoothing:
        matrix.data -= np.maximum(np.float32(np.log(smoothing)) + offsets, 0)
    matrix.eliminate_zeros()
    return matrix
