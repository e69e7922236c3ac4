"""Where the solver starts: afresh, or from an earlier fit."""

from typing import TYPE_CHECKING

import numpy as np

from gensim_pu.counts import saved_kinds
from gensim_pu.settings import Settings
from gensim_pu.solver import FixedSide, improve_rows, spectral_start
from gensim_pu.training.fit import Fit, carried

if TYPE_CHECKING:
    from gensim_pu.training.counted import CountedText

_NEW_COLUMN_STEPS = 4


def starting_factors(
    counted: "CountedText", settings: Settings, earlier: Fit | None
) -> tuple[np.ndarray, np.ndarray]:
    """The words' factors and the contexts'. They are matched to `earlier`'s by name."""
    problem, vocabulary, pool = counted.problem, counted.vocabulary, counted.pool
    penalties = settings.penalties
    if earlier is None:
        return spectral_start(
            problem, settings.vector_size, *penalties, settings.seed, pool, settings.has_stems
        )

    words = carried(earlier.words, earlier.vocabulary, vocabulary)
    contexts = np.zeros((problem.by_row.shape[1], words.shape[1]), np.float32)
    same_text = vocabulary.words == earlier.vocabulary.words and all(
        np.array_equal(sums, earlier.column_sums.get(kind, ()))
        for kind, sums in counted.column_sums.items()
    )
    unknown = np.zeros(len(contexts), bool)
    for kind, span in counted.columns.items():
        if kind in saved_kinds(earlier.contexts):
            names = counted.stems.get(kind, vocabulary)
            contexts[span] = carried(earlier.contexts[kind], earlier.names_of(kind), names)
        elif kind in earlier.contexts and same_text:
            contexts[span] = earlier.contexts[kind]
        else:
            unknown[span] = True
    if unknown.any():
        # Columns without factors are solved first, or the words would be fitted to zeros.
        cells, fixed = problem.by_column.covering(unknown), FixedSide.of(words, pool)
        solved, _ = improve_rows(cells, contexts, fixed, *penalties, pool, _NEW_COLUMN_STEPS)
        np.copyto(contexts, solved, where=unknown[:, None])
    return words, contexts
