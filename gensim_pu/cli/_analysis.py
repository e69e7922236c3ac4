"""What the analysis verbs share: a corpus or a model to work on, and its documents."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from gensim_pu.cli import _options

if TYPE_CHECKING:
    from gensim_pu.analysis.inputs import AnalysisInput
    from gensim_pu.corpus import EncodedText
    from gensim_pu.documents import TextReader

#: The parameters that say how to read a CORPUS.
READING = (
    "format",
    "column",
    "header",
    "tier",
    "encoding",
    "unwrap",
    "deduplicate",
    "where",
    "language",
    "lowercase",
    "strip_marks",
    "word_chars",
    "replace",
    "segment",
    "pretokenized",
    "tokenizer",
    "document_column",
)


@dataclass(frozen=True)
class DocumentOptions:
    """What the user calls a document."""

    documents: str | None = None
    document_column: str | None = None

    def labels(self, reader: TextReader | None, text: EncodedText | None = None) -> Any:
        """The `documents=` of an analysis, for what `reader` reads or else for a model's text."""
        if self.documents and self.document_column is not None:
            raise click.UsageError("Give --documents or --document-column, not both.")
        if self.documents == "lines" and text is not None:
            return range(text.n_sentences)
        if self.documents is None and self.document_column is None:
            return None
        if reader is None:
            raise click.UsageError("The options for documents need a CORPUS beside the model.")
        if self.documents == "lines":
            return range(sum(1 for _ in reader.texts()))
        labels = list(reader.labels(self.document_column))
        if "" in labels:
            raise ValueError(
                f"{labels.count(''):,} rows have text but no {self.document_column!r}; fill them "
                "in, or leave out --document-column"
            )
        return labels


document_options = _options.option_group(
    [
        click.option(
            "--documents",
            type=click.Choice(["lines", "files"]),
            help="What counts as a document.  [default: runs of consecutive lines]",
        ),
        click.option("--document-column", metavar="NAME", help="The column of document ids."),
    ],
    "units",
    DocumentOptions,
)


@dataclass(frozen=True)
class CorpusOptions:
    """CORPUS with its settings, a model with its text, or a model and the CORPUS it came from."""

    reader: TextReader | None
    model_file: str | None
    settings: dict[str, Any]

    def load(self) -> Any:
        """What to give an analysis as its corpus."""
        from gensim_pu.analysis.inputs import AnalysisInput, check_model
        from gensim_pu.model import PUModel, view_of

        if self.model_file is None:
            return AnalysisInput.read(self.reader, None, self.settings, _options.show_progress())
        model = PUModel.load(self.model_file)
        if self.reader is None:
            return model
        check_model(model, {})
        return AnalysisInput.of_model(model, view_of(model).read_again(self.reader))

    def read(self, units: DocumentOptions) -> tuple[AnalysisInput, Any]:
        """The text with its settings, and its documents."""
        from gensim_pu.analysis.inputs import AnalysisInput

        corpus = AnalysisInput.read(self.load(), None, {})
        return corpus, units.labels(self.reader, corpus.text)


def source_options(verb: _options.Verb) -> _options.Verb:
    """Gives the verb `source`, from CORPUS, --model or both."""

    @click.argument("corpus", nargs=-1)
    @click.option(
        "--model",
        metavar="FILE",
        help="A saved model. Give its CORPUS too, unless it holds its text.",
    )
    @_options.corpus_options
    @_options.settings_options
    @functools.wraps(verb)
    def gathered(
        corpus: tuple[str, ...],
        model: str | None,
        read_corpus: _options.ReadCorpus,
        settings: dict[str, Any],
        **others: Any,
    ) -> Any:
        from gensim_pu.vectors.loading import is_pickle

        if not corpus and model is None:
            raise click.UsageError("Give either CORPUS or --model, or a model and its CORPUS.")
        for path in filter(is_pickle, filter(os.path.isfile, corpus)):
            raise click.UsageError(f"{path} looks like a saved model: write --model {path}")
        if model is not None:
            _options.refuse_given(settings, "is for CORPUS alone; a model has its own settings")
        if not corpus:
            _options.refuse_given(READING, "is for CORPUS: name that too, beside --model")
        reader = read_corpus(corpus) if corpus else None
        return verb(source=CorpusOptions(reader, model, settings), **others)

    return gathered


def running_options(verb: _options.Verb) -> _options.Verb:
    """Gives the verb `running`: the arguments `workers`, `client` and `progress`."""
    options = [_options.workers_option, _options.scheduler_option]
    build = lambda **given: {**given, "progress": _options.show_progress()}  # noqa: E731
    return _options.option_group(options, "running", build)(verb)


def _baselines(no_baselines: bool, full_baselines: bool) -> bool | str:
    if no_baselines and full_baselines:
        raise click.UsageError("Give --no-baselines or --full-baselines, not both.")
    return "full" if full_baselines else not no_baselines


#: Gives the verb `baselines`, as `check` takes it.
baselines_options = _options.option_group(
    [
        click.option(
            "--no-baselines", is_flag=True, help="Leave out SVD and Word2Vec, to save time."
        ),
        click.option(
            "--full-baselines",
            is_flag=True,
            help="Compare with them on all of a large corpus, not a sample.",
        ),
    ],
    "baselines",
    _baselines,
)
resamples_option = click.option(
    "--n-resamples",
    type=click.IntRange(min=2),
    default=10,
    show_default=True,
    help="Refits, each on a random half of the documents.",
)


def listed_words(words: tuple[str, ...], word_list: str | None) -> list[str]:
    """The words of --word and of --word-list, which has the corpus's --encoding."""
    from gensim_pu.documents.word_lists import read_word_list

    encoding = click.get_current_context().params["encoding"]
    return [*words, *(() if word_list is None else read_word_list(word_list, encoding))]
