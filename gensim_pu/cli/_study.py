"""What the questions of ``gensim-pu study`` share: their study, their options and their output."""

from __future__ import annotations

import functools
import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from gensim_pu._utils.messages import command_flags
from gensim_pu._utils.validation import check_choice, require_extra
from gensim_pu.cli import _analysis, _options
from gensim_pu.cli._options import Verb
from gensim_pu.cli._output import check_output, print_result

if TYPE_CHECKING:
    from gensim_pu.analysis import Study

_PICTURES = (".pdf", ".png", ".svg", ".eps", ".tif", ".tiff")


@dataclass(frozen=True)
class StudySource:
    """A saved study or documents to fit, and the conditions of --where."""

    paths: tuple[str, ...]
    read_corpus: Callable[..., Any]
    settings: dict[str, Any]
    where: Any
    unit: str | None = None
    model: str | None = None
    workers: int | None = None

    def open(self, *, only_chosen: bool = False, **running: Any) -> Study:
        """All the documents are fitted unless `only_chosen`, so a saved study answers the same."""
        from gensim_pu.analysis import Study
        from gensim_pu.model import PUModel
        from gensim_pu.study.saving import is_study
        from gensim_pu.vectors.loading import is_pickle

        running.update(workers=self.workers, progress=_options.show_progress())
        for path in filter(is_study, self.paths):
            if len(self.paths) > 1 or only_chosen:
                raise click.UsageError(
                    f"{path} is a saved study, which cannot be fitted again or with other files. "
                    "Put a formula, a query or a phrase in quotes."
                )
            has_list = click.get_current_context().params.get("word_list")
            fixed = {*_analysis.READING, *self.settings, "unit", "model"}
            fixed -= {"where", "encoding"} if has_list else {"where"}
            _options.refuse_given(fixed, "is for documents; a saved study has its own")
            return Study.load(path, **running)
        for path in filter(is_pickle, filter(os.path.isfile, self.paths)):
            raise click.UsageError(f"{path} looks like a saved model: write --model {path}")
        if self.model is not None:
            _options.refuse_given(self.settings, "is for a new fit; a model has its own settings")
            running["model"] = PUModel.load(self.model)
        reader = self.read_corpus(self.paths, where=only_chosen and self.where or ())
        return Study(reader, self.unit, **running, **self.settings)


_own_options = [
    click.option(
        "--unit",
        metavar="COLUMN",
        help="What is independent, such as the author, or 'file'.  [default: each document]",
    ),
    click.option("--model", metavar="FILE", help="Use this saved model's vectors, and fit none."),
    _options.workers_option,
]
sources_argument = click.argument("paths", metavar="SOURCE...", nargs=-1, required=True)


def source_options(verb: Verb) -> Verb:
    """Gives a verb that has `sources_argument` its `source`, a `StudySource`."""

    @_options.option_group(_own_options, "own", dict)
    @_options.corpus_options
    @_options.settings_options
    @functools.wraps(verb)
    def gathered(
        paths: tuple[str, ...], own: Any, read_corpus: Any, settings: Any, **others: Any
    ) -> Any:
        ctx = click.get_current_context()
        command_flags.set({flag for option in ctx.command.params for flag in option.opts})
        source = StudySource(paths, read_corpus, settings, ctx.params["where"], **own)
        return verb(source=source, **others)

    return gathered


def _split_words(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    words = tuple(word for each in given for word in map(str.strip, each.split(",")) if word)
    if given and not words:
        raise click.BadParameter("give one word or more")
    return words


def _split_argument(ctx: click.Context, param: click.Parameter, given: str) -> tuple[str, ...]:
    return _split_words(ctx, param, (given,))


words_argument = click.argument("word", metavar="WORDS", callback=_split_argument)


def words_option(*flags: str, help: str, required: bool = False) -> Callable[[Verb], Verb]:
    """An option that takes words with commas between them, and may be repeated."""
    return click.option(
        *flags, metavar="WORDS", multiple=True, required=required, callback=_split_words, help=help
    )


def _parse_bins(ctx: click.Context, param: click.Parameter, given: str | None) -> Any:
    if given is None:
        return None
    try:
        return _split_argument(ctx, param, given) if "," in given else int(given)
    except ValueError:
        raise click.BadParameter(
            f"write a number of groups, or a list as in 1800,1900 or early,late; not {given!r}"
        ) from None


def group_options(required: bool = False) -> Callable[[Verb], Verb]:
    by = click.option("--by", metavar="COLUMN", required=required, help="What makes the groups.")
    bins = click.option(
        "--bins",
        metavar="N|LIST",
        callback=_parse_bins,
        help="The most groups, their lower edges (1800,1900), or their order (early,late).",
    )
    return lambda verb: by(bins(verb))


def plot_options(verb: Verb) -> Verb:
    """Adds --plot. The file is checked before the verb runs, and `show` then draws it."""

    @click.option("--plot", metavar="FILE", help="Draw the result too, as .pdf, .png or .svg.")
    @_options.force_option
    @functools.wraps(verb)
    def checked(plot: str | None, force: bool, source: StudySource, **others: Any) -> Any:
        if plot is None:
            _options.refuse_given(["force"], "is for --plot")
        else:
            require_extra("report", "--plot", "matplotlib")
            check_choice("the suffix of --plot", os.path.splitext(plot)[1].lower(), _PICTURES)
            check_output(plot, force, [*source.paths, source.model])
        return verb(source=source, **others)

    return checked


def show(as_json: bool, table: Any, text: object = None, **more: Any) -> None:
    """Draws any --plot, and prints. JSON has the table's rows and remarks, and `more`."""
    if path := click.get_current_context().params.get("plot"):
        _draw(table, path)
    data = {"title": table.title, "rows": table.to_dicts(), "note": table.note, **more}
    print_result(as_json, data, table if text is None else text, table)


def _draw(table: Any, path: str) -> None:
    from matplotlib import pyplot

    from gensim_pu._utils.writing import writing

    pyplot.switch_backend("agg")
    figure, picture = table.plot().figure, io.BytesIO()
    # Many journals refuse Matplotlib's usual Type 3 fonts.
    with pyplot.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
        figure.savefig(picture, format=os.path.splitext(path)[1][1:].lower(), dpi=300)
    pyplot.close(figure)
    with writing(path) as file:
        file.write(picture.getbuffer())
