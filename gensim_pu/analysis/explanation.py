"""The shared contexts that make two words close."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.table import Table
from gensim_pu._utils.threads import serial_blas
from gensim_pu._utils.validation import check_int
from gensim_pu.analysis.inputs import AnalysisInput, check_model
from gensim_pu.corpus.concordance import Concordance
from gensim_pu.counts import context_of, keep_probabilities, saved_kinds
from gensim_pu.counts.ppmi import column_stretches
from gensim_pu.counts.tokens import stems_of
from gensim_pu.model import PUModel, view_of
from gensim_pu.solver import Cells
from gensim_pu.text import WordLookup
from gensim_pu.training.counted import CountedText
from gensim_pu.training.fit import Fit
from gensim_pu.training.pipeline import last
from gensim_pu.training.workspace import Resources, workspace_for

# Frequent words hardly count towards a window's width, so it spans several times as many tokens.
_TOKENS_PER_WINDOW_STEP = 4
_ANY_DISTANCE = 2**40
_MARGIN = 3  # The tokens that a quotation shows on each side of the two words.

# For each saved kind of context, the two words' rows: (2, n_columns).
ByKind = dict[str, np.ndarray]


class SharedContext(NamedTuple):
    """A word that is found near both of two words.

    Attributes
    ----------
    context : str
        The word that both have nearby. Where the contexts are stems, it is the commonest such word
        of its stem, and the next three figures are the stem's.
    share : float
        Its part of all that the two words have in common: the product of their PPMI values, each
        weighted by its confidence in the fit, with less weight on function words.
    ppmi_a : float
        How strongly the first word is associated with the context: positive pointwise mutual
        information, less the model's ``shift``. Of several kinds of context, the highest counts.
    ppmi_b : float
        The same for the second word.
    count_a : int or None
        How many occurrences of the first word have the context in their sentence, within four times
        ``window`` tokens, or anywhere in a bag of words. None without the text.
    count_b : int or None
        The same for the second word.
    quotation_a : str or None
        The place where the first word stands closest to the context, as tokens. None without the
        text, and for bags of words.
    quotation_b : str or None
        The same for the second word.
    """

    context: str
    share: float
    ppmi_a: float
    ppmi_b: float
    count_a: int | None = None
    count_b: int | None = None
    quotation_a: str | None = None
    quotation_b: str | None = None


class Explanation(Table[SharedContext]):
    """The table that :func:`~gensim_pu.analysis.explain` returns, with the largest share first.

    Parameters
    ----------
    rows : iterable of SharedContext
        The shared contexts.
    similarity : float
        The cosine of the two words.
    **layout
        ``columns``, ``title`` and ``note``, as in :class:`~gensim_pu.evaluation.Table`.

    Attributes
    ----------
    similarity : float
        The cosine of the two words.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import explain
    >>> path = datapath("lee_background.cor")
    >>> contexts = explain(path, "israeli", "palestinian", topn=5, vector_size=10, min_count=20)
    >>> len(contexts), contexts.similarity > 0.5
    (5, True)
    """

    def __init__(self, rows: Iterable[SharedContext], similarity: float, **layout: Any) -> None:
        super().__init__(rows, **layout)
        self.similarity = similarity


def explain(
    corpus: Any,
    a: str,
    b: str,
    *,
    topn: int = 10,
    workers: int | None = None,
    **settings: Any,
) -> Explanation:
    """Show the shared contexts that make two words close, with quotations.

    A trained model is used as it is, and any other corpus is fitted once. A model that was saved
    without its text gives the associations that its factors predict, with no counts or quotations.

    Parameters
    ----------
    corpus : corpus or PUModel
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
        A PUModel without its text will do too.
    a, b : str
        The two words. Each is looked up as typed, and then as the tokeniser would write it.
    topn : int, default 10
        The greatest number of contexts to list.
    workers : int, optional
        Threads, which never change the result. The default is every core.
    **settings
        Model settings and reading options, as in :func:`~gensim_pu.analysis.check`.

    Returns
    -------
    Explanation
        A table of :class:`~gensim_pu.analysis.SharedContext` rows, with the words' cosine as
        ``similarity``.

    Raises
    ------
    UnknownWordError
        If a word is not in the vocabulary. The message suggests near spellings.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import explain
    >>> path = datapath("lee_background.cor")
    >>> contexts = explain(path, "israeli", "palestinian", topn=5, vector_size=10, min_count=20)
    >>> "security" in [row.context for row in contexts]
    True
    """
    topn = check_int("topn", topn, 1)
    view = view_of(corpus) if isinstance(corpus, PUModel) else None
    if view and view.text is None and view.fit:
        check_model(corpus, settings)
        fit, processor, text = view.fit, view.processor, None
        a, b = map(WordLookup(fit.vocabulary.index, processor).require, (a, b))
        wv = fit.keyed_vectors(workers)
        ppmi = evidence = _predicted(fit, [fit.vocabulary.index[word] for word in (a, b)])
    else:
        source = AnalysisInput.read(corpus, None, settings)
        processor, text = source.processor, source.text
        a, b = map(source.lookup().require, (a, b))
        wv, fit, ppmi, evidence = _counted(source, a, b, workers)
    words = fit.vocabulary.words
    similarity = float(wv.similarity(*map(WordLookup(wv.key_to_index, processor).require, (a, b))))
    concordance, reach = None, _ANY_DISTANCE
    columns = ["context", "share", "ppmi_a", "ppmi_b"]
    note = "Predicted from the factors: the model does not hold its text."
    if text is not None:
        concordance, note = Concordance(text), ""
        columns += ["count_a", "count_b"]
        if text.ordered:
            reach = _TOKENS_PER_WINDOW_STEP * fit.settings.window
            columns += ["quotation_a", "quotation_b"]

    overlap, strongest = _by_word(fit, ppmi, evidence)
    overlap[[words.index(a), words.index(b)]] = 0
    # The words of one stem share its evidence, so one of them stands for all.
    stems = stems_of(words) if fit.stems else words
    order = np.argsort(-overlap, kind="stable")[: np.count_nonzero(overlap)].tolist()
    total = sum({stems[j]: overlap[j] for j in reversed(order)}.values())
    rows: dict[str, SharedContext] = {}
    for j in order:
        if len(rows) == topn:
            break
        if stems[j] in rows:
            continue
        row = SharedContext(words[j], float(overlap[j] / total), *strongest[:, j].tolist())
        if concordance is not None:
            count_a, quotation_a = concordance.together(a, words[j], reach, _MARGIN)
            count_b, quotation_b = concordance.together(b, words[j], reach, _MARGIN)
            if not (count_a and count_b):
                continue
            row = SharedContext(*row[:4], count_a, count_b, quotation_a, quotation_b)
        rows[stems[j]] = row

    title = f"The cosine of {a!r} and {b!r} is {similarity:.3f}."
    return Explanation(rows.values(), similarity, columns=columns, title=title, note=note)


def _by_word(fit: Fit, ppmi: ByKind, evidence: ByKind) -> tuple[np.ndarray, np.ndarray]:
    """Each context word's term in the dot product of the two rows, and each row's highest PPMI.

    The results are (n_words,) and (2, n_words). A word may have several columns of one kind, as it
    does for each position, and their terms add up.
    """
    words, syntax_weight = fit.vocabulary.words, fit.settings.syntax_weight
    overlap, strongest = np.zeros(len(words)), np.zeros((2, len(words)))
    for kind in ppmi:
        places, shape = fit.places_of(kind, words), (2, len(fit.names_of(kind)), -1)
        has_columns = places >= 0
        overlap += has_columns * evidence[kind].reshape(shape).prod(axis=0).sum(axis=1)[places]
        highest = ppmi[kind].reshape(shape).max(axis=2) / context_of(kind).scale(syntax_weight)
        strongest = np.maximum(strongest, has_columns * highest[:, places])
    # Function words stand next to everything, so they are weighed down as subsampling does.
    keep = fit.keep
    if "stems" in fit.stems:
        stem_keep = keep_probabilities(fit.stems["stems"].counts, fit.settings.sample or 0)
        keep = stem_keep[fit.places_of("stems", words)]
    return overlap * keep, strongest


def _predicted(fit: Fit, rows: list[int]) -> ByKind:
    """The PPMI that the factors give. Their last column holds the biases."""
    words, predicted = fit.words[rows], {}
    with serial_blas:
        for kind in saved_kinds(fit.contexts):
            contexts = fit.contexts[kind]
            products = words[:, :-1] @ contexts[:, :-1].T
            targets = (products + words[:, -1:] + contexts[:, -1]).clip(0)
            stretches = column_stretches(fit.column_sums[kind], fit.settings.rho_exponent)
            predicted[kind] = targets / stretches
    return predicted


def _counted(
    corpus: AnalysisInput, a: str, b: str, workers: int | None
) -> tuple[KeyedVectors, Fit, ByKind, ByKind]:
    """The vectors, the fit as the text is counted now, the PPMI, and PPMI times confidence."""
    text, settings, fit = corpus.text, corpus.settings, corpus.fit
    vocabulary = fit.vocabulary if fit else settings.vocabulary_of(text)
    with workspace_for(text, vocabulary, settings, Resources(workers)) as workspace:
        counted = CountedText.of(text, vocabulary, settings, workspace)
        fit = fit or last(counted.solve(settings))
    rows = vocabulary.index[a], vocabulary.index[b]
    targets, weights = np.stack([_row(counted.problem.by_row, row) for row in rows], axis=1)
    ppmi, evidence = {}, {}
    for kind in saved_kinds(counted.columns):
        span = counted.columns[kind]
        stretches = column_stretches(counted.column_sums[kind], settings.rho_exponent)
        ppmi[kind] = targets[:, span] / stretches
        evidence[kind] = ppmi[kind] * weights[:, span] * stretches**2
    return (
        fit.keyed_vectors(workers),
        replace(fit, stems=counted.stems, settings=settings.for_corpus(text.n_tokens)),
        ppmi,
        evidence,
    )


def _row(cells: Cells, row: int) -> np.ndarray:
    """One row's targets and weights, dense."""
    columns, targets, weights = cells.row(row)
    dense = np.zeros((2, cells.shape[1]))
    dense[:, columns] = targets, weights
    return dense
