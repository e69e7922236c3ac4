"""What the questions of ``gensim-pu study`` share: their study, their options and their output."""

import io
import os
from typing import TYPE_CHECKING, Any

import click

from gensim_pu._utils.validation import check_choice, require_extra
from gensim_pu.cli._command import INPUT, Options, option, refuse_given, value
from gensim_pu.cli._loading import MODEL, load_model_beside
from gensim_pu.cli._options import FORCE, SETTINGS, resources
from gensim_pu.cli._output import print_result
from gensim_pu.cli._reading import FILES, READING, TOKENS, read_corpus
from gensim_pu.cli._saving import check_output

if TYPE_CHECKING:
    from gensim_pu.analysis import Study

_PICTURES = (".pdf", ".png", ".svg", ".eps", ".tif", ".tiff")

_unit = option(
    "--unit",
    metavar="COLUMN",
    help="What is independent, such as the author, or 'file'.  [default: each document]",
)
_plot = option("--plot", metavar="FILE", help="Draw the result too, as .pdf, .png or .svg.")
#: The options that make a study from documents.
STUDY = (Options("Options", _unit), FILES, TOKENS, SETTINGS, MODEL)
PLOT = Options("Output", _plot, *FORCE.options)
sources_argument = click.argument("paths", type=INPUT, metavar="SOURCE...", nargs=-1, required=True)


def open_study(paths: tuple[str, ...]) -> "Study":
    """The study for a question. All documents are fitted, so that a saved study answers alike."""
    from gensim_pu.analysis import Study
    from gensim_pu.study.saving import is_study

    _check_plot()
    if len(paths) > 1 or not is_study(paths[0]):
        return fit_study(paths, where=())
    fixed = {*READING, *SETTINGS.names, *MODEL.names, "unit"} - {"where"}
    if value("word_list"):
        fixed.remove("encoding")
    refuse_given(fixed, "is for documents; a saved study has its own")
    return Study.load(paths[0], **resources())


def fit_study(paths: tuple[str, ...], **reading: Any) -> "Study":
    from gensim_pu.analysis import Study
    from gensim_pu.study.saving import is_study

    for path in paths:
        if is_study(path):
            raise click.UsageError(
                f"{path} is a saved study, which cannot be fitted again or with other files. "
                "Put a formula, a query or a phrase in quotes."
            )
    model = load_model_beside(paths)
    reader = read_corpus(paths, **reading)
    return Study(reader, value("unit"), model=model, **resources(), **SETTINGS.values())


def _split_words(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    words = tuple(word for each in given for word in map(str.strip, each.split(",")) if word)
    if given and not words:
        raise click.BadParameter("give one word or more")
    return words


def _split_argument(ctx: click.Context, param: click.Parameter, given: str) -> tuple[str, ...]:
    return _split_words(ctx, param, (given,))


words_argument = click.argument("word", metavar="WORDS", callback=_split_argument)


def words_option(*flags: str, help: str, required: bool = False) -> Any:
    """An option that takes words with commas between them, and may be repeated."""
    return click.option(
        *flags, metavar="WORDS", multiple=True, required=required, callback=_split_words, help=help
    )


def _parse_bins(ctx: click.Context, param: click.Parameter, given: str | None) -> Any:
    if given is None:
        return None
    if "," in given:
        return _split_argument(ctx, param, given)
    if not given.isdecimal():
        raise click.BadParameter(
            f"write a number of groups, or a list as in 1800,1900 or early,late; not {given!r}"
        )
    return int(given)


def group_options(required: bool = False) -> Any:
    by = click.option("--by", metavar="COLUMN", required=required, help="What makes the groups.")
    bins = click.option(
        "--bins",
        metavar="N|LIST",
        callback=_parse_bins,
        help="The most groups, their lower edges (1800,1900), or their order (early,late).",
    )
    return lambda verb: by(bins(verb))


def show(table: Any, text: object = None, **more: Any) -> None:
    """Draws any --plot, and prints. JSON has the table's rows and remarks, and `more`."""
    if value("plot") is not None:
        _draw(table, value("plot"))
    if text is None:
        text = table
    data = {"title": table.title, "rows": table.to_dicts(), "note": table.note, **more}
    print_result(data, text, table)


def _check_plot() -> None:
    if value("plot") is None:
        refuse_given(["force"], "is for --plot")
        return
    require_extra("report", "--plot", "matplotlib")
    check_choice("the suffix of --plot", os.path.splitext(value("plot"))[1].lower(), _PICTURES)
    check_output(value("plot"))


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
