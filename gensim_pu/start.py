"""Where the solver starts: afresh, or from an earlier fit."""

import numpy as np

from gensim_pu.corpus import Vocabulary
from gensim_pu.fitted import WORD_KINDS, Fit
from gensim_pu.parallel import Pool
from gensim_pu.settings import Settings
from gensim_pu.solver import FixedSide, Problem, improve_rows


def starting_factors(
    problem: Problem,
    vocabulary: Vocabulary,
    columns: dict[str, slice],
    settings: Settings,
    pool: Pool,
    earlier: Fit | None,
) -> tuple[np.ndarray, np.ndarray]:
    n_words, n_columns = problem.by_row.shape
    size = settings.vector_size + 1
    if earlier is None:
        random = np.random.default_rng(settings.seed)
        scale = np.float32(0.1 / np.sqrt(size))
        return tuple(
            random.standard_normal((n, size), np.float32) * scale for n in (n_words, n_columns)
        )
    index = earlier.vocabulary.index
    old = np.array([index.get(word, -1) for word in vocabulary.words])
    known = np.flatnonzero(old >= 0)
    words, contexts = np.zeros((n_words, size), np.float32), np.zeros((n_columns, size), np.float32)
    words[known] = earlier.words[old[known]]
    for kind in WORD_KINDS:
        if kind in columns and kind in earlier.contexts:
            contexts[columns[kind]][known] = earlier.contexts[kind][old[known]]
    fixed = FixedSide.of(words, pool)
    contexts, _ = improve_rows(
        problem.by_column, contexts, fixed, settings.rho, settings.regularization, pool, steps=2
    )
    return words, contexts
