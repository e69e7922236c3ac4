"""Words that were hyphenated at the end of a line, and are read as two."""

from collections import Counter

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu.analysis.checks.findings import CAUTION, Finding
from gensim_pu.analysis.checks.text.characters import replacing
from gensim_pu.analysis.checks.text.sample import Sample, percent, quoted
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
    at_ends = _halves(sample, pieces, ids[stops[:-1] - 1], ids[starts[1:]])
    if len(at_ends) >= _FEWEST_WORDS and at_ends.total() >= _SHARE_OF_LINE_ENDS * len(stops):
        broken, where = at_ends, "at the ends of lines"
        amount = f"{percent(at_ends.total() / len(stops))} of the lines"
        remedy = argument("unwrap", True)
    else:
        broken, where = _halves(sample, pieces, ids[inside], ids[inside + 1]), "within lines"
        if len(broken) < max(_FEWEST_WORDS, _SHARE_OF_TOKENS * len(inside)):
            return None
        amount = f"{percent(broken.total() / len(inside))} of the tokens"
        remedy = f"If a hyphen and a space stand between the pieces, {replacing({'- ': ''})}"
    examples = ", ".join(quoted(" ".join(halves)) for halves, _ in broken.most_common(3))
    message = (
        f"Words are broken in two {where}, such as {examples}. The pieces get vectors, and the "
        f"whole words lose evidence. {remedy} joins them."
    )
    details = f"{amount} end in a piece that joins with the next into a word commoner than a piece."
    return Finding("broken words", CAUTION, message)._replace(details=details)


def _halves(
    sample: Sample, pieces: list[str], lefts: np.ndarray, rights: np.ndarray
) -> Counter[tuple[str, str]]:
    """The pairs that spell a word which is commoner than one of the two."""
    words, counts = sample.words, sample.text_counts
    count_of = dict(zip(words, counts.tolist(), strict=True))
    fits = np.array([len(p) >= _SHORTEST_PIECE and p[-1:].isalpha() for p in pieces], bool)
    both = fits[lefts] & fits[rights]
    lefts, rights = lefts[both], rights[both]
    rarer = np.minimum(counts[lefts], counts[rights])
    return Counter(
        (words[left], words[right])
        for left, right, least in zip(lefts.tolist(), rights.tolist(), rarer.tolist(), strict=True)
        if count_of.get(whole := pieces[left] + words[right], 0) > least
        and len(whole) >= _SHORTEST_WORD
    )
