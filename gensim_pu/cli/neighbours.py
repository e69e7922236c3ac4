"""``gensim-pu neighbours``"""

from typing import Any

import click

from gensim_pu._utils.table import Table
from gensim_pu.cli._analysis import DOCUMENTS, RESAMPLES, SOURCE, read_source
from gensim_pu.cli._command import value, verb
from gensim_pu.cli._options import MANY_FITS, TABLE, topn_option
from gensim_pu.cli._output import print_result


@verb("neighbours", RESAMPLES, *SOURCE, DOCUMENTS, MANY_FITS, TABLE)
@click.option("-w", "--word", "words", multiple=True, help="List its neighbours. Repeatable.")
@click.option("--pair", "pairs", nargs=2, multiple=True, metavar="A B", help="Give their cosine.")
@topn_option()
def command(words: tuple[str, ...], pairs: Any, topn: int) -> None:
    """List neighbours with the chance that each is real.

    \b
    Examples:
      gensim-pu neighbours news.txt -w election -w court
      gensim-pu neighbours --model news.model --pair election vote --json

    A neighbour's chance is the probability that ten times as much text would confirm it. Cosines
    come with 95% intervals. The refits take nearly all of the time, so ask for every word in one
    run.
    """
    from gensim_pu.analysis import resample

    if not words and not pairs:
        raise click.UsageError("Give a --word or a --pair.")
    if words and pairs and value("csv"):
        raise click.UsageError("--csv prints one table: give --word or --pair, not both.")
    source, options = read_source()
    find = source.lookup().require
    keys, paired = list(map(find, words)), [(find(a), find(b)) for a, b in pairs]
    refits = resample(source, **options)
    neighbours: Table[Any] = Table([])
    if keys:
        neighbours = refits.neighbours(keys, topn)
    similarities = Table(refits.similarity(*pair) for pair in paired)
    text = "\n\n".join(table.to_text() for table in (neighbours, similarities) if table)
    data = {"neighbours": neighbours, "similarities": similarities}
    print_result(data, text, similarities or neighbours)
