"""What the analysis verbs share: a corpus or a model to work on, and its documents."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from gensim_pu._utils.table import Table
from gensim_pu.cli._command import INPUT, Options, option, refuse_given, value
from gensim_pu.cli._loading import MODEL, load_model_beside
from gensim_pu.cli._options import SETTINGS, resources, show_progress
from gensim_pu.cli._reading import FILES, READING, TOKENS, read_corpus

if TYPE_CHECKING:
    from gensim_pu.analysis.inputs import AnalysisInput
    from gensim_pu.corpus import EncodedText
    from gensim_pu.documents import TextReader

CORPUS = Options("Options", click.Argument(["corpus"], type=INPUT, nargs=-1))
#: For a verb that takes a corpus, a --model that holds its text, or both.
SOURCE = (CORPUS, FILES, TOKENS, SETTINGS, MODEL)
DOCUMENTS = Options(
    "Documents",
    option(
        "--documents",
        type=click.Choice(["lines", "files"]),
        help="What counts as a document.  [default: runs of consecutive lines]",
    ),
    option("--document-column", metavar="NAME", help="The column of document ids."),
)
BASELINES = Options(
    "Baselines",
    option(
        "--baselines/--no-baselines",
        "--full-baselines",
        help="Also score SVD and Word2Vec on held-out text, which is slow.",
    ),
)
#: For the verbs that find the words which differ between groups.
WORD_TESTS = Options(
    "The test",
    option("--min-occurrences", default=10, show_default=True, help="Least count in two groups."),
    option("--alpha", default=0.05, show_default=True, help="Chance of any false alarm."),
    option("--n-permutations", default=999, show_default=True, help="Size of the null."),
)
ALL = Options("The test", option("--all", is_flag=True, help="List every word tested."))
RESAMPLES = Options(
    "Options",
    option("--n-resamples", default=10, show_default=True, help="Refits on half the documents."),
)


def optional_reader() -> TextReader | None:
    if value("corpus"):
        return read_corpus(value("corpus"))
    refuse_given(READING, "and the other options for reading need a CORPUS beside the model")
    return None


def open_source() -> tuple[Any, TextReader | None]:
    """What to give an analysis as its corpus, and the reader of CORPUS."""
    from gensim_pu.analysis.inputs import AnalysisInput, check_model
    from gensim_pu.corpus import Source
    from gensim_pu.model import view_of

    if not value("corpus") and value("model") is None:
        raise click.UsageError("Give either CORPUS or --model, or a model and its CORPUS.")
    reader = optional_reader()
    model = load_model_beside(value("corpus"))
    if model is None:
        return AnalysisInput.read(reader, None, SETTINGS.values(), show_progress()), reader
    if reader is None:
        return model, None
    check_model(model, {})
    return AnalysisInput.of_model(model, view_of(model).read_again(Source.of(reader))), reader


def read_source() -> tuple[AnalysisInput, dict[str, Any]]:
    """The text with its settings, and the arguments of an analysis that refits it."""
    from gensim_pu.analysis.inputs import AnalysisInput

    opened, reader = open_source()
    source = AnalysisInput.read(opened, None, {})
    documents = document_labels(reader, source.text)
    return source, {"documents": documents, **RESAMPLES.values(), **resources()}


def document_labels(reader: TextReader | None, text: EncodedText | None = None) -> Any:
    """The `documents=` of an analysis, for what `reader` reads or else for a model's text."""
    kind, column = value("documents"), value("document_column")
    if kind is None and column is None:
        return None
    if kind is not None and column is not None:
        raise click.UsageError("Give --documents or --document-column, not both.")
    if kind == "lines" and text is not None:
        return range(text.n_sentences)
    if reader is None:
        raise click.UsageError("The options for documents need a CORPUS beside the model.")
    if kind == "lines":
        return range(sum(1 for _ in reader.texts()))
    labels = list(reader.labels(column))
    if "" in labels:
        raise ValueError(
            f"{labels.count(''):,} rows have text but no {column!r}; fill them in, or leave out "
            "--document-column"
        )
    return labels


def differing_words(found: Table[Any]) -> Table[Any]:
    """The rows to print of a test of many words. A word that the user named is always shown."""
    every_row = value("all") or value("words") or value("word_list")
    rows = [row for row in found if row.significant or every_row]
    return Table(rows, columns=found.columns, title=found.title, note=found.note)
