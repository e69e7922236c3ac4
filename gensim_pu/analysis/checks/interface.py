"""`check`: runs the measurements that need no labels, and gathers their findings."""

import os
import textwrap
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_flag
from gensim_pu.analysis.checks import findings
from gensim_pu.analysis.checks.against_baselines import (
    Scored,
    against_baselines,
    fit_and_score,
    sample_for_baselines,
)
from gensim_pu.analysis.checks.findings import BAD, Finding, HeldOutScore
from gensim_pu.analysis.checks.frequency_bands import Band, bands_of, mean_chance, reliable_count
from gensim_pu.analysis.checks.text import examine
from gensim_pu.analysis.held_out_score import CHANCE, MIN_QUESTIONS, held_out_mask, make_questions
from gensim_pu.analysis.inputs import AnalysisInput
from gensim_pu.analysis.partial_fits import Refitter
from gensim_pu.analysis.partition import split_documents
from gensim_pu.analysis.stability.chance import Evidence, counts_by_part
from gensim_pu.analysis.stability.half_samples import draw_halves, refit_on_halves
from gensim_pu.text import TextProcessor
from gensim_pu.vectors import make_keyed_vectors

Baselines = bool | Literal["full"]
_FEWEST_TOKENS_TO_FIT = 5_000


class CurvePoint(NamedTuple):
    """One point of a check's learning curve.

    Attributes
    ----------
    n_tokens : int
        The number of tokens that the vectors were fitted on.
    score : float
        Their held-out score.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import check
    >>> path = datapath("lee_background.cor")
    >>> result = check(path, baselines=False, vector_size=10, min_count=20)
    >>> half, whole = result.learning_curve
    >>> half.score < whole.score
    True
    """

    n_tokens: int
    score: float


@dataclass(frozen=True, repr=False)
class Check:
    """What :func:`~gensim_pu.analysis.check` found. It prints as a verdict, findings and tables.

    Where nothing could be fitted, ``coverage``, ``reliable_count`` and ``chance`` are None, and
    every table but ``findings`` is empty.

    Attributes
    ----------
    findings : Table of Finding
        One row for each thing that was checked, the worst first.
    n_tokens : int
        The number of tokens in the corpus.
    n_documents : int
        The number of documents that it was divided into.
    n_words : int
        The size of the vocabulary.
    repeated : float
        The share of tokens that repeat an earlier passage of ten tokens or more.
    coverage : float or None
        The share of held-out tokens that have a vector.
    reliable_count : int or None
        The count from which words' neighbours have a mean chance of 0.5 or more, if they ever do.
        It is an average, and vouches for no single neighbour.
    scores : Table of HeldOutScore
        The held-out scores of PU, of the baselines and of guessing, all from the same text.
    reliability : Table of Band
        The mean chance of neighbours, by the words' counts.
    learning_curve : Table of CurvePoint
        The held-out score with half of the documents, and with all that are not held out.
    chance : float or None
        The share of all words' ten nearest neighbours that ten times as much text should confirm.
        None if the level is "bad", since chances assume a sound text.
    sampled_tokens : int or None
        The size of the sample on which the models of ``scores`` were fitted, or None if they had
        all of the text that is not held out.

    Examples
    --------
    >>> from gensim.test.utils import common_texts
    >>> from gensim_pu.analysis import check
    >>> result = check(common_texts)
    >>> result.level, result.n_tokens, result.coverage
    ('bad', 29, None)
    """

    findings: Table[Finding]
    n_tokens: int
    n_documents: int
    n_words: int
    repeated: float
    coverage: float | None = None
    reliable_count: int | None = None
    scores: Table[HeldOutScore] = field(
        default_factory=lambda: Table([], columns=HeldOutScore._fields)
    )
    reliability: Table[Band] = field(default_factory=lambda: Table([], columns=Band._columns()))
    learning_curve: Table[CurvePoint] = field(
        default_factory=lambda: Table([], columns=CurvePoint._fields)
    )
    chance: float | None = None
    sampled_tokens: int | None = None

    @property
    def level(self) -> str:
        """The level of the worst finding, which is "good", "caution" or "bad"."""
        return self.findings[0].level

    @property
    def verdict(self) -> str:
        """Whether to trust the vectors, in a few plain sentences."""
        return findings.verdict(self.findings, self.chance)

    def to_dict(self) -> dict[str, Any]:
        """Give the whole result in types that JSON can hold.

        Returns
        -------
        dict
            Every attribute, with ``level`` and ``verdict``. A table becomes a list of dictionaries.

        Examples
        --------
        >>> from gensim.test.utils import common_texts
        >>> from gensim_pu.analysis import check
        >>> check(common_texts).to_dict()["findings"][0]["topic"]
        'size'
        """
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        tables = {name: t.to_dicts() for name, t in values.items() if isinstance(t, Table)}
        return {"level": self.level, "verdict": self.verdict, **values, **tables}

    def to_dataframe(self) -> Any:
        """Give the findings as a DataFrame. This needs the ``pandas`` extra.

        Returns
        -------
        pandas.DataFrame
            One row for each finding.

        Examples
        --------
        >>> from gensim.test.utils import common_texts
        >>> from gensim_pu.analysis import check
        >>> list(check(common_texts).to_dataframe().columns)
        ['topic', 'level', 'message', 'details']
        """
        return self.findings.to_dataframe()

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """Write the findings as CSV, as :meth:`gensim_pu.evaluation.Table.to_csv` does.

        Parameters
        ----------
        path : str or path-like, optional
            The file to write or replace.

        Returns
        -------
        str or None
            The CSV, if there is no ``path``.

        Examples
        --------
        >>> from gensim.test.utils import common_texts
        >>> from gensim_pu.analysis import check
        >>> check(common_texts).to_csv().splitlines()[0]
        '"topic","level","message","details"'
        """
        return self.findings.to_csv(path)

    def __repr__(self) -> str:
        found = [
            textwrap.fill(
                f"{level:9}{topic:16}{message}",
                100,
                subsequent_indent=" " * 25,
                break_on_hyphens=False,
            )
            for topic, level, message in self.findings
        ]
        tables = [table.to_text() for table in (self.scores, self.reliability) if table]
        return "\n\n".join([textwrap.fill(self.verdict, 100), "\n".join(found), *tables])


def check(
    sentences: Any = None,
    corpus_file: Any = None,
    *,
    baselines: Baselines = True,
    documents: Iterable[Hashable] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
    **settings: Any,
) -> Check:
    """Say, without labelled data, how far vectors from a corpus can be trusted.

    The text is searched for faults such as markup. Vectors from nine tenths of the documents are
    tested on the rest, and refits on two halves give the share of neighbours to expect right. Under
    5,000 tokens nothing is fitted. Print the result to read it.

    Parameters
    ----------
    sentences : corpus, optional
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
    corpus_file : str or path-like, optional
        In place of ``sentences``, a file with one sentence a line and spaces between its tokens.
    baselines : bool or "full", default True
        Whether to score SVD and gensim's Word2Vec too. Bags of words get SVD alone. Beyond a
        million tokens of training text, they and PU are compared on the same tenth of it (200,000
        tokens at least). "full" compares them on all of it, which takes much longer.
    documents : iterable of hashable, optional
        One label for each sentence, such as its article or speaker. Sentences with the same label
        form one document. By default, documents are runs of about 1,000 tokens.
    workers : int, optional
        Threads for each fit, which never change the result. The default is every core, or one
        thread on a cluster.
    client : dask.distributed.Client, optional
        A cluster on which to run the fits side by side.
    progress : bool, default False
        Whether to show progress bars.
    **settings
        Settings of :class:`~gensim_pu.PUModel`, such as ``window`` and ``seed``, and how to read
        the corpus: ``dictionary``, ``phrases`` and the reading options of
        :class:`~gensim_pu.TextReader`. A model brings its own, so give none with it. ``prior`` and
        ``max_memory`` are refused, since an analysis uses the corpus alone and keeps it in memory.

    Returns
    -------
    Check
        The verdict, the findings and the measurements behind them.

    Raises
    ------
    ValueError
        If a corpus of 5,000 tokens or more has fewer than five documents.

    Notes
    -----
    These are the topics of the findings. The thresholds are rules of thumb: passing them says that
    the vectors reflect the corpus, not that the corpus reflects the language.

    size
        The number of tokens. Caution under 100,000, and bad under 20,000.
    repeats
        The share of tokens in a run of ten that occurred earlier. Caution over 15%, and bad over
        75%.
    word order
        The mutual information of adjacent words, minus that after shuffling each line. Bad under
        0.03 bits, which points to shuffled text. Caution if lines with sorted words hold 10% of the
        tokens, and bad from 50%.
    unsegmented, markup, languages, marks, unicode forms, look-alikes, broken words
        Faults of the text, each with examples and the option that mends it. They are listed only
        if they are found, and otherwise one good finding has the topic "clean text".
    collapse
        Bad if the mean cosine is over 0.8, the median length of a vector is under 0.1, or the
        vectors spread over fewer than four directions (or a quarter of ``vector_size``, if that is
        less).
    held-out score
        See :class:`~gensim_pu.analysis.HeldOutScore`. Caution if it is under 0.6, or if its
        interval reaches 0.5. Bad if both hold, if it is under 0.53, or if too few words recur to
        measure it.
    coverage
        The share of held-out tokens that have a vector. Caution under 80%, and bad under 40%.
    rare words
        The share of neighbours to expect right, for rarer and for commoner words. Caution unless
        it reaches 40% in bands of counts that hold a twentieth of the vocabulary. It is left out if
        another finding is bad.
    baselines
        Caution if SVD or Word2Vec has a clearly higher held-out score. Against a model with stems,
        which gives up some of this score for words that are alike, the lead must be clearly over
        0.04. Each runs at its defaults, with the same ``vector_size``, ``min_count`` and ``seed``.
    more text
        The held-out score with half of the documents, and with nine tenths. Always good.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import check
    >>> path = datapath("lee_background.cor")
    >>> result = check(path, baselines=False, vector_size=10, min_count=20)
    >>> result.level
    'caution'
    >>> print(result.verdict)
    Use these vectors with care. The corpus is small: ...
    """
    execution, baselines = Execution(workers, client, progress), check_baselines(baselines)
    corpus = AnalysisInput.read(sentences, corpus_file, settings, progress)
    fitter = Refitter(split_documents(corpus.text, documents), corpus.settings)
    return check_documents(
        fitter, lambda: corpus.vectors(workers), baselines, execution, corpus.processor, quote=True
    )[0]


def check_baselines(value: Any) -> Baselines:
    if not isinstance(value, str):
        return check_flag("baselines", value)
    if value != "full":
        raise TypeError(f"baselines must be True, False or 'full'; got {value!r}")
    return "full"


def check_documents(
    fitter: Refitter,
    vectors: Callable[[], KeyedVectors],
    baselines: Baselines,
    execution: Execution,
    processor: TextProcessor | None = None,
    quote: bool = False,
) -> tuple[Check, Evidence | None]:
    """`vectors` gives the fit of the whole text. The evidence is the same as `resample` gathers."""
    text, settings = fitter.documents.text, fitter.settings
    of_text, share_repeated = examine(text, processor, settings.seed, quote)
    n_words = int(np.count_nonzero(text.counts >= max(settings.min_count, 1)))
    n_words = min(n_words, settings.max_final_vocab or n_words)
    found, evidence, measured = list(of_text), None, dict[str, Any]()
    if text.n_tokens >= _FEWEST_TOKENS_TO_FIT:
        fitter.documents.require(5, "check")
        more, measured, evidence = _fit_and_measure(fitter, vectors, baselines, execution)
        found += more
    n_words = len(evidence.words) if evidence else n_words
    found.append(findings.size(text.n_tokens, n_words))
    if evidence:
        bands = bands_of(evidence)
        if any(finding.level == BAD for finding in found):
            bands = [band._replace(chance=None) for band in bands]
        else:
            found.append(findings.rare_words(bands))
            measured |= {"chance": mean_chance(bands), "reliable_count": reliable_count(bands)}
        title = "Neighbours by their word's count: agreement of two halves, and mean chance"
        measured["reliability"] = Table(bands, columns=Band._columns(), title=title)
    ranked = Table(findings.worst_first(found), columns=Finding._columns())
    sizes = text.n_tokens, len(fitter.documents), n_words
    return Check(ranked, *sizes, share_repeated, **measured), evidence


def _fit_and_measure(
    fitter: Refitter,
    vectors: Callable[[], KeyedVectors],
    baselines: Baselines,
    execution: Execution,
) -> tuple[list[Finding], dict[str, Any], Evidence | None]:
    documents, settings = fitter.documents, fitter.settings
    sizes = documents.sizes()
    random = np.random.default_rng([settings.seed, 1])  # Apart from the draw of the halves.
    (first, _), (second, _) = draw_halves(fitter, 2)
    if not (fitter.can_fit(first) and fitter.can_fit(second)):
        return [findings.unmeasurable(sizes, settings)], {}, None
    # The first half never sees the held-out text, so its refit is a point of the learning curve.
    held = held_out_mask(documents, random, among=second)
    training = documents.subset(~held)
    vocabulary = settings.vocabulary_of(training)
    questions = make_questions(documents, held, training, vocabulary, random)
    if len(questions) < MIN_QUESTIONS:
        return [findings.unmeasurable(sizes, settings)], {}, None

    names = ["PU", "SVD", "Word2Vec"][: 2 + training.ordered if baselines else 1]
    sample = sample_for_baselines(documents, ~held, random) if baselines is True else None
    tasks = [(name, ~held if sample is None else sample) for name in names]
    extra = [] if sample is None else [("PU", ~held)]
    # The baselines keep only one core busy, so the short ones run beside the other fits.
    n_early = len(extra + tasks) - 1 if baselines is True else 0
    with execution.map_ahead(fit_and_score, (fitter, questions), extra + tasks, n_early) as pending:
        wv = vectors()
        words = wv.index_to_key
        halves = refit_on_halves(fitter, words, 2, execution)
        scored = list(pending)
    evidence = Evidence.of(wv, halves, counts_by_part(documents.text, words), execution.workers)
    pu, compared = scored[0], scored[len(extra) :]

    half = Scored.of("PU", make_keyed_vectors(words, evidence.counts, halves[0]), questions)
    curve = [
        CurvePoint(int(sizes[first].sum()), half.row.score),
        CurvePoint(training.n_tokens, pu.row.score),
    ]
    unseen = documents.subset(held)
    known = np.array([word in vocabulary.index for word in unseen.words])
    coverage = float(unseen.counts[known].sum() / unseen.n_tokens)
    helps = questions.clear_gain(pu.by_question - half.by_question)
    found = [
        findings.held_out(pu.row),
        findings.coverage(coverage, settings),
        findings.collapse(wv),
        findings.more_text(curve[0], curve[1], helps),
    ]
    sampled = None if sample is None else int(sizes[sample].sum())
    if baselines:
        found.append(against_baselines(compared, questions, settings.has_stems, sampled))
    rows = [*(each.row for each in compared), HeldOutScore("chance", CHANCE, CHANCE, CHANCE, None)]
    title = "Held-out score, with its 95% interval"
    if sampled:
        title += f", of models from the same {sampled:,} tokens"
    measured = {
        "coverage": coverage,
        "scores": Table(rows, title=title),
        "learning_curve": Table(curve),
        "sampled_tokens": sampled,
    }
    return found, measured, evidence
