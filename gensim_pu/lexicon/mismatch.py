"""Whether the two sides of an aligned text are really translations of each other."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from gensim_pu._utils.messages import argument, warn
from gensim_pu.lexicon.alignment import WINDOW, Side

# A rarer word finds a likely translation in any sentences that it is given.
_FEWEST_USES = 10
_FEWEST_PAIRS = 30
# Measured on four languages: translations agree 0.3 to 0.7, and texts shifted by a line 0.1.
_LEAST_AGREEMENT = 0.2
_STRETCH = 200
_LONGEST_SHIFT = 3
# In a longer text, a word's counterpart is often outside its window.
_LONGEST_TEXT = 10 * WINDOW


def warn_of_mismatch(own: Side, other: Side, links: csr_array, place: Callable[[int], str]) -> None:
    """`place` names a pair by its number."""
    n_pairs = len(own.lengths)
    if 2 * other.lengths[other.lengths > _LONGEST_TEXT].sum() > len(other.ids):
        warn(
            f"most words are in texts of over {_LONGEST_TEXT:,} words, such as "
            f"{place(int(other.lengths.argmax()))}, where few find their translation: split both "
            "sides into sentences, verses or paragraphs"
        )
    if n_pairs < _FEWEST_PAIRS:
        return
    if own.words == other.words and np.array_equal(own.ids, other.ids):
        warn("the two sides are the same text: give its translation as the second")
    advice = f"Look for a missing, extra or split line, or pair the texts with {argument('key')}"
    shift = _shift(own.lengths, other.lengths)
    if shift:
        side = {-1: "first", 1: "second"}[np.sign(shift)]
        warn(
            "the two sides do not seem to be translations of each other: by the texts' lengths, "
            f"the {side} side is shifted down by {abs(shift)} line(s). {advice}"
        )
        return
    found, possible = _hits_beyond_chance(own, other, links)
    if possible.sum() < _STRETCH:
        return
    size = min(_STRETCH, max(n_pairs // 4, _FEWEST_PAIRS))
    window = np.ones(size)
    most_by_stretch = np.convolve(possible, window, "valid").clip(1)
    by_stretch = np.convolve(found, window, "valid") / most_by_stretch
    level = np.quantile(by_stretch, 0.9)
    poor = np.flatnonzero(by_stretch < min(level / 2, _LEAST_AGREEMENT))
    if level < 1.25 * _LEAST_AGREEMENT and found.sum() < _LEAST_AGREEMENT * possible.sum():
        warn(
            "the two sides do not seem to be translations of each other: common words have no "
            f"steady counterparts. {advice}"
        )
    elif len(poor):
        start = poor[0]
        if start > 0:  # A stretch turns poor when about half of it is.
            start += size // 2
        warn(
            "a part of the two sides does not seem to be a translation, and may be shifted: "
            f"between about {place(start)} and {place(poor[-1] + size - 1)}. {advice}"
        )


def length_agreement(own: np.ndarray, other: np.ndarray) -> float:
    """The correlation of the texts' lengths, or 0 if a side's are all alike."""
    if len(own) < 2 or not (np.ptp(own) and np.ptp(other)):
        return 0.0
    return float(np.corrcoef(np.log1p(own), np.log1p(other))[0, 1])


def _shift(own: np.ndarray, other: np.ndarray) -> int:
    """The lines that the other side is behind by, if the lengths fit only with such a shift."""
    shifts = range(-_LONGEST_SHIFT, _LONGEST_SHIFT + 1)
    agreement = {shift: length_agreement(own, np.roll(other, -shift)) for shift in shifts}
    best = max(agreement, key=agreement.__getitem__)
    if agreement[best] > max(0.6, 2 * agreement[0]):
        return best
    return 0


def _hits_beyond_chance(own: Side, other: Side, links: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, how many more common words than by chance have their best translation in it.

    The second array has the most that there could be.
    """
    is_common, best = own.counts >= _FEWEST_USES, np.zeros(len(own.words), np.int32)
    if is_common.any():
        best[is_common] = np.ravel(links[np.flatnonzero(is_common)].argmax(axis=1))
    shape = len(own.lengths), len(other.words)

    def by_pair(values: np.ndarray, ids: np.ndarray, side: Side) -> csr_array:
        """Pairs x other words. With 64-bit starts, SciPy would widen the ids too."""
        matrix = csr_array((values, ids, side.starts.astype(np.int32)), shape)
        matrix.sum_duplicates()
        return matrix

    wanted = by_pair(is_common[own.ids].astype(np.float32), best[own.ids], own)
    present = by_pair(np.ones(len(other.ids), bool), other.ids.copy(), other)
    by_chance = wanted @ (present.sum(axis=0) / shape[0])
    return wanted.multiply(present).sum(axis=1) - by_chance, wanted.sum(axis=1) - by_chance
