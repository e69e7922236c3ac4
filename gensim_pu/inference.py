"""A vector for a new word, from a few sentences that use it."""

from dataclasses import replace

import numpy as np

from gensim_pu.corpus import EncodedText, Vocabulary
from gensim_pu.counts import Plan, count, ppmi_cells
from gensim_pu.fitted import WORD_KINDS, Fit
from gensim_pu.parallel import thread_pool
from gensim_pu.solver import FixedSide, improve_rows


def infer_vector(fit: Fit, word: str, text: EncodedText) -> np.ndarray:
    """Solves one row of the objective against the fit's contexts."""
    raise NotImplementedError
