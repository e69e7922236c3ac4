"""Fits PU and its baselines without the held-out documents, and scores them on those."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.analysis.checks import findings
from gensim_pu.analysis.checks.findings import Finding, HeldOutScore
from gensim_pu.analysis.geometry import mean_cosine
from gensim_pu.analysis.held_out_score import HeldOutQuestions
from gensim_pu.analysis.partial_fits import Refitter
from gensim_pu.analysis.partition import Documents
from gensim_pu.baselines import CBOWModel, SVDModel

# The held-out score rewards words that occur together, and fits with stems favour words that are
# alike. Measured: that costs them up to 0.04 against SVD on sound corpora.
_TRADED_FOR_GRAMMAR = 0.04
# The baselines take nine times as long as PU, so beyond this they are compared on a sample.
_MOST_TOKENS_IN_FULL = 1_000_000
_SAMPLED_SHARE = 0.1
_FEWEST_SAMPLED = 200_000


@dataclass(frozen=True, eq=False)
class Scored:
    """A model's held-out score, and its score on each question."""

    row: HeldOutScore
    by_question: np.ndarray

    @classmethod
    def of(cls, name: str, wv: KeyedVectors, questions: HeldOutQuestions) -> "Scored":
        scores = questions.scores(wv)
        mean, margin = float(scores.mean()), questions.margin(scores)
        low, high = max(mean - margin, 0.0), min(mean + margin, 1.0)
        return cls(HeldOutScore(name, mean, low, high, mean_cosine(wv)), scores)


def sample_for_baselines(
    documents: Documents, training: np.ndarray, random: np.random.Generator
) -> np.ndarray | None:
    """Whole documents out of `training`, or None if the baselines should get all of it."""
    order = random.permutation(np.flatnonzero(training))
    sums = np.cumsum(documents.sizes()[order])
    last = np.searchsorted(sums, max(_SAMPLED_SHARE * sums[-1], _FEWEST_SAMPLED))
    if sums[-1] <= _MOST_TOKENS_IN_FULL or last >= len(order) - 1:
        return None
    return np.isin(np.arange(len(documents)), order[: last + 1])


def fit_and_score(
    shared: tuple[Refitter, HeldOutQuestions], task: tuple[str, np.ndarray], workers: int
) -> Scored:
    """A task names a model, and marks the documents that it learns from."""
    fitter, questions = shared
    return Scored.of(task[0], _fit(fitter, task, workers), questions)


def against_baselines(
    scored: list[Scored], questions: HeldOutQuestions, has_stems: bool, sampled: int | None
) -> Finding:
    pu, *others = scored
    level = pu.by_question + (_TRADED_FOR_GRAMMAR if has_stems else 0)
    ahead = [other.row.model for other in others if questions.clear_gain(other.by_question - level)]
    return findings.baselines([each.row for each in scored], ahead, sampled)


def _fit(fitter: Refitter, task: tuple[str, np.ndarray], workers: int) -> KeyedVectors:
    name, part = task
    if name == "PU":
        return fitter.fit_part(part, workers)
    text, settings = fitter.documents.subset(part), fitter.settings
    options: dict[str, Any] = {
        "min_count": settings.vocabulary_of(text).min_count,
        "vector_size": settings.vector_size,
        "seed": settings.seed % 2**32,
    }
    if name == "SVD":
        return SVDModel(text, workers=workers, **options).wv
    # Word2Vec is repeatable on one thread only.
    return CBOWModel(text, workers=1, **options).wv
