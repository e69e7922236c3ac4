"""How far each word leans on the prior. No rule here looks at labels."""

import numpy as np

# A word seen this often has half the evidence that the corpus can give.
HALF_COUNT = 30
# Among the very commonest words, a ratio of ranks means nothing.
_RANK_OFFSET = 10
_SMALL_CORPUS_TOKENS = 250_000
_FULL_AGREEMENT = 0.4
_JUDGES = range(100, 1001)
_NEIGHBOURS = 5


def rank_familiarity(ranks: np.ndarray) -> np.ndarray:
    return ((ranks + _RANK_OFFSET) ** -0.5).astype(np.float32)


def reliability(counts: np.ndarray) -> np.ndarray:
    counts = np.maximum(counts, 1)
    return counts / (counts + HALF_COUNT)


def shares(strength: float, familiarity: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The prior's share of each word: the odds of `strength`, times the word's own odds."""
    for_prior = strength * familiarity / np.sqrt(reliability(counts))
    return for_prior / (for_prior + (1 - strength))


def agreement(corpus: np.ndarray, prior: np.ndarray, counts: np.ndarray) -> float | None:
    """How high the prior ranks the corpus's nearest neighbours: 0 by chance, 1 at the very top.

    The rows are unit vectors by falling count. Only frequent words judge, since the corpus may be
    wrong about the others; None if it has too few.
    """
    n_words = min(int((counts >= HALF_COUNT).sum()), _JUDGES[-1])
    if n_words not in _JUDGES:
        return None
    ours, theirs = _cosines(corpus[:n_words]), _cosines(prior[:n_words])
    nearest = np.argpartition(-ours, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
    beaten = np.take_along_axis(theirs, nearest, axis=1)[:, :, None] > theirs[:, None, :]
    return float(2 * beaten.mean() - 1)


def choose_strength(agreed: float | None, n_tokens: int) -> float:
    """Even odds, raised for a small corpus and lowered for a prior that contradicts the corpus."""
    odds = max(1.0, (_SMALL_CORPUS_TOKENS / max(n_tokens, 1)) ** 0.5)
    if agreed is not None:
        odds *= min(1.0, max(agreed, 0.02) / _FULL_AGREEMENT) ** 2
    return odds / (1 + odds)


def _cosines(rows: np.ndarray) -> np.ndarray:
    centred = rows - rows.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-12)
    cosines = centred @ centred.T
    np.fill_diagonal(cosines, -2)
    return cosines
