"""What the questions of ``gensim-pu study`` share: their study, and how an answer is shown."""

import os
from typing import TYPE_CHECKING, Any

import click

from gensim_pu._utils.validation import check_choice, require_extra
from gensim_pu.cli._command import Options, option, refuse_given, value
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
    help="What is independent, such as the author, 'file' or 'document'. Intervals need it.",
)
_plot = option("--plot", metavar="FILE", help="Draw the result too, as .pdf, .png or .svg.")
#: The options that make a study from documents.
STUDY = (Options("Options", _unit), FILES, TOKENS, SETTINGS, MODEL)
PLOT = Options("Output", _plot, *FORCE.options)


def open_study(paths: tuple[str, ...], needs_unit: bool = True) -> "Study":
    """The study for a question. All documents are fitted, so that a saved study answers alike."""
    from gensim_pu.analysis import Study
    from gensim_pu.study.saving import is_study

    _check_plot()
    if len(paths) > 1 or not is_study(paths[0]):
        return fit_study(paths, needs_unit, where=())
    fixed = {*READING, *SETTINGS.names, *MODEL.names} - {"where"}
    if value("word_list"):
        fixed.remove("encoding")
    refuse_given(fixed, "is for documents; a saved study has its own")
    return Study.load(paths[0], unit=value("unit"), **resources())


def fit_study(paths: tuple[str, ...], needs_unit: bool, **reading: Any) -> "Study":
    from gensim_pu.analysis import Study
    from gensim_pu.study.corpus import no_unit_error
    from gensim_pu.study.saving import is_study

    for path in paths:
        if is_study(path):
            raise click.UsageError(
                f"{path} is a saved study, which cannot be fitted again or with other files. "
                "Put a formula, a query or a phrase in quotes."
            )
    model = load_model_beside(paths)
    reader = read_corpus(paths, **reading)
    if needs_unit and value("unit") is None:
        raise no_unit_error(list(reader.documents()))
    return Study(reader, value("unit"), model=model, **resources(), **SETTINGS.values())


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
    figure = table.plot().figure
    # Many journals refuse Matplotlib's usual Type 3 fonts.
    with pyplot.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}), writing(path) as file:
        figure.savefig(file, format=os.path.splitext(path)[1][1:].lower(), dpi=300)
    pyplot.close(figure)
