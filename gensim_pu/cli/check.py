"""``gensim-pu check``"""

from typing import Any

import click

from gensim_pu.cli import common
from gensim_pu.cli._analysis import Source, Units, document_options, running_options, source_options


@click.command("check")
@source_options
@document_options
@click.option("--no-baselines", is_flag=True, help="Leave out SVD and Word2Vec, to save time.")
@running_options
@common.json_option
def command(
    source: Source, units: Units, no_baselines: bool, running: dict[str, Any], as_json: bool
) -> None:
    """Say how far vectors from a corpus can be trusted.

    It needs no test set. The verdict comes first, then each finding with its level: good, caution
    or bad.

    \b
    Examples:
      gensim-pu check news.csv --column text --documents lines
      gensim-pu check letters/ --documents files --json
    """
    from gensim_pu.analysis import check

    found = check(
        source.corpus,
        baselines=not no_baselines,
        documents=source.labels(units),
        **running,
        **source.settings,
    )
    if as_json:
        common.print_json(found.to_dict())
    else:
        click.echo(found)
