"""``gensim-pu analogy``"""

import click

from gensim_pu.cli import common
from gensim_pu.cli._neighbours import print_neighbours, topn_option


@click.command("analogy")
@click.argument("model")
@click.argument("a")
@click.argument("b")
@click.argument("c")
@topn_option
@common.json_option
def command(model: str, a: str, b: str, c: str, topn: int, as_json: bool) -> None:
    """Complete "A is to B as C is to ...".

    Lists the words nearest to B - A + C, other than those three.

    \b
    Examples:
      gensim-pu analogy news.model man king woman
      gensim-pu analogy news.model france paris italy -n 1 --json
    """
    loaded = common.load(model)
    a, b, c = map(loaded.find, (a, b, c))
    answers = loaded.wv.most_similar(positive=[b, c], negative=[a], topn=topn)
    print_neighbours({f"{b} - {a} + {c}": answers}, as_json)
