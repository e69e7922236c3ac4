"""`compare_corpora`: two corpora as the two groups of one study."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.messages import argument, command_flags
from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import without_none
from gensim_pu.analysis.inputs import AnalysisInput, as_words
from gensim_pu.analysis.partition import Documents, join_documents, split_documents
from gensim_pu.corpus import Source, split_options
from gensim_pu.corpus.phrases import PhraseOptions
from gensim_pu.corpus.source import read_with_phrases
from gensim_pu.documents import Document
from gensim_pu.model import Parameters, PUModel
from gensim_pu.study.changes import WordChange, changes, check_options
from gensim_pu.study.columns import Column
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.training.pipeline import fit_vectors

Labels = Iterable[Hashable] | Literal["lines"]
WordShift = WordChange


def compare_corpora(
    a: Any,
    b: Any,
    *,
    words: Iterable[str] | None = None,
    min_occurrences: int = 10,
    alpha: float = 0.05,
    n_permutations: int = 999,
    topn: int = 5,
    documents: Sequence[Labels] | Literal["lines"] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
    **settings: Any,
) -> Table[WordChange]:
    """Find the words that two corpora use differently.

    This is :meth:`Study.changes`, with the two corpora as its groups and one fit of both. The test
    permutes whole documents between the corpora, and corrects for the number of words. If a corpus
    is a few long books or a few authors, a significant word tells you about those books or authors.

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
        The nearest words to list for its uses in each corpus.
    documents : pair of iterables, or "lines"
        What was sampled independently, which must be given. For each corpus, it is one label a
        text, such as its author, and texts with the same label form one document. ``"lines"`` says
        that each text, line or row is independent.
    workers : int, optional
        Threads, which never change the result. The default is every core, or one
        thread on a cluster.
    client : dask.distributed.Client, optional
        A cluster on which to run the fit.
    progress : bool, default False
        Whether to show progress bars.
    **settings
        Model settings and reading options, as in :func:`~gensim_pu.analysis.check`.

    Returns
    -------
    Table of WordChange
        One row for each word that was tested, the clearest change first. The table's note names any
        of ``words`` that were too rare.

    Raises
    ------
    ValueError
        If ``documents`` is missing, if no word is frequent enough in both corpora, if there are
        too few documents to reach ``alpha``, or if only one corpus is bags of words.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import TextReader
    >>> from gensim_pu.analysis import compare_corpora
    >>> news = list(TextReader(datapath("lee_background.cor")))
    >>> a, b = news[:150], news[150:]
    >>> options = {"documents": "lines", "vector_size": 10, "min_count": 20}
    >>> shifts = compare_corpora(a, b, words=["police", "israel*"], **options)
    >>> sorted(row.word for row in shifts)
    ['israel', 'israeli', 'police']
    """
    check_options(min_occurrences, alpha, n_permutations, topn)
    execution = Execution(workers, client, progress)
    if words is not None:
        words = as_words("words", words)
    labels = _pair_of_labels(documents)
    first, second = _read_both(a, b, settings, progress)
    in_a, in_b = _documents_of(first, labels[0]), _documents_of(second, labels[1])
    sizes = f"{len(in_a):,} and {len(in_b):,} documents"
    fewer = min(len(in_a), len(in_b))
    # A split and its mirror image count as one. The 30 only spares a huge number.
    if fewer < 2 or math.comb(len(in_a) + len(in_b), min(fewer, 30)) / 2 < 1 / alpha:
        raise ValueError(
            f"{sizes} are too few for any word to reach alpha={alpha:g}. Each corpus needs text "
            "from several independent sources"
        )

    given = replace(first, processor=first.processor or second.processor)
    corpus = _as_study(given, in_a, in_b, execution)
    groups = corpus.groups("corpus")
    table = changes(corpus, groups, words, min_occurrences, alpha, n_permutations, topn)
    table.title = ""
    table.note = f"{table.note} The corpora have {sizes}."
    return table


def _read_both(a: Any, b: Any, options: dict[str, Any], progress: bool) -> list[AnalysisInput]:
    reading, settings = split_options(options)
    phrases = PhraseOptions.of(reading.pop("phrases", None), reading.pop("learn_phrases", None))
    if phrases and not isinstance(a, PUModel) and not isinstance(b, PUModel):
        # A phrase that was joined on one side only would look like a change in its words.
        sources = [Source.of(side, **reading) for side in (a, b)]
        min_count = Parameters.of(without_none(**settings), "this analysis").settings.min_count
        (a, b), options = read_with_phrases(sources, phrases, min_count, None, progress), settings
    sides = [AnalysisInput.read(side, None, options, progress) for side in (a, b)]
    if sides[0].settings != sides[1].settings:
        raise ValueError(
            "a and b have different settings; pass their texts, and one set of settings"
        )
    if sides[0].text.ordered != sides[1].text.ordered:
        raise ValueError("one corpus is bags of words and the other is not; pass both in one form")
    letters = [set(side.processor.tokenizer.letters or "") for side in sides if side.processor]
    if len(letters) == 2 and letters[0] != letters[1]:
        signs = "".join(sorted(letters[0] ^ letters[1]))
        raise ValueError(
            f"only one corpus uses {signs!r} as a letter, so the same words would differ. Keep it "
            f"in both with {argument('word_chars', signs)}, or in neither with "
            + argument("word_chars", "")
        )
    return sides


def _pair_of_labels(documents: Any) -> Sequence[Labels]:
    if documents is None or (isinstance(documents, str) and documents == "lines"):
        documents = documents, documents
    if not isinstance(documents, tuple | list) or len(documents) != 2:
        raise TypeError("documents takes 'lines', or a pair: (the labels of a, the labels of b)")
    if any(labels is None for labels in documents):
        how = "documents=(labels_a, labels_b), as from TextReader.labels('author')"
        if command_flags.get():
            how = "--document-column NAME, or --documents files"
        raise ValueError(
            "a p-value needs to know who or what was sampled independently in each corpus, such as "
            f"the author, the speaker or the country. Name them with {how}. If no two texts share "
            f"a source, write {argument('documents', 'lines')}"
        )
    return documents


def _documents_of(side: AnalysisInput, labels: Labels) -> Documents:
    if isinstance(labels, str) and labels == "lines":
        labels = range(side.text.n_sentences)
    return split_documents(side.text, labels)


def _as_study(
    given: AnalysisInput, a: Documents, b: Documents, execution: Execution
) -> StudyCorpus:
    """One fit of both texts, with the columns "corpus" and "document", and no wording."""
    both = join_documents(a, b)
    (wv,) = execution.map(fit_vectors, both.text, [given.settings])
    sides = np.repeat(np.array(["a", "b"], object), [len(a.piece_stops), len(b.piece_stops)])
    columns = {
        "corpus": Column("corpus", sides, None),
        "document": Column("document", both.piece_owners, None),
    }
    blank = [Document("")] * len(sides)
    return StudyCorpus(
        blank, both.text, given.processor, given.settings, wv, "document", execution, columns
    )
