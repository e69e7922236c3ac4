"""A second language, found without knowing either.

The passages are divided into the two groups whose words differ most. Two topics or genres still
share their commonest words, such as "the" and "of", and two languages do not.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from gensim_pu.analysis.checks.findings import CAUTION, Finding
from gensim_pu.analysis.checks.text.sample import Sample, commonest, groups_of, percent

# Shorter passages do not show their language, and longer ones may mix two.
_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 6, 24
# The smaller group needs so many tokens and distinct words, and this share of the text.
_FEWEST_TOKENS, _FEWEST_WORDS, _LEAST_SHARE = 1000, 200, 0.03
# The groups are found from the first number of commonest words, and judged by the second.
_N_WORDS, _N_COMMON = 3000, 30
_N_RANDOM_STARTS, _N_STEPS = 3, 15
# A language's commonest words are over 12 times rarer in another.
_MOST_SHARED = 0.08
# Function words have at most this share of the other words' length.
_SHORTER = 0.85


def second_language(sample: Sample, random: np.random.Generator) -> Finding | None:
    shared, smaller, larger = _best_division(_passages(sample), random)
    if shared > _MOST_SHARED:
        return None
    lengths = np.array([len(word) for word in sample.folded])
    if not (_has_function_words(smaller, lengths) or _has_function_words(larger, lengths)):
        return None
    share = smaller.sum() / (smaller + larger).sum()
    message = f"About {percent(share)} of the text seems to be in another language."
    own, main = sample.examples(commonest(smaller, 4)), sample.examples(commonest(larger, 4))
    if own and main:
        message += f" Its commonest words are {', '.join(own)}, and those of the rest are "
        message += f"{', '.join(main)}."
    message += (
        " Its words will be each other's neighbours whatever they mean. Leave those texts out, or "
        "choose texts by their metadata, with TextReader.where or --where."
    )
    details = (
        f"The {_N_COMMON} commonest words of either part are, in the median, at most "
        f"{shared:.2f} times as frequent in the other."
    )
    return Finding("languages", CAUTION, message, details)


def _passages(sample: Sample) -> csr_array:
    """The counts (n_passages, n_words) in lines, and in equal pieces of long lines."""
    starts, stops = sample.lines
    n_pieces = np.ceil((stops - starts) / _LONGEST_PASSAGE).astype(int)
    line = np.repeat(np.arange(len(starts)), n_pieces)
    piece = np.arange(len(line)) - (np.cumsum(n_pieces) - n_pieces)[line]
    starts = starts[line] + (stops - starts)[line] * piece // n_pieces[line]

    # Capitals and marks make no other language, and numbers and punctuation belong to none.
    plain = groups_of(sample.folded)
    is_word = np.array([w[:1].isalpha() and not w[-1].isdigit() for w in sample.words] + [False])
    places = np.flatnonzero(is_word[sample.ids])
    cells = np.searchsorted(starts, places, "right") - 1, plain[sample.ids[places]]
    counts = csr_array((np.ones(len(places)), cells), (len(starts), len(sample.words)))
    return counts[np.flatnonzero(counts.sum(axis=1) >= _SHORTEST_PASSAGE)]


def _best_division(
    passages: csr_array, random: np.random.Generator
) -> tuple[float, np.ndarray, np.ndarray]:
    """What the most unlike groups share, and the counts (n_words,) of the smaller and larger."""
    totals = passages.sum(axis=0)
    best = 1.0, totals, totals
    if totals.sum() < 2 * _FEWEST_TOKENS:
        return best
    common = passages[:, commonest(totals, _N_WORDS)]
    for chosen in _two_groups(common, np.column_stack(list(_starts(common, random)))).T:
        smaller, larger = sorted([chosen @ passages, ~chosen @ passages], key=np.sum)
        # A formula that is repeated with small changes has too few words to be a language.
        is_rich = np.count_nonzero(smaller) >= _FEWEST_WORDS
        if is_rich and smaller.sum() >= max(_FEWEST_TOKENS, _LEAST_SHARE * totals.sum()):
            shared = max(_shared(smaller, larger), _shared(larger, smaller))
            if shared < best[0]:
                best = shared, smaller, larger
    return best


def _starts(passages: csr_array, random: np.random.Generator) -> Iterator[np.ndarray]:
    """First guesses at one group. The columns are in order of frequency."""
    # A small minority lacks the commonest words of the whole.
    for n_words in 10, 100:
        rates = passages[:, :n_words].sum(axis=1) / np.maximum(passages.sum(axis=1), 1)
        yield rates <= np.quantile(rates, _LEAST_SHARE)
    # A large one has one of them to itself.
    yield passages[:, :1].sum(axis=1) > 0
    for _ in range(_N_RANDOM_STARTS):
        yield random.random(passages.shape[0]) < 0.5


def _two_groups(passages: csr_array, starts: np.ndarray) -> np.ndarray:
    """Fits a mixture of two multinomials by EM, once for each column of `starts`.

    `starts` and the result are (n_passages, n_starts), and mark the passages of one group. A tenth
    is added to each count, so that no word rules a group out.
    """
    chances, totals = starts.astype(float), passages.sum(axis=0)[:, None]
    for _ in range(_N_STEPS):
        inside = passages.T @ chances
        first, second = inside + 0.1, totals - inside + 0.1
        log_ratios = np.log(first / first.sum(axis=0)) - np.log(second / second.sum(axis=0))
        share = chances.mean(axis=0).clip(1e-6, 1 - 1e-6)
        chances = expit(passages @ log_ratios + np.log(share / (1 - share)))
    return chances > 0.5


def _has_function_words(counts: np.ndarray, lengths: np.ndarray) -> bool:
    """Whether the commonest words are short. Without stop words, two topics share no more."""
    rows = commonest(counts, _N_COMMON)
    rest = np.delete(counts, rows)
    return lengths[rows].mean() * rest.sum() < _SHORTER * (np.delete(lengths, rows) @ rest)


def _shared(own: np.ndarray, other: np.ndarray) -> float:
    """How frequent a group's commonest words are in the other, against their frequency at home."""
    rows = commonest(own, _N_COMMON)
    return float(np.median((other[rows] / other.sum()) / (own[rows] / own.sum())))
