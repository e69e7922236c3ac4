"""The ways in which `tune` scores vectors, and tells a gain from noise.

A scorer is made for the vectors of the starting settings. Called with other vectors, it gives their
score, their gain over those, and that gain's standard error. A gain under its `least_gain` does not
count, however significant.
"""

from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.analysis.held_out_score import LEAST_GAIN, HeldOutQuestions
from gensim_pu.evaluation import compare_models, evaluate
from gensim_pu.evaluation.classification import FewLabels

# Half of a 95% interval is so many standard errors.
_Z_95 = 1.96


class HeldOutScorer:
    name = "held-out score"
    least_gain = LEAST_GAIN

    def __init__(self, questions: HeldOutQuestions, reference: KeyedVectors) -> None:
        self.questions = questions
        self.reference_scores = questions.scores(reference)

    def __call__(self, wv: KeyedVectors) -> tuple[float, float, float]:
        scores = self.questions.scores(wv)
        gains = scores - self.reference_scores
        return float(scores.mean()), float(gains.mean()), self.questions.margin(gains) / _Z_95


class ItemScorer:
    """The mean score over the user's test sets, with a paired bootstrap over their items."""

    name = "mean score on the test sets"
    least_gain = 0.0

    def __init__(self, test_sets: Any, reference: KeyedVectors) -> None:
        self.test_sets, self.reference = test_sets, reference
        for result in evaluate(reference, test_sets):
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
        # The test sets are independent, so their variances add up.
        return float(score), float(gain), float(np.linalg.norm(errors) / len(errors))


class LabelScorer:
    """How well the vectors sort the user's texts, with a paired bootstrap over those texts."""

    name = "macro-F1 with ten labels a class"
    least_gain = 0.0

    def __init__(self, task: FewLabels, reference: KeyedVectors) -> None:
        self.task = task
        self.reference = task.outcomes(reference)
        self.reference_resampled = self.reference.resampled_scores(seed=1)

    def __call__(self, wv: KeyedVectors) -> tuple[float, float, float]:
        outcomes = self.task.outcomes(wv)
        # One seed draws the same texts for both, which pairs the scores.
        error = np.std(outcomes.resampled_scores(seed=1) - self.reference_resampled, ddof=1)
        return outcomes.score, outcomes.score - self.reference.score, float(error)


Scorer = HeldOutScorer | ItemScorer | LabelScorer
