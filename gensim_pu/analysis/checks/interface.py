"""`check`: runs the measurements that need no labels, and gathers their findings."""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import partial
from typing import Any, Literal

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_flag
from gensim_pu.analysis.checks import thresholds
from gensim_pu.analysis.checks.findings import worst_first
from gensim_pu.analysis.checks.held_out_test import run_held_out_test
from gensim_pu.analysis.checks.result import Check
from gensim_pu.analysis.checks.text import examine
from gensim_pu.analysis.inputs import AnalysisInput
from gensim_pu.analysis.partial_fits import Refitter
from gensim_pu.analysis.partition import split_documents
from gensim_pu.analysis.stability.chance import Evidence
from gensim_pu.corpus.vocabulary import raised_min_count
from gensim_pu.text import TextProcessor

Baselines = bool | Literal["full"]

# A tenth of a smaller text seldom has enough tokens to score.
_FEWEST_TOKENS_TO_FIT = 5_000


def check(
    sentences: Any = None,
    corpus_file: Any = None,
    *,
    baselines: Baselines = False,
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
    baselines : bool or "full", default False
        True, or "full", adds SVD and gensim's Word2Vec to ``scores``, from the same text and with
        the same ``vector_size``, ``min_count`` and ``seed``. That is slow, and changes no finding,
        since the score sees only topics. Bags of words get SVD alone.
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
        How far two words that are adjacent more than once keep one order, from 0 for shuffled
        lines to 1. Caution if it is clearly under 0.4, bad under 0.15, and withheld if unclear.
        Also caution if lines with sorted words hold 10% of the tokens, and bad from 50%.
    unsegmented, markup, languages, marks, unicode forms, look-alikes, broken words
        Faults of the text, each with the option that mends it. Examples are words of the
        vocabulary, and never rarer words or running text. Faults are listed only if they are found,
        and a text of 5,000 tokens or more without any fault gets the good finding "clean text".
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
        there are no chances.
    more text
        Given, as good, if the held-out score is clearly higher with nine tenths of the documents
        than with half.

    If any finding is bad, or over a third of the text repeats, the good findings from "collapse"
    onwards are withheld, and so are the chances.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import check
    >>> path = datapath("lee_background.cor")
    >>> result = check(path, vector_size=10, min_count=20)
    >>> result.level
    'caution'
    >>> print(result.verdict)
    Use these vectors with care. The corpus is small: ...
    """
    execution, baselines = Execution(workers, client, progress), check_baselines(baselines)
    corpus = AnalysisInput.read(sentences, corpus_file, settings, progress)
    fitter = Refitter(split_documents(corpus.text, documents), corpus.settings)
    vectors, words = partial(corpus.vectors, workers), _vocabulary(corpus)
    result, _ = check_documents(fitter, vectors, baselines, execution, corpus.processor, words)
    return result


def check_baselines(value: Any) -> bool:
    return value == "full" or check_flag("baselines", value)


def check_documents(
    fitter: Refitter,
    vectors: Callable[[], KeyedVectors],
    baselines: bool,
    execution: Execution,
    processor: TextProcessor | None,
    vocabulary: Collection[str],
) -> tuple[Check, Evidence | None]:
    """`vectors` gives the fit of the whole text. The evidence is the same as `resample` gathers.

    `vocabulary` has the words that get a vector, and findings name no others.
    """
    documents, text = fitter.documents, fitter.documents.text
    found, repeated = examine(text, processor, fitter.settings.seed, vocabulary)
    findings = Table(worst_first([*found, thresholds.size(text.n_tokens, len(vocabulary))]))
    of_text = Check(findings, text.n_tokens, len(documents), len(vocabulary), repeated)
    if text.n_tokens < _FEWEST_TOKENS_TO_FIT:
        return of_text, None
    documents.require(5, "check")
    return run_held_out_test(of_text, fitter, vectors, baselines, execution)


def _vocabulary(corpus: AnalysisInput) -> Collection[str]:
    """The words that get a vector, even if they are too few to fit."""
    if corpus.fit:
        return corpus.fit.vocabulary.index
    text, settings = corpus.text, corpus.settings
    least = raised_min_count(text.counts, settings.min_count, settings.max_final_vocab)
    return {text.words[row] for row in np.flatnonzero(text.counts >= max(least, 1))}
