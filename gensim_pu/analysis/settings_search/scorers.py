"""The ways in which `tune` scores vectors, and tells a gain from noise.

Each function takes the vectors of the starting settings as `reference`, and returns a scorer.
Called with other vectors, that gives their score, their gain over the reference, and the standard
error of that gain.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.analysis.held_out_score import HeldOutQuestions
from gensim_pu.evaluation import compare_models, evaluate
from gensim_pu.evaluation.classification import FewLabels

Scorer = Callable[[KeyedVectors], tuple[float, float, float]]

# Half of a 95% interval is so many standard errors.
_Z_95 = 1.96


def on_held_out(questions: HeldOutQuestions, reference: KeyedVectors) -> Scorer:
    reference_scores = questions.scores(reference)

    def scorer(wv: KeyedVectors) -> tuple[float, float, float]:
        scores = questions.scores(wv)
        gains = scores - reference_scores
        return float(scores.mean()), float(gains.mean()), questions.margin(gains) / _Z_95

    return scorer


def on_test_sets(test_sets: Any, reference: KeyedVectors) -> Scorer:
    """The mean score over the user's test sets, with a paired bootstrap over their items."""
    for result in evaluate(reference, test_sets):
        if result.score is None:
            raise ValueError(
                f"the vocabulary covers too little of {result.test_set} to tune on it "
                f"({result.coverage:.0%}); leave it out, or lower min_count"
            )

    def scorer(wv: KeyedVectors) -> tuple[float, float, float]:
        found = compare_models({"trial": wv, "reference": reference}, test_sets)
        score = np.mean([row.score or 0.0 for row in found.scores if row.model == "trial"])
        gain = np.mean([row.difference for row in found.differences])
        errors = [np.ptp(row.interval) / (2 * _Z_95) for row in found.differences]
        # The test sets are independent, so their variances add up.
        return float(score), float(gain), float(np.linalg.norm(errors) / len(errors))

    return scorer


def on_labels(task: FewLabels, reference: KeyedVectors) -> Scorer:
    """How well the vectors sort the user's texts, with a paired bootstrap over those texts."""
    before = task.outcomes(reference)

    def scorer(wv: KeyedVectors) -> tuple[float, float, float]:
        after = task.outcomes(wv)
        # One seed draws the same texts for both, which pairs the scores.
        gains = after.resampled_scores(seed=1) - before.resampled_scores(seed=1)
        return after.score, after.score - before.score, float(np.std(gains, ddof=1))

    return scorer
