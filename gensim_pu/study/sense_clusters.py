"""Divides the uses of a word into senses, for as long as separate units agree on the division."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.threads import spans
from gensim_pu.study.contexts import REACH_IN_BAGS, ContextKind
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.inference import FEWEST_UNITS
from gensim_pu.study.uses import Uses, sum_uses, uses_at

MAX_SENSES = 6
FEWEST_USES = 15
_LEAST_SHARE = 0.05
# Any cloud of uses can be cut in two. A cut counts if halves of the units make nearly the same one,
# and if the two sides' contexts have little in common, as those of two different words do.
_LEAST_AGREEMENT = 0.45
_GREATEST_COSINE = 0.3

_N_HALVINGS = 6
_N_STARTS = 3
_N_STEPS = 10
# These bound the cost: the uses that are clustered, and the contexts that describe the corpus.
_SAMPLE = 2000
_BACKGROUND = 5000
# A word of this frequency has half weight. It is far above that of a topic's words, because common
# words such as prepositions also tell senses apart.
_HALF_WEIGHT = 3e-3
# The power of the variance that a direction is divided by. A half would whiten in full.
_WHITENING = 0.35
# Windows that are summed, so that near words count more, and the weight of one neighbour beside.
_REACHES = (3, 8, 25)
_NEIGHBOUR_WEIGHT = 0.35


class _View(NamedTuple):
    """The sum of some kinds of context, and how to measure it against the whole corpus's."""

    kinds: list[ContextKind]
    centre: np.ndarray
    transform: np.ndarray


def find_senses(corpus: StudyCorpus, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
    """Each use's sense, where 0 is the commonest, and how typical of that sense the use is."""
    random = np.random.default_rng(corpus.settings.seed)
    sample = uses.only(np.sort(random.permutation(len(uses.units))[:_SAMPLE]))
    points = _points(corpus, sample)
    fewest = max(FEWEST_USES, _LEAST_SHARE * len(points))
    waiting = [np.arange(len(points))]
    senses: list[np.ndarray] = []
    while waiting:
        members, side = waiting.pop(0), None
        if len(senses) + len(waiting) + 1 < MAX_SENSES:
            side = _supported_cut(points[members], sample.units[members], fewest, random)
        if side is None:
            senses.append(members)
        else:
            waiting += [members[side], members[~side]]
    centres = normalised(np.array([points[members].sum(axis=0) for members in senses]))
    blocks = spans(len(uses.units), _SAMPLE)
    cosines = np.vstack([_points(corpus, uses.only(np.r_[block])) @ centres.T for block in blocks])
    nearest = cosines.argmax(axis=1)
    order = np.argsort(-np.bincount(nearest), kind="stable")
    return np.argsort(order)[nearest], cosines.max(axis=1)


def _supported_cut(
    points: np.ndarray, units: np.ndarray, fewest: float, random: np.random.Generator
) -> np.ndarray | None:
    """The side of each of `points` (n, size), or None if the `units` (n,) support no cut."""
    units = np.unique(units, return_inverse=True)[1]
    if len(points) < 2 * fewest or units.max() + 1 < 2 * FEWEST_UNITS:
        return None
    side = points @ _cut(points, units, random) > 0
    if any(part.sum() < fewest or len(set(units[part])) < FEWEST_UNITS for part in (side, ~side)):
        return None
    agreements, cosines = [], []
    for _ in range(_N_HALVINGS):
        half = (random.permutation(units.max() + 1) % 2 == 0)[units]
        first, second = (points @ _cut(points[h], units[h], random) > 0 for h in (half, ~half))
        agreements.append(_agreement(first, second))
        cosines += [_cosine(points[~half], first[~half]), _cosine(points[half], second[half])]
    if np.mean(agreements) < _LEAST_AGREEMENT or np.median(cosines) > _GREATEST_COSINE:
        return None
    return side


def _cut(points: np.ndarray, units: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The normal of the plane between two clusters, by spherical k-means.

    A use is compared with the other units' uses only, so one unit's habits cannot make a cluster.
    """
    n = len(points)
    centred = points - points.mean(axis=0)
    starts = centred[random.integers(n, size=_N_STARTS)].T
    for _ in range(3):  # Steps of the power method turn them towards the main differences.
        starts = normalised(centred.T @ (centred @ starts), axis=0)
    best, normal = -np.inf, np.zeros_like(points[0])
    total = points.sum(axis=0)
    to_own_unit = _to_own_unit(points, units, np.ones(n, bool))
    for side in (centred @ starts > 0).T:
        for _ in range(_N_STEPS):
            inside = side.astype(np.float32) @ points
            sums = np.array([inside, total - inside])
            own = _to_own_unit(points, units, side)
            closeness = sums @ points.T - np.array([own, to_own_unit - own])
            closeness /= np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-6)
            side, before = closeness[0] > closeness[1], side
            if np.array_equal(side, before):
                break
        fit = closeness.max(axis=0).sum()
        if fit > best:
            best, normal = fit, np.subtract(*normalised(sums))
    return normal


def _to_own_unit(points: np.ndarray, units: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """Each point's product with the sum of its unit's marked points."""
    members = csr_array((marked.astype(np.float32), (units, np.arange(len(units)))))
    return np.einsum("ij,ij->i", points, (members @ points)[units])


def _agreement(first: np.ndarray, second: np.ndarray) -> float:
    """The size of the correlation between two cuts, or 0 if either leaves all on one side."""
    spread = first.std() * second.std()
    return abs(float((first & second).mean() - first.mean() * second.mean())) / (spread or 1)


def _cosine(points: np.ndarray, side: np.ndarray) -> float:
    """Between the sides' means. Lengths come from pairs of different uses, free of noise."""
    sizes = np.array([side.sum(), (~side).sum()])
    sums = np.array([points[side].sum(axis=0), points[~side].sum(axis=0)])
    squares = np.square(sums).sum(axis=1) - sizes
    if sizes.min() < 2 or squares.min() <= 0:
        return 1.0
    return float(sums[0] @ sums[1] / np.sqrt((squares * sizes / (sizes - 1)).prod()))


def _points(corpus: StudyCorpus, uses: Uses) -> np.ndarray:
    """A vector of length 1 for each use, from its topic and from the word on either side of it."""
    views = corpus.once(_views)
    parts = [(_summed_contexts(corpus, uses, v.kinds) - v.centre) @ v.transform for v in views]
    return normalised(np.hstack(parts))


def _summed_contexts(corpus: StudyCorpus, uses: Uses, kinds: list[ContextKind]) -> np.ndarray:
    n = len(uses.positions)
    each = sum_uses(corpus, uses, np.arange(n), n, kinds)
    return normalised(each.reshape(n, len(kinds), -1).sum(axis=1))


def _views(corpus: StudyCorpus) -> list[_View]:
    known = np.flatnonzero(corpus.rows >= 0)
    weights = (_HALF_WEIGHT / (_HALF_WEIGHT + corpus.counts / len(known))).astype(np.float32)
    reaches = [(1.0, [(REACH_IN_BAGS, REACH_IN_BAGS)])]
    if corpus.text.ordered:
        reaches = [(1.0, [(reach, reach) for reach in _REACHES])]
        reaches += [(_NEIGHBOUR_WEIGHT, [(1, 0)]), (_NEIGHBOUR_WEIGHT, [(0, 1)])]
    anywhere = uses_at(corpus, known[:: max(len(known) // _BACKGROUND, 1)])
    views = []
    for weight, sides in reaches:
        kinds = [ContextKind(before, after, weights, corpus.normed) for before, after in sides]
        seen = _summed_contexts(corpus, anywhere, kinds)
        centre = seen.mean(axis=0)
        # All words' contexts vary along a few directions, such as the age of the text. Partial
        # whitening keeps those from passing for senses.
        variances, directions = np.linalg.eigh((seen - centre).T @ (seen - centre) / len(seen))
        scales = variances.clip(1e-3 * variances.mean() + 1e-9) ** -_WHITENING
        scales *= weight / max(np.sqrt(abs(variances) @ scales**2), 1e-9)
        views.append(_View(kinds, centre, directions * scales))
    return views
