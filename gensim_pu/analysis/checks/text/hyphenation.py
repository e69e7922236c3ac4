"""Words that were hyphenated at the end of a line, and are read as two."""

from collections import Counter

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu.analysis.checks.findings import CAUTION, Finding
from gensim_pu.analysis.checks.text.characters import replacing
from gensim_pu.analysis.checks.text.sample import Sample, such_as
from gensim_pu.corpus import END
from gensim_pu.text.segmentation import maybe_unspaced

_HYPHENS = "-\u2010\u2e17\xad¬"
_SHORTEST_WORD, _SHORTEST_PIECE = 6, 2
_FEWEST_WORDS = 20
_PAIRS_TO_READ = 60_000
# Compounds that are written both ways look the same within a line, but not across its end.
_SHARE_OF_LINE_ENDS, _SHARE_OF_TOKENS = 0.02, 0.004


def broken_words(sample: Sample) -> Finding | None:
    ids, (starts, stops) = sample.ids, sample.lines
    inside = np.flatnonzero((ids[:-1] != END) & (ids[1:] != END))
    inside = inside[:: len(inside) // _PAIRS_TO_READ + 1]
    # Where a segmenter chose the ends of words, it may well have chosen both ways.
    pieces = ["" if maybe_unspaced(word) else word.rstrip(_HYPHENS) for word in sample.words]
    broken = _halves(sample, pieces, ids[stops[:-1] - 1], ids[starts[1:]])
    if len(broken) < _FEWEST_WORDS or broken.total() < _SHARE_OF_LINE_ENDS * len(stops):
        broken = _halves(sample, pieces, ids[inside], ids[inside + 1])
        if len(broken) < max(_FEWEST_WORDS, _SHARE_OF_TOKENS * len(inside)):
            return None
    rows = [whole for (_, _, whole), _ in broken.most_common()]
    message = (
        f"Words are broken in two{such_as(sample.examples(rows)[:3])}. The pieces get vectors, and "
        f"the whole words lose evidence. {argument('unwrap', True)} joins them across the ends of "
        f"lines, and {replacing({'- ': ''})} where a hyphen and a space stand between them."
    )
    details = f"In the sample, {len(broken):,} different pairs of pieces spell a commoner word."
    return Finding("broken words", CAUTION, message, details)


def _halves(
    sample: Sample, pieces: list[str], lefts: np.ndarray, rights: np.ndarray
) -> Counter[tuple[int, int, int]]:
    """The pairs that spell a word which is commoner than one of the two, each with that word."""
    row_of, counts = {word: row for row, word in enumerate(sample.words)}, sample.text_counts
    fits = np.array([len(p) >= _SHORTEST_PIECE and p[-1:].isalpha() for p in pieces], bool)
    both = fits[lefts] & fits[rights]
    found: Counter[tuple[int, int, int]] = Counter()
    for left, right in zip(lefts[both].tolist(), rights[both].tolist(), strict=True):
        whole = pieces[left] + sample.words[right]
        is_word = len(whole) >= _SHORTEST_WORD and whole in row_of
        if is_word and counts[row_of[whole]] > min(counts[left], counts[right]):
            found[left, right, row_of[whole]] += 1
    return found
