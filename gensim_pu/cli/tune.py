"""``gensim-pu tune``"""

from typing import Any

import click

from gensim_pu.cli import common
from gensim_pu.cli._analysis import Source, Units, document_options, running_options, source_options
from gensim_pu.cli._scoring import read_test_sets


@click.command("tune")
@source_options
@click.option("-o", "--output", metavar="FILE", help="Where to save the tuned model.")
@click.option(
    "-t",
    "--test-set",
    "test_sets",
    metavar="PATH",
    multiple=True,
    help="Score on this test set, or folder of them, not on held-out text. May be repeated.",
)
@click.option("--include-text", is_flag=True, help="Save the text in the model.")
@document_options
@running_options
@common.force_option
@common.json_option
def command(
    source: Source,
    output: str | None,
    test_sets: tuple[str, ...],
    include_text: bool,
    units: Units,
    running: dict[str, Any],
    force: bool,
    as_json: bool,
) -> None:
    """Search for better settings, and fit the best.

    It tries other values of rho, the window, the dimensions and the kinds of context. A setting
    that you give stays fixed, and the others change only for a gain beyond the noise.

    \b
    Examples:
      gensim-pu tune news.csv --column text -o news.model
      gensim-pu tune news.txt --test-set pairs.tsv --vector-size 100
    """
    if output is not None:
        inputs = [*getattr(source.corpus, "files", ()), *test_sets]
        common.check_output(output, force, inputs=inputs)
    elif include_text:
        raise click.UsageError("--include-text needs --output.")

    from gensim_pu.analysis import tune

    found = tune(
        source.corpus,
        test_sets=read_test_sets(test_sets) if test_sets else None,
        documents=source.labels(units),
        **running,
        **source.settings,
    )
    if output is not None:
        found.model.save(output, include_text=include_text)
    if as_json:
        common.print_json({"settings": found.settings, "trials": found.trials, "file": output})
    else:
        click.echo(found)
