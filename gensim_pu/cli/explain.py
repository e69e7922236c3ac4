"""``gensim-pu explain``"""

import click

from gensim_pu.cli import common
from gensim_pu.cli._analysis import Source, source_options
from gensim_pu.cli._neighbours import topn_option


@click.command("explain")
@click.option("--pair", nargs=2, required=True, metavar="A B", help="The two words.")
@topn_option
@source_options
@common.workers_option
@common.json_option
def command(
    pair: tuple[str, str], topn: int, source: Source, workers: int | None, as_json: bool
) -> None:
    """Show the shared contexts that make two words close.

    Each comes with quotations, unless the model was saved without its text.

    \b
    Examples:
      gensim-pu explain news.txt --pair election vote
      gensim-pu explain --model news.model --pair election vote -n 20 --json
    """
    from gensim_pu.analysis import explain

    loaded = source.with_vocabulary()
    a, b = map(loaded.find, pair)
    found = explain(loaded.model, a, b, topn=topn, workers=workers)
    if as_json:
        common.print_json({"a": a, "b": b, "similarity": found.similarity, "contexts": found})
    else:
        click.echo(found.to_text())
