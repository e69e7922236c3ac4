"""Explicit vectors: a word is its row of (shifted) positive PMI."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import norm

from gensim_pu._utils.threads import thread_pool
from gensim_pu._utils.unpickling import SafeLoad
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


class SparseVectors(SafeLoad):
    """Word vectors in a sparse matrix, with the core of the ``KeyedVectors`` interface.

    This is the ``wv`` of a :class:`~gensim_pu.baselines.PPMIModel`. ``wv[word]`` gives a word's row
    as a dense array, and ``len``, ``in`` and ``save`` work as in gensim. ``load`` runs no code from
    the file. Every test takes these vectors, except tagging and classification.

    Parameters
    ----------
    words : list of str
        The word of each row.
    vectors : scipy.sparse.csr_array
        One row for each word, and one column for each context.
    contexts : list of str
        The word of each column.

    Attributes
    ----------
    index_to_key : list of str
        The word of each row.
    key_to_index : dict
        The row of each word.
    vectors : scipy.sparse.csr_array
        The matrix.
    contexts : list of str
        The word of each column.
    vector_size : int
        The number of columns.
    norms : numpy.ndarray
        The length of each row.

    Examples
    --------
    >>> from scipy.sparse import csr_array
    >>> from gensim_pu.baselines import SparseVectors
    >>> rows = csr_array([[3.0, 4.0], [0.0, 2.0], [1.0, 0.0]])
    >>> wv = SparseVectors(["cat", "dog", "car"], rows, ["fast", "furry"])
    >>> wv["cat"], "cow" in wv
    (array([3., 4.]), False)
    """

    __module__ = "gensim_pu.baselines"  # The name in pickles, wherever this class moves.

    def __init__(self, words: list[str], vectors: sparse.csr_array, contexts: list[str]) -> None:
        self.index_to_key = words
        self.key_to_index = {word: row for row, word in enumerate(words)}
        self.vectors = sparse.csr_array(vectors)  # The one sparse class that `load` makes.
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
        """Give the cosine of two words.

        Parameters
        ----------
        first, second : str
            The two words, spelled as in the vocabulary.

        Returns
        -------
        float
            Their cosine.

        Raises
        ------
        KeyError
            If a word has no vector.

        Examples
        --------
        >>> from scipy.sparse import csr_array
        >>> from gensim_pu.baselines import SparseVectors
        >>> rows = csr_array([[3.0, 4.0], [0.0, 2.0], [1.0, 0.0]])
        >>> wv = SparseVectors(["cat", "dog", "car"], rows, ["fast", "furry"])
        >>> round(wv.similarity("cat", "dog"), 3)
        0.8
        """
        return float(self._unit(first) @ self._unit(second))

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """List the words that are nearest to a word.

        Parameters
        ----------
        word : str
            The word, spelled as in the vocabulary.
        topn : int, default 10
            The greatest number of words to list.

        Returns
        -------
        list of (str, float)
            Other words with their cosines, the closest first.

        Raises
        ------
        KeyError
            If the word has no vector.

        Examples
        --------
        >>> from scipy.sparse import csr_array
        >>> from gensim_pu.baselines import SparseVectors
        >>> rows = csr_array([[3.0, 4.0], [0.0, 2.0], [1.0, 0.0]])
        >>> wv = SparseVectors(["cat", "dog", "car"], rows, ["fast", "furry"])
        >>> [word for word, cosine in wv.most_similar("cat")]
        ['dog', 'car']
        """
        cosines = self.vectors @ self._unit(word) / self.norms
        order = np.argsort(-cosines, kind="stable")
        nearest = order[order != self.key_to_index[word]][:topn]
        return [(self.index_to_key[row], float(cosines[row])) for row in nearest]

    def _unit(self, word: str) -> np.ndarray:
        return self[word] / self.norms[self.key_to_index[word]]


class PPMIModel(Baseline):
    """Positive pointwise mutual information (PPMI), as sparse word vectors.

    A word's vector is its row of ``max(PMI - log(shift), 0)``, with a column for each context word.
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
        Its logarithm is taken from every PMI, so 1 is no shift. ``PUModel``'s ``shift`` is
        subtracted as it is.
    seed : int, default 1
        Decides which tokens ``subsampling="delete"`` drops.

    Attributes
    ----------
    wv : SparseVectors
        The word vectors. Save them with ``wv.save``.
    options : dict
        The options in force.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.baselines import PPMIModel
    >>> model = PPMIModel(datapath("lee_background.cor"), min_count=20)
    >>> model.wv.most_similar("bin")[0][0]
    'laden'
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
