"""Fits PU or a baseline without the held-out documents, and scores it on those."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.analysis.geometry import mean_cosine
from gensim_pu.analysis.held_out_score import HeldOutQuestions, HeldOutScore
from gensim_pu.analysis.partial_fits import Refitter
from gensim_pu.baselines import CBOWModel, SVDModel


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
