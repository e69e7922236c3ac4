"""Finding the stretches of an aligned text whose two sides are not translations of each other.

Each own text is scored, by its words and its length, against its partner and against the partner's
neighbours. A score is the log of a likelihood ratio: a translation against an unrelated text. One
pair says little, so the scores are added up along the text, as in a hidden Markov model.
"""

from collections.abc import Callable
from itertools import accumulate
from zlib import crc32

import numpy as np
from scipy.ndimage import find_objects, label
from scipy.sparse import csr_array

from gensim_pu._utils.messages import argument, warn
from gensim_pu.lexicon.alignment import WINDOW, Side, align

_FEWEST_PAIRS = 30
# A longer shift is found too, as a stretch of unrelated texts.
_SHIFTS = (-2, -1, 1, 2)
# Enough to learn the common words, which are most of any text.
_SAMPLE_TOKENS = 20_000
_FEWEST_USES = 3
# Neighbouring texts share a topic, and so about this share of their rarer words.
_TOPIC_SHARE = 0.05
# The mean absolute log of the ratio of two translations' lengths, about its usual value.
# Measured on four languages: 0.11 to 0.17.
_LENGTH_SPREAD = 0.16
# The rest are log odds. No pair outweighs a change of state, so one free translation is no stretch.
_CHANGE_COST = 8.0
_MOST_EVIDENCE = 6.0
# What a text's first or last pair starts with, and what each pair gets where nothing can be told.
_FIRST_ODDS = 5.0
_BENEFIT_OF_DOUBT = 0.15
# A pair at a stretch's edge is kept only at these odds, since a wrong one does more harm.
_LEAST_ODDS = 3.0
# With fewer good pairs than this, too few words were learned rightly to vouch for them.
_LEAST_KEPT = 1 / 3
_MOST_NAMED = 50
# In a longer text, a word's counterpart is often outside its window.
_LONGEST_TEXT = 10 * WINDOW


def translated_pairs(own: Side, other: Side, place: Callable[[int], str]) -> tuple[Side, Side]:
    """The two sides without the stretches that are no translation. `place` names a pair."""
    n_pairs = len(own.lengths)
    if 2 * other.lengths[other.lengths > _LONGEST_TEXT].sum() > len(other.ids):
        warn(
            f"most words are in texts of over {_LONGEST_TEXT:,} words, such as "
            f"{place(int(other.lengths.argmax()))}, where few find their translation: split both "
            "sides into sentences, verses or paragraphs"
        )
    if n_pairs < _FEWEST_PAIRS:
        return own, other
    is_copy = _sum_by_text(own, _checksum) == _sum_by_text(other, _checksum)
    if is_copy.all():
        raise ValueError("the two sides are the same text: give its translation as the second")
    is_wrong = _in_stretch(np.where(is_copy, -_MOST_EVIDENCE, _MOST_EVIDENCE))
    scores = _word_scores(own, other) + _length_scores(own, other)
    for rival in (0, *scores[1:]):  # An unrelated text scores 0.
        is_wrong |= _in_stretch(scores[0] - rival)
    if not is_wrong.any():
        return own, other
    kept = np.flatnonzero(~is_wrong)
    problem = (
        f"{is_wrong.sum():,} of {n_pairs:,} pairs do not seem to be translations of each other"
        f"{_shift_of(scores[:, is_wrong])}"
    )
    advice = (
        f"{_stretches(is_wrong, place)}. Look for a missing, extra or split line, or a verse with "
        f"another number, where a stretch starts. Pair texts that have ids with {argument('key')}"
    )
    if len(kept) < _LEAST_KEPT * n_pairs:
        raise ValueError(f"{problem}: {advice}")
    warn(f"{problem}, and are left out: {advice}")
    return own.select(kept), other.select(kept)


def length_agreement(own: np.ndarray, other: np.ndarray) -> float:
    """The correlation of the texts' lengths, or 0 if a side's are all alike."""
    if len(own) < 2 or not (np.ptp(own) and np.ptp(other)):
        return 0.0
    return float(np.corrcoef(np.log1p(own), np.log1p(other))[0, 1])


def _checksum(word: str) -> int:
    """Texts whose words have the same sum of these were copied, and not translated."""
    return crc32(word.encode(errors="replace")) >> 16


def _sum_by_text(side: Side, value_of: Callable[[str], int]) -> np.ndarray:
    values = np.fromiter(map(value_of, side.words), np.int32)
    return np.add.reduceat(values[side.ids], side.starts[:-1], dtype=np.int32)


def _length_scores(own: Side, other: Side) -> np.ndarray:
    """(1 + shifts, pairs). A translation's length follows that of its source.

    The log of the lengths' ratio has a Laplace distribution, which is wider for unrelated texts.
    """
    ours, theirs = (np.log(_sum_by_text(side, len) + 10.0) for side in (own, other))
    ours += theirs.mean() - ours.mean()
    by_chance = np.abs(ours - np.random.default_rng(0).permutation(theirs)).mean()
    by_chance = max(by_chance, _LENGTH_SPREAD)
    gaps = np.abs([ours - np.roll(theirs, -shift) for shift in (0, *_SHIFTS)])
    return np.log(by_chance / _LENGTH_SPREAD) - gaps * (1 / _LENGTH_SPREAD - 1 / by_chance)


def _word_scores(own: Side, other: Side) -> np.ndarray:
    """(1 + shifts, pairs), from whether each word's best translation is in the other text.

    It is in an unrelated text with a chance of q, and in a translation with q + a (1 - q), where a
    is the share of the word's uses that were linked to it. So a miss scores log(1 - a).
    """
    n_pairs = len(own.lengths)
    present = _by_pair(other, np.ones(len(other.ids), bool), other.ids.copy(), len(other.words))
    chance = _TOPIC_SHARE + (1 - _TOPIC_SHARE) * present.sum(axis=0) / n_pairs
    step = 2 * max(len(own.ids) // (2 * _SAMPLE_TOKENS), 1)
    scores = np.zeros((1 + len(_SHIFTS), n_pairs))
    # Wrong pairs would vouch for themselves, so the odd pairs judge the even, and the reverse.
    for first in (0, 1):
        best, share = _best_translations(own, other, np.arange(1 - first, n_pairs, step))
        miss = np.log1p(-share)
        gain = np.log1p(share * (1 / chance[best] - 1)) - miss
        pairs = np.arange(first, n_pairs, 2)
        judged = own.select(pairs)
        ids = _ids_in(own, judged)[judged.ids]
        wanted = _by_pair(judged, gain.astype(np.float32)[ids], best[ids], len(other.words))
        misses = np.add.reduceat(miss.astype(np.float32)[ids], judged.starts[:-1])
        for at, shift in enumerate((0, *_SHIFTS)):
            hits = wanted.multiply(present[(pairs + shift) % n_pairs])
            scores[at, pairs] = misses + hits.sum(axis=1)
    return scores


def _best_translations(own: Side, other: Side, sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each own word's best translation in these pairs, and the share of its uses linked to it."""
    ours, theirs = own.select(sample), other.select(sample)
    common = np.flatnonzero(ours.counts >= _FEWEST_USES)
    best, share = np.zeros(len(own.words), np.int32), np.zeros(len(own.words))
    if len(common):
        links = align(ours, theirs, flat=1.0, rounds=3)[0][common]
        words = _ids_in(own, ours)[common]
        best[words] = _ids_in(other, theirs)[np.ravel(links.argmax(axis=1))]
        share[words] = np.ravel(links.max(axis=1).toarray()) / (ours.counts[common] + 1)
    return best, share


def _ids_in(whole: Side, part: Side) -> np.ndarray:
    """The ids of a selection's words, which keep their order."""
    words = set(part.words)
    return np.flatnonzero([word in words for word in whole.words]).astype(np.int32)


def _by_pair(side: Side, values: np.ndarray, ids: np.ndarray, n_words: int) -> csr_array:
    """Pairs x other words. With 64-bit starts, SciPy would widen the ids too."""
    matrix = csr_array((values, ids, side.starts.astype(np.int32)), (len(side.lengths), n_words))
    matrix.sum_duplicates()
    return matrix


def _in_stretch(evidence: np.ndarray) -> np.ndarray:
    """Whether each pair is in a stretch where the log odds for a translation are mostly negative.

    With two states, Viterbi's recursion needs only the difference of their scores. A pass from
    each end gives the odds of the best path that keeps a pair against the best that does not.
    """

    def carry(odds: float, each: float) -> float:
        odds += each
        if odds > _CHANGE_COST:
            return _CHANGE_COST
        return max(odds, -_CHANGE_COST)

    evidence = evidence.clip(-_MOST_EVIDENCE, _MOST_EVIDENCE) + _BENEFIT_OF_DOUBT
    values = evidence.tolist()
    before = list(accumulate(values[:-1], carry, initial=_FIRST_ODDS))
    after = list(accumulate(values[:0:-1], carry, initial=_FIRST_ODDS))
    odds = evidence + before + after[::-1]
    doubtful, _ = label(odds < _LEAST_ODDS)
    return np.isin(doubtful, doubtful[odds < 0])


def _shift_of(scores: np.ndarray) -> str:
    totals = scores[1:].sum(axis=1)
    if totals.max() <= _CHANGE_COST:
        return ""
    shift = _SHIFTS[totals.argmax()]
    side = {-1: "first", 1: "second"}[np.sign(shift)]
    return f" (mostly, the {side} side is shifted down by {abs(shift)})"


def _stretches(is_wrong: np.ndarray, place: Callable[[int], str]) -> str:
    spans = [span for (span,) in find_objects(label(is_wrong)[0])]
    names = [f"{place(span.start)} to {place(span.stop - 1)}" for span in spans[:_MOST_NAMED]]
    if len(spans) > _MOST_NAMED:
        names.append(f"and {len(spans) - _MOST_NAMED:,} more")
    return "; ".join(names)
