"""The method in dense float64, written straight from its formulas in docs/method.md."""

import numpy as np


def keep_probabilities(counts, sample):
    counts = np.asarray(counts, float)
    if sample == 0:
        return np.ones(len(counts))
    return np.minimum(1, np.sqrt(sample / (counts / counts.sum())))


def window_counts(sentences, keep, window, weighting="harmonic", sides=(-1, 1)):
    """`sentences` hold rows. A word between two others is p wide, in 256ths and at least 1/16."""
    width = np.maximum(np.round(keep * 256) / 256, 1 / 16)
    weight = {
        "harmonic": lambda d: 1 / d,
        "linear": lambda d: (window + 1 - d) / window,
        "uniform": lambda d: 1,
    }[weighting]
    counts = np.zeros((len(keep), len(keep)))
    for sentence in sentences:
        for a, word in enumerate(sentence):
            for b, context in enumerate(sentence):
                distance = 1 + sum(width[sentence[min(a, b) + 1 : max(a, b)]])
                if np.sign(b - a) in sides and distance <= window:
                    counts[word, context] += keep[word] * keep[context] * weight(distance)
    return counts


def passage_counts(sentences, keep, length):
    tokens = [word for sentence in sentences for word in sentence]
    counts = np.zeros((len(keep), -(-len(tokens) // length)))
    for position, word in enumerate(tokens):
        counts[word, position // length] += keep[word]
    return counts


def bag_counts(bags, keep, window):
    counts = np.zeros((len(keep), len(keep)))
    for bag in filter(len, bags):
        c = np.bincount(bag, minlength=len(keep))
        pairs = np.outer(c, c) - np.diag(c)
        counts += pairs * np.outer(keep, keep) * min(1, 2 * window / (c @ keep))
    return counts


def pmi(counts, exponent=0.75):
    """Minus infinity where a pair never occurs."""
    total, smoothed = counts.sum(), counts.sum(axis=0) ** exponent
    with np.errstate(divide="ignore", invalid="ignore"):
        values = (
            np.log(counts / total)
            - np.log(counts.sum(axis=1, keepdims=True) / total)
            - np.log(smoothed / smoothed.sum())
        )
    return np.where(counts > 0, values, -np.inf)


def stretches(counts, exponent):
    """Each column's s. A sum under 1 counts as 1."""
    sums = counts.sum(axis=0)
    typical = np.prod(np.maximum(sums, 1) ** (sums**0.4 / np.sum(sums**0.4)))
    return np.sqrt((np.maximum(sums, 1) / typical) ** exponent)


def softened(vectors, counts, stem_of, confidences, strength, n_axes):
    """`confidences` is (words, stems, places), and `stem_of` has -1 for a word without a column."""

    def unit(rows):
        norms = np.linalg.norm(rows, axis=1, keepdims=True)
        return rows / np.where(norms > 0, norms, 1)

    mean = np.average(vectors, axis=0, weights=1 / np.linalg.norm(vectors, axis=1))
    directions = unit(vectors - mean)
    stems = unit((counts * (stem_of == np.arange(confidences.shape[1])[:, None])) @ directions)
    stems = stems @ np.linalg.svd(stems, full_matrices=False)[2][:n_axes].T
    sums = np.hstack([unit(place @ stems) for place in confidences.transpose(2, 0, 1)])
    sums -= sums.mean(axis=0)
    weighted = np.sqrt(counts) * sums.T
    gram = weighted @ sums
    gram += 0.3 * np.diag(gram).mean() * np.eye(len(gram))
    predicted = sums @ np.linalg.solve(gram, weighted @ directions)
    predicted /= np.sqrt((predicted**2).sum(axis=1).mean())
    turned = unit(directions + strength * predicted)
    return mean + turned * np.linalg.norm(vectors - mean, axis=1, keepdims=True)


class Objective:
    """Factor rows are (vector, bias). `weights` matters only where `observed`."""

    def __init__(self, targets, weights, observed, rho, regularization):
        self.targets, self.observed = np.where(observed, targets, 0.0), observed
        self.weights = np.where(observed, weights, rho).astype(float)
        self.rho, self.regularization = rho, regularization
        self.ridges = regularization * np.maximum(observed.sum(axis=1), 1)

    @property
    def transposed(self):
        parts = self.targets.T, self.weights.T, self.observed.T
        return Objective(*parts, self.rho, self.regularization)

    def errors(self, rows, columns):
        rows, columns = rows.astype(float), columns.astype(float)
        return self.targets - rows[:, :-1] @ columns[:, :-1].T - rows[:, -1:] - columns[:, -1]

    def __call__(self, rows, columns):
        penalty = self.ridges @ (rows**2).sum(1) + self.transposed.ridges @ (columns**2).sum(1)
        return (self.weights * self.errors(rows, columns) ** 2).sum() + penalty

    def _row_systems(self, rows, columns):
        """Each row's Hessian and downhill gradient, both halved."""
        contexts = with_ones(columns)
        hessians = np.einsum("ij,js,jt->ist", self.weights, contexts, contexts)
        hessians += self.ridges[:, None, None] * np.eye(contexts.shape[1])
        pulls = (self.weights * self.errors(rows, columns)) @ contexts
        return hessians, pulls - self.ridges[:, None] * rows

    def best_rows(self, rows, columns):
        hessians, gradients = self._row_systems(rows, columns)
        return rows + np.linalg.solve(hessians, gradients[..., None])[..., 0]

    def simultaneous_step(self, rows, columns, relaxation):
        """Every coordinate of G's eigenbasis steps at once, by a multiple of the best length."""
        spectrum, basis = np.linalg.eigh(with_ones(columns).T @ with_ones(columns))
        hessians, gradients = self._row_systems(rows, columns)
        curvatures = self.weights.mean(axis=1, keepdims=True) * spectrum + self.ridges[:, None]
        directions = (gradients @ basis / curvatures) @ basis.T
        bends = np.einsum("is,ist,it->i", directions, hessians, directions)
        lengths = (gradients * directions).sum(axis=1) / np.maximum(bends, 1e-300)
        return rows + relaxation * lengths[:, None] * directions

    def columnwise_epoch(self, rows, columns):
        """The paper's order: one coordinate of every row, then of every column, then the next."""
        rows, columns = rows.astype(float), columns.astype(float)
        for t in range(rows.shape[1]):
            for side, moving, fixed in ((self, rows, columns), (self.transposed, columns, rows)):
                g = with_ones(fixed)[:, t]
                slope = (side.weights * side.errors(moving, fixed)) @ g - side.ridges * moving[:, t]
                moving[:, t] += slope / (side.weights @ g**2 + side.ridges)
        return rows, columns


def with_ones(factors):
    return np.column_stack([factors[:, :-1].astype(float), np.ones(len(factors))])
