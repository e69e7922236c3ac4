"""The fits of `check`, and how they do on the documents that were held out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.table import Table
from gensim_pu.analysis.checks import thresholds
from gensim_pu.analysis.checks.against_baselines import (
    Baselines,
    Scored,
    against_baselines,
    fit_and_score,
    sample_for_baselines,
)
from gensim_pu.analysis.checks.findings import Finding
from gensim_pu.analysis.checks.result import CurvePoint
from gensim_pu.analysis.held_out_score import (
    CHANCE,
    MIN_QUESTIONS,
    HeldOutScore,
    held_out_mask,
    make_questions,
)
from gensim_pu.analysis.partial_fits import Refitter
from gensim_pu.analysis.stability.chance import Evidence, counts_by_part
from gensim_pu.analysis.stability.half_samples import draw_halves, refit_on_halves
from gensim_pu.vectors import make_keyed_vectors


class HeldOutTest(NamedTuple):
    """`evidence` is for the chances of neighbours. The other fields go into a `Check`."""

    findings: list[Finding]
    coverage: float
    scores: Table[HeldOutScore]
    learning_curve: Table[CurvePoint]
    sampled_tokens: int | None
    evidence: Evidence


def run_held_out_test(
    fitter: Refitter,
    vectors: Callable[[], KeyedVectors],
    baselines: Baselines,
    execution: Execution,
) -> HeldOutTest | None:
    """None if too few words recur to fit the halves, or to ask enough questions."""
    documents, settings = fitter.documents, fitter.settings
    sizes = documents.sizes()
    random = np.random.default_rng([settings.seed, 1])  # Apart from the draw of the halves.
    (first, _), (second, _) = draw_halves(fitter, 2)
    if not (fitter.can_fit(first) and fitter.can_fit(second)):
        return None
    # The first half never sees the held-out text, so its refit is a point of the learning curve.
    held = held_out_mask(documents, random, among=second)
    questions = make_questions(documents, held, settings, random)
    if len(questions) < MIN_QUESTIONS:
        return None

    names = ["PU"]
    if baselines:
        names.append("SVD")
    if baselines and documents.text.ordered:
        names.append("Word2Vec")
    title = "Held-out score, with its 95% interval"
    tasks = [(name, ~held) for name in names]
    sampled, n_early = None, 0
    if baselines is True:
        sample = sample_for_baselines(documents, ~held, random)
        if sample is not None:
            sampled = int(sizes[sample].sum())
            title += f", of models from the same {sampled:,} tokens"
            tasks = [("PU", ~held), *((name, sample) for name in names)]
        # The baselines keep only one core busy, so these short ones run beside the other fits.
        n_early = len(tasks) - 1
    with execution.map_ahead(fit_and_score, (fitter, questions), tasks, n_early) as pending:
        wv = vectors()
        words = wv.index_to_key
        halves = refit_on_halves(fitter, words, 2, execution)
        scored = list(pending)
    pu, compared = scored[0], scored[-len(names) :]
    counts, parts = wv.expandos["count"], counts_by_part(documents.text, words)
    evidence = Evidence(words, counts, normalised(wv.vectors), halves, parts, execution.workers)

    half = Scored.of("PU", make_keyed_vectors(words, counts, halves[0]), questions)
    with_half = CurvePoint(int(sizes[first].sum()), half.row.score)
    with_all = CurvePoint(int(sizes[~held].sum()), pu.row.score)
    helps = questions.clear_gain(pu.by_question - half.by_question)
    found = [
        thresholds.held_out(pu.row),
        thresholds.coverage(questions.coverage, settings),
        thresholds.collapse(wv),
        thresholds.more_text(with_half, with_all, helps),
    ]
    if baselines:
        found.append(against_baselines(compared, questions, "stems" in settings.contexts, sampled))
    guessing = HeldOutScore("chance", CHANCE, CHANCE, CHANCE, None)
    scores = Table([*(each.row for each in compared), guessing], title=title)
    curve = Table([with_half, with_all])
    return HeldOutTest(found, questions.coverage, scores, curve, sampled, evidence)
