"""How far each word leans on the prior. No rule here looks at labels."""

from dataclasses import dataclass

import numpy as np

from gensim_pu._utils.linalg import also_in, nearest

# A word seen this often has half the evidence that the corpus can give.
HALF_COUNT = 30
# Among the very commonest words, a ratio of ranks means nothing.
_RANK_OFFSET = 10
_SMALL_CORPUS_TOKENS = 250_000
CHANCE_AGREEMENT = 0.02
FULL_AGREEMENT = 0.08
_MIN_SAMPLE, _MAX_SAMPLE = 100, 1000
_NEIGHBOURS = 10
# Vectors are usually trained down to words of this count.
_RAREST_COUNT = 5


@dataclass(frozen=True)
class Rule:
    """How a prior is read and weighed. A saved model keeps its own, whatever the defaults become.

    An encoder is given words alone if `quick`, and `heart_failure` as two words if `splits_terms`.
    Its familiarity with a word of one piece is `encoder_odds`, or `reading_odds` if it read uses.
    Its full strength takes a higher `encoder_agreement` than that of vectors, since it agrees a
    little with any text that it reads. `vector_odds` multiplies the familiarity of ranked vectors,
    whose rare words count less if `discounts_rare`.
    """

    quick: bool = False
    splits_terms: bool = True
    encoder_odds: float = 2.0
    reading_odds: float = 3.0
    encoder_agreement: float = 0.12
    vector_odds: float = 2.0
    discounts_rare: bool = True

    def vector_familiarity(self, ranks: np.ndarray, n_words: int) -> np.ndarray:
        """For the words at `ranks` in a prior of `n_words`."""
        familiarity = self.vector_odds * rank_familiarity(ranks)
        if self.discounts_rare:
            familiarity *= reliability(_RAREST_COUNT * zipf_frequency(ranks) * n_words)
        return familiarity


DEFAULT_RULE = Rule()


def zipf_frequency(ranks: np.ndarray) -> np.ndarray:
    """Up to a factor. Files of vectors hold no counts, but list their words by frequency."""
    return 1 / (ranks + _RANK_OFFSET)


def rank_familiarity(ranks: np.ndarray) -> np.ndarray:
    return (zipf_frequency(ranks) ** 0.75).astype(np.float32)


def reliability(counts: np.ndarray) -> np.ndarray:
    counts = np.maximum(counts, 1)
    return counts / (counts + HALF_COUNT)


def shares(strength: float, familiarity: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The prior's share of each word: the odds of `strength`, times the word's own odds."""
    for_prior = strength * familiarity / np.sqrt(reliability(counts))
    return for_prior / (for_prior + (1 - strength))


def worth_comparing(counts: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """The words to judge the agreement on: those that the prior is sure of, if there are enough."""
    is_sure = trust >= 0.5
    is_enough = np.count_nonzero(is_sure & (counts >= HALF_COUNT)) >= _MIN_SAMPLE
    return is_sure | (not is_enough)


def agreement(corpus: np.ndarray, prior: np.ndarray, counts: np.ndarray) -> float | None:
    """The share of a word's ten nearest neighbours that both sources name, beyond chance.

    The rows are unit vectors by falling count. Only an even sample of frequent words is used, since
    the corpus may be wrong about the others; None if it has too few.
    """
    n_frequent = int((counts >= HALF_COUNT).sum())
    if n_frequent < _MIN_SAMPLE:
        return None
    sample = np.linspace(0, n_frequent - 1, min(n_frequent, _MAX_SAMPLE)).astype(int)
    rows = np.arange(len(sample))
    overlap = also_in(
        *(nearest(side[sample], rows, _NEIGHBOURS, 1) for side in (corpus, prior))
    ).mean()
    chance = _NEIGHBOURS / (len(sample) - 1)
    return float((overlap - chance) / (1 - chance))


def choose_strength(agreed: float | None, n_tokens: int, full: float = FULL_AGREEMENT) -> float:
    """Even odds, raised for a small corpus and lowered for a prior that contradicts the corpus."""
    odds = max(1.0, (_SMALL_CORPUS_TOKENS / max(n_tokens, 1)) ** 0.5)
    if agreed is not None:
        odds = odds if agreed >= CHANCE_AGREEMENT else 1.0  # Noise helps no corpus, however small.
        odds *= min(1.0, max(agreed, CHANCE_AGREEMENT) / full) ** 3
    return odds / (1 + odds)
