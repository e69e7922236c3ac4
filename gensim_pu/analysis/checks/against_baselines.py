"""Fits PU and its baselines without the held-out documents, and scores them on those."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.analysis.checks.findings import CAUTION, GOOD, Finding
from gensim_pu.analysis.geometry import mean_cosine
from gensim_pu.analysis.held_out_score import HeldOutQuestions, HeldOutScore
from gensim_pu.analysis.partial_fits import Refitter
from gensim_pu.analysis.partition import Documents
from gensim_pu.baselines import CBOWModel, SVDModel

Baselines = bool | Literal["full"]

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
    (fitter, questions), (name, part) = shared, task
    if name == "PU":
        return Scored.of(name, fitter.fit_part(part, workers), questions)
    text, settings = fitter.documents.subset(part), fitter.settings
    options: dict[str, Any] = {
        "min_count": settings.vocabulary_of(text).min_count,
        "vector_size": settings.vector_size,
        "seed": settings.seed % 2**32,
    }
    if name == "SVD":
        return Scored.of(name, SVDModel(text, workers=workers, **options).wv, questions)
    # Word2Vec is repeatable on one thread only.
    return Scored.of(name, CBOWModel(text, workers=1, **options).wv, questions)


def against_baselines(
    scored: list[Scored], questions: HeldOutQuestions, with_stems: bool, sampled: int | None
) -> Finding:
    """PU comes first. `sampled` is the number of tokens that all had, if that is only a sample."""
    pu, *others = scored
    to_beat = pu.by_question
    if with_stems:
        to_beat = to_beat + _TRADED_FOR_GRAMMAR
    ahead = [each.row.model for each in others if questions.clear_gain(each.by_question - to_beat)]

    rows = [each.row for each in others]
    listed = " and ".join(f"{row.model} {row.score:.3f}" for row in rows)
    details = f"On held-out text PU scores {pu.row.score:.3f}, {listed}, with as many dimensions."
    where = "this corpus"
    if sampled:
        where = f"a sample of {sampled:,} tokens"
        details += " Less text costs Word2Vec the most; baselines='full' compares on all of it."

    if ahead:
        message = f"{' and '.join(ahead)} did clearly better on {where}. Try the tune command."
        return Finding("baselines", CAUTION, message, details)
    message = f"No other method that was tried did clearly better on {where}."
    if any(row.score > pu.row.score for row in rows):
        message += " A small lead is usual, since the test sees topics and not grammar."
    return Finding("baselines", GOOD, message, details)
