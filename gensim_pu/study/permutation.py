"""The test behind `changes`: do a word's contexts depend on the group?

Every context gets its vector from one fit of all the text, which knows nothing of the groups. A
*part* is one unit's text in one group. A word's use in a part is the mean of its contexts there,
and its use in a group is a weighted mean over parts. That is linear, so all the permutations of
the parts cost one matrix product for each word and group.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gensim_pu._utils.threads import spans, thread_pool
from gensim_pu.study.contexts import COMMON_WORDS, mean_contexts, shuffled_bags, tested_contexts
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.inference import distinct_pairs, share_as_large, unit_weights

_USES_AT_ONCE = 50_000
_PARTS_AT_ONCE = 4096
_MOST_COMMON_USES = 500_000
# The scores come from differences of sums in float32, and are this exact.
_SCORE_ROUNDING = 1e-3
# Where the permutations hardly differ, their spread would turn rounding into large scores. So it
# gains this share of their mean, and this much more in case the mean is 0.
_RELATIVE_SPREAD, _LEAST_SPREAD = 0.005, 1e-3


class Shift(NamedTuple):
    """The test of one word. `pair` has the two groups that differ most, the lower first."""

    effect: float
    z: float
    p_value: float
    pair: tuple[int, int]


@dataclass(frozen=True)
class Assignments:
    """Each part's group in each deal. Deal 0 was observed, and the rest are permutations.

    `bits` is (n_groups - 1, n_parts, n_deals / 8), with eight deals packed into a byte. `bits[k]`
    marks the parts of group k + 1, and the rest are in group 0.
    """

    bits: np.ndarray
    n_deals: int

    @classmethod
    def draw(
        cls, groups: np.ndarray, blocks: np.ndarray, n_permutations: int, seed: int
    ) -> "Assignments":
        """A part trades its one of `groups` only with parts that have the same one of `blocks`."""
        random = np.random.default_rng(seed)
        later = np.arange(1, int(groups.max()) + 1)[:, None]
        bits = np.zeros((n_permutations // 8 + 1, len(later), len(groups)), np.uint8)
        by_block = np.argsort(blocks, kind="stable")
        dealt = groups.copy()
        for deal in range(n_permutations + 1):
            bits[deal // 8] |= (dealt == later).astype(np.uint8) << (7 - deal % 8)
            order = random.permutation(len(groups))
            dealt[by_block] = groups[order[np.argsort(blocks[order], kind="stable")]]
        return cls(np.ascontiguousarray(bits.transpose(1, 2, 0)), n_permutations + 1)

    def sums(self, parts: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The `values` (n, m) of `parts` (n,) summed by group, as (n_groups, n_deals, m)."""
        totals = np.zeros((len(self.bits) + 1, self.n_deals, values.shape[1]), np.float32)
        totals[0] = values.sum(axis=0, dtype=np.float64)
        for bits, total in zip(self.bits, totals[1:], strict=True):
            for block in spans(len(parts), _PARTS_AT_ONCE):
                inside = np.unpackbits(bits[parts[block]], axis=1, count=self.n_deals)
                total += inside.astype(np.float32).T @ values[block]
            totals[0] -= total
        return totals


def measure_shifts(
    corpus: StudyCorpus, part_of: np.ndarray, deals: Assignments, words: np.ndarray, least: int
) -> dict[int, Shift]:
    """The shift of each of `words`, rising rows of `wv`, that has `least` uses in two groups.

    `part_of` has the part of each document, or -1. The other words count in the correction, since
    a permutation may give them enough uses.
    """
    rows, owners = corpus.rows, corpus.per_position(part_of)
    if not corpus.text.ordered:
        rows = corpus.once(shuffled_bags)[0]
    kinds = corpus.once(tested_contexts)
    totals = np.bincount(rows[(rows >= 0) & (owners >= 0)], minlength=len(corpus.wv))
    words = words[totals[words] >= 2 * least]
    if not len(words):
        return {}
    positions = np.flatnonzero(np.isin(rows, words) & (owners >= 0))
    positions = positions[np.lexsort((owners[positions], rows[positions]))]
    # The uses are cut into blocks of whole words.
    word_starts = np.searchsorted(rows[positions], words)
    firsts = np.unique(word_starts // _USES_AT_ONCE, return_index=True)[1]
    blocks = np.split(positions, word_starts[firsts[1:]])

    def measure(block: np.ndarray) -> list[tuple[float, np.ndarray, tuple[int, int]]]:
        cell_words, parts, cells = distinct_pairs(rows[block], owners[block])
        counts = np.bincount(cells)
        means = mean_contexts(rows, block, kinds, counts.cumsum() - counts)
        by_word = np.split(np.arange(len(parts)), np.flatnonzero(np.diff(cell_words)) + 1)
        return [_test_word(means[at], counts[at], parts[at], deals, least) for at in by_word]

    with thread_pool(corpus.execution.workers) as pool:
        tests = [test for block in pool.map(measure, blocks) for test in block]
    excesses, scores, pairs = zip(*tests, strict=True)
    p_values = corrected_p_values(np.array(scores))
    typical = _typical_distance(corpus, rows)
    return {
        word: Shift(excesses[at] / typical, float(scores[at][0]), float(p_values[at]), pairs[at])
        for at, word in enumerate(words.tolist())
        if scores[at][0] > -np.inf
    }


def corrected_p_values(scores: np.ndarray) -> np.ndarray:
    """The step-down maximum of Westfall and Young (1993), for `scores` (n_words, n_deals)."""
    rising = np.argsort(scores[:, 0], kind="stable")
    highest = np.maximum.accumulate(scores[rising], axis=0)
    raw = share_as_large(highest, scores[rising, 0], _SCORE_ROUNDING)
    p_values = np.empty(len(scores))
    p_values[rising] = np.maximum.accumulate(raw[::-1])[::-1]
    return p_values


def _typical_distance(corpus: StudyCorpus, rows: np.ndarray) -> float:
    """The scale of the effect: the mean squared distance between the uses of two common words."""
    positions = np.flatnonzero((rows >= 0) & (rows < COMMON_WORDS))
    positions = positions[:: len(positions) // _MOST_COMMON_USES + 1]
    positions = positions[np.argsort(rows[positions], kind="stable")]
    starts = np.unique(rows[positions], return_index=True)[1]
    means = mean_contexts(rows, positions, corpus.once(tested_contexts), starts)
    return max(2 * float(means.var(axis=0).sum()), 1e-12)


def _test_word(
    means: np.ndarray, counts: np.ndarray, parts: np.ndarray, deals: Assignments, least: int
) -> tuple[float, np.ndarray, tuple[int, int]]:
    """A weighted analysis of variance of one word's contexts, for every deal at once.

    The statistic is the sum of squares between the groups over its noise. The noise is estimated
    for each deal, as in a studentised permutation test (Janssen 1997), since a group that uses the
    word seldom has a noisier mean, which must not look like a change of use.

    Parameters
    ----------
    means : (n, size)
        The mean context in each of the n parts that have the word.
    counts, parts : (n,)
        The word's uses in each of those parts, and the parts' numbers in `deals`.

    Returns
    -------
    excess : float
        The mean squared distance between two groups' uses, less what the permutations give.
    scores : (n_deals,)
        Standard scores, with -inf where fewer than two groups have `least` uses. Holding the
        permutations to the same rule as the observed deal keeps the test exact.
    pair : (int, int)
        The two groups that lie furthest apart.
    """
    weights = unit_weights(counts).astype(np.float32)
    total = float(weights.sum())
    residuals = weights[:, None] * (means - weights @ means / total)
    # A part's leverage on the mean shrinks its squared residual, and the division undoes that.
    leverages = weights / total
    squares = np.square(residuals).sum(axis=1) / (1 - leverages).clip(1e-6)
    if len(residuals) < residuals.shape[1] // 2:  # The same lengths and angles, in fewer columns.
        residuals = np.transpose(np.linalg.qr(residuals.T, mode="r"))
    values = np.column_stack([residuals, squares, weights, counts.astype(np.float32)])
    sums = deals.sums(parts, values)
    group_sums = sums[..., :-3]
    # These three are (n_groups, n_deals).
    own, weight, count = np.ascontiguousarray(sums[..., -3:].transpose(2, 0, 1), np.float64)

    is_valid = np.count_nonzero(count >= least, axis=0) >= 2
    scores = np.full(len(is_valid), -np.inf, np.float32)
    if not is_valid.any():
        return 0.0, scores, (0, 0)
    # A group with any use weighs at least 1, so the clip only spares empty groups a division by 0.
    inverse = np.where(count > 0, 1 / weight.clip(0.5), 0)
    between = (np.einsum("gcd,gcd->gc", group_sums, group_sums) * inverse).sum(axis=0)
    noise = (own * (inverse - 1 / total).clip(0)).sum(axis=0)
    ratios = between[is_valid] / noise[is_valid].clip(1e-12)
    # The cube root makes a sum of squares nearly normal (Wilson and Hilferty 1931).
    roots = np.cbrt(ratios)
    spread = roots.std() + _RELATIVE_SPREAD * roots.mean() + _LEAST_SPREAD
    scores[is_valid] = (roots - roots.mean()) / spread

    # This turns the squares between the groups into the mean squared distance of two of them.
    to_distance = 2 * total / max(total**2 - np.square(weight[:, 0]).sum(), 1e-12)
    excess = float((between[0] - ratios.mean() * noise[0]) * to_distance)
    noises = np.where(count[:, 0] >= least, own[:, 0] * inverse[:, 0] ** 2, np.inf)
    return excess, scores, _furthest_pair(group_sums[:, 0] * inverse[:, :1], noises)


def _furthest_pair(means: np.ndarray, noises: np.ndarray) -> tuple[int, int]:
    """Of `means` (n_groups, size), by their squared distance less the two groups' `noises`."""
    first, second = np.triu_indices(len(means), 1)
    distances = np.square(means[first] - means[second]).sum(axis=1)
    best = np.argmax(distances - noises[first] - noises[second])
    return int(first[best]), int(second[best])
