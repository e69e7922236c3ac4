"""Lines whose words were shuffled or sorted."""

from collections.abc import Iterator

import numpy as np

from gensim_pu.analysis.checks.findings import BAD, CAUTION, GOOD, Finding
from gensim_pu.analysis.checks.text.sample import Sample, percent
from gensim_pu.analysis.token_streams import shuffled_within_sentences
from gensim_pu.corpus import END

_FEWEST_BITS = 0.03
# Six steps all go one way in one natural line of 2,520. A tenth may go the other way, since
# alphabets differ on where their own letters belong.
_FEWEST_STEPS, _ONE_WAY = 6, 0.9
_CAUTION_SHARE, _BAD_SHARE = 0.1, 0.5
_REMEDY = "Use the text in its original order or, if it has none, pass it as bags of words."


def word_order(sample: Sample, random: np.random.Generator) -> Finding:
    starts, stops = sample.lines
    for how, keys in _sort_keys(sample):
        is_sorted = _sorted_lines(sample, keys)
        share = (stops - starts)[is_sorted].sum() / max(sample.n_tokens, 1)
        if share >= _CAUTION_SHARE:
            message = (
                f"In {percent(share)} of the text the words of a line are sorted {how}. The "
                "vectors learn that order in place of meaning, and scores look better than they "
                f"are. {_REMEDY}"
            )
            level = BAD if share >= _BAD_SHARE else CAUTION
            return Finding("word order", level, message)

    # Mutual information is biased upwards in a small sample, and as much so in a shuffled one.
    shuffled = shuffled_within_sentences(sample.ids, random)
    bits = _adjacent_information(sample.ids) - _adjacent_information(shuffled)
    details = f"Adjacent words share {bits:.2f} bits more information than in shuffled lines."
    if bits >= _FEWEST_BITS:
        message = "The order of the words carries information, as it does in running text."
        return Finding("word order", GOOD, message, details)
    message = (
        "The words seem to be shuffled: a word says no more about the next one than about any "
        f"other in its line. {_REMEDY}"
    )
    return Finding("word order", BAD, message, details)


def _sort_keys(sample: Sample) -> Iterator[tuple[str, np.ndarray]]:
    """Each order that a program may have sorted by, with every word's place in it or NaN."""
    for spellings in sample.words, sample.folded:
        ranks = np.empty(len(spellings))
        ranks[sorted(range(len(spellings)), key=spellings.__getitem__)] = np.arange(len(spellings))
        yield "by the alphabet", ranks
    yield "by how common they are", sample.text_counts.astype(float)
    # This is the order of a gensim Dictionary. Words seen once are in that order in any text.
    recurs = sample.text_counts > 1
    yield "by their first appearance", np.where(recurs, sample.text_ids, np.nan)


def _sorted_lines(sample: Sample, keys: np.ndarray) -> np.ndarray:
    steps = np.diff(np.append(keys, np.nan)[sample.ids], append=np.nan)  # END indexes the NaN.
    starts, _ = sample.lines
    rises = np.add.reduceat(steps > 0, starts, dtype=int)
    falls = np.add.reduceat(steps < 0, starts, dtype=int)
    n_steps = rises + falls
    return (n_steps >= _FEWEST_STEPS) & (np.maximum(rises, falls) >= _ONE_WAY * n_steps)


def _adjacent_information(ids: np.ndarray) -> float:
    """The mutual information of a token and the next, in bits: H(a) + H(b) - H(a, b)."""
    pairs = (ids[:-1] != END) & (ids[1:] != END)
    left, right = ids[:-1][pairs].astype(np.int64), ids[1:][pairs]
    return _entropy(left) + _entropy(right) - _entropy(left << 32 | right)


def _entropy(values: np.ndarray) -> float:
    shares = np.unique(values, return_counts=True)[1] / max(len(values), 1)
    return float(-(shares * np.log2(shares)).sum())
