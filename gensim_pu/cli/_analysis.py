"""What the analysis verbs share: a corpus or a model to work on, and its documents."""

from __future__ import annotations

import functools
import itertools
import os
import pickle
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from gensim_pu.cli import common

if TYPE_CHECKING:
    from gensim_pu.text import TextReader

_ABOUT_THE_CORPUS = (
    *("column", "encoding", "deduplicate", "language", "lowercase", "strip_marks"),
    *("pretokenized", "tokenizer", "document_column"),
)


@dataclass(frozen=True)
class Units:
    """What the user calls a document."""

    documents: str | None = None
    document_column: str | None = None

    def labels(self, reader: TextReader) -> list[Any] | None:
        if self.document_column is not None:
            if self.documents is not None:
                raise click.UsageError("Give --documents or --document-column, not both.")
            labels = list(reader.labels(self.document_column))
            if "" in labels:
                raise ValueError(
                    f"{labels.count(''):,} rows have text but no {self.document_column!r}; fill "
                    "them in, or leave out --document-column"
                )
            return labels
        if self.documents == "lines":
            return [number for number, _ in enumerate(reader.texts())]
        return list(reader.labels()) if self.documents == "files" else None


document_options = common.option_group(
    [
        click.option(
            "--documents",
            type=click.Choice(["lines", "files"]),
            help="What counts as a document.  [default: runs of consecutive lines]",
        ),
        click.option("--document-column", metavar="NAME", help="The column of document ids."),
    ],
    "units",
    Units,
)


def fit_options(verb: common.Verb) -> common.Verb:
    """Gives the verb `settings`: the arguments of `PUModel` that the user set."""

    @common.settings_options
    @click.option("--subwords", is_flag=True, help="Use spelling too, as `train` can.")
    @click.option("--seed", type=int, help="Seed of every random choice.  [default: 1]")
    @functools.wraps(verb)
    def gathered(settings: dict[str, Any], subwords: bool, seed: int | None, **others: Any) -> Any:
        more = {"subwords": subwords or None, "seed": seed}
        settings.update((name, value) for name, value in more.items() if value is not None)
        return verb(settings=settings, **others)

    return gathered


@dataclass(frozen=True)
class Source:
    """A `TextReader` with its settings, or a `PUModel` with none."""

    corpus: Any
    settings: dict[str, Any]

    def labels(self, units: Units) -> Iterable[Any] | None:
        from gensim_pu.text import TextReader

        if isinstance(self.corpus, TextReader):
            return units.labels(self.corpus)
        if units.documents == "files":
            raise click.UsageError("A model does not know its files: give CORPUS in its place.")
        return range(self.corpus.corpus_count) if units.documents else None

    def with_vocabulary(self) -> common.Loaded:
        """A model that is not yet trained will do, so a mistyped word is found before any fit."""
        from gensim_pu.model import PUModel

        model = self.corpus
        if not isinstance(model, PUModel):
            model = PUModel(**self.settings)
            model.build_vocab(self.corpus)
        return common.Loaded(model.wv, model)


def source_options(verb: common.Verb) -> common.Verb:
    """Gives the verb `source`, from CORPUS and its options or from --model."""

    @click.argument("corpus", nargs=-1)
    @click.option("--model", metavar="FILE", help="A saved model, in place of CORPUS.")
    @common.corpus_options
    @fit_options
    @functools.wraps(verb)
    def gathered(
        corpus: tuple[str, ...],
        model: str | None,
        read_corpus: common.ReadCorpus,
        settings: dict[str, Any],
        **others: Any,
    ) -> Any:
        if bool(corpus) == (model is not None):
            raise click.UsageError("Give either CORPUS or --model.")
        if model is None:
            for path in filter(_is_pickle, corpus):
                raise click.UsageError(f"{path} looks like a saved model: write --model {path}")
            return verb(source=Source(read_corpus(corpus), settings), **others)
        origin = click.get_current_context().get_parameter_source
        given = (name for name in _ABOUT_THE_CORPUS if origin(name) == ParameterSource.COMMANDLINE)
        for name in itertools.chain(settings, given):
            raise click.UsageError(f"--{name.replace('_', '-')} is for CORPUS, not for --model.")
        return verb(source=Source(common.load_model(model), {}), **others)

    return gathered


def _is_pickle(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(2) in {pickle.PROTO + bytes([version]) for version in range(2, 6)}


def running_options(verb: common.Verb) -> common.Verb:
    """Gives the verb `running`: the arguments `workers`, `client` and `progress`."""
    options = [common.workers_option, common.scheduler_option]
    build = lambda **given: {**given, "progress": common.show_progress()}  # noqa: E731
    return common.option_group(options, "running", build)(verb)


resamples_option = click.option(
    "--n-resamples",
    type=click.IntRange(min=2),
    default=20,
    show_default=True,
    help="Refits, each on a random half of the documents.",
)


def read_word_list(path: str | None) -> list[str]:
    from gensim_pu._utils.files import read_lines

    if path is None:
        return []
    lines = (line for line in read_lines(path, "utf-8-sig") if not line.lstrip().startswith("# "))
    cells = (cell.strip().strip('"') for line in lines for cell in re.split("[,;\t]", line))
    words = list(filter(None, cells))
    if not words:
        raise ValueError(f"the word list {path} is empty; write one word a line")
    return words


def as_key(loaded: common.Loaded, word: str) -> str:
    """The key for a typed word, or the word as typed if the vocabulary has none."""
    from gensim_pu.analysis import inputs

    return inputs.as_key(word, loaded.wv.key_to_index, loaded.processor)
