"""``gensim-pu explain``"""

import click

from gensim_pu.cli._analysis import SOURCE, open_source
from gensim_pu.cli._command import value, verb
from gensim_pu.cli._options import TABLE, WORKERS, topn_option
from gensim_pu.cli._output import print_result


@verb("explain", *SOURCE, WORKERS, TABLE)
@click.option("--pair", nargs=2, required=True, metavar="A B", help="The two words.")
@topn_option()
def command(pair: tuple[str, str], topn: int) -> None:
    """Show the shared contexts that make two words close.

    \b
    Examples:
      gensim-pu explain news.txt --pair election vote
      gensim-pu explain --model news.model --pair election vote -n 20 --json

    Each comes with quotations, unless the model was saved without its text.
    """
    from gensim_pu.analysis import explain

    source, _ = open_source()
    a, b = pair
    found = explain(source, a, b, topn=topn, workers=value("workers"))
    print_result({"a": a, "b": b, "similarity": found.similarity, "contexts": found}, found)
