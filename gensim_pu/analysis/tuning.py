"""A short search for better settings."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from scipy.stats import norm

from gensim_pu._utils.many_fits import Execution, Mapper
from gensim_pu._utils.table import Table
from gensim_pu.analysis.documents import split_documents
from gensim_pu.analysis.held_out import (
    LEAST_GAIN,
    MIN_QUESTIONS,
    HeldOutQuestions,
    held_out_mask,
    make_questions,
)
from gensim_pu.analysis.inputs import AnalysisInput
from gensim_pu.analysis.scorers import HeldOutScorer, LabelledScorer, Scorer
from gensim_pu.analysis.search_space import SEARCHED, alternatives, group_by_counts, steps_from
from gensim_pu.corpus import EncodedText
from gensim_pu.evaluation.reading import as_test_sets
from gensim_pu.model import PUModel
from gensim_pu.settings import Settings
from gensim_pu.training.counted import CountedText
from gensim_pu.training.pipeline import last
from gensim_pu.training.workspace import Resources, workspace_for


class Trial(NamedTuple):
    """One fit. Its `gain` over the first trial counts only if it is above `noise`."""

    rho: float
    window: int
    vector_size: int
    contexts: tuple[str, ...]
    score: float
    gain: float
    noise: float
    chosen: bool

    @property
    def settings(self) -> dict[str, Any]:
        """The searched settings, as keyword arguments for `PUModel`."""
        return {name: getattr(self, name) for name in SEARCHED}


@dataclass(frozen=True, repr=False)
class Tuning:
    """`model` is fitted on the whole corpus, with the `settings` of the chosen trial."""

    trials: Table[Trial]
    settings: dict[str, Any]
    model: PUModel

    def to_dataframe(self) -> Any:
        """The trials, as a pandas DataFrame."""
        return self.trials.to_dataframe()

    def __repr__(self) -> str:
        return self.trials.to_text()

    def _repr_html_(self) -> str:
        return self.trials._repr_html_()


def tune(
    sentences: Any = None,
    corpus_file: Any = None,
    *,
    test_sets: Any = None,
    grid: Mapping[str, Iterable[Any]] | None = None,
    documents: Iterable[Hashable] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
    **settings: Any,
) -> Tuning:
    """Search over `rho`, `window`, `vector_size` and `contexts`, and fit the best.

    Trials are scored on held-out documents, or on `test_sets` if given. Each changes one setting,
    and a last one joins the changes that gained. The defaults stay unless a gain is beyond the
    noise. The corpus and `settings` are those of `PUModel`, and a setting that is given stays
    fixed. `grid` replaces the values to try, as in `{"rho": [0.03, 0.25]}`.
    """
    if test_sets is not None:
        if documents is not None:
            raise TypeError("with test_sets no text is held out, so documents has no use")
        test_sets = as_test_sets(test_sets, None)
    execution = Execution(workers, client, progress)
    corpus = AnalysisInput.read(sentences, corpus_file, settings, progress)
    start = corpus.settings
    if grid is None:
        steps = steps_from(start, corpus.text.ordered, labelled=test_sets is not None)
        grid = {name: values for name, values in steps.items() if name not in corpus.explicit}
    changes = alternatives(start, grid)
    if not corpus.text.ordered and any("contexts" in change for change in changes):
        raise ValueError("bags of words have no word order, so leave contexts out of grid")
    training, questions = (corpus.text, None) if test_sets else _hold_out(corpus, documents)

    def scorer_against(reference: KeyedVectors) -> Scorer:
        if questions is None:
            return LabelledScorer(test_sets, reference)
        return HeldOutScorer(questions, reference)

    with execution.sharing(training) as mapper:
        trials, criterion = _search(start, changes, mapper, scorer_against)

    best = max((t for t in trials if t.gain > t.noise), key=lambda t: t.gain, default=trials[0])
    changed = [f"{k}={v!r}" for k, v in best.settings.items() if v != getattr(start, k)]
    table = Table(
        [trial._replace(chosen=trial is best) for trial in trials],
        title=f"Trials, by {criterion}",
        note=f"Chosen: {', '.join(changed)}."
        if changed
        else "No gain is beyond the noise, so the settings stay as they are.",
    )
    model = corpus.train(best.settings, workers=workers, progress=progress)
    return Tuning(table, best.settings, model)


def _hold_out(
    corpus: AnalysisInput, labels: Iterable[Hashable] | None
) -> tuple[EncodedText, HeldOutQuestions]:
    documents, settings = split_documents(corpus.text, labels), corpus.settings
    documents.require(10, "tuning without test_sets")
    random = np.random.default_rng(settings.seed)
    held = held_out_mask(documents, random)
    training = documents.subset(~held)
    vocabulary = settings.vocabulary_of(training)
    questions = make_questions(documents, held, training, vocabulary, random)
    if len(questions) < MIN_QUESTIONS:
        raise ValueError(
            f"the held-out text has only {len(questions)} tokens to score, and tuning needs "
            f"{MIN_QUESTIONS}; add text, lower min_count, or pass test_sets"
        )
    return training, questions


def _search(
    start: Settings, changes: list[dict[str, Any]], mapper: Mapper, scorer_against: Any
) -> tuple[list[Trial], str]:
    def fits(candidates: list[Settings]) -> Iterator[tuple[Settings, KeyedVectors]]:
        groups = group_by_counts(candidates)
        for group, found in zip(groups, mapper(_fit_group, groups), strict=True):
            yield from zip(group, found, strict=True)

    singles = [replace(start, **change) for change in changes]
    results: dict[Settings, tuple[float, float, float]] = {}
    for candidate, wv in fits([start, *singles]):
        if not results:
            scorer = scorer_against(wv)
        results[candidate] = scorer(wv)

    # A one-sided test at 5%, corrected for the number of trials.
    z = float(norm.isf(0.05 / (len(changes) + 1)))

    def trial(candidate: Settings) -> Trial:
        score, gain, error = results[candidate]
        noise = max(z * error, LEAST_GAIN)
        searched = (getattr(candidate, name) for name in SEARCHED)
        return Trial._make([*searched, score, gain, noise, False])

    trials = [trial(candidate) for candidate in singles]
    joined = start
    for found, change in sorted(zip(trials, changes, strict=True), key=lambda pair: pair[0].gain):
        # Gains that are each within the noise may add up to one that is not.
        if found.gain > found.noise / 2:
            joined = replace(joined, **change)
    if joined not in results:
        results.update((candidate, scorer(wv)) for candidate, wv in fits([joined]))
        trials.append(trial(joined))
    return [trial(start), *trials], scorer.name


def _fit_group(text: EncodedText, group: list[Settings], workers: int) -> list[KeyedVectors]:
    """Counts once, and solves for each of the group's settings."""
    first, vocabulary = group[0], group[0].vocabulary_of(text)
    # The memory plan must cover the trial with the most dimensions.
    widest = max(group, key=lambda settings: settings.vector_size)
    with workspace_for(text, vocabulary, widest, Resources(workers)) as workspace:
        counted = CountedText.of(text, vocabulary, first, workspace)
        return [last(counted.solve(settings)).keyed_vectors(workers) for settings in group]
