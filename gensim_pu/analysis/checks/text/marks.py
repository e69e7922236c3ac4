"""Accents and tone marks that are typed in some places and left out in others.

Two spellings alone prove nothing, since marks tell words apart in many languages. But different
words seldom stand between the same two neighbours, and two spellings of one word do.
"""

from collections import Counter

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu.analysis.checks.findings import CAUTION, Finding
from gensim_pu.analysis.checks.text.sample import Sample, groups_of, percent, such_as
from gensim_pu.corpus import END

_UNEVEN_SHARE = 0.03
# Shorter words that only marks tell apart, such as Yoruba's pronouns, do fit the same places.
_SHORTEST_WORD = 4
_FEWEST_WORDS = 10


def uneven_marks(sample: Sample, random: np.random.Generator) -> Finding | None:
    share, n_pairs, spellings = _disagreement(sample, random)
    if share < _UNEVEN_SHARE or len(spellings) < _FEWEST_WORDS:
        return None
    named = (sample.examples(pair) for pair, _ in spellings.most_common())
    examples = [" and ".join(pair) for pair in named if len(pair) == 2]
    message = (
        f"Accents or tone marks are typed in some places and not in others{such_as(examples[:3])}. "
        "Each spelling gets a vector of its own, and a search for one misses the other. "
        f"{argument('strip_marks', True)} merges them, along with any words that only marks tell "
        "apart."
    )
    details = (
        f"Of {n_pairs:,} pairs of places with the same three words, marks aside, {percent(share)} "
        "mark the middle word differently."
    )
    return Finding("marks", CAUTION, message, details)


def _disagreement(
    sample: Sample, random: np.random.Generator
) -> tuple[float, int, Counter[tuple[int, int]]]:
    """How often a word is marked otherwise than at another place with the same neighbours.

    Gives that share, the number of such pairs of places, and the pairs of rows that differed.
    """
    ids = sample.ids
    bare = groups_of(sample.folded)
    spelling = groups_of(map(str.lower, sample.plain))  # Unicode forms have their own finding.
    is_long = np.array([len(word) >= _SHORTEST_WORD for word in sample.folded], bool)
    middles = 1 + np.flatnonzero((ids[:-2] != END) & (ids[1:-1] != END) & (ids[2:] != END))
    middles = random.permutation(middles[is_long[ids[middles]]])
    # Sorting by one number for three words brings equal places side by side, in random order.
    n = len(sample.words)
    triples = (bare[ids[middles - 1]] * n + bare[ids[middles]]) * n + bare[ids[middles + 1]]
    order = np.argsort(triples, kind="stable")
    written = spelling[ids[middles[order]]]
    pairs = np.column_stack([written[:-1], written[1:]])[np.diff(triples[order]) == 0]
    differing = np.sort(pairs[pairs[:, 0] != pairs[:, 1]])
    return len(differing) / max(len(pairs), 1), len(pairs), Counter(map(tuple, differing.tolist()))
