"""`tune`: chooses how trials are scored, and fits a model with the best settings."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from scipy.stats import norm

from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import require_extra
from gensim_pu.analysis.held_out_score import (
    LEAST_GAIN,
    MIN_QUESTIONS,
    HeldOutQuestions,
    held_out_mask,
    make_questions,
)
from gensim_pu.analysis.inputs import AnalysisInput
from gensim_pu.analysis.partition import split_documents
from gensim_pu.analysis.settings_search import scorers
from gensim_pu.analysis.settings_search.result import Trial, Tuning
from gensim_pu.analysis.settings_search.space import ALWAYS_SHOWN, alternatives, changed, steps_from
from gensim_pu.corpus import Corpus, EncodedText
from gensim_pu.evaluation.classification import FewLabels
from gensim_pu.evaluation.testset_files import as_test_sets
from gensim_pu.model import PUModel
from gensim_pu.settings import Settings
from gensim_pu.text import tokenize
from gensim_pu.training.pipeline import fit_vectors


def tune(
    sentences: Any = None,
    corpus_file: Any = None,
    *,
    test_sets: Any = None,
    texts: Any = None,
    labels: Iterable[Any] | None = None,
    grid: Mapping[str, Iterable[Any]] | None = None,
    documents: Iterable[Hashable] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
    **settings: Any,
) -> Tuning:
    """Search for better settings, which seldom gains anything without test sets or labels.

    With them, it finds the balance between grammar and topic that your task needs. Each trial
    changes one setting, and a last trial may join the changes that gained. The starting settings
    stay unless a gain is beyond the noise. A model is then fitted with the best.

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
    texts : corpus, optional
        In place of ``test_sets``, texts to sort into classes. Trials are scored by the macro-F1,
        on half of them, of classifiers that learn from ten texts a class. The texts may be a part
        of the corpus, but shuffle a corpus that is sorted by class, since its passages would leak
        the labels. This needs the ``sklearn`` extra.
    labels : iterable, optional
        The class of each of ``texts``.
    grid : dict, optional
        The values to try for any of ``rho``, ``window``, ``vector_size``, ``contexts``,
        ``syntax_weight``, ``subwords`` and ``min_count``, as in ``{"rho": [0.03, 0.25]}``. The
        default triples ``rho``, halves and triples ``window``, doubles ``vector_size``, and
        switches the "keywords" contexts on or off. With test sets or labels, it also switches
        "frames" and varies ``syntax_weight``, which the held-out score cannot judge.
    documents : iterable of hashable, optional
        One label for each sentence, such as its article or speaker. Sentences with the same label
        form one document. By default, documents are runs of about 1,000 tokens. Not for use with
        ``test_sets`` or ``labels``.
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
        If there is nothing to try, if a model's ``trim_rule`` left out words, if the vocabulary
        covers too little of a test set or, without test sets or labels, if there are fewer than ten
        documents or too little held-out text.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import tune
    >>> path = datapath("lee_background.cor")
    >>> tuned = tune(path, grid={"rho": [0.25]}, vector_size=10, min_count=20)
    >>> [trial.rho for trial in tuned.trials]
    [0.0625, 0.25]
    >>> tuned.model.wv.vectors.shape
    (430, 10)
    """
    if (texts is None) != (labels is None):
        raise TypeError("pass both texts and labels, or neither")
    if test_sets is not None and labels is not None:
        raise TypeError("trials have one score, so pass either test_sets or labels")
    labelled = test_sets is not None or labels is not None
    if labelled and documents is not None:
        raise TypeError("with test_sets or labels no text is held out, so documents has no use")
    if test_sets is not None:
        test_sets = as_test_sets(test_sets, None)
    if labels is not None:
        require_extra("sklearn", "tuning on labels")
    execution = Execution(workers, client, progress)
    corpus = AnalysisInput.read(sentences, corpus_file, settings, progress)
    _refuse_trimmed(corpus)
    start, training = corpus.settings, corpus.text
    if grid is None:
        steps = steps_from(start, training.ordered, labelled)
        grid = {name: values for name, values in steps.items() if name not in corpus.explicit}
    changes = alternatives(start, grid, training.ordered)

    least_gain = 0.0
    if test_sets is not None:
        if any(change.get("min_count", 0) > start.min_count for change in changes):
            raise ValueError(
                "a test set skips the words that a higher min_count loses, so it cannot judge "
                f"one; put only values under {start.min_count} in grid"
            )
        criterion = "mean score on the test sets"
        scorer_against = partial(scorers.on_test_sets, test_sets)
    elif labels is not None:
        split = corpus.processor.tokenize if corpus.processor else tokenize
        criterion = "macro-F1 with ten labels a class"
        scorer_against = partial(scorers.on_labels, FewLabels(texts, labels, split, start.seed))
    else:
        training, questions = _hold_out(corpus, documents)
        criterion, least_gain = "held-out score", LEAST_GAIN
        scorer_against = partial(scorers.on_held_out, questions)
    trials = _run_trials(training, start, changes, scorer_against, least_gain, execution)

    best = max((t for t in trials if t.gain > t.noise), key=lambda t: t.gain, default=trials[0])
    new = [f"{k}={v!r}" for k, v in best.settings.items() if v != getattr(start, k)]
    note = "No gain is beyond the noise, so the settings stay as they are."
    if new:
        note = f"Chosen: {', '.join(new)}."
    rows = [replace(trial, chosen=trial is best) for trial in trials]
    columns = (*best.settings, "score", "gain", "noise", "chosen")
    table = Table(rows, columns=columns, title=f"Trials, by {criterion}", note=note)
    chosen, defaults = asdict(changed(start, **best.settings)), asdict(Settings())
    options = {name: value for name, value in chosen.items() if value != defaults[name]}
    # With its processor, the model splits later text as this text was split.
    whole = Corpus(corpus.text, corpus.processor)
    model = PUModel(whole, workers=workers, progress=progress, **options)
    return Tuning(table, best.settings, model)


def _run_trials(
    text: EncodedText,
    start: Settings,
    changes: list[dict[str, Any]],
    scorer_against: Callable[[KeyedVectors], scorers.Scorer],
    least_gain: float,
    execution: Execution,
) -> list[Trial]:
    """Scores `start`, each single change, and the changes that gained. None is chosen yet."""
    shown = set(ALWAYS_SHOWN).union(*changes)
    # A one-sided test at 5%, with Bonferroni's correction for the single changes and their union.
    z = float(norm.isf(0.05 / (len(changes) + 1)))

    def trial(settings: Settings, wv: KeyedVectors) -> Trial:
        score, gain, error = scorer(wv)
        values = {name: getattr(settings, name) for name in shown}
        noise = max(z * error, least_gain)
        return Trial(**values, score=score, gain=gain, noise=noise, chosen=False)

    singles = [changed(start, **change) for change in changes]
    with closing(execution.map(fit_vectors, text, [start, *singles])) as fits:
        reference = next(fits)
        scorer = scorer_against(reference)
        trials = [trial(settings, wv) for settings, wv in zip(singles, fits, strict=True)]

    # Gains that are each within the noise may add up to one that is not. Of two values for one
    # setting, the better comes later and stays.
    gained: dict[str, Any] = {}
    for found, change in sorted(zip(trials, changes, strict=True), key=lambda p: p[0].gain):
        if found.gain > found.noise / 2:
            gained |= change
    joined = changed(start, **gained)
    if gained and joined not in singles:
        trials.append(trial(joined, fit_vectors(text, joined, execution.workers)))
    return [trial(start, reference), *trials]


def _refuse_trimmed(corpus: AnalysisInput) -> None:
    """A `trim_rule` often keeps names out, and the new model would not have that rule."""
    if corpus.fit is None:
        return
    vocabulary, text = corpus.fit.vocabulary, corpus.text
    left_out = text.counts[vocabulary.rows_of(text)[:-1] < 0]
    if vocabulary.discards_rare or (left_out >= max(vocabulary.min_count, 1)).any():
        raise ValueError(
            "this model leaves out some words, as with trim_rule, and a tuned model would have "
            "them again; pass the corpus in its place, and a dictionary with the words to keep"
        )


def _hold_out(
    corpus: AnalysisInput, labels: Iterable[Hashable] | None
) -> tuple[EncodedText, HeldOutQuestions]:
    documents, settings = split_documents(corpus.text, labels), corpus.settings
    documents.require(10, "tuning without test_sets")
    random = np.random.default_rng(settings.seed)
    held = held_out_mask(documents, random)
    questions = make_questions(documents, held, settings, random)
    if len(questions) < MIN_QUESTIONS:
        raise ValueError(
            f"the held-out text has only {len(questions)} tokens to score, and tuning needs "
            f"{MIN_QUESTIONS}; add text, lower min_count, or pass test_sets or labels"
        )
    return documents.subset(~held), questions
