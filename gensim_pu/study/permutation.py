"""The test behind `compare_corpora` and a study's `changes`: do a word's contexts depend on group?

Every context gets its vector from one fit of all the text, which knows nothing of the groups. A
word's use in a document is the mean of its contexts there, and its use in a group a weighted mean
over documents. That is linear, so all the permutations cost one matrix product a word and group.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.threads import spans, thread_pool
from gensim_pu._utils.validation import check_int
from gensim_pu.analysis.token_streams import content_weights, windows

MAX_PERMUTATIONS = 100_000
COMMON_WORDS = 300
_DIMENSIONS = 50
_BLOCK_TOKENS = 50_000
_BLOCK_DOCUMENTS = 4096
_COMMON_TOKENS = 500_000


class Shift(NamedTuple):
    """One value for each word that was tested. `pair` has the two groups that differ most."""

    effect: np.ndarray
    z: np.ndarray
    p_value: np.ndarray
    pair: np.ndarray


class ContextKind(NamedTuple):
    """One way to look at a context: the reach on each side, and each word's weight and vector."""

    before: int
    after: int
    weights: np.ndarray
    vectors: np.ndarray


@dataclass(frozen=True)
class Assignments:
    """Each document's group: as observed in column 0, then in each permutation.

    `bits[k]` marks the documents of group k + 1, and the rest are in group 0.
    """

    bits: np.ndarray
    n_columns: int

    @classmethod
    def draw(
        cls,
        groups: np.ndarray,
        n: int,
        random: np.random.Generator,
        blocks: np.ndarray | None = None,
    ) -> "Assignments":
        """With `blocks`, a document trades its group only with others of its block."""
        later = np.arange(1, int(groups.max()) + 1)[:, None]
        bits = np.zeros((n // 8 + 1, len(later), len(groups)), np.uint8)
        places = None if blocks is None else np.argsort(blocks, kind="stable")
        for column in range(n + 1):
            order = random.permutation(len(groups)) if column else np.arange(len(groups))
            if blocks is not None:
                order[places] = order[np.argsort(blocks[order], kind="stable")]
            bits[column // 8] |= (groups[order] == later).astype(np.uint8) << (7 - column % 8)
        return cls(np.ascontiguousarray(bits.transpose(1, 2, 0)), n + 1)

    def sums(self, documents: np.ndarray, values: np.ndarray) -> np.ndarray:
        """For each group and column, the sum of the rows of `values` whose document is in it."""
        totals = np.zeros((len(self.bits) + 1, self.n_columns, values.shape[1]), np.float32)
        totals[0] = values.sum(axis=0, dtype=np.float64)
        for bits, total in zip(self.bits, totals[1:], strict=True):
            for block in spans(len(documents), _BLOCK_DOCUMENTS):
                inside = np.unpackbits(bits[documents[block]], axis=1, count=self.n_columns)
                total += inside.astype(np.float32).T @ values[block]
            totals[0] -= total
        return totals


def check_permutations(n_permutations: int, alpha: float) -> int:
    return check_int("n_permutations", n_permutations, math.ceil(1 / alpha) - 1, MAX_PERMUTATIONS)


def measure_shifts(
    rows: np.ndarray,
    owners: np.ndarray,
    unit: np.ndarray,
    assignments: Assignments,
    candidates: np.ndarray,
    least: int,
    ordered: bool,
    workers: int | None,
) -> tuple[np.ndarray, Shift]:
    """The `candidates` that occur `least` times in two groups, and how far each has shifted.

    `rows` is the text as rows of `unit`, and `owners` gives the document of each position, or -1
    where it is in no group.
    """
    counts = np.bincount(rows[rows >= 0], minlength=len(unit))
    positions = np.flatnonzero(np.isin(rows, candidates) & (owners >= 0))
    positions = positions[np.lexsort((owners[positions], rows[positions]))]
    tokens_before = np.searchsorted(rows[positions], candidates)
    firsts = np.unique(tokens_before // _BLOCK_TOKENS, return_index=True)[1]

    def measure(block: np.ndarray) -> list[tuple[float, np.ndarray, np.ndarray]]:
        keys = rows[block].astype(np.int64) << 32 | owners[block]
        pairs, starts, times = np.unique(keys, return_index=True, return_counts=True)
        uses = np.hstack([_mean_contexts(rows, block, starts, kind) for kind in kinds])
        words = np.split(np.arange(len(pairs)), np.flatnonzero(np.diff(pairs >> 32)) + 1)
        return [
            _test_word(uses[word], times[word], pairs[word] & 0xFFFFFFFF, assignments, least)
            for word in words
        ]

    with thread_pool(workers) as pool:
        kinds = context_kinds(unit, counts, ordered)
        blocks = pool.map(measure, np.split(positions, tokens_before[firsts[1:]]))
        words = (word for block in blocks for word in block)
        excess, scores, furthest = map(np.array, zip(*words, strict=True))
        effects = excess / _typical_distance(rows, kinds)
    tested = scores[:, 0] > -np.inf
    measures = effects, scores[:, 0], corrected_p_values(scores), furthest
    return candidates[tested], Shift(*(values[tested] for values in measures))


def corrected_p_values(scores: np.ndarray) -> np.ndarray:
    """Westfall and Young's step-down maximum. A row is a word, and column 0 was observed."""
    rising = np.argsort(scores[:, 0], kind="stable")
    highest = np.maximum.accumulate(scores[rising], axis=0)
    # A permutation that repeats or mirrors the observed split must tie with it despite rounding.
    raw = (highest >= scores[rising, :1] - 1e-3).mean(axis=1)
    p_values = np.empty(len(scores))
    p_values[rising] = np.maximum.accumulate(raw[::-1])[::-1]
    return p_values


def context_kinds(unit: np.ndarray, counts: np.ndarray, ordered: bool) -> list[ContextKind]:
    """The topic around a word and, if there is word order, the words just before and after it."""
    content = content_weights(counts)
    topic = _whitened(unit, content * counts)
    if not ordered:
        return [ContextKind(20, 20, content, topic)]
    even = np.ones(len(unit), np.float32)
    grammar = _whitened(unit, np.sqrt(counts))
    return [
        ContextKind(5, 5, content, topic),
        ContextKind(1, 0, even, grammar),
        ContextKind(0, 1, even, grammar),
    ]


def _whitened(unit: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The main directions, at equal variance, so that none alone gives the null a heavy tail."""
    centred = unit - np.average(unit, axis=0, weights=weights)
    variances, axes = np.linalg.eigh((centred.T * weights) @ centred)
    kept = np.flatnonzero(variances > 1e-6 * variances[-1])[-_DIMENSIONS:]
    return normalised(centred @ (axes[:, kept] / np.sqrt(variances[kept])))


def _mean_contexts(
    rows: np.ndarray, positions: np.ndarray, starts: np.ndarray, kind: ContextKind
) -> np.ndarray:
    """The mean context vector of each run of `positions`."""
    each = windows(rows, positions, kind.before, kind.after, kind.weights)
    bounds = np.append(each.indptr[starts], each.indptr[-1])
    runs = csr_array((each.data, each.indices, bounds), (len(starts), each.shape[1]))
    totals = runs @ np.ones(each.shape[1], np.float32)
    return (runs @ kind.vectors) / totals.clip(1e-12)[:, None]


def _typical_distance(rows: np.ndarray, kinds: list[ContextKind]) -> float:
    """The unit of the effect: the mean squared distance between the uses of two common words."""
    positions = np.flatnonzero((rows >= 0) & (rows < COMMON_WORDS))
    positions = positions[:: len(positions) // _COMMON_TOKENS + 1]
    positions = positions[np.argsort(rows[positions], kind="stable")]
    starts = np.unique(rows[positions], return_index=True)[1]
    uses = np.hstack([_mean_contexts(rows, positions, starts, kind) for kind in kinds])
    return max(2 * float(uses.var(axis=0).sum()), 1e-12)


def _test_word(
    uses: np.ndarray, times: np.ndarray, documents: np.ndarray, assignments: Assignments, least: int
) -> tuple[float, np.ndarray, np.ndarray]:
    """The squared distance above the null's, each column's standard score (-inf if rare), and the
    two groups that lie furthest apart.

    Permutations are held to the same least count as the observed split, which keeps the test exact.
    """
    # Occurrences in one document are far from independent, so they count less than in full.
    weights = np.sqrt(times).astype(np.float32)
    total = float(weights.sum())
    weighted = weights[:, None] * (uses - weights @ uses / total)
    # The mean leans towards each document, and so shortens its square by about its share.
    squares = np.square(weighted).sum(axis=1) / (1 - weights / total).clip(1e-6)
    if len(weighted) < weighted.shape[1] // 2:  # The same lengths and angles, in fewer columns.
        weighted = np.transpose(np.linalg.qr(weighted.T, mode="r"))
    values = np.column_stack([weighted, squares, weights, times.astype(np.float32)])
    sums = assignments.sums(documents, values)
    own, weight, count = np.ascontiguousarray(sums[..., -3:].transpose(2, 0, 1), np.float64)
    valid = (count >= least).sum(axis=0) >= 2
    scores = np.full(len(valid), -np.inf, np.float32)
    if not valid.any():
        return 0.0, scores, np.zeros(2, np.int64)
    inverse = (count > 0) / weight.clip(0.5)
    between = (np.einsum("gcd,gcd->gc", sums[..., :-3], sums[..., :-3]) * inverse).sum(axis=0)
    # A group whose documents use the word seldom has a noisier mean than a permuted group has.
    # Dividing by each split's own noise keeps that from looking like a change of use.
    noise = (own * (inverse - 1 / total).clip(0)).sum(axis=0)
    ratios = between[valid] / noise[valid].clip(1e-12)
    # The cube root makes a sum of squares nearly normal (Wilson and Hilferty).
    root = np.cbrt(ratios)
    scores[valid] = (root - root.mean()) / (root.std() + 0.005 * root.mean() + 1e-3)
    # This turns the squares between the groups into the mean squared distance of two of them.
    spread = 2 * total / max(total**2 - np.square(weight[:, 0]).sum(), 1e-12)
    means, noises = sums[:, 0, :-3] * inverse[:, :1], own[:, 0] * inverse[:, 0] ** 2
    pair = _furthest_pair(means, np.where(count[:, 0] >= least, noises, np.inf))
    return float((between[0] - ratios.mean() * noise[0]) * spread), scores, pair


def _furthest_pair(means: np.ndarray, noises: np.ndarray) -> np.ndarray:
    """By the squared distance less its noise. The lower group comes first."""
    pairs = np.column_stack(np.triu_indices(len(means), 1))
    distances = np.square(means[pairs[:, 0]] - means[pairs[:, 1]]).sum(axis=1)
    return pairs[np.argmax(distances - noises[pairs].sum(axis=1))]
