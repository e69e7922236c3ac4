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
    """One fit in the search of :func:`~gensim_pu.analysis.tune`.

    Attributes
    ----------
    rho : float
        The weight of the word pairs that were not observed.
    window : int
        The width of the window.
    vector_size : int
        The number of dimensions.
    contexts : tuple of str
        The kinds of context.
    score : float
        The held-out score, or the mean score on the test sets.
    gain : float
        The score minus that of the first trial, which has the starting settings.
    noise : float
        The gain that this trial must exceed to count. It comes from a one-sided paired test at 5%,
        corrected for the number of trials, and is never under 0.01.
    chosen : bool
        Whether the final model has this trial's settings.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import tune
    >>> path = datapath("lee_background.cor")
    >>> tuned = tune(path, grid={"rho": [0.25]}, vector_size=10, min_count=20)
    >>> tuned.trials[1].rho, tuned.trials[1].settings["window"]
    (0.25, 5)
    """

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
        """The four searched settings, as keyword arguments for ``PUModel``."""
        return {name: getattr(self, name) for name in SEARCHED}


@dataclass(frozen=True, repr=False)
class Tuning:
    """The result of :func:`~gensim_pu.analysis.tune`. It prints as its table of trials.

    Attributes
    ----------
    trials : Table of Trial
        Every trial. The first has the starting settings.
    settings : dict
        The ``rho``, ``window``, ``vector_size`` and ``contexts`` of the chosen trial.
    model : PUModel
        A model of the whole corpus, with those settings.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import tune
    >>> path = datapath("lee_background.cor")
    >>> tuned = tune(path, grid={"rho": [0.25]}, vector_size=10, min_count=20)
    >>> list(tuned.settings)
    ['rho', 'window', 'vector_size', 'contexts']
    """

    trials: Table[Trial]
    settings: dict[str, Any]
    model: PUModel

    def to_dataframe(self) -> Any:
        """Give the trials as a DataFrame. This needs the ``pandas`` extra.

        Returns
        -------
        pandas.DataFrame
            One row for each trial.

        Examples
        --------
        >>> from gensim.test.utils import datapath
        >>> from gensim_pu.analysis import tune
        >>> path = datapath("lee_background.cor")
        >>> tuned = tune(path, grid={"rho": [0.25]}, vector_size=10, min_count=20)
        >>> tuned.to_dataframe().shape
        (2, 8)
        """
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
    """Search for better settings, and fit a model with the best.

    Each trial changes one of ``rho``, ``window``, ``vector_size`` and ``contexts``, and a last
    trial may join the changes that gained. The starting settings stay unless a gain is beyond the
    noise.

    Parameters
    ----------
    sentences : corpus, optional
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
    corpus_file : str or path-like, optional
        In place of ``sentences``, a file with one sentence a line and spaces between its tokens.
    test_sets : path, test set, list or dict, optional
        Score trials by their mean over these test sets, given as to
        :func:`~gensim_pu.evaluation.evaluate`, with no text held out. The winner's score is then
        optimistic, so report that of another set. The default is the score of
        :class:`~gensim_pu.analysis.HeldOutScore`.
    grid : dict, optional
        The values to try for any of the four settings, as in ``{"rho": [0.03, 0.25]}``. The default
        tries ``rho`` times 1/2, 2 and 4, ``window`` and ``vector_size`` halved and doubled, and
        each further kind of context switched on or off. The held-out score cannot judge the
        "neighbours" contexts, so the default switches those only with ``test_sets``.
    documents : iterable of hashable, optional
        One label for each sentence, such as its article or speaker. Sentences with the same label
        form one document. By default, documents are runs of about 1,000 tokens. Not for use with
        ``test_sets``.
    workers : int, optional
        Threads for each fit, which never change the result. The default is every core, or one
        thread on a cluster.
    client : dask.distributed.Client, optional
        A cluster on which to run the fits side by side.
    progress : bool, default False
        Whether to show progress bars.
    **settings
        Model settings and reading options, as in :func:`~gensim_pu.analysis.check`. The search
        starts from them. One that is given here stays fixed, unless ``grid`` names it.

    Returns
    -------
    Tuning
        The trials, the chosen settings, and a model of the whole corpus with them.

    Raises
    ------
    ValueError
        If there is nothing to try, if the vocabulary covers too little of a test set or, without
        test sets, if there are fewer than ten documents or too little held-out text.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import tune
    >>> path = datapath("lee_background.cor")
    >>> tuned = tune(path, grid={"rho": [0.25]}, vector_size=10, min_count=20)
    >>> [trial.rho for trial in tuned.trials]
    [0.0625, 0.25]
    >>> tuned.model.wv.vectors.shape
    (434, 10)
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
