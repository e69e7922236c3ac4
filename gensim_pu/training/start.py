"""Where the solver starts: afresh, or from an earlier fit."""

import numpy as np

from gensim_pu._utils.threads import Pool
from gensim_pu.corpus import Vocabulary
from gensim_pu.counts import saved_kinds
from gensim_pu.settings import Settings
from gensim_pu.solver import FixedSide, Problem, improve_rows, spectral_start
from gensim_pu.training.fit import Fit

_NEW_COLUMN_STEPS = 4


def starting_factors(
    problem: Problem,
    vocabulary: Vocabulary,
    columns: dict[str, slice],
    column_sums: dict[str, np.ndarray],
    settings: Settings,
    pool: Pool,
    earlier: Fit | None,
) -> tuple[np.ndarray, np.ndarray]:
    """The words' factors and the contexts'. Words are matched to `earlier`'s by name."""
    penalties = settings.penalties
    if earlier is None:
        return spectral_start(problem, settings.vector_size, *penalties, settings.seed, pool)

    old = vocabulary.rows_in(earlier.vocabulary)
    known = np.flatnonzero(old >= 0)
    words, contexts = (
        np.zeros((n, settings.vector_size + 1), np.float32) for n in problem.by_row.shape
    )
    words[known] = earlier.words[old[known]]
    same_text = vocabulary.words == earlier.vocabulary.words and all(
        np.array_equal(sums, earlier.column_sums.get(kind, ()))
        for kind, sums in column_sums.items()
    )
    unknown = np.zeros(len(contexts), bool)
    for kind, span in columns.items():
        if kind in earlier.contexts and same_text:
            contexts[span] = earlier.contexts[kind]
        elif kind in saved_kinds(earlier.contexts):
            contexts[span][known] = earlier.contexts[kind][old[known]]
        else:
            unknown[span] = True
    if unknown.any():
        # Columns without factors are solved first, or the words would be fitted to zeros.
        cells, fixed = problem.by_column.covering(unknown), FixedSide.of(words, pool)
        solved, _ = improve_rows(cells, contexts, fixed, *penalties, pool, _NEW_COLUMN_STEPS)
        np.copyto(contexts, solved, where=unknown[:, None])
    return words, contexts
