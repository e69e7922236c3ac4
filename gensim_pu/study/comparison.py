"""Words that two corpora use differently."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gensim_pu._utils.linalg import nearest
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.messages import argument, warn
from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_alpha, check_int
from gensim_pu.analysis.geometry import unit_vectors
from gensim_pu.analysis.inputs import AnalysisInput, as_words
from gensim_pu.analysis.partial_fits import Refitter
from gensim_pu.analysis.partition import RUN_TOKENS, Documents, join_documents, split_documents
from gensim_pu.analysis.token_streams import shuffled_within_sentences
from gensim_pu.corpus import Corpus, read_corpus
from gensim_pu.study.permutation import Assignments, check_permutations, measure_shifts
from gensim_pu.text import WordLookup
from gensim_pu.text.processor import find_phrases

_RUNS_A_SIDE = 50
_LONGEST_RUN = 20_000

Labels = Iterable[Hashable] | None
Row = TypeVar("Row")


class WordShift(NamedTuple):
    """How differently two corpora use one word.

    Attributes
    ----------
    word : str
        The word that was tested.
    count_a : int
        Its occurrences in the first corpus.
    count_b : int
        Its occurrences in the second. A change of frequency alone is not a change of use.
    effect : float
        The distance between its two uses, above what permuted documents give. It is near 0 for the
        same use, and near 1 for uses as unlike as those of two different common words. Between
        genres most words are significant, so read this column too.
    z : float
        The same excess, in standard deviations over the permutations.
    p_value : float
        Corrected for all the words tested. It is never under ``1 / (n_permutations + 1)``.
    significant : bool
        Whether ``p_value`` is at most ``alpha``.
    neighbours_a : tuple of str
        The ``topn`` nearest words in a fit of the first corpus. Empty where the word occurs fewer
        than ``min_count`` times in that corpus.
    neighbours_b : tuple of str
        The same for the second corpus.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import TextReader
    >>> from gensim_pu.analysis import compare_corpora
    >>> news = list(TextReader(datapath("lee_background.cor")))
    >>> a, b = news[:150], news[150:]
    >>> articles = range(150), range(150)
    >>> (row,) = compare_corpora(a, b, words=["police"], documents=articles, vector_size=10)
    >>> row.word, row.count_a, row.count_b, row.significant
    ('police', 49, 36, False)
    """

    word: str
    count_a: int
    count_b: int
    effect: float
    z: float
    p_value: float
    significant: bool
    neighbours_a: tuple[str, ...]
    neighbours_b: tuple[str, ...]


def compare_corpora(
    a: Any,
    b: Any,
    *,
    words: Iterable[str] | None = None,
    min_occurrences: int = 10,
    alpha: float = 0.05,
    n_permutations: int = 999,
    topn: int = 5,
    documents: Sequence[Labels] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
    **settings: Any,
) -> Table[WordShift]:
    """Find the words that two corpora use differently.

    A word's use is the mean vector of its contexts, taken from one fit of both corpora. The test
    permutes whole documents between the corpora, and corrects for the number of words by Westfall
    and Young's step-down method. If a corpus is a few long books or a few authors, a significant
    word tells you about those books or authors.

    Parameters
    ----------
    a, b : corpus
        Each is token lists, raw texts, a path, a TextReader, or a PUModel that holds its text. Both
        must have the same settings.
    words : iterable of str, optional
        Test only these words, which leaves less to correct for. Choose them before you see any
        result. ``*`` is a wildcard. The default tests every word.
    min_occurrences : int, default 10
        How often a word must occur in each corpus to be tested.
    alpha : float, default 0.05
        If the corpora do not differ, the chance that any word is significant is at most this.
    n_permutations : int, default 999
        The number of permutations, from ``1 / alpha - 1`` to 100,000.
    topn : int, default 5
        The number of neighbours to list from each corpus.
    documents : pair of iterables, optional
        For each corpus, one label a sentence, or None. Sentences with the same label form one
        document. Name the units that are independent, such as authors. By default, documents are
        arbitrary runs of a fiftieth of the smaller corpus, kept between 1,000 and 20,000 tokens,
        and a warning says that one author's habits may then be flagged.
    workers : int, optional
        Threads for each fit, which never change the result. The default is every core, or one
        thread on a cluster.
    client : dask.distributed.Client, optional
        A cluster on which to run the fits side by side.
    progress : bool, default False
        Whether to show progress bars.
    **settings
        Model settings and reading options, as in :func:`~gensim_pu.analysis.check`.

    Returns
    -------
    Table of WordShift
        One row for each word that was tested, the clearest change first. The table's note names any
        of ``words`` that were too rare.

    Raises
    ------
    ValueError
        If no word is frequent enough in both corpora, if there are too few documents to reach
        ``alpha``, or if only one corpus is bags of words.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import TextReader
    >>> from gensim_pu.analysis import compare_corpora
    >>> news = list(TextReader(datapath("lee_background.cor")))
    >>> a, b = news[:150], news[150:]
    >>> options = {"documents": (range(150), range(150)), "vector_size": 10, "min_count": 20}
    >>> shifts = compare_corpora(a, b, words=["police", "israel*"], **options)
    >>> sorted(row.word for row in shifts)
    ['israel', 'israeli', 'police']
    """
    least, topn = check_int("min_occurrences", min_occurrences, 1), check_int("topn", topn, 1)
    alpha, execution = check_alpha(alpha), Execution(workers, client, progress)
    n_permutations = check_permutations(n_permutations, alpha)
    asked = None if words is None else as_words("words", words)
    if documents is not None and (not isinstance(documents, tuple | list) or len(documents) != 2):
        raise TypeError("documents takes a pair here: (the labels of a, the labels of b)")
    first, second = _read_both(a, b, settings, progress)
    labels = documents or (None, None)
    pooled, on_a = _pool(first, second, labels, alpha)
    fitter = Refitter(pooled, first.settings)

    vocabulary = first.settings.vocabulary_of(pooled.text)
    rows, owners = vocabulary.rows_of(pooled.text)[pooled.text.ids()], pooled.owners()
    count_a = np.bincount(rows[(rows >= 0) & on_a[owners]], minlength=len(vocabulary))
    count_b = vocabulary.counts - count_a
    named, missing = WordLookup(vocabulary.index, first.processor or second.processor).find_all(
        asked or ()
    )
    wanted = np.full(len(vocabulary), asked is None)
    wanted[[vocabulary.index[word] for word in named]] = True
    if not (wanted & (np.minimum(count_a, count_b) >= least)).any():
        raise ValueError(
            f"no word to test occurs often enough in each corpus; lower "
            f"{argument('min_occurrences', least)}, and "
            "check that both are spelled and split into words in the same way"
        )

    if caution := _about_runs(labels):
        warn(caution)
    parts = [np.ones_like(on_a), on_a, ~on_a]
    shared = fitter, vocabulary.words
    unit, *sides = execution.map(_fit, shared, parts)
    random = np.random.default_rng(fitter.settings.seed)
    if not pooled.text.ordered:
        rows = shuffled_within_sentences(rows, random)
    tested, shift = measure_shifts(
        rows,
        owners,
        unit,
        Assignments.draw(on_a, n_permutations, random),
        np.flatnonzero(wanted & (vocabulary.counts >= 2 * least)),
        least,
        pooled.text.ordered,
        workers,
    )

    keys = vocabulary.words
    near_a, near_b = (
        [tuple(keys[j] for j in line if j >= 0) for line in nearest(side, tested, topn, workers)]
        for side in sides
    )
    measures = np.column_stack(shift[:3]).tolist()
    lines = [
        WordShift(keys[i], int(count_a[i]), int(count_b[i]), effect, z, p, p <= alpha, *near)
        for i, (effect, z, p), *near in zip(tested, measures, near_a, near_b, strict=True)
    ]
    permuted = f"{on_a.sum():,} and {(~on_a).sum():,} documents"
    return shift_table(lines, alpha, n_permutations, permuted, [*named, *missing], caution)


def shift_table(
    lines: Sequence[Row],
    alpha: float,
    n_permutations: int,
    permuted: str,
    asked: Iterable[str],
    remark: str,
    columns: Sequence[str] = WordShift._fields,
) -> Table[Row]:
    """The clearest change first, with a note that names the `asked` words that have no row."""
    rows: list[Any] = list(lines)
    rows.sort(key=lambda row: (row.p_value, -(row.effect if row.significant else row.z)))
    note = (
        f"{sum(row.significant for row in rows):,} of {len(rows):,} words differ at {alpha:g}, "
        f"corrected for all of them ({n_permutations:,} permutations of {permuted})."
    )
    if untested := sorted(set(asked) - {row.word for row in rows}):
        note += f" Too rare on a side to test: {', '.join(map(repr, untested))}."
    return Table(rows, columns=columns, note=f"{note} {remark}".rstrip())


def _about_runs(labels: Sequence[Labels]) -> str:
    sides = [side for side, given in zip("ab", labels, strict=True) if given is None]
    if not sides:
        return ""
    how = (
        "--document-column NAME, or --documents files or lines"
        if argument("documents").startswith("--")
        else "documents=(labels_a, labels_b), as from TextReader.labels('author')"
    )
    return (
        f"The documents of {' and '.join(sides)} are arbitrary runs of lines, taken as "
        "independent. If an author or a source fills several runs, its habits are flagged as "
        f"differences. Name the real units with {how}."
    )


def _read_both(a: Any, b: Any, options: dict[str, Any], progress: bool) -> list[AnalysisInput]:
    learns_phrases = options.get("phrases") is True
    options = {**options, "phrases": None} if learns_phrases else options
    sides = [AnalysisInput.read(side, None, options, progress) for side in (a, b)]
    if sides[0].settings != sides[1].settings:
        raise ValueError(
            "a and b have different settings; pass their texts, and one set of settings"
        )
    if learns_phrases:
        # A phrase that was joined on one side only would look like a change in its words.
        phrases = find_phrases(chain(*(side.text.sentences() for side in sides)))
        joined = [read_corpus(Corpus(side.text, side.processor), phrases=phrases) for side in sides]
        return [replace(sides[0], text=each.text, processor=each.processor) for each in joined]
    return sides


def _pool(
    first: AnalysisInput, second: AnalysisInput, labels: Sequence[Labels], alpha: float
) -> tuple[Documents, np.ndarray]:
    """Both sides' documents, and the mask of the first's."""
    if first.text.ordered != second.text.ordered:
        raise ValueError("one corpus is bags of words and the other is not; pass both in one form")
    # Runs from one article are not independent, and would make its topic look like a change of
    # use. So runs are as long as the smaller side allows, which costs little power.
    smaller = min(first.text.n_tokens, second.text.n_tokens)
    run_tokens = min(max(smaller // _RUNS_A_SIDE, RUN_TOKENS), _LONGEST_RUN)
    a = split_documents(first.text, labels[0], run_tokens)
    b = split_documents(second.text, labels[1], run_tokens)
    if min(len(a), len(b)) < 2 or math.comb(len(a) + len(b), min(len(a), len(b), 30)) * alpha < 2:
        raise ValueError(
            f"{len(a):,} and {len(b):,} documents are too few for any word to reach "
            f"alpha={alpha:g}. Add text, or mark smaller units with {argument('documents')}"
        )
    return join_documents(a, b), np.arange(len(a) + len(b)) < len(a)


def _fit(shared: tuple[Refitter, list[str]], part: np.ndarray, workers: int) -> np.ndarray:
    fitter, words = shared
    return unit_vectors(fitter.fit_part(part, workers, among=words), words)
