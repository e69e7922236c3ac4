"""``gensim-pu similar``"""

import click

from gensim_pu.cli._command import value, verb
from gensim_pu.cli._loading import LEXICON, TRUSTED, load_lexicon, load_with_keys, model_argument
from gensim_pu.cli._options import TABLE, topn_option
from gensim_pu.cli._output import print_nearest


@verb("similar", LEXICON, TRUSTED, TABLE)
@model_argument
@click.argument("words", nargs=-1, required=True)
@topn_option()
def command(model: str, words: tuple[str, ...], topn: int) -> None:
    """List the nearest neighbours of each word.

    \b
    Examples:
      gensim-pu similar news.model election
      gensim-pu similar news.model "New York" London -n 5 --json
      gensim-pu similar swahili.model maji --lexicon words.tsv

    MODEL is a saved model or a file of vectors. Words are read as the training text was. With a
    --lexicon, each word has its gloss beside it.
    """
    wv, keys = load_with_keys(model, words)
    found, glosses = {key: wv.most_similar(key, topn=topn) for key in keys}, None
    if value("lexicon"):
        from gensim_pu.lexicon import glosses_of

        shown = [*keys, *(word for pairs in found.values() for word, _ in pairs)]
        listed = glosses_of(load_lexicon(value("lexicon")), list(map(str, wv.index_to_key)), shown)
        glosses = dict(zip(shown, listed, strict=True))
    print_nearest(found, glosses)
