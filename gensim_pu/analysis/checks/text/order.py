"""Lines whose words were shuffled or sorted."""

from collections.abc import Iterator

import numpy as np

from gensim_pu.analysis.checks.findings import BAD, CAUTION, GOOD, Finding
from gensim_pu.analysis.checks.text.sample import Sample, percent
from gensim_pu.corpus import END

# Running text has 0.6 or more, shuffled text 0, and an even mixture about 0.3.
_USUAL_AGREEMENT, _LEAST_AGREEMENT = 0.4, 0.15
# Six steps all go one way in one natural line of 2,520. A tenth may go the other way, since
# alphabets differ on where their own letters belong.
_FEWEST_STEPS, _ONE_WAY = 6, 0.9
_CAUTION_SHARE, _BAD_SHARE = 0.1, 0.5
_REMEDY = "Use the text in its original order or, if it has none, pass it as bags of words."


def word_order(sample: Sample) -> Finding | None:
    """None if too few pairs of words recur to tell."""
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

    agreement, margin = _agreement_on_order(sample.ids)
    details = f"Pairs of adjacent words agree on their order by {max(agreement, 0):.2f} of 1."
    if agreement - margin > _USUAL_AGREEMENT:
        message = "The order of the words carries information, as it does in running text."
        return Finding("word order", GOOD, message, details)
    if agreement + margin < _LEAST_AGREEMENT:
        message = (
            "The words seem to be shuffled: two that stand together come as often in one order as "
            f"in the other. {_REMEDY}"
        )
        return Finding("word order", BAD, message, details)
    if agreement + margin < _USUAL_AGREEMENT:
        message = (
            "Many lines may be shuffled: words that stand together keep their order less often "
            f"than is usual in running text. {_REMEDY}"
        )
        return Finding("word order", CAUTION, message, details)
    return None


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


def _agreement_on_order(ids: np.ndarray) -> tuple[float, float]:
    """How far the uses of a pair of adjacent words keep one order, and twice its standard error.

    If a pair has n uses, with signs s for their order, the mean product of two signs is
    ((sum s)^2 - n) / (n (n - 1)). In shuffled lines of any length, that has a mean of 0 and a
    variance of 2 / (n (n - 1)).
    """
    is_pair = (ids[:-1] != END) & (ids[1:] != END) & (ids[:-1] != ids[1:])
    left, right = ids[:-1][is_pair].astype(np.int64), ids[1:][is_pair]
    keys = np.minimum(left, right) << 32 | np.maximum(left, right)
    _, pair, uses = np.unique(keys, return_inverse=True, return_counts=True)
    sums = np.bincount(pair, np.sign(left - right))[uses > 1]
    uses = uses[uses > 1]
    if not len(uses):
        return 0.0, 1.0
    couples = uses * (uses - 1)
    error = np.sqrt(np.sum(2 / couples)) / len(uses)
    return float(np.mean((sums**2 - uses) / couples)), 2 * float(error)
