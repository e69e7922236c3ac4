"""The ways in which `tune` scores vectors, and tells a gain from noise."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.analysis.held_out_score import LEAST_GAIN, HeldOutQuestions
from gensim_pu.evaluation import compare_models, evaluate
from gensim_pu.evaluation.classification import FewLabels

_Z_95 = 1.96


class Scorer(Protocol):
    name: str
    # A smaller gain does not count, however significant.
    least_gain: float

    def __call__(self, wv: KeyedVectors) -> tuple[float, float, float]:
        """The score, its gain over the reference vectors, and that gain's standard error."""


@dataclass
class HeldOutScorer:
    questions: HeldOutQuestions
    reference: KeyedVectors
    name: str = "held-out score"
    least_gain: float = LEAST_GAIN

    @cached_property
    def _reference_scores(self) -> np.ndarray:
        return self.questions.scores(self.reference)

    def __call__(self, wv: KeyedVectors) -> tuple[float, float, float]:
        scores = self.questions.scores(wv)
        gains = scores - self._reference_scores
        return float(scores.mean()), float(gains.mean()), self.questions.margin(gains) / _Z_95


@dataclass
class ItemScorer:
    """The mean score over the user's test sets, with a paired bootstrap over their items."""

    test_sets: Any
    reference: KeyedVectors
    name: str = "mean score on the test sets"
    least_gain: float = 0.0

    def __post_init__(self) -> None:
        for result in evaluate(self.reference, self.test_sets):
            if result.score is None:
                raise ValueError(
                    f"the vocabulary covers too little of {result.test_set} to tune on it "
                    f"({result.coverage:.0%}); leave it out, or lower min_count"
                )

    def __call__(self, wv: KeyedVectors) -> tuple[float, float, float]:
        found = compare_models({"trial": wv, "reference": self.reference}, self.test_sets)
        score = np.mean([row.score or 0.0 for row in found.scores if row.model == "trial"])
        gain = np.mean([row.difference for row in found.differences])
        errors = [np.ptp(row.interval) / (2 * _Z_95) for row in found.differences]
        return float(score), float(gain), float(np.linalg.norm(errors) / len(errors))


@dataclass
class LabelScorer:
    """How well the vectors sort the user's texts, with a paired bootstrap over those texts."""

    task: FewLabels
    reference: KeyedVectors
    name: str = "macro-F1 with ten labels a class"
    least_gain: float = 0.0

    def __post_init__(self) -> None:
        self._reference_score, self._reference_resampled = self._scores(self.reference)

    def __call__(self, wv: KeyedVectors) -> tuple[float, float, float]:
        score, resampled = self._scores(wv)
        error = np.std(resampled - self._reference_resampled, ddof=1)
        return score, score - self._reference_score, float(error)

    def _scores(self, wv: KeyedVectors) -> tuple[float, np.ndarray]:
        outcomes = self.task.outcomes(wv)
        return outcomes.score, outcomes.resampled_scores(seed=1)
