"""Keeping the axes of an earlier fit, so that stored vectors stay usable after an update."""

from dataclasses import replace

import numpy as np

from gensim_pu._utils.linalg import normalised, rotation
from gensim_pu._utils.threads import serial_blas
from gensim_pu.training.fit import Fit

_SHARED_WORDS = 5000


def aligned(fit: Fit, earlier: Fit) -> Fit:
    """`fit`, rotated so that its frequent words lie as close as they can to where they were.

    Rotating every factor alike changes neither the objective nor any cosine.
    """
    earlier_rows = fit.vocabulary.rows_in(earlier.vocabulary)[:_SHARED_WORDS]
    rows = np.flatnonzero(earlier_rows >= 0)
    if not len(rows):
        return fit
    with serial_blas:
        turn = np.eye(fit.words.shape[1], dtype=np.float32)  # The bias comes last, and stays.
        turn[:-1, :-1] = rotation(
            normalised(fit.words[rows, :-1]), normalised(earlier.words[earlier_rows[rows], :-1])
        )
        contexts = {kind: factors @ turn for kind, factors in fit.contexts.items()}
        solved = None if fit.solved_words is None else fit.solved_words @ turn
        return replace(fit, words=fit.words @ turn, contexts=contexts, solved_words=solved)
