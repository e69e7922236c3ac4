"""``gensim-pu analogy``"""

import click

from gensim_pu.cli._command import verb
from gensim_pu.cli._loading import TRUSTED, load_with_keys, model_argument
from gensim_pu.cli._options import TABLE, topn_option
from gensim_pu.cli._output import print_nearest


@verb("analogy", TRUSTED, TABLE)
@model_argument
@click.argument("a")
@click.argument("b")
@click.argument("c")
@topn_option()
def command(model: str, a: str, b: str, c: str, topn: int) -> None:
    """Complete "A is to B as C is to ...".

    \b
    Examples:
      gensim-pu analogy news.model man king woman
      gensim-pu analogy news.model france paris italy -n 1 --json

    Lists the words nearest to B - A + C, other than those three.
    """
    wv, (a, b, c) = load_with_keys(model, (a, b, c))
    print_nearest({f"{b} - {a} + {c}": wv.most_similar([b, c], [a], topn=topn)})
