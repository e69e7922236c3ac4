"""`write_report`: checks its arguments before any long work, then measures, renders and saves."""

import os
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

from gensim_pu._utils.files import is_path
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.messages import argument
from gensim_pu._utils.validation import check_flag, check_int
from gensim_pu._utils.writing import check_writable, writing
from gensim_pu.analysis.checks.interface import check_baselines
from gensim_pu.analysis.inputs import as_words
from gensim_pu.analysis.stability.half_samples import MAX_RESAMPLES
from gensim_pu.corpus.source import Source, peek_for_strings
from gensim_pu.documents import Document, TextReader
from gensim_pu.evaluation import evaluate
from gensim_pu.lexicon import Lexicon, as_lexicon, glosses_of
from gensim_pu.report.contents import measure
from gensim_pu.report.groups import describe_groups
from gensim_pu.report.page import render
from gensim_pu.report.quotations import Quoter
from gensim_pu.report.reported_model import ReportedModel


def write_report(
    model: Any,
    path: str | os.PathLike[str],
    sentences: Any = None,
    corpus_file: Any = None,
    *,
    test_sets: Any = (),
    title: str | None = None,
    quotations: bool = False,
    by: str | None = None,
    cite: str | Iterable[str] | None = None,
    lexicon: Lexicon | str | os.PathLike[str] | None = None,
    n_resamples: int = 10,
    baselines: bool = False,
    documents: Iterable[Hashable] | None = None,
    dictionary: Any = None,
    encoding: str | None = None,
    tokenizer: Callable[[str], list[str]] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
) -> None:
    """Write one HTML file that shows a model, and how far to trust it.

    The page works offline. It has the verdict of :func:`~gensim_pu.analysis.check`, the loss, a
    search for each word's neighbours, a map of the words and any test scores. It shows at most the
    100,000 commonest words. This needs the ``report`` extra.

    The verdict and the neighbours' chances need a ``PUModel`` and its training text. Otherwise
    the page says that the vectors have not been checked, and for other models it has no loss
    either.

    The page lists the vocabulary with its counts, so read it before you share a report on
    confidential text. It has no running text unless you ask for quotations or for groups, and no
    column of the metadata but those in ``by`` and ``cite``.

    Parameters
    ----------
    model : PUModel, KeyedVectors or model
        The trained model, its vectors, or any other model that has ``KeyedVectors`` as ``wv``.
    path : str or path-like
        The file to write. An existing file is replaced only once the new page is complete.
    sentences : corpus, optional
        The training text, for a ``PUModel`` that does not hold it: token lists, raw texts, a path,
        a TextReader, or a PUModel that holds its text. After ``update``, give all the batches.
    corpus_file : str or path-like, optional
        In place of ``sentences``, a file with one sentence a line and spaces between its tokens.
    test_sets : path, test set, list or dict, default ()
        Test sets to score, as by :func:`~gensim_pu.evaluation.evaluate` at its defaults.
    title : str, optional
        The page's heading.
    quotations : bool, default False
        Whether to show up to three short passages of the corpus for each word. With raw texts, a
        path or a TextReader as ``sentences``, the passages have their original wording and source.
        Otherwise they are made of tokens.
    by : str, optional
        A column of the documents' metadata, such as their period. A word's entry then has its
        rate, nearest words and passages for each group, so this turns ``quotations`` on.
        ``sentences`` must be a TextReader or a path. Many numbers or dates are cut into eight
        ranges, and the documents without a value are a group of their own.
    cite : str or list of str, optional
        The columns to show beside each quotation, such as ``["president", "year"]``. Like ``by``,
        this turns ``quotations`` on and needs a TextReader or a path. The default is the column of
        ``by``, and an empty list shows none.
    lexicon : Lexicon, str or path-like, optional
        A lexicon or its file. Each word is then shown with its gloss, and can be found by it.
    n_resamples : int, default 10
        The number of refits behind the intervals, as in :func:`~gensim_pu.analysis.resample`.
    baselines : bool, default False
        Whether to add a table that scores SVD and Word2Vec beside PU, as in
        :func:`~gensim_pu.analysis.check`.
    documents : iterable of hashable, optional
        One label for each sentence, such as its article or speaker. Sentences with the same label
        form one document. By default, documents are runs of about 1,000 tokens.
    dictionary : gensim.corpora.Dictionary, optional
        The dictionary for reading the training text, as in ``PUModel.update``.
    encoding : str, optional
        The encoding of the training text's files. The default is UTF-8.
    tokenizer : callable, optional
        A function from a string to its tokens, if the training text was split by your own.
    workers : int, optional
        Threads for each fit, which never change the result. The default is every core, or one
        thread on a cluster.
    client : dask.distributed.Client, optional
        A cluster on which to run the fits side by side.
    progress : bool, default False
        Whether to show progress bars.

    Raises
    ------
    ValueError
        If the corpus is not the text that the model learned from, if ``quotations``,
        ``baselines`` or ``documents`` is given without the text, or if the documents lack a
        column of ``by`` or ``cite``. Bags of words give no quotations.
    TypeError
        If a corpus is given for anything but a ``PUModel``.

    Examples
    --------
    >>> from pathlib import Path
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import PUModel
    >>> from gensim_pu.report import write_report
    >>> model = PUModel.from_texts(datapath("lee_background.cor"), vector_size=10, min_count=50)
    >>> write_report(model, "report.html", title="Lee news", n_resamples=2)
    >>> "Lee news" in Path("report.html").read_text(encoding="utf-8")
    True
    """
    if not is_path(path):
        raise TypeError(
            f"path must name the file to write, such as 'report.html'; got {path!r:.60}"
        )
    check_writable(path)
    if title is not None and not isinstance(title, str):
        raise TypeError(f"title must be a string; got {title!r}")
    quotations, baselines = check_flag("quotations", quotations), check_baselines(baselines)
    n_resamples = check_int("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    execution = Execution(workers, client, progress)

    reading = {"dictionary": dictionary, "encoding": encoding, "tokenizer": tokenizer}
    cited = _cited_columns(cite, by)
    is_quoted = quotations or by is not None or bool(cited)
    written = None
    if is_quoted:
        written, sentences = _as_written(sentences, encoding)
    reported = ReportedModel.of(model, sentences, corpus_file, **reading)
    of_text = {"quotations": quotations, "documents": documents is not None, "baselines": baselines}
    for name, is_given in of_text.items():
        if is_given and reported.text is None:
            raise ValueError(
                f"{argument(name)} needs the training text, which this model does not hold: give "
                "the corpus too, or save a PUModel with its text"
            )
    for name, is_given in (("by", by is not None), ("cite", bool(cited))):
        if is_given and not (is_path(sentences) or isinstance(sentences, TextReader)):
            raise ValueError(
                f"{argument(name)} needs the documents' metadata, which no model holds: give a "
                "PUModel and its corpus as files, or as a TextReader"
            )
    if quotations and reported.text is not None and not reported.text.ordered:
        raise ValueError("quotations need running text, and this model learned from bags of words")
    shown: dict[str, Any] = {}
    words = reported.wv.index_to_key
    if lexicon is not None:
        shown["glosses"] = glosses_of(as_lexicon(lexicon), words)
    is_empty_list = isinstance(test_sets, list | tuple) and not test_sets
    if test_sets is not None and not is_empty_list:
        shown["test_scores"] = list(evaluate(model, test_sets))
    if is_quoted and reported.text is not None:
        quoter = Quoter(reported.text, written, reported.processor, cited)
        n_grouped = 0
        if by is not None and written is not None:
            shown["groups"] = describe_groups(reported, written, by, quoter)
            n_grouped = len(shown["groups"].entries)
        shown["quotations"] = quoter.sample(words, n_grouped)
        del quoter
    del written  # The fits need the memory.
    contents = measure(reported, documents, n_resamples, baselines, execution)
    contents = replace(contents, has_documents=documents is not None, **shown)
    page = render(contents, title).encode("utf-8", "backslashreplace")
    with writing(path) as file:
        file.write(page)


def _cited_columns(cite: Any, by: str | None) -> list[str]:
    if cite is None and by is not None:
        return [by]
    if cite is None:
        return []
    try:
        return as_words("cite", cite, may_be_empty=True)
    except TypeError:
        raise TypeError(f"cite takes a column's name or a list of them; got {cite!r:.60}") from None


def _as_written(corpus: Any, encoding: str | None) -> tuple[list[Document] | None, Any]:
    """The corpus's documents if it is raw text, and the corpus, which can still be read."""
    if is_path(corpus):
        return Source.of(corpus, encoding=encoding).with_documents()[0], corpus
    if hasattr(corpus, "__corpus__"):
        return None, corpus
    corpus, is_raw = peek_for_strings(corpus)
    if not is_raw:
        return None, corpus
    documents, source = Source.of(corpus).with_documents()
    return documents, source.texts
