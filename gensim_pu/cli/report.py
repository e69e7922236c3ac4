"""``gensim-pu report``"""

import os
from typing import Any

import click

from gensim_pu.cli import common
from gensim_pu.cli._analysis import Units, document_options, running_options
from gensim_pu.cli._scoring import columns_option, read_test_sets


@click.command("report")
@click.argument("model")
@click.argument("corpus", nargs=-1)
@click.option("-o", "--output", required=True, metavar="FILE", help="The HTML file to write.")
@click.option(
    "-t",
    "--test-set",
    "test_sets",
    metavar="PATH",
    multiple=True,
    help="A file of word pairs, analogies or topics, or a folder of them. May be repeated.",
)
@columns_option
@click.option("--title", help="The page's heading.  [default: the model's file name]")
@click.option("--quotations", is_flag=True, help="Show lines of the corpus for each word.")
@click.option(
    "--n-resamples", type=int, default=10, show_default=True, help="Refits that test neighbours."
)
@click.option("--no-baselines", is_flag=True, help="Leave out SVD and Word2Vec, to save time.")
@common.corpus_options
@document_options
@running_options
@common.force_option
def command(
    model: str,
    corpus: tuple[str, ...],
    output: str,
    test_sets: tuple[str, ...],
    columns: str | None,
    title: str | None,
    read_corpus: common.ReadCorpus,
    no_baselines: bool,
    units: Units,
    running: dict[str, Any],
    force: bool,
    **options: Any,
) -> None:
    """Write an HTML page that shows a model and how far to trust it.

    The page works offline. It has a verdict, the loss curve, a word search, a map of the
    vocabulary and any test scores. MODEL is a saved model or a file of vectors. The verdict needs
    the CORPUS that it was trained on, unless the model was saved with --include-text.

    \b
    Examples:
      gensim-pu report news.model news.csv --column text -o news.html
      gensim-pu report letters.model letters/ -t pairs.tsv --quotations -o letters.html
    """
    from gensim_pu._utils.files import find_files
    from gensim_pu.report import write_report

    if columns is not None and not test_sets:
        raise click.UsageError("--columns is for a --test-set; a corpus's text is in --column.")
    if not corpus:
        _refuse_options_that_need_a_corpus(units, read_corpus)
    reader = read_corpus(corpus) if corpus else None
    test_files = find_files(test_sets) if test_sets else []
    common.check_output(output, force, [model, *test_files, *(reader.files if reader else ())])
    try:
        loaded = common.load(model)
    except ValueError as error:
        raise ValueError(
            f"cannot open {model} as a model ({error}). If it is a corpus, write: "
            "gensim-pu train CORPUS -o MODEL --report FILE"
        ) from error
    write_report(
        loaded.wv if loaded.model is None else loaded.model,
        output,
        reader,
        test_sets=read_test_sets(test_sets, columns) if test_sets else (),
        title=os.path.basename(model) if title is None else title,
        baselines=not no_baselines,
        documents=None if reader is None else units.labels(reader),
        **running,
        **options,
    )
    if loaded.model is None:
        _warn_of_no_verdict(f"{model} is not a PU model.")
    elif reader is None and loaded.model._text is None:
        _warn_of_no_verdict(
            f"{model} does not hold its text. For one, name the corpus after the model."
        )
    click.echo(f"Wrote {output}")


def _warn_of_no_verdict(reason: str) -> None:
    click.echo(f"Warning: the report has no verdict and no refits, because {reason}", err=True)


def _refuse_options_that_need_a_corpus(units: Units, read_corpus: Any) -> None:
    flags = ("deduplicate", "strip_marks")
    if any(value or name not in flags for name, value in read_corpus.keywords.items()):
        raise click.UsageError("The options for reading text need a CORPUS after the MODEL.")
    if units != Units():
        raise click.UsageError("The options for documents need a CORPUS after the MODEL.")
