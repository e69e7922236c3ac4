"""``gensim-pu similar``"""

import click

from gensim_pu.cli import common
from gensim_pu.cli._neighbours import print_neighbours, topn_option


@click.command("similar")
@click.argument("model")
@click.argument("words", nargs=-1, required=True)
@topn_option
@common.json_option
def command(model: str, words: tuple[str, ...], topn: int, as_json: bool) -> None:
    """List the nearest neighbours of each word.

    MODEL is a saved model or a file of vectors. Words are read as the training text was.

    \b
    Examples:
      gensim-pu similar news.model election
      gensim-pu similar news.model "New York" London -n 5 --json
    """
    loaded = common.load(model)
    keys = [loaded.find(word) for word in words]
    print_neighbours({key: loaded.wv.most_similar(key, topn=topn) for key in keys}, as_json)
