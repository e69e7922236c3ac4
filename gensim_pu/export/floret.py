"""Subword vectors as a floret table, which spaCy reads.

floret lists no words. It averages the hashed rows of a word's n-grams and of the whole word, so the
table itself must give the known words their vectors. With A the averaging, X those vectors, T the
table of n-grams and C the cost of changing each row, the cheapest change that does so is
C^-1 A^T y, where (A C^-1 A^T) y = X - A T.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.messages import first_few, warn
from gensim_pu._utils.threads import serial_blas
from gensim_pu._utils.validation import require_extra
from gensim_pu._utils.writing import writing
from gensim_pu.export.ngrams import LONGEST, SHORTEST, Ngrams, incidence, table_size
from gensim_pu.vectors import SubwordKeyedVectors

_SEED = 0
_MIN_COSINE = 0.99
# Up to this many reads by unseen words, a row's cost is their square, so that the change goes to
# the rows that hardly any read. Squaring beyond it would only slow the solver.
_FEW_READS = 3
# Keeps the system solvable where two words have the very same rows.
_RIDGE = 1e-4
_TOLERANCE = 1e-3
_MAX_STEPS = 200


def write_floret(wv: SubwordKeyedVectors, file: str) -> None:
    require_extra("floret", "the floret format")
    words, ngrams = list(map(str, wv.index_to_key)), Ngrams.of(wv)
    # One hash for each key leaves the table emptiest. But a word of one letter then has one row,
    # and among thousands of such words, as in Chinese, some share it.
    for n_hashes in (1, 2):
        rows, table, size, cosines = _fitted(words, wv.vectors, ngrams, n_hashes)
        poor = np.flatnonzero((cosines < _MIN_COSINE) & wv.vectors.any(axis=1))
        if len(poor) == 0:
            break
    else:
        warn(
            f"{len(poor)} word(s) have a cosine under {_MIN_COSINE} with their vectors in {file} "
            f"({first_few([words[row] for row in poor])}); the fasttext format keeps them all"
        )
    filled = dict(zip(rows.tolist(), table, strict=True))
    numbers, zeros = " %.6g" * wv.vector_size, " 0" * wv.vector_size
    with writing(file) as stream:
        header = f"{size} {wv.vector_size} {SHORTEST} {LONGEST} {n_hashes} {_SEED} < >\n"
        stream.write(header.encode())
        for row in range(size):
            line = zeros
            if row in filled:
                line = numbers % tuple(filled[row].tolist())
            stream.write(f"{row}{line}\n".encode())


def _fitted(
    words: list[str], vectors: np.ndarray, ngrams: Ngrams, n_hashes: int
) -> tuple[np.ndarray, np.ndarray, int, np.ndarray]:
    """The rows in use, their vectors, the number of all rows, and each word's cosine."""
    size = table_size(len({*ngrams.keys, *(key for word in words for key in _keys(word))}))
    of_keys = incidence((_rows([key], n_hashes, size) for key in ngrams.keys), size)
    of_words = incidence((_rows(_keys(word), n_hashes, size) for word in words), size)
    rows = np.union1d(of_keys.indices, of_words.indices)
    of_keys, of_words = of_keys[:, rows], of_words[:, rows]
    table, reads = ngrams.table(of_keys, of_words, len(rows) / size)
    averaging = of_words.multiply(1 / of_words.sum(axis=1)[:, None]).tocsr()
    costs = reads * reads.clip(max=_FEW_READS)
    table += _least_change(averaging, costs, vectors - averaging @ table)
    return rows, table, size, (normalised(averaging @ table) * normalised(vectors)).sum(axis=1)


def _keys(word: str) -> list[str]:
    """What spaCy hashes for a word, with repeats."""
    marked, lengths = f"<{word}>", range(SHORTEST, LONGEST + 1)
    return [marked, *(marked[at : at + n] for n in lengths for at in range(len(marked) - n + 1))]


def _rows(keys: list[str], n_hashes: int, size: int) -> list[int]:
    """Each 32 bits of a key's MurmurHash3 x64_128 are one hash."""
    from mmh3 import hash128

    hashes = (hash128(key.encode(), _SEED, signed=False) for key in keys)
    return [(bits >> 32 * n) % 2**32 % size for bits in hashes for n in range(n_hashes)]


def _least_change(averaging: sparse.csr_array, costs: np.ndarray, missed: np.ndarray) -> np.ndarray:
    """C^-1 A^T y, by conjugate gradients on all coordinates at once."""
    # Scaled so that the system's diagonal is 1, and short and long words converge alike.
    scale = (averaging.power(2) @ (1 / costs))[:, None] ** -0.5
    scaled = averaging.multiply(scale).tocsr()
    spreading = scaled.multiply(1 / costs).T.tocsr()

    def times(flat: np.ndarray) -> np.ndarray:
        return (scaled @ (spreading @ flat.reshape(missed.shape))).ravel() + _RIDGE * flat

    system = LinearOperator((missed.size, missed.size), times, dtype=np.float32)
    wanted = (scale * missed).ravel()
    with serial_blas:
        enough = _TOLERANCE * float(np.linalg.norm(wanted))
        solution, _ = cg(system, wanted, atol=enough, maxiter=_MAX_STEPS)
    return spreading @ solution.reshape(missed.shape)
